"""MUC, B³, CEAF, BLANC and LEA, as counts for one document.

All of them depend only on the chains' sizes, and on how many mentions each key chain shares with
each response chain. Mentions on one side alone count as Pradhan et al. (2014) and Luo et al. (2014) define.
"""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterable, Sequence
from itertools import chain, repeat

import numpy as np

from crfcoref.arrays import Array
from crfcoref.errors import InputError
from crfcoref.scoring.assignment import best_cells
from crfcoref.scoring.figures import Counts, Figures, Tally, plain_figures

Clusters = Sequence[Collection[Hashable]]


def score_clusters(key: Iterable[Iterable[Hashable]], response: Iterable[Iterable[Hashable]]) -> Figures:
    """Score two partitions of any hashable mentions, such as `["abc", "de"]` and `["ab", "cde"]`."""
    sides = [[members for cluster in side if (members := set(cluster))] for side in (key, response)]
    if any(sum(map(len, side)) != len(set().union(*side)) for side in sides):
        raise InputError("a mention is in two clusters")
    return plain_figures({name: np.array(counts, float) for name, counts in count_clusters(*sides).items()})


def count_clusters(key: Clusters, response: Clusters) -> Counts:
    overlap = _Overlap(key, response)
    links, non_links = overlap.blanc()
    return {
        "mentions": overlap.mentions(),
        "muc": overlap.muc(),
        "bcub": overlap.b_cubed(),
        "ceafm": overlap.ceaf_mentions(),
        "ceafe": overlap.ceaf_entities(),
        "lea": overlap.lea(),
        "links": links,
        "non_links": non_links,
    }


def _pairs(size: Array) -> Array:
    return size * (size - 1) / 2


class _Overlap:
    """`shared`, `rows` and `columns` have one entry for each key and response chain that meet."""

    def __init__(self, key: Clusters, response: Clusters) -> None:
        key_sizes, response_sizes = (np.array(list(map(len, side)), np.int64) for side in (key, response))
        numbers = np.arange(len(response)).repeat(response_sizes).tolist()
        chain_of = dict(zip(chain.from_iterable(response), numbers, strict=True))
        # One entry for each key mention; its column is -1 if the response lacks it.
        rows = np.arange(len(key)).repeat(key_sizes)
        columns = np.fromiter(map(chain_of.get, chain.from_iterable(key), repeat(-1)), np.int64, len(rows))
        cells, shared = np.unique((rows * len(response) + columns)[columns >= 0], return_counts=True)
        self.rows, self.columns = np.divmod(cells, len(response))
        self.shared, self.key_sizes, self.response_sizes = shared.astype(float), key_sizes, response_sizes
        self.row_sizes, self.column_sizes = self.key_sizes[self.rows], self.response_sizes[self.columns]
        self.key_mentions, self.response_mentions = self.key_sizes.sum(), self.response_sizes.sum()

    def _over_mentions(self, recalled: float, correct: float) -> Tally:
        return Tally(recalled, self.key_mentions, correct, self.response_mentions)

    def _best_total(self, similarities: Array) -> float:
        return similarities[best_cells(self.rows, self.columns, similarities)].sum()

    def mentions(self) -> Tally:
        return self._over_mentions(self.shared.sum(), self.shared.sum())

    def muc(self) -> Tally:
        links = self.shared.sum() - len(self.shared)
        return Tally(
            links,
            self.key_mentions - len(self.key_sizes),
            links,
            self.response_mentions - len(self.response_sizes),
        )

    def b_cubed(self) -> Tally:
        squares = self.shared**2
        return self._over_mentions((squares / self.row_sizes).sum(), (squares / self.column_sizes).sum())

    def ceaf_mentions(self) -> Tally:
        total = self._best_total(self.shared)
        return self._over_mentions(total, total)

    def ceaf_entities(self) -> Tally:
        total = self._best_total(2 * self.shared / (self.row_sizes + self.column_sizes))
        return Tally(total, len(self.key_sizes), total, len(self.response_sizes))

    def lea(self) -> Tally:
        """A singleton has one link, to itself, which only the same singleton on the other side has too."""
        links = _pairs(self.shared) + (self.row_sizes * self.column_sizes == 1)
        recalled, correct = (
            (sizes * links / np.maximum(_pairs(sizes), 1)).sum()
            for sizes in (self.row_sizes, self.column_sizes)
        )
        return self._over_mentions(recalled, correct)

    def blanc(self) -> tuple[Tally, Tally]:
        """Return the counts of coreference links, and of pairs of mentions in different chains."""
        links, key_links, response_links = (
            _pairs(sizes).sum() for sizes in (self.shared, self.key_sizes, self.response_sizes)
        )
        joined = (
            sum(_pairs(np.bincount(chains, self.shared)).sum() for chains in (self.rows, self.columns))
            - links
        )
        apart = float(_pairs(self.shared.sum())) - joined
        key_apart, response_apart = (
            float(_pairs(self.key_mentions)) - key_links,
            float(_pairs(self.response_mentions)) - response_links,
        )
        return Tally(links, key_links, links, response_links), Tally(apart, key_apart, apart, response_apart)
