"""Array types, and operations on groups of rows that lie one after another."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]
Array = NDArray[Any]


def starts_of(lengths: Ints) -> Ints:
    """Return the first row of each group."""
    return np.add.accumulate(lengths) - lengths


def ranges(starts: Ints, stops: Ints) -> tuple[Ints, Ints]:
    """Join the ranges `start..stop` end to end. Return each entry's range and its value."""
    lengths = np.maximum(stops - starts, 0)
    owners = np.arange(len(lengths)).repeat(lengths)
    return owners, np.arange(len(owners)) + (starts - starts_of(lengths))[owners]


def changes(values: Array) -> Bools:
    """Mark the first row, and each row that differs from the one before."""
    changed = np.empty(len(values), bool)
    changed[:1], changed[1:] = True, values[1:] != values[:-1]
    return changed


def rolled(values: Array, by: int) -> Array:
    """As `np.roll` by a few rows, which takes ten times as long on a short array."""
    return np.concatenate((values[-by:], values[:-by]))


def last_marked(marks: Bools) -> Ints:
    """For each row, return the nearest marked row at or before it; -1 if there is none."""
    return np.maximum.accumulate(np.where(marks, np.arange(len(marks)), -1))


def next_marked(marks: Bools) -> Ints:
    """For each row, return the nearest marked row at or after it; `len(marks)` if there is none."""
    return len(marks) - 1 - last_marked(marks[::-1])[::-1]


def rank_in_run(values: Array) -> Ints:
    """Count from 0 within each run of equal values."""
    return np.arange(len(values)) - last_marked(changes(values))


def counts_before(marks: Array) -> Ints:
    """Return the number of marks before each row, and a last entry for all of them."""
    counts = np.zeros(len(marks) + 1, np.int64)
    counts[1:] = marks
    np.add.accumulate(counts, out=counts)
    return counts


def pick(values: Array, rows: Ints, default: float = 0) -> Array:
    """Return `values[rows]`, with `default` where a row is -1."""
    padded = np.empty(len(values) + 1, values.dtype)
    padded[:-1], padded[-1] = values, default
    return padded[rows]


def bucket(values: Array, *edges: float) -> Ints:
    """Return how many of the rising `edges` each value reaches."""
    return np.array(edges).searchsorted(values, "right")


def best_in_groups(scores: Floats, groups: Ints) -> Ints:
    """Return the row with the highest score in each run of `groups`; the first one wins a tie."""
    opens = changes(groups)
    best = np.maximum.reduceat(scores, opens.nonzero()[0])
    winners = (scores == best[opens.cumsum() - 1]).nonzero()[0]
    return winners[changes(groups[winners])]


def logit(probabilities: Floats) -> Floats:
    """Return log odds, which stay finite for 0 and 1."""
    return np.log((probabilities + 1e-3) / (np.maximum(1 - probabilities, 0) + 1e-3))


def is_among(values: Ints, known: Ints) -> Bools:
    """Mark the values that are in `known`. For a few known ones this is far quicker than `np.isin`."""
    known = np.sort(known)
    return known.take(known.searchsorted(values), mode="clip") == values if len(known) else values != values


def distinct(values: Ints) -> Ints:
    """Return the values sorted, each once. A plain `np.unique` is slower, and imports masked arrays."""
    values = np.sort(values)
    return values[changes(values)]


def sums_by(groups: Ints, values: Array, size: int = 0) -> Floats:
    """Return the sum of each group's values, for at least `size` groups."""
    return np.bincount(groups, values, size).astype(np.float64, copy=False)


def roots_of(parents: Ints) -> Ints:
    """Return each node's root in a forest where a root is its own parent."""
    for _ in range(len(parents).bit_length() + 1):
        above = parents[parents]
        if above.tobytes() == parents.tobytes():  # quicker than comparing the arrays
            return parents
        parents = above
    raise ValueError("the links have a cycle")


def root_of(parents: list[int], node: int) -> int:
    """Return one node's root in such a forest, and shorten the way there. This is union-find's "find"."""
    while parents[node] != node:
        parents[node] = parents[parents[node]]
        node = parents[node]
    return node


def slices(size: int, step: int) -> Iterator[slice]:
    """Cut `0..size` into slices of at most `step` rows."""
    return (slice(start, min(start + step, size)) for start in range(0, size, step))
