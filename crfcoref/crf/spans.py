"""The span codec: spans to labels and back, in the BIO, BIOE and BIOES schemes."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np

from crfcoref.arrays import Bools, Ints, ranges
from crfcoref.crf.labels import Labels


@dataclass(frozen=True, eq=False)
class Spans:
    """Runs of rows that do not overlap, in order. An untyped span has the type ""."""

    starts: Ints
    stops: Ints
    types: Labels

    @classmethod
    def untyped(cls, starts: Ints, stops: Ints) -> Spans:
        return cls(starts, stops, Labels(("",), np.zeros_like(starts)))

    def __len__(self) -> int:
        return len(self.starts)

    def owners(self, size: int) -> Ints:
        """Return the span that each of `size` rows is in, or -1."""
        span, rows = ranges(self.starts, self.stops)
        owners = np.full(size, -1)
        owners[rows] = span
        return owners


@dataclass(frozen=True, eq=False)
class Grammar:
    """Which labels may open a sequence, follow each other [from, to], and close a sequence."""

    first: Bools
    moves: Bools
    last: Bools


@dataclass(frozen=True)
class Codec:
    """Labels are a role and a type, as in "B-PER". A span of one row is a lone B, or in BIOES an S."""

    scheme: Literal["BIO", "BIOE", "BIOES"]

    def encode(self, spans: Spans, size: int) -> Labels:
        span, rows = ranges(spans.starts, spans.stops)
        first, last = rows == spans.starts[span], rows == spans.stops[span] - 1
        role = np.full(len(rows), self.scheme.index("I"))
        for letter, where in (("E", last), ("B", first), ("S", first & last)):
            if letter in self.scheme:
                role[where] = self.scheme.index(letter)
        names = [
            f"{letter}-{kind}" if kind else letter for kind in spans.types.names for letter in self.scheme
        ]
        ids = np.full(size, len(names))
        ids[rows] = spans.types.ids[span] * len(self.scheme) + role
        return Labels((*names, "O"), ids)

    def decode(self, labels: Labels) -> Spans:
        """Read the spans of labels that obey the grammar."""
        roles = labels.renamed(name[0] for name in labels.names)
        continues = np.append(roles.among("I", "E")[1:], False)
        starts = roles.among("B", "S").nonzero()[0]
        stops = (~roles.among("O") & ~continues[: len(labels)]).nonzero()[0] + 1
        return Spans(starts, stops, labels[starts].renamed(name[2:] for name in labels.names))

    def grammar(self, names: tuple[str, ...]) -> Grammar:
        return _grammar(self.scheme, names)


@lru_cache(maxsize=64)
def _grammar(scheme: str, names: tuple[str, ...]) -> Grammar:
    unfinished = {"BIO": "", "BIOE": "I", "BIOES": "BI"}[scheme]
    opens = np.array([name[0] not in "IE" for name in names])
    closes = np.array([name[0] not in unfinished for name in names])
    continues = np.array([[a[0] in "BI" and b[0] in "IE" and a[1:] == b[1:] for b in names] for a in names])
    return Grammar(opens, continues | (closes[:, None] & opens), closes)
