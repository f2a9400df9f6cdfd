"""Training of the discourse stages. Each learns from the gold output of those before it."""

from __future__ import annotations

import logging
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from crfcoref.arrays import Ints, logit
from crfcoref.crf.crf import Crf
from crfcoref.crf.crfsuite import Regime, train_crf
from crfcoref.crf.examples import Examples
from crfcoref.crf.ranking import train_ranker
from crfcoref.crf.table import Table
from crfcoref.crf.templates import Templates
from crfcoref.crf.tuning import threshold_of
from crfcoref.discourse.arguments import Arg1, Arg2, Argument, reads_words
from crfcoref.discourse.connectives import Connectives, connective_labels
from crfcoref.discourse.gold import Gold, explicit
from crfcoref.discourse.parts import Parts
from crfcoref.discourse.pipeline import CONSTITUENCY, token_table, trees_of
from crfcoref.discourse.scope import Scope
from crfcoref.discourse.tokens import Clausal
from crfcoref.errors import TrainingError
from crfcoref.syntax.pipeline import given_syntax
from crfcoref.training.course import Course

log = logging.getLogger(__name__)

TABLES: dict[str, type[Table]] = {
    "connective": Clausal,
    "sense": Connectives,
    "arg2": Arg2,
    "scope": Scope,
    "arg1": Arg1,
}
REGIMES = {
    "connective": Regime(l1=0.1, l2=1.0, iterations=80),
    "sense": Regime(l1=0.1, l2=2.0, iterations=60),
    "arg2": Regime(l1=0.1, l2=4.0, iterations=60, all_labels=True),
    "arg1": Regime(l1=0.1, l2=4.0, iterations=60, all_labels=True),
}
_TREE_COLUMNS = ("phrase", "production", "path")


def train(course: Course) -> None:
    """Train the discourse stages that the course asks for."""
    asked = [stage for stage in TABLES if stage in course.templates]
    if not asked:
        return
    gold = _gold(course)
    size = gold.connectives.size
    has_arguments = (gold.arg1.present(size) & gold.arg2.present(size)).any()
    lessons: dict[str, tuple[Callable[[Gold, Templates], Crf], bool]] = {
        "connective": (train_connective, True),
        "sense": (train_sense, not gold.senses.among("").all()),
        "arg2": (train_arg2, bool(has_arguments)),
        "scope": (train_scope, bool(has_arguments)),
        "arg1": (train_arg1, bool(has_arguments)),
    }
    for stage in asked:
        lesson, labelled = lessons[stage]
        if labelled:
            course.teach(stage, partial(lesson, gold))
        elif "connective" in asked:
            log.warning("%s: not trained, as the corpus's connectives have no labels for it", stage)
        else:
            raise TrainingError(f"{stage}: the corpus's connectives have no labels for this stage.")


def _gold(course: Course) -> Gold:
    # A document with no relation at all is far likelier to be unlabelled than to have no connective.
    documents = [document for document in (*course.documents, *course.extra) if explicit(document)]
    if not documents:
        raise TrainingError("the corpus has no explicit discourse relations.")
    model, trees = course.model, trees_of(documents)
    if "connective" in course.templates:
        model.about.pop(CONSTITUENCY, None)
        if all(trees) and any(
            _reads_tree(course.templates[stage]) for stage in TABLES.keys() & course.templates
        ):
            model.about[CONSTITUENCY] = True
    return Gold.of(documents, token_table(given_syntax(documents, model, entities=True), model, trees))


def _reads_tree(templates: Templates) -> bool:
    return any(macro.column in _TREE_COLUMNS for template in templates.unigrams for macro in template.macros)


def train_connective(gold: Gold, templates: Templates) -> Crf:
    tokens = gold.connectives.tokens
    labels, examples = (
        connective_labels(gold.connectives.parts, tokens.size),
        Examples.of(templates, [tokens]),
    )
    # Most features occur only on words that never open a connective. They teach nothing, and slow training.
    doubtful = np.isin(tokens.lower, tokens.lower[gold.connectives.start]) | ~labels.among("O")
    numbers = examples.numbers * np.isin(examples.numbers, examples.numbers[doubtful])
    crf = train_crf(replace(examples, numbers=numbers), labels.tolist(), REGIMES["connective"])
    if threshold := threshold_of(templates.text, 0):
        # Opening a connective gains what lets one of that probability win.
        outside = np.array(crf.labels) == "O"
        crf.transitions[np.ix_(outside, ~outside)] -= logit(np.array(threshold))
    return crf


def train_sense(gold: Gold, templates: Templates) -> Crf:
    known = ~gold.senses.among("")
    table = Connectives(gold.connectives.tokens, gold.connectives.parts.only(known))
    return train_crf(Examples.of(templates, [table]), gold.senses[known].tolist(), REGIMES["sense"])


def train_arg2(gold: Gold, templates: Templates) -> Crf:
    table = Arg2(gold.connectives, gold.senses, by_word=reads_words(templates))
    return _train_argument(table, gold.arg2, templates, REGIMES["arg2"])


def train_scope(gold: Gold, templates: Templates) -> Crf:
    table = Scope(gold.connectives, gold.arg2)
    right = table.sentence == _arg1_sentences(gold)[table.connective]
    return train_ranker(Examples.of(templates, [table]), table.connective, right, l2=8.0)


def train_arg1(gold: Gold, templates: Templates) -> Crf:
    sentences = None if reads_words(templates) else _arg1_sentences(gold)
    table = Arg1(gold.connectives, gold.senses, gold.arg2, sentences)
    return _train_argument(table, gold.arg1, templates, REGIMES["arg1"])


def _arg1_sentences(gold: Gold) -> Ints:
    """Return the sentence that each Arg1 ends in, or -1."""
    _, lasts = gold.arg1.edges(gold.connectives.size)
    return np.where(lasts >= 0, gold.connectives.tokens.sequence[lasts], -1)


def _train_argument(table: Argument, gold: Parts, templates: Templates, regime: Regime) -> Crf:
    return train_crf(Examples.of(templates, [table]), table.labels(gold).tolist(), regime)
