"""Mention ranking: a mention takes the best of all its candidates, with "new" among them."""

from __future__ import annotations

from crfcoref.coref.linkers.learned import Decision, LearnedLinker
from crfcoref.coref.ranking import Ranking

_THRESHOLD = 0.45


class MentionRanking(LearnedLinker):
    def decide(self) -> Decision:
        ranking = Ranking.of(self.pairs, self.model["mention-ranking"])
        return self.pooled(ranking.candidates, ranking.probabilities, ranking.best(_THRESHOLD))
