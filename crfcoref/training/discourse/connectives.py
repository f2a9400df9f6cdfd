"""The trainer of the two stages that label tokens, nearly all of which are plainly outside any span."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from crfcoref.arrays import Floats, logit, rolled
from crfcoref.crf.crf import Crf
from crfcoref.crf.crfsuite import Regime, train_crf
from crfcoref.crf.labels import Labels
from crfcoref.crf.prior import current_base
from crfcoref.crf.templates import Templates
from crfcoref.crf.tuning import threshold_of
from crfcoref.discourse.tokens import Clausal
from crfcoref.errors import NoExamplesError
from crfcoref.training.trainers import Joined, Labelled

_LEAST_SHARE = 0.001
"""A word is doubtful if it opens a span this often."""


class Marked(NamedTuple):
    tokens: Clausal
    labels: Labels
    by_model: bool


@dataclass(frozen=True)
class SparseLabeller:
    regime: Regime
    most_whole: float = math.inf
    """About how many tokens it reads in whole sentences. Of the rest, and of a teacher's text, it reads
    only the doubtful places."""

    def __call__(self, templates: Templates, parts: Iterable[Marked]) -> Crf:
        words, by_people = [], []

        def labelled(part: Marked) -> Labelled:
            words.append(part.tokens.lower)
            by_people.append(np.full(part.tokens.size, not part.by_model))
            return Labelled(part.tokens, part.labels.tolist())

        examples, labels, _, _ = Joined.of(templates, map(labelled, parts))
        if not (inside := labels != "O").any():
            raise NoExamplesError("the training data has no examples for this stage.")
        _, word = np.unique(np.concatenate(words), return_inverse=True)
        opening = np.char.startswith(labels, "B") | (labels == "S")
        shares = (np.bincount(word, opening) / np.bincount(word))[word]
        sequence, read = np.arange(len(examples.lengths)).repeat(examples.lengths), np.concatenate(by_people)
        read &= sequence % (int(read.sum() / self.most_whole) + 1) == 0
        # Most features occur only on words that never open a span. They teach nothing, and slow training.
        useful = np.zeros(len(examples.keys) + 1, bool)
        doubtful = inside | (shares > np.where(read, 0, _LEAST_SHARE))
        useful[examples.numbers[doubtful]] = True
        kept = read | doubtful | rolled(doubtful, 1) | rolled(doubtful, -1)
        examples = examples.only(kept)
        examples.numbers[~useful[examples.numbers]] = 0
        if examples.prior and (base := current_base()):
            examples.prior.transitions -= _opening_bonus(base)
        crf = train_crf(examples, labels[kept].tolist(), self.regime)
        crf.transitions += _opening_bonus(crf)
        return crf


def _opening_bonus(crf: Crf) -> Floats:
    """Return what opening a span gains, [from, to], so that one with the threshold's probability wins."""
    threshold, outside = threshold_of(crf.templates.text, 0), np.array(crf.labels) == "O"
    return np.outer(outside, ~outside) * (-logit(np.array(threshold)) if threshold else 0.0)
