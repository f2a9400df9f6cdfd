"""The one-to-one pairing with the largest total weight."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from crfcoref.arrays import Bools, Floats, Ints, changes

Pair = tuple[int, int]

_SMALL_TABLE = 250_000
"""A table of more cells is split into parts that share no row or column, to keep memory linear."""


def best_pairs(weights: Mapping[Pair, float]) -> list[Pair]:
    """Return the pairs that `best_cells` picks."""
    rows, columns = np.array(list(weights), np.int64).reshape(-1, 2).T
    chosen = best_cells(rows, columns, np.array(list(weights.values())))
    return [pair for pair, taken in zip(weights, chosen, strict=True) if taken]


def best_cells(rows: Ints, columns: Ints, weights: Floats) -> Bools:
    """Pick among cells with positive weights, at most one in each row and in each column."""
    if not len(rows):
        return np.zeros(0, bool)
    height, width = rows.max() + 1, columns.max() + 1
    if height * width <= _SMALL_TABLE:
        return _solve(rows, columns, weights)
    graph = coo_array((weights, (rows, height + columns)), shape=(height + width,) * 2)
    parts = connected_components(graph, directed=False)[1][rows]
    order, chosen = parts.argsort(), np.ones(len(rows), bool)
    for cells in np.split(order, changes(parts[order]).nonzero()[0][1:]):
        if len(cells) > 1:
            own_rows, own_columns = (
                np.unique(side[cells], return_inverse=True)[1] for side in (rows, columns)
            )
            chosen[cells] = _solve(own_rows, own_columns, weights[cells])
    return chosen


def _solve(rows: Ints, columns: Ints, weights: Floats) -> Bools:
    costs = np.zeros((rows.max() + 1, columns.max() + 1))
    costs[rows, columns] = -weights
    paired_rows, paired_columns = linear_sum_assignment(costs)
    partners = np.full(len(costs), -1)
    partners[paired_rows] = paired_columns
    return partners[rows] == columns
