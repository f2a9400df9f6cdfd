"""The one-to-one pairing with the largest total weight."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment

from crfcoref.groups import connected

Pair = tuple[int, int]

_SMALL = 500
"""Up to this many pairs are solved as one table, which is quicker than splitting them up."""


def best_pairs(weights: Mapping[Pair, float]) -> list[Pair]:
    """Choose among the pairs given, whose weights are positive, using each row and column at most once."""
    if len(weights) <= _SMALL:
        return _solve(list(weights), weights)
    first_in_row: dict[int, Pair] = {}
    first_in_column: dict[int, Pair] = {}
    links = [(pair, first_in_row.setdefault(pair[0], pair)) for pair in weights]
    links += [(pair, first_in_column.setdefault(pair[1], pair)) for pair in weights]
    return [pair for group in connected(weights, links) for pair in _solve(group, weights)]


def _solve(pairs: Sequence[Pair], weights: Mapping[Pair, float]) -> list[Pair]:
    if len(pairs) < 2:
        return list(pairs)
    rows, columns = np.array(pairs).T
    (row_names, rows), (column_names, columns) = (
        np.unique(side, return_inverse=True) for side in (rows, columns)
    )
    table = np.zeros((len(row_names), len(column_names)))
    table[rows, columns] = [weights[pair] for pair in pairs]
    rows, columns = linear_sum_assignment(table, maximize=True)
    chosen = zip(row_names[rows].tolist(), column_names[columns].tolist(), strict=True)
    return [pair for pair in chosen if pair in weights]
