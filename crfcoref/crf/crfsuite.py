"""Training of labellers and classifiers, by CRFsuite."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np

from crfcoref.arrays import counts_before
from crfcoref.crf.correction import correct_labels
from crfcoref.crf.crf import Crf
from crfcoref.crf.descent import descend_to_labels
from crfcoref.crf.examples import Examples
from crfcoref.crf.tuning import before_fitting
from crfcoref.errors import TrainingError


@dataclass(frozen=True)
class Regime:
    """How hard to fit."""

    l1: float = 0.1
    l2: float = 0.1
    iterations: int = 80
    all_labels: bool = False
    """Whether a feature also gets weights for labels that it was never seen with."""


def train_crf(examples: Examples, labels: list[str], regime: Regime) -> Crf:
    """Fit a CRF to one label a row. Without a "B" template, each row is a sequence of its own."""
    if examples.inputs:
        return descend_to_labels(examples, labels, 2 * regime.l2)
    names = sorted(set(labels))
    regime = replace(regime, **before_fitting(examples, labels))
    if examples.prior:
        return correct_labels(examples, labels, regime.l1, regime.l2, regime.iterations)
    estimator = fit(examples, labels, regime)
    weights = np.zeros((examples.feature_count, len(names)), np.float32)
    transitions = np.zeros((len(names), len(names)), np.float32)
    for (feature, label), weight in estimator.state_features_.items():
        weights[int(feature) - 1, int(label)] = weight
    for (before, after), weight in estimator.transition_features_.items():
        transitions[int(before), int(after)] = weight
    return examples.crf(names, weights, transitions)


def fit(examples: Examples, labels: list[str], regime: Regime) -> Any:
    """Return a fitted `sklearn_crfsuite.CRF`, which knows features and labels by their numbers."""
    from sklearn_crfsuite import CRF  # takes over a second, so it stays off the tagging path

    if len(labels) != len(examples):
        raise TrainingError(f"there are {len(examples)} rows, but {len(labels)} labels.")
    number = {name: str(at) for at, name in enumerate(sorted(set(labels)))}
    estimator = CRF(
        algorithm="lbfgs",  # the only one that gives the same model twice
        c1=regime.l1,
        c2=regime.l2,
        max_iterations=regime.iterations,
        all_possible_states=regime.all_labels,
        all_possible_transitions=examples.templates.transitions,
        min_freq=-1e30,  # or a real feature whose values sum below zero is dropped
    )
    gold = ([number[label] for label in labels[rows]] for rows in _sequences(examples))
    return estimator.fit(attributes(examples), gold)


def attributes(examples: Examples) -> Iterator[list[Any]]:
    """Yield each sequence as CRFsuite takes it."""
    names = [str(number) for number in range(examples.feature_count + 1)]
    real_names = names[len(examples.keys) + 1 :]
    for rows in _sequences(examples):
        items = [[names[number] for number in row if number] for row in examples.numbers[rows].tolist()]
        if real_names:
            yield [
                {name: float(item.count(name)) for name in item} | dict(zip(real_names, values, strict=True))
                for item, values in zip(items, examples.reals[rows].tolist(), strict=True)
            ]
        else:
            yield items


def _sequences(examples: Examples) -> Iterator[slice]:
    chained = examples.templates.transitions
    bounds = counts_before(examples.lengths).tolist() if chained else range(len(examples) + 1)
    return (slice(start, stop) for start, stop in pairwise(bounds) if stop > start)
