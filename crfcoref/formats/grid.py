"""Between token positions and character offsets."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import numpy as np

from crfcoref.arrays import changes
from crfcoref.document import Chain, Document, Entity, Mention, Span, Tokens

Run = tuple[int, int]
"""A first and a last token, both included."""

_WORD = re.compile(r"\w+|\S")
_SENTENCE_GAP = re.compile(r"\n\s*|(?<=[.!?。！？])\s+")


class Grid:
    """A document's tokens. One that has none is cut at spaces, punctuation and its annotations' edges."""

    def __init__(self, document: Document) -> None:
        self.text = document.text
        self.tokens = _plain_tokens(document) if document.tokens is None else document.tokens
        self.starts: list[int] = self.tokens.starts.tolist()
        self.ends: list[int] = self.tokens.ends.tolist()

    def offsets(self, first: int, last: int) -> tuple[int, int, str]:
        start, end = self.starts[first], self.ends[last]
        return start, end, self.text[start:end]

    def span(self, first: int, last: int) -> Span:
        return Span(*self.offsets(first, last))

    def mention(self, first: int, last: int) -> Mention:
        return Mention(*self.offsets(first, last))

    def chains(self, clusters: Iterable[Iterable[Run]]) -> list[Chain]:
        return [Chain([self.mention(*run) for run in sorted(cluster)]) for cluster in clusters]

    def run(self, span: Span) -> Run | None:
        """Return the tokens that a span touches."""
        first, last = bisect_right(self.ends, span.start), bisect_left(self.starts, span.end) - 1
        return (first, last) if first <= last and span.start < span.end else None

    def runs(self, spans: Iterable[Span]) -> list[Run]:
        return [run for span in spans if (run := self.run(span))]

    def flat(self, entities: Iterable[Entity]) -> Iterator[tuple[Entity, Run]]:
        """Yield the entities that one column can hold: of those that overlap, the first and longest."""
        taken = -1
        for entity in sorted(entities, key=lambda entity: (entity.start, -entity.end)):
            if (run := self.run(entity)) and run[0] > taken:
                taken = run[1]
                yield entity, run

    def clusters(self, chains: Iterable[Chain]) -> list[list[Run]]:
        """Return each chain's mentions as single runs: a discontinuous one whole, a zero left out."""
        return [runs for chain in chains if (runs := self.runs(chain.mentions))]


def runs_of(numbers: Iterable[int]) -> list[Run]:
    """Group rising numbers into runs without a gap."""
    runs: list[Run] = []
    for number in numbers:
        if runs and runs[-1][1] == number - 1:
            runs[-1] = (runs[-1][0], number)
        else:
            runs.append((number, number))
    return runs


def mention_of(pieces: Sequence[Span], text: str) -> Mention:
    """Return the mention made of one or more spans, in text order."""
    start, end = pieces[0].start, pieces[-1].end
    return Mention(start, end, text[start:end], parts=tuple(pieces) if len(pieces) > 1 else ())


def _annotated_spans(document: Document) -> Iterator[Span]:
    yield from document.entities
    for chain in document.chains:
        for mention in chain.mentions:
            yield from (mention, *mention.parts)
    for relation in document.relations:
        yield from (*relation.connective, *relation.arg1, *relation.arg2)


def _plain_tokens(document: Document) -> Tokens:
    text = document.text
    edges = sorted(
        {0, len(text), *(at for span in _annotated_spans(document) for at in (span.start, span.end))}
    )
    words = [word for start, end in pairwise(edges) for word in _WORD.finditer(text, start, end)]
    starts, ends = np.array([word.span() for word in words], np.int64).reshape(-1, 2).T
    depth = np.zeros(len(text) + 2, np.int64)
    for span in (*document.entities, *(mention for chain in document.chains for mention in chain.mentions)):
        depth[span.start + 1] += 1
        depth[max(span.end, span.start + 1)] -= 1
    breaks = np.array([gap.end() for gap in _SENTENCE_GAP.finditer(text)], np.int64)
    sentence = breaks[depth.cumsum()[breaks] == 0].searchsorted(starts, "right")
    return Tokens(starts, ends, [word[0] for word in words], changes(sentence).nonzero()[0])
