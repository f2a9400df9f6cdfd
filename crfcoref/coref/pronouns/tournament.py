"""The twin-candidate tournament. Each round is played for all pronouns at once."""

from __future__ import annotations

from typing import ClassVar

import numpy as np

from crfcoref.arrays import Array, Floats, Ints, changes, next_marked, pick, ranges
from crfcoref.coref.chains import ChainPairs
from crfcoref.coref.mentions.table import Mentions
from crfcoref.crf.crf import Crf
from crfcoref.crf.labels import Labels
from crfcoref.crf.table import Table, anchor, block, column

OUTCOMES = ("10", "01", "00")
"""The earlier candidate wins; the later one wins; neither is an antecedent."""
EARLIER, LATER, NEITHER = range(3)
_DOUBT = 0.05
"""The weight of "00" in the knock-out. The pronoun is anaphoric, so a fair guess beats no answer."""


class Entrants:
    """Each pronoun's candidates in text order, as rows of `pairs`."""

    def __init__(self, pairs: ChainPairs, probabilities: Floats, rows: Ints) -> None:
        """`probabilities` are over all pairs, of which only the `rows` play."""
        self.pairs, self.probabilities = pairs, probabilities
        self.rows = rows[np.lexsort((pairs.candidate[rows], pairs.anaphor[rows]))]
        self.opens = changes(pairs.anaphor[self.rows])
        self.stops = next_marked(np.append(self.opens, True))[1:]
        """For each entrant, where its pronoun's entrants end."""

    def round_robin(self) -> Matches:
        """Return the match of every two rivals, and that of every entrant with the placeholder."""
        earlier, later = ranges(np.arange(1, len(self.rows) + 1), self.stops)
        nobody = np.full(len(self.rows), -1)
        return Matches(self, np.append(self.rows[earlier], nobody), np.append(self.rows[later], self.rows))

    def knock_out(self, crf: Crf) -> Ints:
        """Return the row of each pronoun's last candidate standing, if it has one."""
        waiting = self.opens.nonzero()[0]
        stops, champions, winners = self.stops[waiting], np.full(len(waiting), -1), [self.rows[:0]]
        while len(waiting):
            # Without a champion the next two meet, and a lone one meets the placeholder.
            fresh = (champions < 0) & (waiting + 1 < stops)
            champions[fresh] = self.rows[waiting[fresh]]
            challengers, waiting = self.rows[waiting + fresh], waiting + fresh + 1
            odds = Matches(self, champions, challengers).odds(crf)
            outcome = (odds * (1, 1, _DOUBT)).argmax(1)
            champions = np.select([outcome == EARLIER, outcome == LATER], [champions, challengers], -1)
            done = waiting == stops
            winners.append(champions[done & (champions >= 0)])
            waiting, stops, champions = waiting[~done], stops[~done], champions[~done]
        return np.concatenate(winners)

    def worst_odds(self, crf: Crf) -> Floats:
        """Return for each row of the pairs its lowest chance of winning in a round robin."""
        matches = self.round_robin()
        odds = matches.odds(crf)
        worst = np.ones(self.pairs.size + 1, odds.dtype)
        np.minimum.at(worst, matches.earlier, odds[:, EARLIER])
        np.minimum.at(worst, matches.later, odds[:, LATER])
        return worst[:-1]


class Matches(Table):
    """One row for a pronoun and two candidates. The earlier one may be the "no antecedent" placeholder."""

    targets: ClassVar = {"pairs": ChainPairs, "mentions": Mentions}

    def __init__(self, entrants: Entrants, earlier: Ints, later: Ints) -> None:
        super().__init__(len(later))
        self.pairs, self.mentions = entrants.pairs, entrants.pairs.mentions
        self._earlier, self._later, self._probabilities = earlier, later, entrants.probabilities

    def odds(self, crf: Crf) -> Floats:
        """Return the probability of each of OUTCOMES, [row, outcome]."""
        return crf.probabilities(self, *OUTCOMES)

    def _both(self, per_mention: Array) -> tuple[Array, Array]:
        per_pair = per_mention[self.pairs.candidate]
        return pick(per_pair, self._earlier), per_pair[self._later]

    def _compare(self, earlier: Array, later: Array) -> Labels:
        return Labels.select("equal", lone=self._earlier < 0, earlier=earlier > later, later=later > earlier)

    @anchor("mentions")
    def pronoun(self) -> Ints:
        """The pronoun."""
        return self.pairs.anaphor[self._later]

    @anchor("pairs")
    def earlier(self) -> Ints:
        """The pronoun with the earlier candidate."""
        return self._earlier

    @anchor("pairs")
    def later(self) -> Ints:
        """The pronoun with the later candidate."""
        return self._later

    @block
    def standing(self) -> Floats:
        """What the ranking of the contenders says: the log probabilities of the three outcomes."""
        earlier, later = pick(self._probabilities, self._earlier), self._probabilities[self._later]
        return np.log(np.stack([earlier, later, np.maximum(1 - earlier - later, 0)], 1) + 1e-3)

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
        return self._compare(pick(self.pairs.chain_size, self._earlier), self.pairs.chain_size[self._later])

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
            lone=self._earlier < 0,
            holds=head[1] <= last[0],
            held=first[1] <= head[0],
            clause=np.equal(*self._both(mentions.verb)),
            sentence=np.equal(*self._both(mentions.sentence)),
        )
