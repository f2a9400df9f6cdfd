"""The twin-candidate tournament. Each round is played for all pronouns at once."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from crfcoref.arrays import Bools, Floats, Ints, changes, is_among, next_marked, pick, ranges
from crfcoref.coref.candidates import Candidates
from crfcoref.coref.pronouns.matches import EARLIER, LATER, NEITHER

Odds = Callable[[Ints, Ints], Floats]
"""From the earlier and the later side of some matches to their odds, [match, outcome]."""

_REPLAYS = 2


class Round(NamedTuple):
    """Matches that were played together. The sides are rows of the candidates; -1 is the placeholder."""

    earlier: Ints
    later: Ints
    odds: Floats


class Entrants:
    """Each pronoun's candidates in text order."""

    def __init__(self, candidates: Candidates, rows: Ints) -> None:
        """Only the `rows` of the candidates play."""
        self.candidates = candidates
        self.rows = rows[np.lexsort((candidates.antecedents[rows], candidates.anaphors[rows]))]
        self._opens = changes(candidates.anaphors[self.rows])
        self._stops = next_marked(np.append(self._opens, True))[1:]

    def pairings(self) -> tuple[Ints, Ints]:
        """Return the sides of the match of every two rivals, and of every entrant with the placeholder."""
        earlier, later = ranges(np.arange(1, len(self.rows) + 1), self._stops)
        nobody = np.full(len(self.rows), -1)
        return np.append(nobody, self.rows[earlier]), np.append(self.rows, self.rows[later])

    def knock_out(self, judge: Odds) -> tuple[Ints, list[Round]]:
        """Return the winners. The first two meet, and the winner meets the next. On "00" both drop out."""
        waiting = self._opens.nonzero()[0]
        stops, champions = self._stops[waiting], np.full(len(waiting), -1)
        winners, rounds = [self.rows[:0]], []
        while len(waiting):
            # Without a champion the next two meet, and a lone one meets the placeholder.
            fresh = (champions < 0) & (waiting + 1 < stops)
            champions[fresh] = self.rows[waiting[fresh]]
            challengers, waiting = self.rows[waiting + fresh], waiting + fresh + 1
            rounds.append(Round(champions, challengers, judge(champions, challengers)))
            outcome = rounds[-1].odds.argmax(1)
            champions = np.where(outcome == EARLIER, champions, np.where(outcome == LATER, challengers, -1))
            done = waiting == stops
            winners.append(champions[done & (champions >= 0)])
            waiting, stops, champions = waiting[~done], stops[~done], champions[~done]
        return np.concatenate(winners), rounds


class RoundRobin:
    """The odds of every match among some entrants, from which any knock-out among them can be read."""

    def __init__(self, entrants: Entrants, judge: Odds) -> None:
        self._size = len(entrants.candidates)
        earlier, later = entrants.pairings()
        order = (earlier * self._size + later).argsort()
        self._earlier, self._later = earlier[order], later[order]
        self._keys, self._odds = self._earlier * self._size + self._later, judge(self._earlier, self._later)

    def __call__(self, earlier: Ints, later: Ints) -> Floats:
        return self._odds[self._keys.searchsorted(earlier * self._size + later)]

    def worst_odds(self, rows: Ints) -> Floats:
        """Return for each row of the candidates its lowest chance of winning against one of `rows`."""
        playing = np.zeros(self._size + 1, bool)
        playing[rows] = playing[-1] = True
        held = playing[self._earlier] & playing[self._later]
        worst = np.ones(self._size + 1, self._odds.dtype)
        np.minimum.at(worst, self._earlier[held], self._odds[held, EARLIER])
        np.minimum.at(worst, self._later[held], self._odds[held, LATER])
        return worst[:-1]


class Tournament(NamedTuple):
    entrants: Entrants
    winners: Ints
    rounds: list[Round]
    worst_odds: Floats


def play(entrants: Entrants, judge: Odds, refused: Callable[[Candidates], Bools]) -> Tournament:
    """Play the knock-out, and again without the winners that are `refused`, given all from the surest on."""
    results, candidates = RoundRobin(entrants, judge), entrants.candidates
    for replays_left in reversed(range(_REPLAYS + 1)):
        (winners, rounds), worst = entrants.knock_out(results), results.worst_odds(entrants.rows)
        winners = winners[np.lexsort((winners, -worst[winners]))]
        barred = refused(candidates[winners])
        if not (barred.any() and replays_left):
            break
        entrants = Entrants(candidates, entrants.rows[~is_among(entrants.rows, winners[barred])])
    return Tournament(entrants, winners[~barred], rounds, worst)


def outcomes(candidates: Candidates, earlier: Ints, later: Ints, merit: Ints | Bools) -> Ints:
    """Return each match's true outcome. `merit` is 0 for a candidate that is no antecedent.

    Of two antecedents the one with more merit wins, and of equals the nearer before the pronoun.
    """
    first, second = pick(merit, earlier), merit[later]
    precedes = candidates.antecedents[later] < candidates.anaphors[later]
    later_wins = (second > first) | ((second == first) & precedes)
    return np.where((first == 0) & (second == 0), NEITHER, np.where(later_wins, LATER, EARLIER))
