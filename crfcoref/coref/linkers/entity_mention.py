"""The entity-mention model (Yang et al. 2008): a classifier judges a mention with each chain so far."""

from __future__ import annotations

from typing import ClassVar

import numpy as np

from crfcoref.arrays import Floats, Ints, best_in_groups, bucket, changes, last_marked, sums_by
from crfcoref.coref.chains import Chains
from crfcoref.coref.linkers.learned import Classifying, Decision, SharedPairs
from crfcoref.coref.mentions.table import Mentions
from crfcoref.crf.crf import Crf
from crfcoref.crf.labels import Labels
from crfcoref.crf.table import anchor, column

_THRESHOLD = 0.45
"""The probability of joining any chain that a mention needs before it joins the likeliest."""
_MOST_ROUNDS = 4


class Entities(SharedPairs):
    """One row for each mention and each chain among its candidates, whose nearest member is `candidate`."""

    targets: ClassVar = {"mentions": Mentions, "pairs": SharedPairs}

    def __init__(self, chains: Chains, pairs: SharedPairs, rows: Ints) -> None:
        """Only the `rows` of the `pairs` are looked at."""
        keys = pairs.anaphor[rows] * pairs.mentions.size + chains.of[pairs.candidate[rows]]
        order = keys.argsort(kind="stable")
        opens = changes(keys[order])
        self.pairs, self._members, self._group = pairs, rows[order], opens.cumsum() - 1
        self._by_distance = self._members[opens].argsort()
        super().__init__(chains, pairs.candidates[self.nearest], pairs.speakers)

    @anchor("pairs")
    def nearest(self) -> Ints:
        """The mention with the chain's nearest member."""
        return self._members[changes(self._group)][self._by_distance]

    @anchor("pairs")
    def likest_member(self) -> Ints:
        """The mention with the member whose words are most like its own."""
        return self.pairs.likest(self._members, self._group)[self._by_distance]

    def _commonest(self, values: Labels, *names: str) -> Labels:
        """A majority, unlike "any member", is not upset by one wrong link in a long chain."""
        counts = [np.zeros(self.size, np.int64), *(self._so_far(values.among(name)) for name in names)]
        return Labels(("-", *names), np.argmax(counts, 0))

    @column
    def members(self) -> Ints:
        """How many of the mention's candidates are in the chain, in steps."""
        return bucket(np.bincount(self._group)[self._by_distance], 2, 3, 5)

    @column
    def has_kinds(self) -> Ints:
        """The sum of: 1 if the chain so far has a name, 2 a common noun, 4 a pronoun."""
        kind = self.mentions.kind
        name, noun, pronoun = (self._so_far(kind.among(one)) > 0 for one in ("name", "nominal", "pronoun"))
        return name + 2 * noun + 4 * pronoun

    @column
    def usual_gender(self) -> Labels:
        """The commonest gender in the chain so far."""
        return self._commonest(self.mentions.gender, "masculine", "feminine")

    @column
    def usual_number(self) -> Labels:
        """The commonest number in the chain so far."""
        return self._commonest(self.mentions.number, "singular", "plural")

    @column
    def usual_nature(self) -> Labels:
        """What most of its mentions so far are: person, group, place and so on."""
        return self._commonest(self.mentions.nature, "person", "animal", "group", "place", "time", "thing")


def _first_right(table: Entities, classifier: Crf) -> Floats:
    """Return the probability that each chain is right and no nearer one is.

    The classifier has learned from no chain beyond the right one, so its verdict presumes the latter.
    """
    scores = classifier.scores(table)[:, 0].astype(np.float64)
    surprise = np.logaddexp(0, scores)  # of a chain's being wrong
    before = surprise.cumsum() - surprise
    return np.exp(scores - surprise - (before - before[last_marked(changes(table.anaphor))]))


class EntityMention(Classifying):
    def decide(self) -> Decision:
        """Decide for all mentions at once, and again with the chains that result.

        A mention sees only the earlier members of a chain, so the rounds settle on what going from left to
        right would give, in a few array operations instead of several for each mention.
        """
        pairs, chains = self.pairs, self.pairs.chains
        hopeful = (self.is_old[pairs.anaphor] > _THRESHOLD).nonzero()[0]
        for _ in range(_MOST_ROUNDS):
            table = Entities(chains, pairs, hopeful)
            confidence = self.is_old[table.anaphor] * _first_right(table, self.model["entity-mention"])
            best = best_in_groups(confidence, table.anaphor)
            joining = sums_by(table.anaphor, confidence)[table.anaphor[best]] > _THRESHOLD
            decision = Decision(table.candidates, confidence, best[joining])
            before, chains = chains, self.chains_after(decision)
            if (before.of == chains.of).all():
                break
        return decision
