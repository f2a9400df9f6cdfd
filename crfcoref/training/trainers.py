"""Labelled rows, and the two trainers that most stages use: CRFsuite's, and the ranker's."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from crfcoref.arrays import Array, Bools, Ints, changes
from crfcoref.crf.crf import Crf
from crfcoref.crf.crfsuite import Regime, train_crf
from crfcoref.crf.examples import Examples
from crfcoref.crf.labels import Labels
from crfcoref.crf.ranking import train_ranker
from crfcoref.crf.table import Table
from crfcoref.crf.templates import Templates


class Labelled(NamedTuple):
    table: Table
    answers: Array | list[str]
    """For each row to learn from, its label or, for a ranker, whether it is right."""
    rows: Ints | None = None
    """Those rows, each as a sequence of its own; a row may come twice. By default, the whole table."""
    groups: Ints | None = None
    """For a ranker, the choice that each is an option of. By default each is a choice of one or none."""
    questions: Labels | None = None
    """For a ranker with several outputs, the one that each teaches."""


def verdicts(table: Table, chosen: Bools, yes: Bools, *labels: str) -> Labelled:
    """Label the chosen rows with the first of two labels where `yes` holds."""
    return Labelled(table, np.where(yes[chosen], *labels), chosen.nonzero()[0])


def choices(table: Table, chosen: Bools, right: Bools, groups: Ints) -> Labelled:
    """Make the chosen rows the options of their groups."""
    return Labelled(table, right[chosen], chosen.nonzero()[0], groups[chosen])


class Joined(NamedTuple):
    """The labelled rows of several tables, as features."""

    examples: Examples
    answers: Array
    groups: Ints
    questions: Labels | None

    @classmethod
    def of(cls, templates: Templates, parts: Iterable[Labelled], min_count: int = 1) -> Joined:
        answers, opens, asked = [], [], []

        def tables() -> Iterator[Table | tuple[Table, Ints]]:
            for part in parts:
                if len(part.answers):
                    answers.append(np.asarray(part.answers))
                    opens.append(
                        changes(np.arange(len(part.answers)) if part.groups is None else part.groups)
                    )
                    if part.questions:
                        asked.append(part.questions)
                    yield part.table if part.rows is None else (part.table, part.rows)

        examples = Examples.of(templates, tables(), min_count)
        questions = Labels.joined(asked) if asked else None
        return cls(examples, np.concatenate(answers), np.concatenate(opens).cumsum(), questions)


@dataclass(frozen=True)
class Labeller:
    """Trains a classifier or, if the templates have a "B" line, a labeller of sequences."""

    regime: Regime
    min_count: int = 1

    def __call__(self, templates: Templates, parts: Iterable[Labelled]) -> Crf:
        data = Joined.of(templates, parts, self.min_count)
        return train_crf(data.examples, data.answers.tolist(), self.regime)


def classifier(l2: float) -> Labeller:
    return Labeller(Regime(0, l2, 40, all_labels=True), min_count=2)


@dataclass(frozen=True)
class Ranker:
    l2: float
    min_count: int = 2
    iterations: int = 40
    most_features: int | None = None

    def __call__(self, templates: Templates, parts: Iterable[Labelled]) -> Crf:
        examples, right, groups, questions = Joined.of(templates, parts, self.min_count)
        crf = train_ranker(
            examples, groups, right, l2=self.l2, iterations=self.iterations, questions=questions
        )
        return crf.pruned(self.most_features) if self.most_features else crf
