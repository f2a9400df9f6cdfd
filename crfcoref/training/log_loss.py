"""How well a stage predicts labelled rows, whatever its kind."""

from __future__ import annotations

import numpy as np

from crfcoref.arrays import Floats, changes
from crfcoref.crf import decoding
from crfcoref.crf.crf import Crf, choice_probabilities
from crfcoref.crf.prior import relabelled
from crfcoref.training.trainers import Labelled

_LEAST = 1e-4
"""The floor under a probability, so that a few slips in the corpus decide nothing."""


def log_losses(crf: Crf, part: Labelled) -> Floats:
    """Return how surprised a stage is by each row's label, or by each choice."""
    answers, scores = np.asarray(part.answers), crf.scores(part.table)
    scores = scores if part.rows is None else scores[part.rows]
    if answers.dtype == bool:
        chances = _of_choices(crf, scores, part)
    else:
        if crf.templates.transitions and part.rows is None:
            probabilities = decoding.marginals(scores, crf.transitions, part.table.lengths)
        else:
            probabilities = decoding.softmax(scores)
        names, places = np.unique(answers, return_inverse=True)
        chances = relabelled(probabilities, crf.labels, names.tolist())[np.arange(len(places)), places]
    return -np.log(np.maximum(chances, _LEAST))


def _of_choices(crf: Crf, scores: Floats, part: Labelled) -> Floats:
    """Return, for each choice, the probability of a right option, or of none where none is right."""
    rows, right = np.arange(len(scores)), np.asarray(part.answers)
    if part.questions:
        scores = relabelled(scores, crf.labels, part.questions.names)[rows, part.questions.ids, None]
    groups = changes(rows if part.groups is None else part.groups).cumsum() - 1
    chosen = choice_probabilities(scores[:, 0], groups)
    return np.where(
        np.bincount(groups, right), np.bincount(groups, chosen * right), 1 - np.bincount(groups, chosen)
    )
