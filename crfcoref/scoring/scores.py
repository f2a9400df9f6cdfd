"""A corpus's scores, their bootstrap intervals, and the paired comparison of two systems."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import numpy as np

from crfcoref.arrays import Array, Floats
from crfcoref.corpora.gap import gap_names
from crfcoref.document import Document
from crfcoref.errors import InputError
from crfcoref.formats import locate
from crfcoref.scoring.figures import Confusion, Counts, Figures, Tally, figures, headline, plain_figures
from crfcoref.scoring.gap import count_gap
from crfcoref.scoring.matching import matched_chains
from crfcoref.scoring.metrics import count_clusters
from crfcoref.scoring.pairing import Corpus, pair_documents
from crfcoref.scoring.pronouns import count_pronouns
from crfcoref.scoring.relations import count_relations
from crfcoref.scoring.settings import Settings
from crfcoref.scoring.spans import SPAN_KINDS, count_spans

Interval = tuple[float, float]

RESAMPLES = 1000
_PERCENTILES = (2.5, 97.5)


@dataclass(frozen=True, eq=False)
class Scores:
    """`scores["muc"]["f1"]` is a fraction of 1. Counts are summed over documents before dividing."""

    settings: Settings
    ids: list[str]
    counts: dict[str, Floats]
    """For each metric, [document, 4]."""

    @cached_property
    def figures(self) -> Figures:
        return plain_figures({name: counts.sum(0) for name, counts in self.counts.items()})

    def __getitem__(self, metric: str) -> dict[str, float]:
        return self.figures[metric]

    @property
    def confusion(self) -> Confusion | None:
        """The pronouns by key and response, where positive means anaphoric."""
        counts = self.counts.get("anaphoricity")
        return None if counts is None else Confusion(*map(int, counts.sum(0)))

    def intervals(self, resamples: int = RESAMPLES, seed: int = 0) -> dict[str, Interval]:
        """Return a 95% interval for each metric's F1 or accuracy, by resampling documents."""
        samples = _headlines(self._resampled(resamples, seed))
        return {metric: _interval(values) for metric, values in samples.items()}

    def as_dict(self) -> dict[str, Any]:
        report: dict[str, Any] = {metric: dict(parts) for metric, parts in self.figures.items()}
        if self.confusion:
            report["anaphoricity"]["confusion"] = self.confusion._asdict()
        return report | {"settings": asdict(self.settings), "documents": len(self.ids)}

    def _resampled(self, resamples: int, seed: int) -> dict[str, Floats]:
        size, random = len(self.ids), np.random.default_rng(seed)
        if size < 2:
            raise InputError("intervals and tests resample documents, and the key has only one")
        return self._weighted(
            np.bincount(random.integers(size, size=size), minlength=size) for _ in range(resamples)
        )

    def _weighted(self, weightings: Iterable[Array]) -> dict[str, Floats]:
        """Sum the counts once for each weighting of the documents: [weighting, 4] for each metric."""
        table = np.hstack(list(self.counts.values()))
        sums = np.array([weights @ table for weights in weightings])
        return dict(zip(self.counts, np.hsplit(sums, len(self.counts)), strict=True))


@dataclass(frozen=True, slots=True)
class Difference:
    """How far the first system's F1 or accuracy is above the second's."""

    difference: float
    interval: Interval
    """95%, from a paired bootstrap."""
    p: float
    """Two-sided, from swapping the systems' outputs on documents chosen at random."""


def score(
    key: Corpus, response: Corpus, settings: Settings | None = None, *, pronouns: bool = True
) -> Scores:
    """Score a response, given as a path or as documents, on whatever the key is annotated with.

    Leaving out the pronouns' figures saves time in loops that need only the chains'.
    """
    settings = settings or Settings()
    pairs = pair_documents(key, response, ignore_words=settings.ignore_words)
    has_chains = any(key.chains for key, _ in pairs)
    rows = [_count_chains(key, response, settings, pronouns) if has_chains else {} for key, response in pairs]
    for name, spans_of in SPAN_KINDS.items():
        tallies = [count_spans(spans_of(key), spans_of(response)) for key, response in pairs]
        # A coreference system is not marked down for a further layer that the key happens to have.
        if any(tally.in_key for tally in tallies) and (
            not has_chains or any(tally.in_response for tally in tallies)
        ):
            for row, tally in zip(rows, tallies, strict=True):
                row[name] = tally
    if not has_chains or any(response.relations for _, response in pairs):
        rows = [row | counts for row, counts in zip(rows, count_relations(pairs), strict=True)]
    if not any(rows):
        raise InputError(
            f"{locate(pairs[0][0])}: the key has no chains or spans to score. "
            "If it is not plain text, name its format with --from."
        )
    return Scores(settings, [key.id for key, _ in pairs], _stacked(rows))


def _count_chains(key: Document, response: Document, settings: Settings, pronouns: bool) -> Counts:
    if gap_names(key):
        return count_gap(key, response)
    ours, theirs = matched_chains(key, response, settings)
    counts = count_clusters(ours, theirs)
    return counts | count_pronouns(key, theirs) if pronouns else counts


def _stacked(rows: Sequence[Counts]) -> dict[str, Floats]:
    names = dict.fromkeys(name for row in rows for name in row)
    return {name: np.array([row.get(name, Tally()) for row in rows], float) for name in names}


def compare(
    first: Scores, second: Scores, resamples: int = RESAMPLES, seed: int = 0
) -> dict[str, Difference]:
    """Test, for each metric, whether two systems scored on one key differ."""
    if (first.ids, first.settings) != (second.ids, second.settings):
        raise InputError("the two systems were not scored on the same documents with the same settings")
    shared = [name for name in first.counts if name in second.counts]
    ours, theirs = (_headlines(side._resampled(resamples, seed)) for side in (first, second))
    gaps = Scores(
        first.settings, first.ids, {name: second.counts[name] - first.counts[name] for name in shared}
    )
    random = np.random.default_rng(seed)
    swaps = gaps._weighted(random.integers(2, size=len(first.ids)) for _ in range(resamples))
    ours_swapped = _headlines({name: first.counts[name].sum(0) + swaps[name] for name in shared})
    theirs_swapped = _headlines({name: second.counts[name].sum(0) - swaps[name] for name in shared})
    differences = {}
    for metric in ours_swapped:
        observed = first[metric][headline(metric)] - second[metric][headline(metric)]
        # The margin keeps rounding from deciding a tie.
        as_large = int((np.abs(ours_swapped[metric] - theirs_swapped[metric]) >= abs(observed) - 1e-12).sum())
        differences[metric] = Difference(
            observed, _interval(ours[metric] - theirs[metric]), (as_large + 1) / (resamples + 1)
        )
    return differences


def _headlines(totals: dict[str, Floats]) -> dict[str, Floats]:
    return {metric: parts[headline(metric)] for metric, parts in figures(totals).items()}


def _interval(samples: Floats) -> Interval:
    low, high = np.percentile(samples, _PERCENTILES)
    return float(low), float(high)
