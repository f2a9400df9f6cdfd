"""Training of the learned linkers beside the default, on its mentions and speakers."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from crfcoref.arrays import Bools, Ints, changes
from crfcoref.coref.chains import Chains
from crfcoref.coref.linkers.antecedent_tree import arcs
from crfcoref.coref.linkers.entity_mention import Entities
from crfcoref.coref.linkers.learned import Anaphors, SharedPairs
from crfcoref.coref.linkers.open_tournament import unseeded
from crfcoref.coref.pronouns.tournament import NEITHER, OUTCOMES, Matches
from crfcoref.crf.crf import Crf
from crfcoref.crf.examples import Examples
from crfcoref.crf.table import Table, lazy
from crfcoref.crf.templates import Templates
from crfcoref.training.coref.pairings import PAIRINGS, soon
from crfcoref.training.coref.stages import Fold, folds_of, match_outcomes
from crfcoref.training.coref.tree_perceptron import train_tree
from crfcoref.training.course import Course
from crfcoref.training.lessons import Lesson, Method, learn

_MOST_FEATURES = 25_000
_MIN_COUNT = 3


class Lessons:
    """What one fold teaches each stage."""

    def __init__(self, fold: Fold) -> None:
        self.fold, self.answers = fold, fold.answers

    @lazy
    def pairs(self) -> SharedPairs:
        return SharedPairs.of(self.fold.work.speakers)

    @lazy
    def judged(self) -> tuple[Bools, Bools]:
        """Mark the pairs that the corpus tells about, and those that corefer."""
        pairs, answers = self.pairs, self.answers
        told, right = self.fold.judged(pairs)
        # A corpus that is labelled in part may leave out the earlier mentions of a common noun.
        named = pairs.mentions.kind.among("name") & ~answers.quizzed
        sure = answers.complete | ~pairs.mentions.is_phrase | named
        return told & sure[pairs.anaphor], right

    def anaphors(self) -> Lesson:
        table, (_, right) = Anaphors.among(self.pairs), self.judged
        old = np.bincount(self.pairs.anaphor, right)[table.anaphor] > 0
        return self.fold.verdicts(table, self.answers.complete[table.anaphor], old, "old", "new")

    def mention_pair(self, pairing: str) -> Lesson:
        return _classes(self.pairs, *self.judged, PAIRINGS[pairing])

    def entity_mention(self) -> Lesson:
        """The chains are the corpus's own."""
        pairs, entity, (told, right) = self.pairs, self.answers.entity, self.judged
        _, firsts, chain = np.unique(entity, return_index=True, return_inverse=True)
        links = np.where((entity >= 0) & (firsts[chain] != pairs.mentions.rows), firsts[chain], -1)
        rows = (told & ~self.answers.quizzed[pairs.anaphor]).nonzero()[0]
        table = Entities(Chains(pairs.mentions, links), pairs, rows)
        return _classes(table, told[table.nearest], right[table.nearest], soon)

    def mention_ranking(self) -> Lesson:
        return self.fold.choice(self.pairs, *self.judged)

    def antecedent_tree(self) -> Lesson:
        told, right = self.judged
        return self.fold.choice(self.pairs, told & arcs(self.pairs), right)

    def twins(self) -> Lesson:
        """Of the many matches that could be played, a sample teaches as much."""
        pairs = self.fold.work.pronoun_pairs()
        told, right = self.fold.judged(pairs)
        anaphoric = np.bincount(pairs.anaphor, right)[pairs.anaphor] > 0
        entrants = unseeded(pairs, (told & anaphoric).nonzero()[0])
        every = entrants.round_robin()
        outcomes = match_outcomes(every, right)
        share = np.where(outcomes == OUTCOMES[NEITHER], 0.03, 0.25)
        rows = (np.random.default_rng(0).random(every.size) < share).nonzero()[0]
        table = Matches(entrants, every.earlier[rows], every.later[rows])
        return Lesson(table, np.arange(table.size), outcomes[rows])


def _classes(
    pairs: SharedPairs, told: Bools, right: Bools, pairing: Callable[[Ints, Bools], Bools]
) -> Lesson:
    """A ranker of one option against none is a binary classifier, and trains far faster than in CRFsuite."""
    rows = told.nonzero()[0]
    rows = rows[pairing(pairs.anaphor[rows], right[rows])]
    return Lesson(pairs, rows, right[rows], rows)


def _grow_tree(templates: Templates, lessons: Sequence[Lesson]) -> Crf:
    examples = Examples.of(templates, [(lesson.table, lesson.rows) for lesson in lessons], _MIN_COUNT)
    documents, anaphors = [], []
    for lesson in lessons:
        assert isinstance(lesson.table, SharedPairs)
        anaphors.append(lesson.table.anaphor[lesson.rows])
        documents.append(changes(lesson.table.mentions.document[anaphors[-1]]))
    right = np.concatenate([lesson.answers for lesson in lessons])
    return train_tree(examples, np.concatenate(documents).cumsum(), np.concatenate(anaphors), right)


def _fitted(l2: float) -> Callable[[Templates, Sequence[Lesson]], Crf]:
    # No later stage learns from these, so the folds need no models of their own.
    return lambda templates, lessons: learn("", templates, Method(l2, _MIN_COUNT), lessons, ())


class Stage(NamedTuple):
    table: type[Table]
    lesson: Callable[[Lessons], Lesson]
    fit: Callable[[Templates, Sequence[Lesson]], Crf]

    def teach(self, folds: Sequence[Lessons], templates: Templates) -> Crf:
        return self.fit(templates, [self.lesson(fold) for fold in folds]).pruned(_MOST_FEATURES)


STAGES = {
    "anaphors": Stage(Anaphors, Lessons.anaphors, _fitted(5)),
    **{
        f"pair-{name}": Stage(SharedPairs, partial(Lessons.mention_pair, pairing=name), _fitted(20))
        for name in PAIRINGS
    },
    "entity-mention": Stage(Entities, Lessons.entity_mention, _fitted(20)),
    "mention-ranking": Stage(SharedPairs, Lessons.mention_ranking, _fitted(15)),
    "antecedent-tree": Stage(SharedPairs, Lessons.antecedent_tree, _grow_tree),
    "twins": Stage(Matches, Lessons.twins, _fitted(20)),
}
TABLES = {name: stage.table for name, stage in STAGES.items()}
TEMPLATE_FILES = {name: "pairs" for name, table in TABLES.items() if table is SharedPairs}
"""The stages that share one file of templates, so that only their methods differ."""


def train(course: Course) -> None:
    folds = list(map(Lessons, folds_of(course)))
    for name, stage in STAGES.items():
        course.teach(name, partial(stage.teach, folds))
