"""The latent structured perceptron of Fernandes et al. (2014), with a margin and averaged weights."""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from crfcoref.arrays import Bools, Floats, Ints, best_in_groups, changes
from crfcoref.crf.crf import Crf
from crfcoref.crf.examples import Examples
from crfcoref.crf.tuning import before_fitting
from crfcoref.errors import TrainingError

_EPOCHS = 10
_STEP = 0.01
_ROOT_LOSS = 1.5
"""The loss of hanging an anaphor from the root, where any other wrong arc's is 1."""


def train_tree(examples: Examples, documents: Ints, anaphors: Ints, right: Bools) -> Crf:
    """Fit weights for arcs, one a row, in runs of `anaphors` within runs of `documents`."""
    if len(examples.real_keys):
        raise TrainingError("the perceptron takes no real-valued columns.")
    epochs = before_fitting(examples, right).get("iterations", _EPOCHS)
    parts = [slice(*ends) for ends in pairwise([*changes(documents).nonzero()[0], len(documents)])]
    random = np.random.default_rng(0)
    order = np.concatenate([random.permutation(len(parts)) for _ in range(epochs)])
    weights, average = np.zeros((2, len(examples.keys) + 1), np.float32)
    offsets = examples.offsets(["score"])[:, 0]
    for done, at in enumerate(order.tolist()):
        part = parts[at]
        features = examples.numbers[part]
        wanted, taken = differences(weights[features].sum(1) + offsets[part], anaphors[part], right[part])
        for rows, step in ((wanted, _STEP), (taken, -_STEP)):
            changed = features[rows].ravel()
            np.add.at(weights, changed, np.float32(step))
            np.add.at(average, changed, np.float32(step * (1 - done / len(order))))
        weights[0] = 0  # the place of rare features
    return examples.crf(["score"], average[1:, None])


def differences(scores: Floats, anaphors: Ints, right: Bools) -> tuple[Ints, Ints]:
    """Compare the best right tree with the best of all, to whose arcs their losses are added.

    Return the arcs of each, for the mentions at which the latter is wrong. Arcs to the root have no features.
    """
    latent = best_in_groups(np.where(right, scores, -np.inf), anaphors)
    anaphoric, augmented = right[latent], scores + ~right
    best = best_in_groups(augmented, anaphors)
    linked = augmented[best] > _ROOT_LOSS * anaphoric
    wrong = np.where(linked, ~right[best], anaphoric)
    return latent[wrong & anaphoric], best[wrong & linked]
