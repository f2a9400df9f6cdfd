"""Training rows in the form that every trainer takes: numbered features and real values."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from crfcoref.arrays import Array, Bools, Floats, Ints, changes, slices
from crfcoref.crf.crf import Crf
from crfcoref.crf.features import Features
from crfcoref.crf.index import KeyIndex
from crfcoref.crf.prior import corrected, prior_for, relabelled
from crfcoref.crf.projection import ProjectedCrf
from crfcoref.crf.sources import Input
from crfcoref.crf.table import Table
from crfcoref.crf.templates import Templates
from crfcoref.errors import NoExamplesError, TrainingError


@dataclass(frozen=True, eq=False)
class Examples:
    templates: Templates
    keys: Ints
    """The categorical features that are frequent enough to learn."""
    numbers: Array
    """Each row's features, [row, template], as places in `keys` counted from 1; 0 for a rare one."""
    real_keys: Ints
    reals: Floats
    """[row, real key]"""
    lengths: Ints
    inputs: tuple[Input, ...] = ()
    """What the templates read of sources, such as an encoder's vectors."""
    prior: Crf | None = None
    """The stage to start from. What a trainer learns is added to it."""
    prior_scores: Floats | None = None
    """[row, its label]"""

    @classmethod
    def of(
        cls, templates: Templates, tables: Iterable[Table | tuple[Table, Ints]], min_count: int = 1
    ) -> Examples:
        """Read the tables, one after another, and keep none of them. One may come with the rows to take."""
        keys, reals, lengths, scores, prior = [], [], [], [], None
        inputs: list[list[Input]] = []
        for item in tables:
            table, rows = item if isinstance(item, tuple) else (item, None)
            if table.size if rows is None else len(rows):
                features = Features(templates, type(table))
                real_keys, values = features.reals(table)
                taken = slice(None) if rows is None else rows
                keys.append(_Numbered.of(features.keys(table)[taken]))
                reals.append(values[taken])
                if prior := prior or prior_for(templates, type(table)):
                    scores.append(prior.scores(table)[taken])
                if not isinstance(prior, ProjectedCrf):
                    inputs += features.inputs(table, [taken])
                lengths.append(table.lengths if rows is None else np.ones_like(rows))
        if not keys:
            raise NoExamplesError("the training data has no examples for this stage.")
        if not all(np.isfinite(values).all() for values in reals):
            raise TrainingError("a real-valued column holds NaN or infinity.")
        index = KeyIndex(_frequent([(part.keys, part.counts) for part in keys], min_count))
        numbers = np.empty((sum(len(part.numbers) for part in keys), keys[0].numbers.shape[1]), np.int32)
        done = len(numbers)
        while keys:  # from the end, so that each part is freed as it is copied
            part = keys.pop()
            own = numbers[(done := done - len(part.numbers)) :][: len(part.numbers)]
            np.append(0, index.find(part.keys)).astype(np.int32).take(part.numbers, out=own, mode="clip")
        values, joined = np.concatenate(reals), tuple(map(Input.joined, zip(*inputs, strict=True)))
        start = (prior, np.concatenate(scores)) if prior else (None, None)
        return cls(templates, index.keys, numbers, real_keys, values, np.concatenate(lengths), joined, *start)

    def only(self, kept: Bools) -> Examples:
        """Keep some rows. Each unbroken run of them within a sequence becomes a sequence."""
        rows = kept.nonzero()[0]
        sequence = np.arange(len(self.lengths)).repeat(self.lengths)[rows]
        firsts = (changes(sequence) | changes(rows - np.arange(len(rows)))).nonzero()[0]
        return replace(
            self,
            numbers=self.numbers[rows],
            reals=self.reals[rows],
            lengths=np.diff(firsts, append=len(rows)),
            inputs=tuple(replace(part, places=part.places[rows]) for part in self.inputs),
            prior_scores=None if self.prior_scores is None else self.prior_scores[rows],
        )

    def offsets(self, labels: Sequence[str]) -> Floats:
        """Return the scores that the rows have before any training, [row, label]."""
        if self.prior is None or self.prior_scores is None:
            return np.broadcast_to(np.float32(0), (len(self), len(labels)))
        return relabelled(self.prior_scores, self.prior.labels, labels)

    def __len__(self) -> int:
        return len(self.numbers)

    @property
    def feature_count(self) -> int:
        return len(self.keys) + len(self.real_keys)

    def crf(self, labels: Iterable[str], weights: Floats, transitions: Floats | None = None) -> Crf:
        """Wrap learned weights, [categorical and then real feature, label], without those that are 0."""
        keys = np.concatenate([self.keys, self.real_keys])
        used = np.flatnonzero(weights.any(1))
        crf = Crf(self.templates, tuple(labels), KeyIndex(keys[used]), weights[used], transitions)
        return corrected(self.prior, crf) if self.prior else crf


class _Numbered(NamedTuple):
    """One table's keys, numbered among themselves, which takes half the memory."""

    keys: Ints
    counts: Ints
    numbers: Array

    @classmethod
    def of(cls, keys: Ints) -> _Numbered:
        distinct, counts = np.unique(keys, return_counts=True)
        index, numbers = KeyIndex(distinct), np.empty(keys.shape, np.int32)
        for run in slices(len(keys), 4096):
            numbers[run] = index.find(keys[run])
        return cls(distinct, counts, numbers)


def frequent_keys(parts: Iterable[Ints], min_count: int) -> Ints:
    """Return the keys that occur at least `min_count` times.

    The commonest come first, so that their weights lie together in the processor's cache.
    """
    return _frequent([np.unique(part, return_counts=True) for part in parts], min_count)


def _frequent(counted: Sequence[tuple[Ints, Ints]], min_count: int) -> Ints:
    keys, place = np.unique(np.concatenate([keys for keys, _ in counted]), return_inverse=True)
    totals = np.bincount(place, np.concatenate([counts for _, counts in counted]))
    frequent = totals >= min_count
    return keys[frequent][np.argsort(-totals[frequent], kind="stable")]
