"""The parts of a name, and how two names are related. All of it works on spelling, in any language."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass

from crfcoref.crossdoc.words import (
    ARTICLES,
    DIVISIONS,
    LEGAL_FORMS,
    MARKS,
    PARTICLES,
    SPELLED_OUT,
    TITLE_GENDERS,
    TITLES,
)

HAN = "\u3400-\u9fff\uf900-\ufaff"
IS_HAN = re.compile(f"[{HAN}]").search
_WORD = re.compile(rf"[{HAN}]+|[^\W_{HAN}]+[+#]*")
_DROPPED = re.compile(r"[\u0300-\u036f]|(?<=\b\w)\.(?=\w\b)|['’]s\b|['’]")
_HAN_ENDING = re.compile(
    f"([{HAN}]{{2,}}?)({'|'.join(sorted(filter(IS_HAN, TITLES | LEGAL_FORMS | set(MARKS))))})"
)
_SOUNDS = (("ph", "f"), ("th", "t"), ("kh", "h"), ("ck", "k"), ("[cq]", "k"), ("z", "s"), ("w", "v"))
_LONGEST = 200
"""Characters of a name that are compared."""


def fold(text: str) -> str:
    """Drop case, accents, possessive endings and the full stops of acronyms."""
    return _DROPPED.sub("", unicodedata.normalize("NFKD", text).casefold())


@dataclass(frozen=True, slots=True)
class Name:
    text: str
    whole: str
    """Folded, without spaces or a leading article."""
    words: tuple[str, ...]
    """Without particles, titles, legal forms or the mark."""
    core: str
    mark: str
    """A word that may be left out, but tells names apart where both have one: "Jr.", "State of", 省, 市."""
    gender: str
    """By the title."""
    acronyms: frozenset[str]
    """Those that it could be shortened to."""
    is_acronym: bool
    is_han: bool
    sound: str
    """The consonants, which transliterations of a name mostly share."""

    @classmethod
    def of(cls, text: str, *, person: bool = False) -> Name:
        words = _WORD.findall(fold(text[:_LONGEST])) or [text[:_LONGEST]]
        if len(words) > 1:
            words = [part for word in words for part in SPELLED_OUT.get(word, word).split()]
        words = words[1:] if len(words) > 1 and words[0] in ARTICLES else words
        plain, mark, gender = tuple(words), "", ""
        whole = "".join(plain)
        if ending := _HAN_ENDING.fullmatch(words[-1]):
            words[-1:] = ending.groups()
        while len(words) > 1 and (
            words[-1] in LEGAL_FORMS or words[-1] in MARKS or (person and _is_han_title(words[-1]))
        ):
            mark = MARKS.get(words.pop(), mark)
        if len(words) > 2 and words[0] in DIVISIONS and words[1] in PARTICLES:
            mark, words = words[0], words[2:]
        # What stands before a title, as in "Troy police chief", is part of it.
        while person and any(word in TITLES for word in words[:-1]):
            gender = TITLE_GENDERS.get(words.pop(0), gender)
        # A person's "A." or "E." is an initial.
        kept = [word for word in words if word not in PARTICLES or (person and len(word) == 1)] or words
        core, is_han = "".join(kept), bool(IS_HAN(whole))
        acronyms = {"".join(map(_initial, run)) for run in (plain, words, kept) if len(run) > 1}
        is_acronym = len(kept) == 1 and 1 < len(core) < 8 and _capitals(text) >= max(2, len(core) - 1)
        sound = "" if is_han else _sound(core)
        return cls(
            text, whole, tuple(kept), core, mark, gender, frozenset(acronyms), is_acronym, is_han, sound
        )

    @property
    def pieces(self) -> tuple[str, ...]:
        """The words or, in a script without spaces, the pairs of characters."""
        if not self.is_han:
            return self.words
        return tuple(piece for word in self.words for piece in (_bigrams(word) if IS_HAN(word) else [word]))


def digits(text: str) -> str:
    return re.sub(r"\D", "", text)


def _bigrams(text: str) -> list[str]:
    return [text[at : at + 2] for at in range(max(len(text) - 1, 1))]


def _initial(word: str) -> str:
    return word if word.isdigit() or not word.strip("ivx") else word[0]


def _is_han_title(word: str) -> bool:
    return word in TITLES and bool(IS_HAN(word))


def _capitals(text: str) -> int:
    return sum(map(str.isupper, text))


def _sound(core: str) -> str:
    for spelling, sound in _SOUNDS:
        core = re.sub(spelling, sound, core)
    return re.sub(r"(\D)\1+", r"\1", re.sub("[aeiouy]+", "a", core))


RELATIONS = (
    *("same", "same_core", "other_mark", "spelling", "typo", "plural", "acronym", "clipped", "fuller"),
    *("reordered", "end", "start", "inside", "same_end", "same_start", "overlap", "none"),
)


def relation(one: Name, other: Name) -> str:
    """Return the closest of RELATIONS that holds."""
    if one.whole == other.whole:
        return "same"
    if one.core == other.core:
        clash = _differ(one.mark, other.mark) or _differ(one.gender, other.gender)
        return "other_mark" if clash else "same_core"
    short, long = (one, other) if len(one.core) <= len(other.core) else (other, one)
    if short.is_acronym and short.core in long.acronyms:
        return "acronym"
    if short.is_han and long.is_han:
        return _han_relation(short, long)
    if long.core == short.core + "s":
        return "plural"
    clipped = len(long.words) == 1 and 1 < len(short.core) <= min(5, len(long.core) - 3)
    if clipped and short.core[0] == long.core[0] and _in_order(short.core, long.core):
        return "clipped"
    misspelled = len(short.words) == len(long.words) and _one_edit(short.core, long.core)
    alike = short.sound == long.sound and (misspelled or len(short.sound) > 6)
    if (misspelled or alike) and len(short.core) > 4 and digits(short.core) == digits(long.core):
        return "spelling" if alike else "typo"
    return _word_relation(*sorted((short.pieces, long.pieces), key=len))


def _differ(one: str, other: str) -> bool:
    return bool(one and other and one != other)


def _han_relation(short: Name, long: Name) -> str:
    if short.core not in long.core:
        if len(short.core) > 4 and _one_edit(short.core, long.core) and short.core[-1] == long.core[-1]:
            return "typo" if short.core[:2] == long.core[:2] else "same_end"
        # 北大 for 北京大学: some of the characters, in order, from the first.
        fits = 1 < len(short.core) <= len(long.core) - 2 and short.core[0] == long.core[0]
        if fits and _in_order(short.core, long.core):
            return "acronym"
    return _word_relation(*sorted((short.pieces, long.pieces), key=len))


def _word_relation(short: tuple[str, ...], long: tuple[str, ...]) -> str:
    same_start, same_end = short[0] == long[0], short[-1] == long[-1]
    if len(short) > 1 and same_end and _is_short_form(short[0], long[0]) and _fits(short[1:-1], long[1:-1]):
        return "fuller"
    if sorted(short) == sorted(long):
        return "reordered"
    if _in_order(short, long):
        return "end" if same_end else "start" if same_start else "inside"
    if same_end or same_start:
        return "same_end" if same_end else "same_start"
    return "none" if set(short).isdisjoint(long) else "overlap"


def _is_short_form(one: str, other: str) -> bool:
    """As "J" and "Chris" are of "John" and "Christopher"."""
    return one.startswith(other) or other.startswith(one)


def _fits(short: tuple[str, ...], long: tuple[str, ...]) -> bool:
    rest = iter(long)
    return all(any(_is_short_form(word, other) for other in rest) for word in short)


def _in_order(short: str | tuple[str, ...], long: str | tuple[str, ...]) -> bool:
    rest = iter(long)
    return all(item in rest for item in short)


def _one_edit(short: str, long: str) -> bool:
    """Tell whether one insertion, replacement or swap turns the first into the second."""
    if len(long) - len(short) > 1:
        return False
    at = next((at for at, letter in enumerate(short) if letter != long[at]), len(short))
    if len(short) < len(long):
        return short[at:] == long[at + 1 :]
    swapped = short[at : at + 2] == long[at : at + 2][::-1] and short[at + 2 :] == long[at + 2 :]
    return swapped or short[at + 1 :] == long[at + 1 :]
