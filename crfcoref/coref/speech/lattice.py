"""Forward-backward over conversations, whose states are pairs of a speaker and an addressee.

Each quotation has its own few candidates, in slots, of which the first is nobody. A transition is scored by
what becomes of the two roles, whoever has them, so it takes time in the number of states and not its square.
"""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from crfcoref.arrays import Bools, Floats, Ints, counts_before
from crfcoref.crf.decoding import by_position, continuing

MOVES = ("goes_on", "answers", "turns_away", "answers_another", "cuts_in", "joins_in", "starts_anew")
"""From A speaking to B: A to B, B to A, A to C, B to C, C to A, C to B, and C to D."""

# Each move's share of the last state, [move, term], by inclusion and exclusion. The terms are the probability
# that the new pair was the pair, or was it reversed; that the new speaker spoke, or listened; that the new
# addressee spoke, or listened; and 1.
_TERMS = np.array(
    [
        [1, 0, 0, 0, 0, 0, 0],
        [0, 1, 0, 0, 0, 0, 0],
        [-1, 0, 1, 0, 0, 0, 0],
        [0, -1, 0, 1, 0, 0, 0],
        [0, -1, 0, 0, 1, 0, 0],
        [-1, 0, 0, 0, 0, 1, 0],
        [1, 1, -1, -1, -1, -1, 1],
    ],
    np.float64,
)
_BACKWARDS = [0, 1, 2, 4, 3, 5, 6]
_TINY = 1e-30


class Lattice:
    def __init__(self, slots: Ints, lengths: Ints) -> None:
        """`slots` are the characters, [quotation, slot], with -1 for nobody and for a slot that is empty."""
        self._order, self._steps = by_position(lengths)
        self._goes_on = np.ones(len(slots), bool)
        self._goes_on[counts_before(lengths)[:-1]] = False
        same = (np.roll(slots, 1, 0)[:, :, None] == slots[:, None]) & (slots[:, None] >= 0)
        self._same = same[self._order].astype(np.float64)
        """[quotation, the last one's slot, its own]"""
        self._apart = ~np.eye(slots.shape[1], dtype=bool)
        self._apart[0, 0] = True

    def solve(self, roles: Floats, allowed: Bools, moves: Floats) -> tuple[float, Floats, Floats]:
        """Return the log-partition, and the probabilities of the states and of the moves.

        `roles` are scores and `allowed` a mask, both [quotation, slot, speaker or addressee]. `moves` are the
        scores of the way into each quotation, [quotation, move]. States are [quotation, speaker, addressee].
        """
        roles = np.where(allowed, roles, -np.inf)[self._order].astype(np.float64)
        moves = (moves * self._goes_on[:, None])[self._order].astype(np.float64)
        tops, top_move = roles.max(1, keepdims=True), moves.max(1, keepdims=True)
        odds, ways = np.exp(roles - tops), np.exp(moves - top_move)
        states = odds[:, :, None, 0] * odds[:, None, :, 1] * self._apart
        onward, back = ways @ _TERMS, ways[:, _BACKWARDS] @ _TERMS
        forward, backward, taken = states.copy(), np.ones_like(states), np.zeros_like(ways)
        totals = [_normalise(forward[self._steps[0]])]
        terms = []
        for step, following in pairwise(self._steps):
            terms.append(_terms(forward[continuing(step, following)], self._same[following]))
            forward[following] *= _weighed(*terms[-1], onward[following])
            totals.append(_normalise(forward[following]))
        for following, step in pairwise(reversed(self._steps)):
            ahead = backward[following] * states[following]
            _normalise(ahead)
            taken[following] = _against(*terms.pop(), ahead) @ _TERMS.T * ways[following]
            same = self._same[following].swapaxes(1, 2)
            backward[continuing(step, following)] = _weighed(*_terms(ahead, same), back[following])
        forward *= backward
        _normalise(forward)
        taken /= np.maximum(taken.sum(1, keepdims=True), _TINY)
        partition = np.log(np.concatenate(totals)).sum() + tops.sum() + top_move.sum()
        places = self._order.argsort()
        return float(partition), forward[places], taken[places]


def _normalise(states: Floats) -> Floats:
    totals = np.maximum(states.sum((1, 2)), _TINY**4)
    states /= totals[:, None, None]
    return totals


def _terms(states: Floats, same: Floats) -> tuple[Floats, Floats]:
    """Return, by the other quotation's slots, the probability of each pair and of each having either role."""
    across = same.swapaxes(1, 2)
    return across @ states @ same, across @ np.stack([states.sum(2), states.sum(1)], 2)


def _weighed(pairs: Floats, roles: Floats, weights: Floats) -> Floats:
    speaker, addressee = roles @ weights[:, 2:4, None], roles @ weights[:, 4:6, None]
    total = pairs * weights[:, :1, None] + pairs.swapaxes(1, 2) * weights[:, 1:2, None]
    total += speaker + weights[:, 6:, None] + addressee.swapaxes(1, 2)
    return np.maximum(total, _TINY)


def _against(pairs: Floats, roles: Floats, states: Floats) -> Floats:
    """Return each term's mean under `states`, [quotation, term]."""
    both = [np.einsum(way, pairs, states)[:, None] for way in ("qab,qab->q", "qba,qab->q")]
    either = [np.einsum("qar,qa->qr", roles, states.sum(axis)) for axis in (2, 1)]
    return np.hstack([*both, *either, np.ones((len(states), 1))])
