"""A ranker's verdict on each anaphor's candidates."""

from __future__ import annotations

import numpy as np

from crfcoref.arrays import Bools, Floats, Ints, best_in_groups, sums_by
from crfcoref.coref.candidates import Candidates
from crfcoref.coref.pairs import Pairs
from crfcoref.crf.crf import Crf, choice_probabilities
from crfcoref.crf.table import lazy


class Ranking:
    """Arrays over the pairs of `candidates`."""

    def __init__(self, candidates: Candidates, outputs: Floats) -> None:
        """`outputs` are [pair, output]. The first output ranks all candidates, and the last noun phrases."""
        self.candidates, self._outputs, self.scores = candidates, outputs, outputs[:, 0]

    @classmethod
    def of(cls, pairs: Pairs, ranker: Crf) -> Ranking:
        return cls(pairs.candidates, np.concatenate([ranker.scores(part) for part in pairs.parts()]))

    def among_phrases(self, phrases: Bools) -> Floats:
        """Return each pair's probability if the anaphor had to choose among these pairs alone."""
        return choice_probabilities(
            np.where(phrases, self._outputs[:, -1], -np.inf), self.candidates.anaphors
        )

    @lazy
    def probabilities(self) -> Floats:
        """An anaphor's probabilities sum to that of its having any antecedent."""
        return choice_probabilities(self.scores, self.candidates.anaphors)

    def totals(self, mention_count: int) -> Floats:
        """Return each mention's probability of having any antecedent."""
        return sums_by(self.candidates.anaphors, self.probabilities, mention_count)

    def best(self, threshold: float) -> Ints:
        """Return the best pair of each anaphor that has an antecedent with more than this probability."""
        anaphors = self.candidates.anaphors
        rows = best_in_groups(self.scores, anaphors)
        return rows[self.totals(0)[anaphors[rows]] > threshold]
