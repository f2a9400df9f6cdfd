"""A rewritten text, and the way back from its chunks to the original."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator

from crfcoref.document import Document, Edit, Span
from crfcoref.formats.json import encoding

Metadata = dict[str, str | int]
"""Flat, since vector stores take no other."""


class Rewritten:
    def __init__(self, document: Document, threshold: float | None) -> None:
        self.original = document.text
        self.text = document.resolved(threshold=threshold)
        self._edits = document.edits(threshold=threshold)
        self._starts = [edit.output.start for edit in self._edits]
        self._ends = [edit.output.end for edit in self._edits]

    def passages(self, chunks: Iterable[str]) -> Iterator[Metadata]:
        """Yield each chunk's metadata. Chunks are in text order, and may overlap or have other spacing."""
        offsets = [at for at, character in enumerate(self.text) if not character.isspace()]
        ink, start, end = "".join(self.text.split()), -1, 0
        for chunk in chunks:
            own = "".join(chunk.split())
            # Where a text repeats itself, a chunk that follows the last one beats one that overlaps it.
            found = end if ink.startswith(own, end) else ink.find(own, max(start, end - len(own)) + 1)
            if found < 0:
                found = ink.find(own, max(start, 0))
            if found < 0 or not own:
                yield self.metadata()
            else:
                start, end = found, found + len(own)
                yield self.metadata(offsets[start], offsets[end - 1] + 1)

    def metadata(self, start: int = 0, end: int | None = None) -> Metadata:
        """Return the original of a passage of the rewritten text, and the edits from one to the other."""
        end = len(self.text) if end is None else end
        first, stop = bisect_right(self._ends, start), bisect_left(self._starts, end)
        edits = self._edits[first:stop]
        source_start, source_end = start + self._shift(first), end + self._shift(stop)
        # A chunk that holds part of a replacement stands for all that it replaced.
        if edits and edits[0].output.start < start:
            source_start = edits[0].source.start
        if edits and edits[-1].output.end > end:
            source_end = edits[-1].source.end
        return {
            "original_text": self.original[source_start:source_end],
            "original_start": source_start,
            "edits": encoding.edits(self._within(edit, source_start, start, end) for edit in edits),
        }

    def _shift(self, edits: int) -> int:
        """Return how far the original is ahead of the rewritten text after so many edits."""
        return self._edits[edits - 1].source.end - self._ends[edits - 1] if edits else 0

    def _within(self, edit: Edit, source_start: int, start: int, end: int) -> Edit:
        source, first, stop = edit.source, max(edit.output.start, start), min(edit.output.end, end)
        return Edit(
            Span(source.start - source_start, source.end - source_start, source.text),
            Span(first - start, stop - start, self.text[first:stop]),
            edit.chain,
            edit.confidence,
        )
