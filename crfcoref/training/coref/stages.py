"""Training of the coreference stages. Each learns from what the earlier ones make of held-out documents."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from crfcoref.arrays import Array, Bools, Ints, pick
from crfcoref.coref.chains import ChainPairs
from crfcoref.coref.linkers.default import Resolution
from crfcoref.coref.mentions.detection import Boundaries
from crfcoref.coref.mentions.table import Mentions
from crfcoref.coref.pairs import Pairs
from crfcoref.coref.pronouns.confidence import Referents, Results
from crfcoref.coref.pronouns.contenders import Contenders, Pronouns
from crfcoref.coref.pronouns.tournament import EARLIER, LATER, NEITHER, OUTCOMES, Entrants, Matches
from crfcoref.coref.speech.participants import ParticipantPairs
from crfcoref.coref.speech.speakers import Attributions
from crfcoref.coref.speech.voices import Voices
from crfcoref.crf.crf import Crf
from crfcoref.crf.labels import Labels
from crfcoref.crf.table import Table, lazy
from crfcoref.crf.templates import Templates
from crfcoref.document import Document
from crfcoref.errors import TrainingError
from crfcoref.model import Model
from crfcoref.syntax.pipeline import given_syntax
from crfcoref.training.coref.gold import Answers, is_model_labelled
from crfcoref.training.course import Course
from crfcoref.training.folds import fold_of
from crfcoref.training.lessons import Lesson, Method, learn


class Fold:
    """Some documents, with their answers and the work of a model that has not seen them."""

    def __init__(self, complete: Sequence[Document], partial: Sequence[Document], model: Model) -> None:
        self.documents = [*complete, *partial]
        self.partial = np.array([False] * len(complete) + [not is_model_labelled(d) for d in partial], bool)
        # Speakers are left out because raw text, the usual input, has none.
        self.work = Resolution(Voices(given_syntax(self.documents, model, entities=True)), model)

    @lazy
    def possible_answers(self) -> Answers:
        return Answers(self.documents, self.partial, self.work.possible)

    @lazy
    def answers(self) -> Answers:
        return Answers(self.documents, self.partial, self.work.mentions)

    @lazy
    def pronoun_answers(self) -> Answers:
        answers = Answers(self.documents, self.partial, self.work.mentions)
        answers.spread(self.work.phrase_chains.of)
        return answers

    def choice(self, pairs: Pairs, chosen: Bools, right: Bools) -> Lesson:
        rows = chosen.nonzero()[0]
        return Lesson(pairs, rows, right[rows], pairs.anaphor[rows])

    def verdicts(self, table: Table, chosen: Bools, yes: Bools, *labels: str) -> Lesson:
        return Lesson(table, chosen.nonzero()[0], np.where(yes[chosen], *labels))

    def mentions(self) -> Lesson:
        answers = self.possible_answers
        return self.verdicts(self.work.possible, answers.complete, answers.entity >= 0, "mention", "other")

    def boundaries(self) -> Lesson:
        answers, mentions = self.answers, self.work.mentions
        table = Boundaries(
            mentions, (answers.complete & (answers.entity >= 0) & mentions.is_phrase).nonzero()[0]
        )
        right = table.edge == np.where(table.end, answers.last[table.mention], answers.first[table.mention])
        rows = _possible(right, table.choice).nonzero()[0]
        return Lesson(table, rows, right[rows], table.choice[rows])

    def phrases(self) -> Lesson:
        pairs, answers = self.work.phrase_pairs(), self.answers
        chosen = answers.complete | (answers.known & ~answers.quizzed & pairs.mentions.kind.among("name"))
        return self.choice(pairs, chosen[pairs.anaphor], answers.corefer(pairs.anaphor, pairs.candidate))

    def speakers(self) -> Lesson:
        table, said = Attributions(self.work.mentions), self.answers.speakers()
        entity = np.where(
            table.earlier >= 0, pick(said, table.earlier), pick(self.answers.entity, table.speaker)
        )
        rows = (said[table.quotation] >= 0).nonzero()[0]
        return Lesson(table, rows, (entity == said[table.quotation])[rows], table.quotation[rows])

    def judged(self, pairs: Pairs) -> tuple[Bools, Bools]:
        """Mark the pairs that the corpus tells about, and those that corefer."""
        answers = self.pronoun_answers
        right = answers.corefer(pairs.anaphor, pairs.candidate)
        told = answers.known[pairs.anaphor]
        quizzed = answers.quizzed[pairs.anaphor]
        told &= ~quizzed | (pairs.mentions.is_phrase[pairs.candidate] & _possible(right, pairs.anaphor))
        return told, right

    def candidates(self) -> Lesson:
        """A pronoun is asked twice: for any antecedent, and for one that is a noun phrase."""
        pairs = self.work.pronoun_pairs()
        told, right = self.judged(pairs)
        again = told & pairs.mentions.is_phrase[pairs.candidate]
        rows = np.concatenate([told.nonzero()[0], again.nonzero()[0]])
        groups = np.append(pairs.anaphor[told], ~pairs.anaphor[again])
        return Lesson(pairs, rows, right[rows], groups, Labels(("any", "phrase"), 1 * (groups < 0)))

    def anaphoricity(self) -> Lesson:
        table, answers, found = self.work.pronouns, self.pronoun_answers, self.work.first_pass.candidates
        anaphoric = answers.entity >= 0
        _, firsts = np.unique(answers.entity, return_index=True)
        anaphoric[firsts] = False
        anaphoric[found.anaphors[answers.corefer(found.anaphors, found.antecedents)]] = True
        told = answers.known & (anaphoric | ~answers.quizzed)
        return self.verdicts(table, told[table.pronoun], anaphoric[table.pronoun], "anaphoric", "other")

    def contenders(self) -> Lesson:
        return self.choice(self.work.contenders, *self.judged(self.work.contenders))

    def tournament(self) -> Lesson:
        pairs = self.work.contenders
        told, right = self.judged(pairs)
        playing = told & (self.work.anaphoricity[pairs.anaphor] > 0.2)
        matches = Entrants(pairs, self.work.entrants.probabilities, playing.nonzero()[0]).round_robin()
        return Lesson(matches, np.arange(matches.size), match_outcomes(matches, right))

    def confidence(self) -> Lesson:
        table = self.work.results
        _, right = self.judged(table.pairs)
        told = (self.answers.complete & ~self.answers.modelled)[table.pairs.anaphor]
        return self.verdicts(table, told[table.pair], right[table.pair], "right", "wrong")

    def referents(self) -> Lesson:
        table, answers = self.work.referents(), self.answers
        told = (answers.known & ~answers.quizzed & ~answers.modelled)[table.pronoun]
        return self.verdicts(table, told, answers.corefer(table.pronoun, table.referent), "right", "wrong")

    def participants(self) -> Lesson:
        pairs, answers = self.work.participant_pairs(), self.answers
        told = (answers.known & ~answers.modelled)[pairs.anaphor]
        return self.choice(pairs, told, answers.corefer(pairs.anaphor, pairs.candidate))


def match_outcomes(matches: Matches, right: Bools) -> Array:
    """Return each match's label. `right` marks the rows of its pairs that corefer."""
    earlier, later = pick(right, matches.earlier), right[matches.later]
    # Where both are right, the likelier wins. Among equals, that is the later, unless it follows the pronoun.
    lead = matches.standing[:, LATER] - matches.standing[:, EARLIER]
    nearer = matches.pairs.candidate[matches.later] < matches.pronoun
    later &= ~earlier | (lead > 0) | ((lead == 0) & nearer)
    return np.array(OUTCOMES)[np.select([later, earlier], [LATER, EARLIER], NEITHER)]


