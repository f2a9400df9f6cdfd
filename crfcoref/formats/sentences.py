"""Running text and token offsets for formats that hold only words."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np

from crfcoref.arrays import Ints, last_marked, starts_of
from crfcoref.document import Document, Tokens

PARAGRAPH_BREAK = "\n\n"


@dataclass(slots=True)
class Sentence:
    words: list[str]
    speakers: list[str] | None = None
    opens_paragraph: bool = False
    spellings: list[str] | None = None
    """Each word as the text has it; empty for a word that shares the span of the one before."""
    gaps: dict[int, str] | None = None
    """What follows a word, by its index, where that is not one space."""

    @property
    def speaker(self) -> str:
        return self.speakers[0] if self.speakers else ""


def usual_gap(before: str, after: str, opens_paragraph: bool) -> str:
    """Return what stands between two sentences with these speakers."""
    return PARAGRAPH_BREAK if opens_paragraph or (before and after and before != after) else " "


def document_of(sentences: Sequence[Sentence], id: str) -> Document:
    """Join sentences, none of them empty, into a document with tokens."""
    words = list(chain.from_iterable(sentence.words for sentence in sentences))
    spellings = list(chain.from_iterable(sentence.spellings or sentence.words for sentence in sentences))
    firsts = starts_of(_lengths([sentence.words for sentence in sentences]))
    gaps = _gaps(sentences, firsts.tolist(), len(words))
    sizes = _lengths(spellings)
    starts, spelled = starts_of(sizes + _lengths(gaps)), last_marked(sizes > 0)
    tokens = Tokens(starts[spelled], (starts + sizes)[spelled], words, firsts)
    if any(any(sentence.speakers or ()) for sentence in sentences):
        tokens.speakers = [name for s in sentences for name in s.speakers or [""] * len(s.words)]
    return Document("".join(chain.from_iterable(zip(spellings, gaps, strict=True))), id, tokens)


def _gaps(sentences: Sequence[Sentence], firsts: list[int], size: int) -> list[str]:
    gaps = [" "] * (size - 1) + [""] * (size > 0)
    for first, sentence in zip(firsts, sentences, strict=True):
        for index, gap in (sentence.gaps or {}).items():
            gaps[first + index] = gap
    for first, (before, after) in zip(firsts[1:], pairwise(sentences), strict=True):
        usual = usual_gap(before.speaker, after.speaker, after.opens_paragraph)
        stated = (before.gaps or {}).get(len(before.words) - 1)
        if stated is None or (not stated and usual == PARAGRAPH_BREAK):
            gaps[first - 1] = usual
    return gaps


def _lengths(items: Sequence[Sequence[str]]) -> Ints:
    return np.fromiter(map(len, items), np.int64, len(items))
