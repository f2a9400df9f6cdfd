"""A language's tables, and the spelling rules that hold unless its module says otherwise."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from crfcoref.errors import InputError, suggestion
from crfcoref.languages.site import Placed, Site

TABLES = (
    "pronouns.txt",
    "tags.txt",
    "words.txt",
    "contractions.txt",
    "characters.txt",
    "traits.txt",
    "pairs.txt",
    "unbound.txt",
)
TRAITS = ("entities_are_names", "appositions_are_mentions", "surname_first", "rules_link_phrases")

LETTER = r"(?:[^\W\d_]+[\u0300-\u036f\xad]*)"
_INVISIBLE = r"\s\x00-\x1f\x7f-\x9f\u200b\u2060\ufeff"
_JOINED = r"[\u0300-\u036f\ufe0f\U0001f3fb-\U0001f3ff]*"
ADDRESS = r"""(?:https?://|www\.)[^\s<>"]*[\w/=#]|[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+"""
# An underscore is left out, as it marks _italics_. Between letters it holds them together.
OTHER = (
    rf"{LETTER}+(?:_+[^\W_]+)*|\d+(?:[.,:]\d+)*|\.{{2,}}|-{{2,}}|[*=#~]+"
    rf"|[^{_INVISIBLE}_]{_JOINED}(?:\u200d[^{_INVISIBLE}]{_JOINED})*"
)

_FEATURES = {"Sing": "singular", "Plur": "plural", "Masc": "masculine", "Fem": "feminine"}


class PronounForm(NamedTuple):
    """A row of pronouns.txt. "-" is a value that the form leaves open."""

    family: str = "-"
    """Shared by the forms of one pronoun: "she", "her" and "herself"."""
    person: str = "-"
    number: str = "-"
    gender: str = "-"
    form: str = "-"


def read_tables(folder: Path) -> dict[str, str]:
    return {name: (folder / name).read_text("utf-8-sig") for name in TABLES if (folder / name).exists()}


def _feature(tag: str, *values: str) -> str:
    return next((_FEATURES[value] for value in tag.split("+")[1:] if value in values), "-")


def _numbered(table: Mapping[str, str]) -> tuple[tuple[str, ...], dict[str, int]]:
    """Return a table's values after a "-" for other words, and each word's place among them."""
    names = ("-", *dict.fromkeys(table.values()))
    place = {name: at for at, name in enumerate(names)}
    return names, {word: place[name] for word, name in table.items()}


class Language:
    pieces = re.compile(f"({ADDRESS}|{OTHER})")
    """Matches the pieces of text that are never split. The `tokens` stage joins them into tokens."""
    sender_headers: tuple[str, ...] = ("from",)
    headers: tuple[str, ...] = ("to", "cc", "bcc", "subject", "date", "sent", "reply-to")
    """The fields above an e-mail. Mail programs write these ones whatever the language."""
    amounts: tuple[str, ...] = ()
    """Words that tell how many or which of several, beside the indefinite ones. They are never copied."""
    genitive_prepositions: tuple[str, ...] = ()
    """Those whose phrase a noun may need, as "edge" needs "of the cliff"."""
    marks_owner_at_end = False
    wraps_within_words = False
    """Whether a line may end at any character, so that its end is no space."""
    counts_with_classifiers = False
    affiliating: tuple[str, ...] = ()
    here: tuple[str, ...] = ()
    """These two are the words of "here at Acme"."""
    rewrites_speakers = False
    """Whether `in_third_person` knows its verbs."""

    def __init__(self, code: str, tables: Mapping[str, str]) -> None:
        self.code = code
        self.tables = dict(tables)
        self.pronouns = {word: PronounForm(*rest) for word, *rest in self._rows("pronouns.txt", 6)}
        self._tags = {tag: (category, number) for tag, category, number in self._rows("tags.txt", 3)}
        self.word_classes = {word: name for name, *words in self._rows("words.txt") for word in words}
        self.numbered_classes = _numbered(self.word_classes)
        self.numbered_pronouns = _numbered({word: word for word in self.pronouns})
        forms = [PronounForm(), *self.pronouns.values()]
        self.pronoun_fields = dict(zip(PronounForm._fields, zip(*forms, strict=True), strict=True))
        """Each column of the pronoun table, after a "-" for other words."""
        self.contractions = {word: tuple(parts) for word, *parts in self._rows("contractions.txt") if parts}
        self.pairs = {(first, last) for first, *lasts in self._rows("pairs.txt") for last in lasts}
        self.unbound = [word for row in self._rows("unbound.txt") for word in row]
        self.traits = {trait for row in self._rows("traits.txt") for trait in row}
        for trait in sorted(self.traits - set(TRAITS)):
            raise InputError(f'traits.txt: no trait named "{trait}".{suggestion(trait, TRAITS)}')

    def _rows(self, table: str, width: int | None = None) -> Iterator[list[str]]:
        for number, line in enumerate(self.tables.get(table, "").splitlines(), 1):
            cells = line.split()
            if cells and cells[0] != "#":
                if width and len(cells) != width:
                    raise InputError(f"{table}:{number}: expected {width} columns, but found {len(cells)}.")
                yield cells

    def category(self, tag: str) -> str:
        """Return a tag's universal part of speech."""
        return self._tags[tag][0] if tag in self._tags else tag.partition("+")[0]

    def number(self, tag: str) -> str:
        return self._tags[tag][1] if tag in self._tags else _feature(tag, "Sing", "Plur")

    def gender(self, tag: str) -> str:
        """Return the grammatical gender of a tag such as NOUN+Fem+Sing."""
        return _feature(tag, "Masc", "Fem")

    @cached_property
    def _characters(self) -> dict[int, str]:
        return {
            ord(variant): plain for plain, *rest in self._rows("characters.txt") for variant in "".join(rest)
        }

    def plain(self, words: Iterable[str]) -> Iterable[str]:
        """Return words as the templates and tables see them."""
        return [word.translate(self._characters) for word in words] if self._characters else words

    def parts(self, word: str, text: str, start: int) -> Sequence[str]:
        """Return the words that a contraction stands for, at `start` in a text."""
        first, *rest = self.contractions[normalize("NFC", word.lower())]
        if len(word) > 1 and word.isupper():
            return [part.upper() for part in (first, *rest)]
        return [first.capitalize() if word[0].isupper() else first, *rest]

    def is_contraction(self, word: str) -> bool:
        return normalize("NFC", word.lower()) in self.contractions

    def placed(self, phrase: str, site: Site) -> Placed | None:
        """Return how `phrase` takes a pronoun's place, if it can."""
        at = site.pronoun
        if site.owns:
            words = self.possessive(phrase, site.plural)
        elif site.leans:
            words = self.contracted(phrase, site)
        else:
            return self.instead_of(phrase, site, at)
        return Placed(at, at + (site.leans and not site.owns), words) if words else None

    def instead_of(self, phrase: str, site: Site, last: int) -> Placed:
        """Put a phrase in the place of the tokens from the site's own up to `last`."""
        at = site.pronoun
        return (
            Placed(at - 1, last, f"{site.words[at - 1]} {phrase}")
            if site.gap is None
            else Placed(at, last, phrase)
        )

    def in_third_person(self, site: Site, verbs: Sequence[int]) -> list[Placed] | None:
        """Return how the verbs of an "I" or "you" change when it becomes a name; None if it must stay."""
        return []

    def possessive(self, phrase: str, plural: bool) -> str | None:
        """Return what stands for a possessive pronoun that refers to `phrase`, if anything can."""
        return None

    def contracted(self, phrase: str, site: Site) -> str | None:
        """Return what stands for a pronoun and its clitic, if anything can."""
        return None

    def keeps_capital(self, word: str, readings: int) -> bool:
        """Whether a word that is no name has a capital anywhere. `readings` are the lexicon's."""
        return False

    def definite(self, phrase: str) -> str:
        """Return a phrase that has no article as it reads once its referent is known."""
        return phrase
