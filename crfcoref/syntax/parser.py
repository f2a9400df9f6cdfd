"""An arc-hybrid dependency parser that steps all sentences of a batch together.

It only attaches. The `deprels` stage labels the arcs afterwards, which keeps the weights here small.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import ClassVar

import numpy as np

from crfcoref.arrays import Bools, Ints, bucket, starts_of
from crfcoref.crf.crf import Crf
from crfcoref.crf.table import Anchor, Table, anchor, column
from crfcoref.syntax.words import Tagged

MOVES = ("shift", "left", "right")
"""Push b0; make s0 a dependent of b0; make s0 a dependent of s1."""
SHIFT, LEFT, RIGHT = range(3)

_DISTANCE = bucket(np.arange(16), 1, 2, 3, 4, 5, 7, 10, 15)


class Parser:
    """The stacks and the arcs so far. Arrays over tokens have one more entry, which row -1 reads."""

    def __init__(self, tokens: Tagged) -> None:
        self.tokens = tokens
        longest_first = np.argsort(-tokens.lengths, kind="stable")
        self._lengths = tokens.lengths[longest_first]
        self.top = starts_of(tokens.lengths)[longest_first]  # the first shift is forced
        self.next, self.end = self.top + 1, self.top + self._lengths
        self.heads, self.below = np.full((2, tokens.size + 1), -1)
        # [side, token], where side 0 is left and 1 is right
        self.outer, self.inner = np.full((2, 2, tokens.size + 1), -1)
        self.valency = np.zeros((2, tokens.size + 1), np.int64)
        self.left_edge = np.append(np.arange(tokens.size), -1)

    def states(self) -> Iterator[States]:
        """Yield the unfinished sentences' states before each step. A sentence of n tokens takes 2n - 2."""
        unfinished = len(self._lengths) - np.bincount(self._lengths).cumsum()[1:-1]
        for active in unfinished.repeat(2).tolist():
            yield States(self, active)

    def advance(self, states: States, moves: Ints) -> None:
        shifts, arcs = (moves == SHIFT).nonzero()[0], (moves != SHIFT).nonzero()[0]
        if len(arcs):
            self._attach(states, moves, arcs)
        if len(shifts):
            self._shift(states, shifts)

    def _attach(self, states: States, moves: Ints, arcs: Ints) -> None:
        side, dependent = moves[arcs] - LEFT, states.s0[arcs]
        head = np.where(side, states.s1[arcs], states.b0[arcs])
        self.heads[dependent] = head
        self.inner[side, head] = self.outer[side, head]
        self.outer[side, head] = dependent
        self.valency[side, head] += 1
        self.left_edge[head] = np.minimum(self.left_edge[head], self.left_edge[dependent])
        self.top[arcs] = states.s1[arcs]

    def _shift(self, states: States, shifts: Ints) -> None:
        pushed = states.b0[shifts]
        self.below[pushed] = states.s0[shifts]
        self.top[shifts] = pushed
        self.next[shifts] = pushed + 1


def _place(compute: Callable[[States], Ints], description: str) -> Anchor:
    compute.__doc__ = description
    return Anchor(compute, "tokens")


class States(Table):
    """One row for each sentence that is still being parsed."""

    targets: ClassVar = {"tokens": Tagged}

    def __init__(self, parser: Parser, size: int) -> None:
        super().__init__(size)
        self.parser, self.tokens = parser, parser.tokens

    @anchor("tokens")
    def s0(self) -> Ints:
        """The top of the stack."""
        return self.parser.top[: self.size].copy()

    @anchor("tokens")
    def b0(self) -> Ints:
        """The next token of the input."""
        following = self.parser.next[: self.size]
        return np.where(following < self.parser.end[: self.size], following, -1)

    s1 = _place(lambda s: s.parser.below[s.s0], "The second token of the stack.")
    s2 = _place(lambda s: s.parser.below[s.s1], "The third token of the stack.")
    s3 = _place(lambda s: s.parser.below[s.s2], "The fourth token of the stack.")
    s0_left = _place(lambda s: s.parser.outer[0][s.s0], "The leftmost dependent of s0.")
    s0_left2 = _place(lambda s: s.parser.inner[0][s.s0], "The second leftmost dependent of s0.")
    s0_right = _place(lambda s: s.parser.outer[1][s.s0], "The rightmost dependent of s0.")
    s0_right2 = _place(lambda s: s.parser.inner[1][s.s0], "The second rightmost dependent of s0.")
    s1_left = _place(lambda s: s.parser.outer[0][s.s1], "The leftmost dependent of s1.")
    s1_left2 = _place(lambda s: s.parser.inner[0][s.s1], "The second leftmost dependent of s1.")
    s1_right = _place(lambda s: s.parser.outer[1][s.s1], "The rightmost dependent of s1.")
    b0_left = _place(lambda s: s.parser.outer[0][s.b0], "The leftmost dependent of b0.")
    b0_left2 = _place(lambda s: s.parser.inner[0][s.b0], "The second leftmost dependent of b0.")
    s0_start = _place(lambda s: s.parser.left_edge[s.s0], "The first token of the subtree of s0.")
    b0_start = _place(lambda s: s.parser.left_edge[s.b0], "The first token of the subtree of b0.")

    @column
    def s0_to_b0(self) -> Ints:
        """The distance from s0 to b0, in steps."""
        return _DISTANCE.take(self.b0 - self.s0, mode="clip")

    @column
    def s1_to_s0(self) -> Ints:
        """The distance from s1 to s0, in steps."""
        return _DISTANCE.take((self.s0 - self.s1) * (self.s1 >= 0), mode="clip")

    @column
    def s0_lefts(self) -> Ints:
        """The number of dependents to the left of s0."""
        return self.parser.valency[0][self.s0]

    @column
    def s0_rights(self) -> Ints:
        """The number of dependents to the right of s0."""
        return self.parser.valency[1][self.s0]

    @column
    def s1_rights(self) -> Ints:
        """The number of dependents to the right of s1."""
        return self.parser.valency[1][self.s1]

    @column
    def b0_lefts(self) -> Ints:
        """The number of dependents to the left of b0."""
        return self.parser.valency[0][self.b0]

    @property
    def legal(self) -> Bools:
        """[row, move]"""
        return np.array([self.b0, np.minimum(self.b0, self.s0), self.s1]).T >= 0


def attach(tokens: Tagged, crf: Crf) -> Ints:
    """Return each token's head; -1 for the one root of each sentence."""
    parser = Parser(tokens)
    for states in parser.states():
        legal = states.legal
        forced = np.count_nonzero(legal) == states.size  # often so for a lone sentence
        parser.advance(states, (legal if forced else np.where(legal, crf.scores(states), -np.inf)).argmax(1))
    return parser.heads[:-1]
