"""The twin-candidate tournament as published: all of a pronoun's candidates play, unseeded."""

from __future__ import annotations

import numpy as np

from crfcoref.arrays import Ints
from crfcoref.coref.chains import ChainPairs, Chains
from crfcoref.coref.linkers.default import PRONOUN_THRESHOLD, Outcome, Resolution
from crfcoref.coref.linkers.links import outcome_of
from crfcoref.coref.pronouns.tournament import EARLIER, LATER, Entrants, Matches
from crfcoref.crf.table import lazy


def unseeded(pairs: ChainPairs, rows: Ints) -> Entrants:
    return Entrants(pairs, np.zeros(pairs.size), rows)


class OpenTournament(Resolution):
    """Noun phrases, anaphoricity, and the first and second person are left to the default's stages."""

    @lazy
    def entrants(self) -> Entrants:
        pairs = self.pronoun_pairs()
        return unseeded(pairs, (self.anaphoricity[pairs.anaphor] > PRONOUN_THRESHOLD).nonzero()[0])

    @lazy
    def winners(self) -> Ints:
        """Rows of the entrants' pairs."""
        return self.entrants.knock_out(self.model["twins"])

    @lazy
    def third_person_chains(self) -> Chains:
        won = self.entrants.pairs.candidates[self.winners]
        return self.phrase_chains.linked(won.anaphors, won.antecedents)

    def outcome(self) -> Outcome:
        """A knock-out ranks nobody, so each winner meets all entrants from other chains again."""
        entrants, pairs, chain = self.entrants, self.entrants.pairs, self.third_person_chains.of
        winner = np.full(self.mentions.size, -1)
        winner[pairs.anaphor[self.winners]] = self.winners
        rows = entrants.rows[winner[pairs.anaphor[entrants.rows]] >= 0]
        rivals = rows[chain[pairs.candidate[rows]] != chain[pairs.anaphor[rows]]]
        champions = winner[pairs.anaphor[rivals]]
        first = pairs.candidate[champions] < pairs.candidate[rivals]
        matches = Matches(entrants, np.where(first, champions, rivals), np.where(first, rivals, champions))
        odds = matches.odds(self.model["twins"]).T
        ours, theirs = np.where(first, odds[[EARLIER, LATER]], odds[[LATER, EARLIER]])
        weights = np.zeros(pairs.size)
        weights[rivals] = np.minimum(theirs / (ours + 1e-6), 1)
        weights[self.winners] = 1
        totals = np.bincount(pairs.anaphor, weights, self.mentions.size) + 1e-9
        confidence = weights * (self.anaphoricity / totals)[pairs.anaphor]
        return outcome_of(self.chains, pairs.candidates, confidence, 1 - self.anaphoricity)
