"""What the learned linkers share. One stage of each links names, noun phrases and pronouns alike."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from crfcoref.arrays import Floats, Ints, best_in_groups, sums_by
from crfcoref.coref.candidates import Candidates
from crfcoref.coref.chains import Chains
from crfcoref.coref.linkers.default import Outcome, Resolution
from crfcoref.coref.linkers.links import NO_LINKS, chains_of, outcome_of, shared_candidates
from crfcoref.coref.speech.participants import ParticipantPairs
from crfcoref.coref.speech.speakers import Speakers
from crfcoref.crf.table import column, lazy


class SharedPairs(ParticipantPairs):
    """One row for each mention and each of its candidates."""

    @classmethod
    def of(cls, speakers: Speakers) -> SharedPairs:
        """Their chains are those that need no linker: equal names of people, and each speaker's "I"."""
        chains = chains_of(speakers.mentions, NO_LINKS).linked(*speakers.first_person_links())
        return cls(chains, shared_candidates(speakers), speakers)

    @column
    def task(self) -> Ints:
        """What the anaphor is: 0 a noun phrase, 1 a third-person or demonstrative pronoun, 2 another."""
        return (self.mentions.is_anaphor + 2 * self.mentions.is_participant)[self.anaphor]

    def likest(self, rows: Ints, groups: Ints) -> Ints:
        """Return from each run of `groups` the one of its `rows` whose words match the anaphor's best."""
        unlikeness = self.match.ids * len(self.meaning.names) + self.meaning.ids
        return rows[best_in_groups(-1.0 * unlikeness[rows], groups)]


class Anaphors(SharedPairs):
    """One row for each mention, with the candidate whose words are most like its own."""

    @classmethod
    def among(cls, pairs: SharedPairs) -> Anaphors:
        likest = pairs.likest(np.arange(pairs.size), pairs.anaphor)
        return cls(pairs.chains, pairs.candidates[likest], pairs.speakers)


class Decision(NamedTuple):
    options: Candidates
    confidence: Floats
    """For each option, that it is an antecedent."""
    chosen: Ints
    """Rows of the options, at most one for each anaphor."""


class LearnedLinker(Resolution):
    @lazy
    def pairs(self) -> SharedPairs:
        return SharedPairs.of(self.speakers)

    def decide(self) -> Decision:
        raise NotImplementedError

    def chains_after(self, decision: Decision) -> Chains:
        options, confidence, chosen = decision
        surest_first = options[chosen[np.argsort(-confidence[chosen], kind="stable")]]
        return chains_of(self.mentions, surest_first).linked(*self.speakers.first_person_links())

    @lazy
    def decision(self) -> Decision:
        return self.decide()

    @lazy
    def chains(self) -> Chains:
        return self.chains_after(self.decision)

    def outcome(self) -> Outcome:
        options, confidence, _ = self.decision
        unlinked = np.ones(self.mentions.size)
        np.minimum.at(unlinked, options.anaphors, 1 - confidence)
        return outcome_of(self.chains, options, confidence, unlinked)

    def pooled(self, options: Candidates, probabilities: Floats, chosen: Ints) -> Decision:
        """Decide by a ranker, which shares a chain's probability among its members: add it up again."""
        chains = self.chains_after(Decision(options, probabilities, chosen))
        keys = options.anaphors * self.mentions.size + chains.of[options.antecedents]
        _, group = np.unique(keys, return_inverse=True)
        return Decision(options, np.minimum(sums_by(group, probabilities)[group], 1), chosen)


class Classifying(LearnedLinker):
    """Its pairs are made from anaphors, so another stage has to tell it which mentions those are."""

    @lazy
    def is_old(self) -> Floats:
        """For each mention, the probability that it has an antecedent."""
        table, found = Anaphors.among(self.pairs), np.zeros(self.mentions.size)
        found[table.anaphor] = self.model["anaphors"].probability(table, "old")
        return found
