"""Which pairs are worth scoring: a bounded number for each row, among rows that share a key."""

from __future__ import annotations

import numpy as np
from scipy.sparse import csr_array

from crfcoref.arrays import Ints, changes, distinct, next_marked, ranges
from crfcoref.crossdoc.vectors import rows_of

_SMALL = 12
"""In a block of up to this many rows, every pair is scored."""
_NEIGHBOURS = 3
_LEADERS = 3


def candidate_pairs(keys: csr_array, sizes: Ints, orders: list[Ints]) -> tuple[Ints, Ints]:
    """Return distinct pairs, the lower row first. `keys` is [row, key].

    In a large block, a row meets its neighbours in each of `orders`, which should bring like rows
    together, and the block's largest rows.
    """
    size = keys.shape[0]
    members = np.bincount(keys.indices, minlength=keys.shape[1])[keys.indices]
    rows, blocks = rows_of(keys), keys.indices.astype(np.int64)
    small, large = (members > 1) & (members <= _SMALL), members > _SMALL
    found = [_following(rows[small], blocks[small], np.arange(size), _SMALL)]
    rows, blocks = rows[large], blocks[large]
    found += [_following(rows, blocks, order, _NEIGHBOURS) for order in orders]
    if sizes.max(initial=1) > 1:
        found.append(_following(rows, blocks, -sizes, size, _LEADERS))
    return np.divmod(distinct(np.concatenate(found)), max(size, 1))


def _following(rows: Ints, blocks: Ints, order: Ints, reach: int, leaders: int | None = None) -> Ints:
    """Pair each row, or just each block's leading rows, with the next ones in its block."""
    size = len(order)
    ranks = np.empty(size, np.int64)
    by_rank = order.argsort(kind="stable")
    ranks[by_rank] = np.arange(size)
    blocks, places = np.divmod(np.sort(blocks * size + ranks[rows]), max(size, 1))
    rows, at = by_rank[places], np.arange(len(rows))
    stops = np.minimum(next_marked(np.append(changes(blocks), True))[1:], at + 1 + reach)
    if leaders:
        stops[leaders:] *= blocks[leaders:] != blocks[:-leaders]
    firsts, seconds = ranges(at + 1, stops)
    return np.minimum(rows[firsts], rows[seconds]) * size + np.maximum(rows[firsts], rows[seconds])