def _possible(right: Bools, groups: Ints) -> Bools:
    """Mark the rows whose group has a right one."""
    return np.bincount(groups, right)[groups] > 0


class Stage(NamedTuple):
    table: type[Table]
    lesson: Callable[[Fold], Lesson]
    method: Method


STAGES = {
    "mentions": Stage(Mentions, Fold.mentions, Method(2, cross_validated=False)),
    "boundaries": Stage(Boundaries, Fold.boundaries, Method(5, cross_validated=False)),
    "phrases": Stage(Pairs, Fold.phrases, Method(15)),
    "speakers": Stage(Attributions, Fold.speakers, Method(3, optional=True)),
    "candidates": Stage(ChainPairs, Fold.candidates, Method(50)),
    "anaphoricity": Stage(Pronouns, Fold.anaphoricity, Method(5)),
    "contenders": Stage(Contenders, Fold.contenders, Method(20)),
    "tournament": Stage(Matches, Fold.tournament, Method(100)),
    "confidence": Stage(Results, Fold.confidence, Method(2, cross_validated=False)),
    "referents": Stage(Referents, Fold.referents, Method(2, cross_validated=False)),
    "participants": Stage(
        ParticipantPairs, Fold.participants, Method(5, cross_validated=False, optional=True)
    ),
}
TABLES = {name: stage.table for name, stage in STAGES.items()}


def folds_of(course: Course) -> list[Fold]:
    if not any(len(chain.mentions) > 1 for document in course.documents for chain in document.chains):
        raise TrainingError("the corpus has no coreference chains.")
    folds = []
    for at, model in enumerate(course.folds):
        complete, extra = ([d for d in part if fold_of(d) == at] for part in (course.documents, course.extra))
        if complete or extra:
            folds.append(Fold(complete, extra, model))
    return folds


def teach(name: str, stage: Stage, folds: Sequence[Fold], templates: Templates) -> Crf:
    lessons = [stage.lesson(fold) for fold in folds]
    return learn(name, templates, stage.method, lessons, [fold.work.model for fold in folds])


def train(course: Course) -> None:
    folds = folds_of(course)
    if "mentions" in course.templates:
        chains = [chain for document in course.documents for chain in document.chains]
        course.model.about["singletons"] = 10 * sum(len(chain.mentions) == 1 for chain in chains) > len(
            chains
        )
    for name, stage in STAGES.items():
        course.teach(name, partial(teach, name, stage, folds))
