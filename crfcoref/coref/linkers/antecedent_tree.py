"""The latent antecedent tree (Fernandes et al. 2014): each mention hangs from an antecedent or the root."""

from __future__ import annotations

import numpy as np

from crfcoref.arrays import Bools, best_in_groups
from crfcoref.coref.linkers.learned import Decision, LearnedLinker, SharedPairs
from crfcoref.coref.ranking import Ranking
from crfcoref.crf.crf import choice_probabilities

_NEAR = 8
"""In mentions."""
_SHARPNESS = 1.3
"""A perceptron's scores are margins. Times this, they are roughly log odds."""


def arcs(pairs: SharedPairs) -> Bools:
    """Mark the pairs that the tree may use."""
    mentions = pairs.mentions
    speakers_agree = np.logical_and(*pairs.both(mentions.is_participant)) & ~pairs.voices.among("different")
    agrees = (pairs.gender_match >= 0) & pairs.same_number
    named = mentions.names.present[pairs.candidate]
    return (
        (pairs.gap(mentions.rows) <= _NEAR)
        | (pairs.same_nature & ~mentions.nature.among("-")[pairs.anaphor])
        | pairs.same(mentions.key)
        | speakers_agree
        | (~mentions.is_phrase[pairs.anaphor] & (agrees | named | pairs.same(mentions.sort)))
    )


class AntecedentTree(LearnedLinker):
    def decide(self) -> Decision:
        """The arcs can form no cycle, so the best tree has each mention's best arc. The root's scores 0."""
        rows, ranking = arcs(self.pairs), Ranking.of(self.pairs, self.model["antecedent-tree"])
        options, scores = ranking.candidates[rows], ranking.scores[rows]
        best = best_in_groups(scores, options.anaphors)
        probabilities = choice_probabilities(_SHARPNESS * scores, options.anaphors)
        return self.pooled(options, probabilities, best[scores[best] > 0])
