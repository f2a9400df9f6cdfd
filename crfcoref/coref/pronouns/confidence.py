"""The tables from which two small classifiers learn how often a link is right."""

from __future__ import annotations

from typing import ClassVar

import numpy as np

from crfcoref.arrays import Bools, Floats, Ints, bucket, logit, pick, sums_by
from crfcoref.coref.chains import ChainPairs, Chains
from crfcoref.coref.mentions.table import Mentions
from crfcoref.coref.pronouns.shortlist import Finalists
from crfcoref.crf.table import Table, anchor, block, column


def doubtful_runs(chains: Chains, referent_confidence: Floats, threshold: float) -> Ints:
    """Return the first pronouns of the runs that are better left without their noun phrase.

    One wrong link from a run's first pronoun gives every pronoun in it the wrong name.
    """
    mentions, runs = chains.mentions, chains.runs
    sizes = runs.totals(mentions.is_third)
    doubtful = sums_by(runs.of, referent_confidence, mentions.size) < threshold * sizes
    return (doubtful & (sizes > 1) & pick(mentions.is_phrase, chains.links)).nonzero()[0]


class Results(Table):
    """One row for each candidate that played in the tournament: is it an antecedent?"""

    targets: ClassVar = {"pairs": ChainPairs}
    default_anchor = "pair"

    def __init__(
        self, pairs: Finalists, rows: Ints, winners: Ints, worst_odds: Floats, anaphoricity: Floats
    ) -> None:
        super().__init__(len(rows))
        self.pairs, self._rows = pairs, rows
        self._winners, self._worst_odds, self._anaphoricity = winners, worst_odds, anaphoricity

    @anchor("pairs")
    def pair(self) -> Ints:
        """The pronoun with this candidate."""
        return self._rows

    @column
    def won(self) -> Bools:
        """Whether it won the knock-out."""
        won = np.zeros(self.pairs.size, bool)
        won[self._winners] = True
        return won[self.pair]

    @block
    def odds(self) -> Floats:
        """Log odds: by the shortlist, in its hardest match, and of the pronoun being anaphoric."""
        anaphoricity = self._anaphoricity[self.pairs.anaphor]
        return logit(np.stack([self.pairs.shares, self._worst_odds, anaphoricity], 1)[self.pair])


class Referents(Table):
    """One row for each pronoun whose chain has a noun phrase: is the nearest one what it refers to?"""

    targets: ClassVar = {"mentions": Mentions}

    def __init__(self, chains: Chains, confidence: Floats, finalists: Finalists) -> None:
        self.mentions, self._chains, self._confidence = chains.mentions, chains, confidence
        self._finalists = finalists
        self._rows = (self.mentions.is_third & self.mentions.is_phrase[chains.referents]).nonzero()[0]
        super().__init__(len(self._rows))

    @anchor("mentions")
    def pronoun(self) -> Ints:
        """The pronoun."""
        return self._rows

    @anchor("mentions")
    def referent(self) -> Ints:
        """The noun phrase."""
        return self._chains.referents[self._rows]

    @column
    def sentences_back(self) -> Ints:
        """The distance between them, in steps."""
        return bucket(
            self.mentions.sentence[self._rows] - self.mentions.sentence[self.referent], 0, 1, 2, 4, 8, 20
        )

    @block
    def odds(self) -> Floats:
        """Log odds: of its own link, of all links on its way to a noun phrase, and of the weakest of them."""
        mentions, own = self.mentions, self._confidence
        onward = ~mentions.is_phrase & (self._chains.links >= 0)
        above = np.where(onward, self._chains.links, mentions.rows)
        product = weakest = np.where(onward, own, 1)
        while onward[above].any():
            product, weakest = product * product[above], np.minimum(weakest, weakest[above])
            above = above[above]
        return logit(np.stack([own, product, weakest], 1)[self._rows])

    @block
    def direct(self) -> Floats:
        """The chain's probability if the pronoun had to choose among noun phrases alone."""
        finalists, chain = self._finalists, self._chains.of
        chosen = chain[finalists.anaphor] == chain[finalists.candidate]
        totals = np.bincount(finalists.anaphor, finalists.direct * chosen, self.mentions.size)
        return np.minimum(pick(totals, self._rows), 1)
