"""A ranker's verdict on each anaphor's candidates."""

from __future__ import annotations

from crfcoref.arrays import Array, Floats, Ints, best_in_groups, sums_by
from crfcoref.coref.candidates import Candidates
from crfcoref.coref.pairs import Pairs
from crfcoref.crf.crf import Crf, choice_probabilities
from crfcoref.crf.table import lazy


class Ranking:
    """Arrays over the pairs of `candidates`."""

    def __init__(self, candidates: Candidates, scores: Floats) -> None:
        self.candidates, self.scores = candidates, scores

    @classmethod
    def of(cls, pairs: Pairs, ranker: Crf) -> Ranking:
        return cls(pairs.candidates, ranker.scores(pairs)[:, 0])

    def __getitem__(self, rows: Array) -> Ranking:
        return Ranking(self.candidates[rows], self.scores[rows])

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
