"""Labelled rows from each fold, and the ways to fit a stage to them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from crfcoref.arrays import Array, Ints, changes
from crfcoref.crf.crf import Crf
from crfcoref.crf.crfsuite import Regime, train_crf
from crfcoref.crf.examples import Examples
from crfcoref.crf.index import KeyIndex
from crfcoref.crf.labels import Labels
from crfcoref.crf.ranking import train_ranker
from crfcoref.crf.table import Table
from crfcoref.crf.templates import Templates
from crfcoref.model import Model


@dataclass(frozen=True, eq=False)
class Lesson:
    table: Table
    rows: Ints
    """The rows to learn from. A row may come twice."""
    answers: Array
    """For each of those, its label or, for a ranker, whether it is right."""
    groups: Ints | None = None
    """For a ranker, the choice that each is an option of."""
    questions: Labels | None = None
    """For a ranker with several outputs, the one that each teaches."""


@dataclass(frozen=True)
class Method:
    l2: float
    min_count: int = 2
    iterations: int = 40
    cross_validated: bool = True
    """Whether later stages learn from this one's output, which must then be no better than on new text."""
    optional: bool = False
    """Whether a corpus may have no examples, as one without quotations has none of speakers."""

    def fit(self, examples: Examples, answers: Array, groups: Ints | None, questions: Labels | None) -> Crf:
        if groups is not None:
            return train_ranker(
                examples, groups, answers, l2=self.l2, iterations=self.iterations, questions=questions
            )
        return train_crf(examples, answers.tolist(), Regime(0, self.l2, self.iterations, all_labels=True))


def learn(
    stage: str, templates: Templates, method: Method, lessons: Sequence[Lesson], folds: Sequence[Model]
) -> Crf:
    """Fit a stage to all `lessons`, one for each fold, and for each fold's model to the others."""
    answers = [lesson.answers for lesson in lessons]
    opens = [changes(lesson.groups) for lesson in lessons if lesson.groups is not None]
    if method.optional and not any(map(len, answers)):
        crf = Crf(templates, ["score"], KeyIndex(np.zeros(0, np.int64)), np.zeros((0, 1)))
        for model in folds:
            model.stages[stage] = crf
        return crf
    examples = Examples.of(templates, [(lesson.table, lesson.rows) for lesson in lessons], method.min_count)
    labels, groups = np.concatenate(answers), np.concatenate(opens).cumsum() if opens else None
    fold = np.arange(len(answers)).repeat(list(map(len, answers)))
    asked = [lesson.questions for lesson in lessons if lesson.questions is not None]
    questions = Labels.joined(asked) if asked else None
    crf = method.fit(examples, labels, groups, questions)
    for at, model in enumerate(folds):
        rows = (fold != at).nonzero()[0]
        model.stages[stage] = crf
        if method.cross_validated and 0 < len(rows) < len(fold):
            model.stages[stage] = method.fit(
                examples[rows],
                labels[rows],
                None if groups is None else groups[rows],
                None if questions is None else questions[rows],
            )
    return crf
