"""The table of the tournament's matches, and their odds."""

from __future__ import annotations

from typing import ClassVar
from weakref import WeakKeyDictionary

import numpy as np

from crfcoref.arrays import Array, Floats, Ints, bucket, pick
from crfcoref.coref.chains import ChainPairs
from crfcoref.coref.mentions.table import Mentions
from crfcoref.crf.crf import Crf
from crfcoref.crf.decoding import FORBIDDEN, softmax
from crfcoref.crf.features import find_route
from crfcoref.crf.labels import Labels
from crfcoref.crf.table import Table, anchor, block, column, lazy
from crfcoref.crf.templates import Template

OUTCOMES = ("10", "01", "00")
"""The earlier candidate wins; the later one wins; neither is an antecedent."""
EARLIER, LATER, NEITHER = range(3)
_UNTRAINED_DOUBT = np.log(0.05)
"""Format 1's tournaments have weights for "00", which were meant to be played with this handicap."""


class Matches(Table):
    """Two rows a match, one for each side. The earlier side may be the "no antecedent" placeholder."""

    targets: ClassVar = {"pairs": ChainPairs, "mentions": Mentions}
    default_anchor = "own"

    def __init__(self, pairs: ChainPairs, earlier: Ints, later: Ints) -> None:
        """`earlier` and `later` are rows of `pairs`, one for each match."""
        super().__init__(2 * len(later))
        self.pairs, self.mentions = pairs, pairs.mentions
        self.sides = np.stack([earlier, later], 1)
        """[match, side]"""

    @anchor("pairs")
    def own(self) -> Ints:
        """The pronoun with this side's candidate."""
        return self.sides.ravel()

    @anchor("pairs")
    def rival(self) -> Ints:
        """The pronoun with the other side's candidate."""
        return self.sides[:, ::-1].ravel()

    @anchor("pairs")
    def earlier(self) -> Ints:
        """The pronoun with the earlier candidate."""
        return self.sides[:, EARLIER].repeat(2)

    @anchor("pairs")
    def later(self) -> Ints:
        """The pronoun with the later candidate."""
        return self.sides[:, LATER].repeat(2)

    @anchor("mentions")
    def pronoun(self) -> Ints:
        """The pronoun."""
        return self.pairs.anaphor[self.later]

    def _both(self, per_mention: Array) -> tuple[Array, Array]:
        per_pair = per_mention[self.pairs.candidate]
        return pick(per_pair, self.earlier), per_pair[self.later]

    @lazy
    def _lone(self) -> Array:
        return self.earlier < 0

    def _compare(self, earlier: Array, later: Array) -> Labels:
        return Labels.select("equal", lone=self._lone, earlier=earlier > later, later=later > earlier)

    @column
    def side(self) -> Labels:
        """Whether this is the earlier or the later candidate's side."""
        return Labels(("earlier", "later"), np.arange(self.size) % 2)

    @column
    def subject(self) -> Labels:
        """Which is a subject: earlier, later, equal, or "lone" against the placeholder."""
        return self._compare(*self._both(self.mentions.is_subject))

    @column
    def parallel(self) -> Labels:
        """Which has the pronoun's role."""
        role = self.mentions.role.ids
        earlier, later = self._both(role)
        return self._compare(earlier == role[self.pronoun], later == role[self.pronoun])

    @column
    def more_mentioned(self) -> Labels:
        """Whose chain has more mentions so far."""
        return self._compare(pick(self.pairs.chain_size, self.earlier), self.pairs.chain_size[self.later])

    @column
    def higher(self) -> Labels:
        """Which is nearer to the root of its sentence."""
        return self._compare(*self._both(-self.mentions.depth))

    @column
    def relation(self) -> Labels:
        """Whether one "holds" the other, or they share a "clause" or "sentence", or are "apart"."""
        mentions = self.mentions
        first, last, head = map(self._both, (mentions.first, mentions.last, mentions.heads))
        return Labels.select(
            "apart",
            lone=self._lone,
            holds=head[1] <= last[0],
            held=first[1] <= head[0],
            clause=np.equal(*self._both(mentions.verb)),
            sentence=np.equal(*self._both(mentions.sentence)),
        )

    @column
    def sentences_between(self) -> Ints:
        """The distance between the two candidates in sentences, in steps; -1 against the placeholder."""
        earlier, later = self._both(self.mentions.sentence)
        return np.where(self._lone, -1, bucket(later - earlier, 1, 2, 4))

    @block
    def standing(self) -> Floats:
        """The outcomes' log probabilities by the shortlist. Only the models of format 1 read this."""
        shares = getattr(self.pairs, "shares", np.zeros(self.pairs.size))
        earlier, later = pick(shares, self.earlier), shares[self.later]
        return np.log(np.stack([earlier, later, np.maximum(1 - earlier - later, 0)], 1) + 1e-3)


class Judge:
    """Gives the odds of matches. What concerns one candidate alone is scored once, for all its matches."""

    def __init__(self, crf: Crf, pairs: ChainPairs) -> None:
        if crf not in _halves:
            # A projection takes all its lines together.
            projected = crf.features(Matches).projected
            together = all(map(_is_own, projected))
            _halves[crf] = crf.divided(lambda line: _is_own(line) and (together or line not in projected))
        own, self._comparing = _halves[crf]
        self._pairs, self._own = pairs, own.scores(pairs)
        self._outputs = side_outputs(crf)
        self._doubt = _UNTRAINED_DOUBT * (OUTCOMES[NEITHER] in crf.labels)

    def __call__(self, earlier: Ints, later: Ints) -> Floats:
        """Return the probability of each of OUTCOMES, [match, outcome]. That of "00" scores 0."""
        matches = Matches(self._pairs, earlier, later)
        sides = (self._own[matches.own] + self._comparing.scores(matches)) @ self._outputs - self._doubt
        scores = np.zeros((len(later), len(OUTCOMES)), np.float32)
        scores[:, EARLIER], scores[:, LATER] = sides[EARLIER::2, EARLIER], sides[LATER::2, LATER]
        scores[earlier < 0, EARLIER] = FORBIDDEN
        return softmax(scores)


def side_outputs(crf: Crf) -> Floats:
    """Return the map from a tournament's labels to each side's lead over "00", [label, side]."""
    outputs = np.array([[ours == label for label in OUTCOMES] for ours in crf.labels], np.float32)
    return outputs[:, :NEITHER] - outputs[:, NEITHER:]


_halves: WeakKeyDictionary[Crf, tuple[Crf, Crf]] = WeakKeyDictionary()


def _is_own(template: Template) -> bool:
    """Whether a line reads nothing but its own side, and so can run on the table of pairs as it stands."""
    return all(
        macro.anchors[:1] != ("own",)
        and find_route(macro, Matches, template.place).steps[:1] == (("own", "pairs"),)
        for macro in template.macros
    )
