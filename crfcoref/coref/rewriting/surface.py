"""What may be rewritten, and what may be copied into its place, as far as the characters tell."""

from __future__ import annotations

import re
from bisect import bisect_right

from crfcoref.crf.table import lazy
from crfcoref.document import Offsets
from crfcoref.markup import HIDDEN, inline_code
from crfcoref.syntax.batch import Segments

_JOINER = r"[-‐‑\xad/\\&+=|@#'’]"
# "he-man", "s/he", "(s)he", "it.next", and "mot- her" where a PDF's line break became a space.
_JOINED_BEFORE = re.compile(
    rf"(?:\w{_JOINER}|\w[-‐‑\xad][\s>]+|\(\w\)|[a-z]\.(?=[a-z])|[@#$\\/]|[^\W_]_+)\w\Z"
)
_JOINED_AFTER = re.compile(rf"\x00*(?:{_JOINER}\x00*\w|[-‐‑\xad](?![-‐‑])|_+[^\W_]|\(|\.[a-z])")
_HYPHEN_BEFORE, _HYPHEN_AFTER = re.compile(r"\w[-‐‑]\Z"), re.compile(r"[-‐‑]\w|[+#]")
_MARK = re.compile(r"""[\x00`*_~<>|(){}\[\]"“”«»]""")
_STRAY = re.compile(r"[`*~<>|]|(?<!\S)(?:#+|//|--|%|;+)\s")
_ITALICS = re.compile(r"\b_+|(?<!_)_+\b")
_HAN = "[\u3400-\u9fff]"
_WRAP_WITHOUT_SPACE = re.compile(rf"(?<=\w-)[^\S\n]*\n\s*|(?<={_HAN})\r?\n(?={_HAN})")
_OPENERS, _CLOSERS = "([{“«「『《（‘\"'", ")]}”»」』》）’\"'"
_PAIRED = re.compile(rf"""[{re.escape(_OPENERS[:-3] + _CLOSERS[:-3])}"]|(?<!\w)['‘](?=\w)|['’](?!\w)""")
_PLAIN = re.compile(r"[A-Za-z.\s]+")
_FREE_START, _FREE_END = re.compile(r"(?<=[\w,.]\s)|(?<=[,.]\s\s)"), re.compile(r"[,.;!?]?\s")
_CONTEXT = 12
_SHORT_CODE = re.compile(r"`+[^`\s]{1,50}(?: [^`\s]{1,20}){0,2}`+")


def on_one_line(words: str) -> str:
    return " ".join(_WRAP_WITHOUT_SPACE.sub("", words).split())


class Surface:
    """Offsets and tokens are counted over the batch."""

    def __init__(self, segments: Segments) -> None:
        self._segments, self._prose = segments, segments.batch.prose

    def is_whole(self, first: int, last: int) -> bool:
        """Whether some tokens are whole words, with no mark among them that replacing them would lose."""
        start, end = self._offsets(first, last)
        if self._is_plain(start, end):
            return True
        before = self._prose[max(start - _CONTEXT, 0) : start].replace(HIDDEN, "")
        after = self._prose[end : end + _CONTEXT]
        return not (
            _is_cased(before[-1:])
            or _is_cased(after.lstrip(HIDDEN)[:1])
            or _JOINED_BEFORE.search(before + self._prose[start])
            or _JOINED_AFTER.match(after)
            or _MARK.search(self._prose, start, end)
            or (first == last and before[-1:] + after[:1] in ('""', "“”", "''", "‘’"))  # the word "he"
        )

    def copy(self, first: int, last: int) -> str | None:
        """Return some tokens on one line and without emphasis; None if they cannot stand alone."""
        start, end = self._offsets(first, last)
        prose, text = self._prose, self._segments.batch.text
        if (
            self._is_plain(start, end)
            and not self._segments.vocabulary.language.contractions
            and not self._code[0]
        ):
            return " ".join(prose[start:end].split())
        if _HYPHEN_BEFORE.search(prose, max(start - 2, 0), start) or _HYPHEN_AFTER.match(prose, end):
            return None
        parts, position = [], start
        for opening, closing in self._code_within(start, end):
            if not _SHORT_CODE.fullmatch(text, opening, closing):
                return None
            parts += [self._words(first, last, position, opening), text[opening:closing]]
            position = closing
        parts.append(self._words(first, last, position, end))
        words = "".join(parts[::2])
        missing = _missing_marks(words)
        if (
            missing is None
            or _STRAY.search(words)
            or any(_missing_marks(code) != ("", "") for code in parts[1::2])
        ):
            return None
        opening_marks, closing_marks = missing
        if not (prose.endswith(opening_marks, 0, start) and prose.startswith(closing_marks, end)):
            return None
        return " ".join("".join([opening_marks, *parts, closing_marks]).split())

    def _is_plain(self, start: int, end: int) -> bool:
        """The usual case, which needs no closer look: only letters, between spaces or before a stop."""
        return bool(
            _PLAIN.fullmatch(self._prose, start, end)
            and _FREE_START.match(self._prose, start)
            and _FREE_END.match(self._prose, end)
        )

    def _offsets(self, first: int, last: int) -> Offsets:
        return self._segments.starts.item(first), self._segments.ends.item(last)

    def _words(self, first: int, last: int, start: int, end: int) -> str:
        """Return a stretch of prose. A broken word is mended, and a part of a contraction stands alone."""
        segments, words = self._segments, self._prose[start:end]
        if first and segments.starts[first - 1] == start < end:
            words = segments.vocabulary.tokens[first] + words[segments.ends[first] - start :]
        if "\n" in words:
            for token in range(first, last + 1):
                if "\n" in (broken := self._prose[slice(*self._offsets(token, token))]):
                    words = words.replace(broken, segments.vocabulary.tokens[token])
        return _WRAP_WITHOUT_SPACE.sub("", _ITALICS.sub("", words.replace(HIDDEN, "")))

    @lazy
    def _code(self) -> tuple[list[Offsets], list[int]]:
        spans = list(inline_code(self._prose))
        return spans, [end for _, end in spans]

    def _code_within(self, start: int, end: int) -> list[Offsets]:
        spans, ends = self._code
        first = stop = bisect_right(ends, start)
        while stop < len(spans) and spans[stop][0] < end:
            stop += 1
        return spans[first:stop]


def _is_cased(character: str) -> bool:
    return character.lower() != character.upper()


def _missing_marks(words: str) -> tuple[str, str] | None:
    """Return the brackets and quotation marks that a phrase lacks before it and after it."""
    opening, waiting = "", list[str]()
    for match in _PAIRED.finditer(words):
        mark = match[0]
        opens = mark in _OPENERS and (mark not in _CLOSERS or words[match.end() :][:1].isalnum())
        if waiting and mark == waiting[-1]:
            waiting.pop()
        elif opens:
            waiting.append(_CLOSERS[_OPENERS.index(mark)])
        elif mark in "'’" and words[match.start() - 1] in "sxz":  # a possessive
            continue
        elif waiting:
            return None
        else:
            opening = _OPENERS[_CLOSERS.index(mark)] + opening
    return opening, "".join(reversed(waiting))
