"""The trainer of the two stages that label tokens, nearly all of which are plainly outside any span."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from crfcoref.arrays import Bools, changes, logit, rolled
from crfcoref.crf.crf import Crf
from crfcoref.crf.crfsuite import Regime, train_crf
from crfcoref.crf.examples import Examples
from crfcoref.crf.labels import Labels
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
    whole_sentences: bool
    """Whether it reads all that people labelled. Otherwise, and of a teacher's text, only doubtful places."""

    def __call__(self, templates: Templates, parts: Iterable[Marked]) -> Crf:
        words, whole = [], []

        def labelled(part: Marked) -> Labelled:
            words.append(part.tokens.lower)
            whole.append(np.full(part.tokens.size, self.whole_sentences and not part.by_model))
            return Labelled(part.tokens, part.labels.tolist())

        examples, labels, _, _ = Joined.of(templates, map(labelled, parts))
        if not (inside := labels != "O").any():
            raise NoExamplesError("the training data has no examples for this stage.")
        _, word = np.unique(np.concatenate(words), return_inverse=True)
        opening = np.char.startswith(labels, "B") | (labels == "S")
        shares = (np.bincount(word, opening) / np.bincount(word))[word]
        # Most features occur only on words that never open a span. They teach nothing, and slow training.
        useful = np.zeros(len(examples.keys) + 1, bool)
        doubtful = inside | (shares > np.where(read := np.concatenate(whole), 0, _LEAST_SHARE))
        useful[examples.numbers[doubtful]] = True
        kept = read | doubtful | rolled(doubtful, 1) | rolled(doubtful, -1)
        examples = _stretches(examples, kept)
        examples.numbers[~useful[examples.numbers]] = 0
        crf = train_crf(examples, labels[kept].tolist(), self.regime)
        if threshold := threshold_of(templates.text, 0):
            # Opening a span gains what lets one of that probability win.
            outside = np.array(crf.labels) == "O"
            crf.transitions[np.ix_(outside, ~outside)] -= logit(np.array(threshold))
        return crf


def _stretches(examples: Examples, kept: Bools) -> Examples:
    """Keep some rows. Each unbroken run of them within a sequence becomes a sequence."""
    rows = kept.nonzero()[0]
    sequence = np.arange(len(examples.lengths)).repeat(examples.lengths)[rows]
    firsts = (changes(sequence) | changes(rows - np.arange(len(rows)))).nonzero()[0]
    return replace(
        examples,
        numbers=examples.numbers[rows],
        reals=examples.reals[rows],
        lengths=np.diff(firsts, append=len(rows)),
        inputs=tuple(replace(part, places=part.places[rows]) for part in examples.inputs),
    )
