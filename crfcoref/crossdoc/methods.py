"""The ways to group references: the learned one, and two baselines.

Each takes every reference's earlier entity, numbered from 0, or -1 for a new one, and returns its group.
No group holds two earlier entities, and none is divided.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from scipy.special import expit

from crfcoref.arrays import Floats, Ints
from crfcoref.crf.crf import Crf
from crfcoref.crossdoc.clustering import agglomerate
from crfcoref.crossdoc.groups import Evidence, Groups
from crfcoref.crossdoc.pairs import GroupPairs
from crfcoref.crossdoc.references import References
from crfcoref.crossdoc.vectors import dots

NAMES_STAGE, MENTIONS_STAGE = "crossdoc_names", "crossdoc_mentions"
NAMES_THRESHOLD, MENTIONS_THRESHOLD = 0.3, 0.2
TFIDF_THRESHOLD = 0.2
_MARGINS = (0.5, 0.3, 0, 0)
"""For each pass, how far from the threshold towards certainty a merge must be."""

Judge = Callable[[GroupPairs], Floats]


def judge_of(crf: Crf) -> Judge:
    def judge(pairs: GroupPairs) -> Floats:
        return expit(crf.scores(pairs)[:, 0]) * pairs.is_possible

    return judge


def learned(evidence: Evidence, earlier: Ints, judge: Judge, threshold: float | None = None) -> Ints:
    """Merge in passes, the surest first. Each sees the names and contexts that the last one gathered."""
    threshold = threshold or (MENTIONS_THRESHOLD if evidence.every_mention else NAMES_THRESHOLD)
    group = _numbered(np.where(earlier >= 0, earlier, -1 - np.arange(len(earlier))))
    for number, margin in enumerate(_MARGINS):
        groups = Groups(evidence, group)
        settled = np.bincount(group, earlier >= 0) > 0
        variants = number > 0 or evidence.every_mention
        left, right = groups.candidates(variants=variants)
        open = ~(settled[left] & settled[right])
        if variants and not evidence.every_mention:
            # Like contexts alone join no names: people in a list have them.
            open &= ~GroupPairs(groups, left, right).match.among("-")
        if open.any():
            pairs = GroupPairs(groups, left[open], right[open], first_pass=number == 0)
            least = threshold + margin * (1 - threshold)
            weights = groups.sizes if variants else None
            group = _numbered(
                agglomerate(pairs.short, pairs.long, judge(pairs), least, settled, weights)[group]
            )
    return group


def exact(references: References, earlier: Ints) -> Ints:
    """Join equal names. A new reference goes to the first earlier entity that has its name."""
    groups: dict[str, int] = {}
    names = [references.names[name].text for name in references.name]
    for at, (name, entity) in enumerate(zip(names, earlier.tolist(), strict=True)):
        groups.setdefault(name, entity if entity >= 0 else -1 - at)
    return _numbered(np.where(earlier >= 0, earlier, [groups[name] for name in names]))


def tfidf(evidence: Evidence, earlier: Ints, threshold: float | None = None) -> Ints:
    """Cluster the windows around related names by their cosine."""
    group = _numbered(np.where(earlier >= 0, earlier, -1 - np.arange(len(earlier))))
    groups = Groups(evidence, group)
    left, right = groups.candidates(variants=True)
    cosines = dots(groups.summed(evidence.windows), left, right)
    return _numbered(
        agglomerate(left, right, cosines, threshold or TFIDF_THRESHOLD, earlier[groups.first] >= 0)[group]
    )


def _numbered(labels: Ints) -> Ints:
    """Number the distinct labels from 0, in the order in which they first occur."""
    _, firsts, places = np.unique(labels, return_index=True, return_inverse=True)
    return firsts.argsort().argsort()[places]
