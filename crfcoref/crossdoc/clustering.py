"""Average-link clustering over the pairs that were scored, in time near linear in their number."""

from __future__ import annotations

import numpy as np
from scipy.sparse import csr_array

from crfcoref.arrays import Bools, Floats, Ints, sums_by
from crfcoref.crossdoc.vectors import rows_of

_HUB = 8
"""How many times larger a cluster must be to take in several others at once."""


def agglomerate(
    left: Ints, right: Ints, scores: Floats, threshold: float, settled: Bools, weights: Ints | None = None
) -> Ints:
    """Return each item's cluster, known by one of its items. No cluster gets two `settled` items.

    Clusters merge while the mean score of the pairs between them reaches the threshold. Two clusters that
    are each other's best would merge in any order, so each round merges all such pairs.

    Without `weights`, the scored pairs are a sample of all. With them, an item counts that many times and
    a pair without a score counts as 0, so that one doubtful item cannot join two large clusters.
    """
    size = len(settled)
    clusters = np.arange(size)
    sizes: Floats = np.ones(size) if weights is None else weights.astype(np.float64)
    sums: Floats = scores * sizes[left] * sizes[right]
    counts: Floats = np.ones(len(scores))
    while True:
        if weights is not None:
            counts = sizes[left] * sizes[right]
        good = (sums >= threshold * counts) & ~(settled[left] & settled[right])
        if not good.any():
            return clusters
        best = _best_neighbours(left[good], right[good], sums[good] / counts[good], size)
        target = _merges(best, sizes, settled)
        alive = best != np.arange(size)
        # A mean never exceeds its parts, so a cluster without a good pair will never merge.
        keep = alive[left] & alive[right] & (target[left] != target[right])
        ends = target[left[keep]], target[right[keep]]
        # A sparse matrix adds up equal pairs without a full sort, and complex values carry both totals.
        totals = csr_array(
            (sums[keep] + 1j * counts[keep], (np.minimum(*ends), np.maximum(*ends))), (size, size)
        )
        left, right, sums, counts = rows_of(totals), totals.indices, totals.data.real, totals.data.imag
        clusters, sizes = target[clusters], sums_by(target, sizes, size)
        settled = np.bincount(target, settled, size) > 0


def _best_neighbours(left: Ints, right: Ints, means: Floats, size: int) -> Ints:
    """Return each cluster's best neighbour, or itself."""
    # Breaking ties by position would leave one mutual pair in a row of equal scores, and take a round each.
    means = means + 1e-4 * np.random.default_rng(0).random(len(means))
    highest, best = np.zeros(size), np.arange(size)
    for ends in (left, right):
        np.maximum.at(highest, ends, means)
    for ends, others in ((left, right), (right, left)):
        winners = means == highest[ends]
        best[ends[winners]] = others[winners]
    return best


def _merges(best: Ints, sizes: Floats, settled: Bools) -> Ints:
    """Return where each cluster goes. A large one would otherwise take a round for each small neighbour."""
    own = np.arange(len(best))
    mutual = (best[best] == own) & (best != own)
    target = np.where(mutual, np.minimum(own, best), own)
    small = ~mutual & ~settled & (sizes[best] >= _HUB * sizes) & mutual[best]
    return np.where(small, target[best], target)
