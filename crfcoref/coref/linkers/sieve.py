"""The multi-pass sieve of Lee et al. (2011). Each pass is run for all mentions at once."""

from __future__ import annotations

import numpy as np

from crfcoref.arrays import Floats, Ints, changes
from crfcoref.coref.linkers.conditions import RulePairs
from crfcoref.coref.linkers.rules import RuleLinker


class Sieve(RuleLinker):
    file = "sieve.txt"

    def decide(self) -> tuple[Ints, Floats]:
        pairs, chains = self.pairs, self.pairs.chains
        chosen, confidence = [], np.zeros(pairs.size)
        for rule in self.rules:
            # Only the first mention of a chain looks for an antecedent, so no link is ever undone.
            rows = (chains.links[pairs.anaphor] < 0).nonzero()[0]
            rows = rows[rule.matches(RulePairs(chains, pairs.candidates[rows], self.speakers, pairs.wording))]
            anaphors, first = pairs.anaphor[rows], changes(pairs.anaphor[rows])
            rivals = np.maximum(np.bincount(anaphors)[anaphors] - 1, 1)
            doubt = np.minimum((1 - rule.confidence) / (rivals + 1), rule.confidence / 2)
            confidence[rows] = np.where(first, rule.confidence, doubt)
            chosen.append(rows[first])
            chains = chains.linked(anaphors[first], pairs.candidate[rows[first]])
        return np.concatenate(chosen), confidence
