"""The twin-candidate tournament as published: all of a pronoun's candidates play, unseeded."""

from __future__ import annotations

import numpy as np

from crfcoref.coref.chains import ChainPairs, Chains
from crfcoref.coref.linkers.default import Outcome, Resolution
from crfcoref.coref.linkers.links import outcome_of
from crfcoref.coref.pronouns.matches import EARLIER, LATER, Judge
from crfcoref.coref.pronouns.tournament import Entrants, Tournament
from crfcoref.crf.table import lazy


class OpenTournament(Resolution):
    """Noun phrases, anaphoricity, and the first and second person are left to the default's stages."""

    @lazy
    def pairs(self) -> ChainPairs:
        return self.pronoun_pairs()

    @lazy
    def judge(self) -> Judge:
        return Judge(self.model["twins"], self.pairs)

    @lazy
    def tournament(self) -> Tournament:
        entrants = Entrants(self.pairs.candidates, self.playing(self.pairs))
        return Tournament(entrants, *entrants.knock_out(self.judge), np.zeros(0))

    @lazy
    def third_person_chains(self) -> Chains:
        won = self.pairs.candidates[self.tournament.winners]
        return self.phrase_chains.linked(won.anaphors, won.antecedents)

    def pronoun_outcome(self) -> Outcome:
        """A knock-out ranks nobody, so each winner meets all entrants from other chains again."""
        (entrants, winners, *_), pairs, chain = self.tournament, self.pairs, self.third_person_chains.of
        winner = np.full(self.mentions.size, -1)
        winner[pairs.anaphor[winners]] = winners
        rows = entrants.rows[winner[pairs.anaphor[entrants.rows]] >= 0]
        rivals = rows[chain[pairs.candidate[rows]] != chain[pairs.anaphor[rows]]]
        champions = winner[pairs.anaphor[rivals]]
        first = pairs.candidate[champions] < pairs.candidate[rivals]
        odds = self.judge(np.where(first, champions, rivals), np.where(first, rivals, champions)).T
        ours, theirs = np.where(first, odds[[EARLIER, LATER]], odds[[LATER, EARLIER]])
        weights = np.zeros(pairs.size)
        weights[rivals] = np.minimum(theirs / (ours + 1e-6), 1)
        weights[winners] = 1
        totals = np.bincount(pairs.anaphor, weights, self.mentions.size) + 1e-9
        confidence = weights * (self.anaphoricity / totals)[pairs.anaphor]
        return outcome_of(self.chains, pairs.candidates, confidence, 1 - self.anaphoricity)
