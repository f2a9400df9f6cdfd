"""The discourse stages. Each learns from the gold output of those before it."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from operator import attrgetter
from typing import cast

import numpy as np

from crfcoref.arrays import Ints, logit
from crfcoref.crf.crf import Crf
from crfcoref.crf.crfsuite import Regime, train_crf
from crfcoref.crf.table import lazy
from crfcoref.crf.templates import Templates
from crfcoref.crf.tuning import threshold_of
from crfcoref.discourse.arguments import Arg1, Arg2, reads_words
from crfcoref.discourse.connectives import Connectives, connective_labels
from crfcoref.discourse.gold import Gold, explicit
from crfcoref.discourse.pipeline import CONSTITUENCY, token_table, trees_of
from crfcoref.discourse.scope import Scope
from crfcoref.discourse.tokens import Clausal
from crfcoref.stages import STAGES, Stage, declare
from crfcoref.training.folds import Fold
from crfcoref.training.stage import Group, Run
from crfcoref.training.trainers import Joined, Labelled, Labeller, Ranker, choices

_TREE_COLUMNS = ("phrase", "production", "path")


class DiscourseFold(Fold):
    @lazy
    def gold(self) -> Gold:
        return Gold.of(self.documents, token_table(self.tokens, self.model, trees_of(self.documents)))

    @lazy
    def _has_arguments(self) -> bool:
        size = self.gold.connectives.size
        return bool((self.gold.arg1.present(size) & self.gold.arg2.present(size)).any())

    def connective(self) -> Labelled:
        found = self.gold.connectives
        return Labelled(found.tokens, connective_labels(found.parts, found.tokens.size).tolist())

    def sense(self) -> Labelled:
        gold, known = self.gold, ~self.gold.senses.among("")
        table = Connectives(gold.connectives.tokens, gold.connectives.parts.only(known))
        return Labelled(table, gold.senses[known].tolist())

    def arg2(self) -> Labelled:
        gold = self.gold
        table = Arg2(gold.connectives, gold.senses, by_word=reads_words(self.templates["arg2"]))
        return Labelled(table, table.labels(gold.arg2).tolist() if self._has_arguments else [])

    def scope(self) -> Labelled:
        table = Scope(self.gold.connectives, self.gold.arg2)
        right = table.sentence == self._arg1_sentences[table.connective]
        return choices(table, np.full(table.size, self._has_arguments), right, table.connective)

    def arg1(self) -> Labelled:
        gold, sentences = self.gold, None if reads_words(self.templates["arg1"]) else self._arg1_sentences
        table = Arg1(gold.connectives, gold.senses, gold.arg2, sentences)
        return Labelled(table, table.labels(gold.arg1).tolist() if self._has_arguments else [])

    @lazy
    def _arg1_sentences(self) -> Ints:
        """The sentence that each Arg1 ends in, or -1."""
        _, lasts = self.gold.arg1.edges(self.gold.connectives.size)
        return np.where(lasts >= 0, self.gold.connectives.tokens.sequence[lasts], -1)


def _choose_trees(run: Run) -> None:
    """Use constituency trees if the corpus has them, and the templates read them."""
    macros = (
        macro
        for name, templates in run.templates.items()
        if STAGES[name].group == "discourse"
        for template in templates.unigrams
        for macro in template.macros
    )
    documents = list(filter(explicit, (*run.documents, *run.extra)))
    used = all(trees_of(documents)) and any(macro.column in _TREE_COLUMNS for macro in macros)
    for model in run.models:
        model.about.pop(CONSTITUENCY, None)
        model.about |= {CONSTITUENCY: True} if used else {}


def _train_connective(templates: Templates, parts: Iterable[Labelled]) -> Crf:
    words = []

    def noting_words(part: Labelled) -> Labelled:
        words.append(cast(Clausal, part.table).lower)
        return part

    examples, labels, _, _ = Joined.of(templates, map(noting_words, parts))
    # Most features occur only on words that are never in a connective. They teach nothing, and slow training.
    lower, inside = np.concatenate(words), labels != "O"
    opening = inside & ~np.char.startswith(labels, "I") & ~np.char.startswith(labels, "E")
    useful = np.zeros(len(examples.keys) + 1, bool)
    useful[examples.numbers[inside | np.isin(lower, lower[opening])]] = True
    examples.numbers[~useful[examples.numbers]] = 0
    crf = train_crf(examples, labels.tolist(), Regime(l1=0.1, l2=1.0, iterations=80))
    if threshold := threshold_of(templates.text, 0):
        # Opening a connective gains what lets one of that probability win.
        outside = np.array(crf.labels) == "O"
        crf.transitions[np.ix_(outside, ~outside)] -= logit(np.array(threshold))
    return crf


# A document with no relation at all is far likelier to be unlabelled than to have no connective.
GROUP = Group(DiscourseFold, attrgetter("relations"), "discourse relations", learns_from=explicit)
_stage = partial(Stage, group="discourse", learns_from_teacher=True)
_optional = partial(_stage, without_examples="omit")
_argument = Labeller(Regime(l1=0.1, l2=4.0, iterations=60, all_labels=True))
declare(
    _stage(
        "connective",
        Clausal,
        DiscourseFold.connective,
        _train_connective,
        prepare=_choose_trees,
        has_threshold=True,
    ),
    _optional("sense", Connectives, DiscourseFold.sense, Labeller(Regime(l1=0.1, l2=2.0, iterations=60))),
    _optional("arg2", Arg2, DiscourseFold.arg2, _argument),
    _optional("scope", Scope, DiscourseFold.scope, Ranker(8, min_count=1, iterations=50)),
    _optional("arg1", Arg1, DiscourseFold.arg1, _argument),
)
