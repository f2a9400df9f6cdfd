"""What a first pass leads to: whether each pronoun has an antecedent, and the chains that play for it."""

from __future__ import annotations

from typing import ClassVar

import numpy as np

from crfcoref.arrays import Floats, Ints, best_in_groups, bucket, changes, logit, rank_in_run, sums_by
from crfcoref.coref.chains import ChainPairs, Chains
from crfcoref.coref.mentions.table import Mentions
from crfcoref.coref.ranking import Ranking
from crfcoref.coref.speech.speakers import Speakers
from crfcoref.crf.table import Table, anchor, block, column, lazy

_MOST_FINALISTS = 5
_LEAST_SHARE = 0.05


class Pronouns(Table):
    """One row for each third-person or demonstrative pronoun."""

    targets: ClassVar = {"mentions": Mentions}
    default_anchor = "pronoun"

    def __init__(self, mentions: Mentions, first_pass: Ranking) -> None:
        self.mentions, self._first_pass = mentions, first_pass
        self._rows = mentions.is_anaphor.nonzero()[0]
        super().__init__(len(self._rows))

    @anchor("mentions")
    def pronoun(self) -> Ints:
        """The pronoun."""
        return self._rows

    @anchor("mentions")
    def favourite(self) -> Ints:
        """Its best candidate in the first pass."""
        best = self._first_pass.candidates[self._first_pass.best(-1)]
        return Chains(self.mentions).linked(best.anaphors, best.antecedents).links[self._rows]

    @block
    def first_pass(self) -> Floats:
        """The log odds that it has an antecedent, by the first pass."""
        return logit(self._first_pass.totals(self.mentions.size)[self._rows])


class Finalists(ChainPairs):
    """One row for each pronoun and likely chain, which its best candidate stands for."""

    def __init__(
        self, chains: Chains, first_pass: Ranking, speakers: Speakers, *, wide: bool = False
    ) -> None:
        """A `wide` field has the hopeless ones too, which training needs."""
        mentions, found = chains.mentions, first_pass.candidates
        keys = found.anaphors * mentions.size + chains.of[found.antecedents]
        order = keys.argsort(kind="stable")
        group = changes(keys[order]).cumsum() - 1
        leaders = order[best_in_groups(first_pass.scores[order], group)]
        direct = first_pass.among_phrases(mentions.is_phrase[found.antecedents])
        mass, direct = (sums_by(group, values[order]) for values in (first_pass.probabilities, direct))
        anaphors = found.anaphors[leaders]
        share = mass / (first_pass.totals(mentions.size)[anaphors] + 1e-30)
        merit = share + direct / 4
        ranked = np.lexsort((-merit, anaphors))
        place = np.empty(len(ranked), np.int64)
        place[ranked] = rank_in_run(anaphors[ranked])
        kept = ((place < _MOST_FINALISTS) & (wide | (merit >= _LEAST_SHARE))).nonzero()[0]
        kept = kept[leaders[kept].argsort()]
        super().__init__(chains, found[leaders[kept]], speakers)
        self.mass, self._direct, self._place = mass[kept], direct[kept], place[kept]
        self._odds = self.mass / np.maximum(1 - first_pass.totals(mentions.size)[self.anaphor], 1e-3)

    @lazy
    def shares(self) -> Floats:
        """Each one's probability by the first pass or, in a model of format 1, by its second ranking."""
        second = self.tokens.vocabulary.model.stages.get("contenders")
        return second.rank(self, self.anaphor) if second else self.mass

    @block
    def first_pass(self) -> Floats:
        """The log odds of the chain against no antecedent, by the first pass."""
        return np.log(self._odds + 1e-4)

    @block
    def direct(self) -> Floats:
        """The chain's probability if the pronoun had to choose among noun phrases alone."""
        return np.sqrt(self._direct)

    @block
    def run_vote(self) -> Floats:
        """The mean of that over the pronoun's run: those that the first pass links through pronouns."""
        mentions, run = self.mentions, self.chains.runs
        _, group = np.unique(run.of[self.anaphor] * mentions.size + self.chain, return_inverse=True)
        return np.bincount(group, self._direct)[group] / run.sizes[run.of[self.anaphor]]

    @column
    def place(self) -> Ints:
        """Its place among the finalists by the first pass, from 0."""
        return self._place

    @column
    def directness(self) -> Ints:
        """The value of `direct`, in steps."""
        return bucket(self._direct, 0.001, 0.03, 0.1, 0.3, 0.6, 0.9)
