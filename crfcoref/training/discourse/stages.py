"""The discourse stages, in the order of training."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from itertools import chain
from operator import attrgetter

import numpy as np

from crfcoref.crf.crf import Crf
from crfcoref.crf.crfsuite import Regime
from crfcoref.crf.labels import Labels
from crfcoref.crf.ranking import train_ranker
from crfcoref.crf.templates import Templates
from crfcoref.discourse.arguments import Arg1, Arg2
from crfcoref.discourse.connectives import Connectives
from crfcoref.discourse.extents import Extents
from crfcoref.discourse.findings import Findings
from crfcoref.discourse.gold import implicit, signalled
from crfcoref.discourse.implicit import Sites
from crfcoref.discourse.pipeline import CONSTITUENCY, trees_of
from crfcoref.discourse.scope import Scope
from crfcoref.discourse.tokens import Clausal
from crfcoref.document import Document
from crfcoref.errors import NoExamplesError
from crfcoref.stages import STAGES, Stage, declare
from crfcoref.training.discourse.connectives import SparseLabeller
from crfcoref.training.discourse.examples import DiscourseFold
from crfcoref.training.stage import Group, Run
from crfcoref.training.trainers import Joined, Labelled, Labeller, Ranker

_TREE_COLUMNS = ("phrase", "production", "path")


def _is_labelled(document: Document) -> bool:
    """A document without any relation is far likelier to be unlabelled than to have none."""
    return bool(signalled(document, ("Explicit", "AltLex")) or implicit(document))


def _choose_trees(run: Run) -> None:
    """Use constituency trees if the corpus has them, and the templates read them."""
    macros = (
        macro
        for name, templates in run.templates.items()
        if STAGES[name].group == "discourse"
        for template in templates.unigrams
        for macro in template.macros
    )
    documents = list(filter(_is_labelled, (*run.documents, *run.extra)))
    used = all(trees_of(documents)) and any(macro.column in _TREE_COLUMNS for macro in macros)
    for model in run.models:
        model.about.pop(CONSTITUENCY, None)
        model.about |= {CONSTITUENCY: True} if used else {}


@dataclass(frozen=True)
class _Questioned:
    """Trains a ranker on several tables of each fold. It gets an output for each question that is asked."""

    l2: float
    iterations: int
    most_features: int
    least_choices: int = 1

    def __call__(self, templates: Templates, folds: Iterable[list[Labelled]]) -> Crf:
        examples, right, groups, questions = Joined.of(templates, chain.from_iterable(folds), min_count=2)
        assert questions is not None
        if groups[-1] < self.least_choices:
            raise NoExamplesError("the training data has too few examples for this stage.")
        asked, ids = np.unique(questions.ids, return_inverse=True)
        questions = Labels(tuple(questions.names[at] for at in asked), ids)
        crf = train_ranker(
            examples, groups, right, l2=self.l2, iterations=self.iterations, questions=questions
        )
        return crf.pruned(self.most_features)


GROUP = Group(DiscourseFold, attrgetter("relations"), "discourse relations", learns_from=_is_labelled)
_stage = partial(Stage, group="discourse", judge="relation-confidence", learns_from_teacher=True)
_optional = partial(_stage, without_examples="omit")
_argument = Labeller(Regime(l1=0.1, l2=4.0, iterations=40, all_labels=True))
declare(
    _stage(
        "connective",
        Clausal,
        DiscourseFold.connective,
        SparseLabeller(Regime(l1=0.1, l2=1.0, iterations=80)),
        twin_trainer=SparseLabeller(Regime(l1=0.1, l2=1.0, iterations=50), most_whole=25_000),
        prepare=_choose_trees,
        has_threshold=True,
    ),
    _optional("sense", Connectives, DiscourseFold.sense, Labeller(Regime(l1=0.05, l2=1.2, iterations=50))),
    _optional("arg2", Arg2, DiscourseFold.arg2, _argument),
    _optional("scope", Scope, DiscourseFold.scope, Ranker(8, min_count=1, iterations=50)),
    _optional("arg1", Arg1, DiscourseFold.arg1, _argument),
    _optional("extent", Extents, DiscourseFold.extent, _Questioned(8, 30, 60_000)),
    _optional(
        "altlex",
        Clausal,
        DiscourseFold.altlex,
        SparseLabeller(Regime(l1=0.05, l2=0.3, iterations=50), most_whole=25_000),
        learns_from_teacher=False,
        has_threshold=True,
    ),
    _optional(
        "implicit",
        Sites,
        DiscourseFold.implicit,
        Labeller(Regime(l1=0.4, l2=2.5, iterations=40), min_count=2),
        has_threshold=True,
    ),
    _optional(
        "relation-confidence",
        Findings,
        DiscourseFold.relation_confidence,
        _Questioned(4, 60, 2000, least_choices=500),
        judge=None,
        learns_from_teacher=False,
    ),
)
