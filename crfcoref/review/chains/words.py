"""Moving the ends of a span from word to word. Each Han character and each sign counts as a word."""

from __future__ import annotations

import re

from crfcoref.crossdoc.names import HAN
from crfcoref.document import Offsets

_WORD = re.compile(rf"(?:[^\W_{HAN}]|[\u0300-\u036f])+|\S")
_REACH = 500


def whole_words(text: str, span: Offsets) -> Offsets | None:
    """Return the words that the span touches. An empty span stands for the word at that place."""
    start, end = span
    touched = [word for word in _words(text, span) if word[1] > start and word[0] < max(end, start + 1)]
    return (touched[0][0], touched[-1][1]) if touched else None


def next_word(text: str, span: Offsets, by: int) -> Offsets:
    words = _words(text, (span[0], span[0]))
    if by > 0:
        return next((word for word in words if word[0] > span[0]), span)
    return next((word for word in reversed(words) if word[0] < span[0]), span)


def resized(text: str, span: Offsets, edge: int, by: int) -> Offsets:
    """Move the start (edge 0) or the end (edge 1) by a word. At least one word stays."""
    places = [word[edge] for word in _words(text, (span[edge], span[edge]))]
    beyond = [place for place in places[::by] if (place - span[edge]) * by > 0]
    start, end = span if not beyond else (span[0], beyond[0]) if edge else (beyond[0], span[1])
    return (start, end) if start < end else span


def _words(text: str, span: Offsets) -> list[Offsets]:
    return [word.span() for word in _WORD.finditer(text, max(span[0] - _REACH, 0), span[1] + _REACH)]
