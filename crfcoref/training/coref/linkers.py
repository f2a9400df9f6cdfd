"""The stages of the learned linkers beside the default, on its mentions and speakers."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

import numpy as np

from crfcoref.arrays import Bools, Ints, changes
from crfcoref.coref.chains import Chains
from crfcoref.coref.linkers.antecedent_tree import arcs
from crfcoref.coref.linkers.entity_mention import Entities
from crfcoref.coref.linkers.learned import Anaphors, SharedPairs
from crfcoref.coref.pronouns.matches import Matches
from crfcoref.crf.crf import Crf
from crfcoref.crf.crfsuite import Regime
from crfcoref.crf.table import lazy
from crfcoref.crf.templates import Templates
from crfcoref.stages import Stage, Trainer, declare
from crfcoref.training.coref.pairings import PAIRINGS, soon
from crfcoref.training.coref.stages import GROUP as COREF
from crfcoref.training.coref.stages import CorefFold, matches_of
from crfcoref.training.coref.tree_perceptron import train_tree
from crfcoref.training.trainers import Joined, Labelled, Labeller, Ranker, choices, verdicts

_MOST_FEATURES = 25_000
_MIN_COUNT = 3


class LinkerFold(CorefFold):
    @lazy
    def pairs(self) -> SharedPairs:
        return SharedPairs.of(self.work.speakers)

    @lazy
    def truth(self) -> tuple[Bools, Bools]:
        """Mark the pairs that the corpus tells about, and those that corefer."""
        pairs, gold = self.pairs, self.gold
        told, right = self.judged(pairs)
        # A corpus that is labelled in part may leave out the earlier mentions of a common noun.
        named = pairs.mentions.kind.among("name") & ~gold.in_item
        sure = gold.complete | ~pairs.mentions.is_phrase | named
        return told & sure[pairs.anaphor], right

    def anaphors(self) -> Labelled:
        table, (_, right) = Anaphors.among(self.pairs), self.truth
        old = np.bincount(self.pairs.anaphor, right)[table.anaphor] > 0
        return verdicts(table, self.gold.complete[table.anaphor], old, "old", "new")

    def mention_pair(self, pairing: str) -> Labelled:
        return _classes(self.pairs, *self.truth, PAIRINGS[pairing])

    def entity_mention(self) -> Labelled:
        """The chains are the corpus's own."""
        pairs, entity, (told, right) = self.pairs, self.gold.entity, self.truth
        _, firsts, chain = np.unique(entity, return_index=True, return_inverse=True)
        links = np.where((entity >= 0) & (firsts[chain] != pairs.mentions.rows), firsts[chain], -1)
        rows = (told & ~self.gold.in_item[pairs.anaphor]).nonzero()[0]
        table = Entities(Chains(pairs.mentions, links), pairs, rows)
        return _classes(table, told[table.nearest], right[table.nearest], soon)

    def mention_ranking(self) -> Labelled:
        return choices(self.pairs, *self.truth, self.pairs.anaphor)

    def antecedent_tree(self) -> Labelled:
        told, right = self.truth
        return choices(self.pairs, told & arcs(self.pairs), right, self.pairs.anaphor)

    def twins(self) -> Labelled:
        """Of the many matches that could be played, a sample teaches as much."""
        pairs = self.work.pronoun_pairs()
        told, right = self.judged(pairs)
        anaphoric = np.bincount(pairs.anaphor, right)[pairs.anaphor] > 0
        return matches_of(pairs, (told & anaphoric).nonzero()[0], right, (0.25, 0.01))


def _classes(
    pairs: SharedPairs, told: Bools, right: Bools, pairing: Callable[[Ints, Bools], Bools]
) -> Labelled:
    """A ranker of one option against none is a binary classifier, and trains far faster than in CRFsuite."""
    rows = told.nonzero()[0]
    rows = rows[pairing(pairs.anaphor[rows], right[rows])]
    return Labelled(pairs, right[rows], rows)


def _grow_tree(templates: Templates, folds: Iterable[Labelled]) -> Crf:
    parts, documents = list(folds), []
    data = Joined.of(templates, parts, _MIN_COUNT)
    for part in parts:
        assert isinstance(part.table, SharedPairs)
        documents.append(changes(part.table.mentions.document[part.groups]))
    tree = train_tree(data.examples, np.concatenate(documents).cumsum(), data.groups, data.answers)
    return tree.pruned(_MOST_FEATURES)


GROUP = replace(COREF, fold=LinkerFold, in_all=False)
_stage = partial(Stage, group="linkers")
_ranker = partial(Ranker, min_count=_MIN_COUNT, most_features=_MOST_FEATURES)
_classifier = partial(Labeller, min_count=_MIN_COUNT)


def _on_pairs(name: str, examples: Callable[[LinkerFold], Labelled], trainer: Trainer, linker: str) -> Stage:
    """These share one file of templates, so that only their methods differ."""
    return _stage(name, SharedPairs, examples, trainer, templates="pairs", linker=linker)


declare(
    _stage("anaphors", Anaphors, LinkerFold.anaphors, _classifier(Regime(0, 5, 40, all_labels=True))),
    *(
        _on_pairs(
            f"pair-{name}",
            partial(LinkerFold.mention_pair, pairing=name),
            _ranker(20),
            f"mention-pair:{name}",
        )
        for name in PAIRINGS
    ),
    _stage("entity-mention", Entities, LinkerFold.entity_mention, _ranker(20), linker="entity-mention"),
    _on_pairs("mention-ranking", LinkerFold.mention_ranking, _ranker(15), "mention-ranking"),
    _on_pairs("antecedent-tree", LinkerFold.antecedent_tree, _grow_tree, "antecedent-tree"),
    _stage(
        "twins",
        Matches,
        LinkerFold.twins,
        _ranker(20),
        linker="tournament",
    ),
)
