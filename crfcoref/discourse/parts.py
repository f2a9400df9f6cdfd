"""Connectives and arguments as runs of tokens, and the way between those and a document's spans."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from crfcoref.arrays import Bools, Ints, changes, distinct, pick, ranges, rolled
from crfcoref.document import Span
from crfcoref.syntax.batch import Segments

_TOKEN_BITS = 32


@dataclass(frozen=True, eq=False)
class Parts:
    """Runs of tokens, ordered by the relation that owns them and then by place."""

    owners: Ints
    starts: Ints
    stops: Ints

    @classmethod
    def none(cls) -> Parts:
        return cls(*np.zeros((3, 0), np.int64))

    @classmethod
    def of_rows(cls, owners: Ints, rows: Ints) -> Parts:
        """Join each owner's neighbouring rows."""
        opens = changes(owners) | changes(rows - np.arange(len(rows)))
        return cls(owners[opens], rows[opens], rows[rolled(opens, -1)] + 1)

    @classmethod
    def of_spans(cls, spans: Sequence[Sequence[Sequence[Span]]], segments: Segments) -> Parts:
        """`spans` are by text and then by relation."""
        owners = np.arange(sum(map(len, spans))).repeat([len(owned) for text in spans for owned in text])
        part, rows = ranges(*segments.rows_of([[span for owned in text for span in owned] for text in spans]))
        return cls.of_rows(*np.divmod(distinct(owners[part] << _TOKEN_BITS | rows), 1 << _TOKEN_BITS))

    def rows(self) -> tuple[Ints, Ints]:
        """Return every token of every run, after its owner."""
        part, rows = ranges(self.starts, self.stops)
        return self.owners[part], rows

    def holds(self, owners: Ints, rows: Ints) -> Bools:
        """Tell whether each owner has the token beside it."""
        places = owners << _TOKEN_BITS | rows
        part = (self.owners << _TOKEN_BITS | self.starts).searchsorted(places, "right") - 1
        return places < pick(self.owners << _TOKEN_BITS | self.stops, part, -1)

    def present(self, size: int) -> Bools:
        """Mark those of `size` owners that have a run."""
        return np.bincount(self.owners, minlength=size) > 0

    def edges(self, size: int) -> tuple[Ints, Ints]:
        """Return each owner's first and last token, or -1."""
        firsts, lasts = np.full((2, size), -1)
        firsts[self.owners[::-1]], lasts[self.owners] = self.starts[::-1], self.stops - 1
        return firsts, lasts

    def only(self, kept: Bools) -> Parts:
        """Keep the marked owners, and number them anew."""
        mine = kept[self.owners]
        return Parts(kept.cumsum()[self.owners[mine]] - 1, self.starts[mine], self.stops[mine])

    def picked(self, owners: Ints) -> Parts:
        """Give each new owner the runs of one of the old, or for -1 none."""
        new, runs = ranges(self.owners.searchsorted(owners), self.owners.searchsorted(owners, "right"))
        return Parts(new, self.starts[runs], self.stops[runs])

    def spans(self, size: int, segments: Segments) -> list[list[Span]]:
        """Return each owner's spans, with offsets into its own text."""
        text, offsets = segments.batch.text, segments.batch.offsets
        starts, ends = segments.starts[self.starts], segments.ends[self.stops - 1]
        shifts = offsets[offsets.searchsorted(starts, "right") - 1]
        spans = [
            Span(start - shift, end - shift, text[start:end])
            for start, end, shift in zip(starts.tolist(), ends.tolist(), shifts.tolist(), strict=True)
        ]
        bounds = self.owners.searchsorted(np.arange(size + 1)).tolist()
        return [spans[first:stop] for first, stop in pairwise(bounds)]
