"""An argument as a whole: a ranking of runs of pieces, by what no single piece can show."""

from __future__ import annotations

from typing import ClassVar

import numpy as np

from crfcoref.arrays import (
    Array,
    Bools,
    Floats,
    Ints,
    best_in_groups,
    bucket,
    changes,
    counts_before,
    ranges,
    sums_by,
)
from crfcoref.crf.crf import Crf
from crfcoref.crf.table import Table, anchor, column, lazy
from crfcoref.discourse.arguments import Arg1, Argument
from crfcoref.discourse.connectives import Connectives
from crfcoref.discourse.parts import Parts
from crfcoref.discourse.tokens import Clausal
from crfcoref.discourse.tree import bits, mixed, run_codes

QUESTIONS = ("arg1", "arg2", "implicit-arg1", "implicit-arg2")
"""The ranker's outputs, which share most of their weights."""

_LEAST_EDGE = 0.1
"""The probability from which the labeller's edge of an argument makes candidates."""
_LABELLER_SHARE = 0.6
_SURELY_BROKEN = 1.8
"""From this expected number of spans, an argument is taken as the labeller has it."""


class Extents(Table):
    """One row a run of an argument's pieces. It passes over the connective, and for Arg1 over Arg2."""

    targets: ClassVar = {"rows": Argument, "tokens": Clausal, "connectives": Connectives}
    default_anchor = "connective"

    def __init__(self, rows: Argument, firsts: Ints, lasts: Ints) -> None:
        super().__init__(len(firsts))
        self.rows, self.tokens, self.connectives = rows, rows.tokens, rows.connectives
        self._firsts, self._lasts = firsts, lasts

    @classmethod
    def paired(cls, rows: Argument, opens: Bools, closes: Bools) -> Extents:
        """Pair each row that `opens` with each from there on that `closes`."""
        firsts, lasts = opens.nonzero()[0], closes.nonzero()[0]
        stops = lasts.searchsorted(firsts + rows.rows_after[firsts], "right")
        at, ends = ranges(lasts.searchsorted(firsts), stops)
        return cls(rows, firsts[at], lasts[ends])

    @property
    def question(self) -> str:
        return "implicit-" * (not len(self.connectives.parts.owners)) + (
            "arg1" if isinstance(self.rows, Arg1) else "arg2"
        )

    @anchor("rows")
    def opening(self) -> Ints:
        """Its first piece."""
        return self._firsts

    @anchor("rows")
    def closing(self) -> Ints:
        """Its last piece."""
        return self._lasts

    @anchor("connectives")
    def connective(self) -> Ints:
        """The connective."""
        return self.rows.connective[self.opening]

    def total(self, values: Array) -> Ints:
        """Sum the values of each run's rows."""
        sums = counts_before(values)
        return sums[self.closing + 1] - sums[self.opening]

    @lazy
    def _content(self) -> Ints:
        return self.rows.pieces.content[self.rows.piece]

    @column
    def zones(self) -> Ints:
        """The zones of its first piece and its last."""
        return self.rows.zone.ids[self.opening] * 4 + self.rows.zone.ids[self.closing]

    @column
    def verbs(self) -> Ints:
        """Its pieces with a verb, up to 4."""
        return np.minimum(self.total(self._content & 1), 4)

    @column
    def subjects(self) -> Ints:
        """Its pieces with a subject, up to 3."""
        return np.minimum(self.total(self._content >> 1 & 1), 3)

    @column
    def length(self) -> Ints:
        """Its number of words, in steps."""
        return bucket(self.total(np.diff(self.rows.pieces.bounds)[self.rows.piece]), 2, 3, 5, 8, 13, 20, 32)

    @column
    def rest(self) -> Ints:
        """What it leaves out: 1 a verb before it, 2 a subject before it, 4 and 8 the same after it."""
        rows, first, stop = self.rows, self.opening, self.closing + 1
        sides = (first - rows.rows_before[first], first), (stop, stop + rows.rows_after[self.closing])
        sums = [counts_before(self._content & bit) for bit in (1, 2)]
        return bits(*(count[end] > count[start] for start, end in sides for count in sums))

    @lazy
    def limits(self) -> tuple[Ints, Ints]:
        """Its first token and its last."""
        pieces, piece = self.rows.pieces, self.rows.piece
        return pieces.first[piece[self.opening]], pieces.last[piece[self.closing]]

    @lazy
    def _arcs(self) -> tuple[Ints, Ints, Ints]:
        """The arcs over a run's edge: the run, the dependent, and 0 if that is before it, 1 in, 2 after."""
        rows, (first, last) = self.rows, self.limits
        run, row = ranges(
            self.opening - rows.rows_before[self.opening], self.opening + rows.rows_after[self.opening] + 1
        )
        head = rows.pieces.head[rows.piece][row]
        parent, side = (
            self.tokens.heads[head],
            (row >= self.opening[run]).astype(np.int64) + (row > self.closing[run]),
        )
        crosses = (side == 1) != ((parent >= first[run]) & (parent <= last[run]))
        return run[crosses], head[crosses], side[crosses]

    @lazy
    def _roots(self) -> tuple[Ints, Ints]:
        run, head, side = self._arcs
        return run[side == 1], head[side == 1]

    @anchor("tokens")
    def top(self) -> Ints:
        """Its first word that hangs from outside it."""
        (run, head), tops = self._roots, np.full(self.size, -1)
        tops[run[::-1]] = head[::-1]
        return tops

    @column
    def subtrees(self) -> Ints:
        """How many of its pieces hang from outside it, up to 3."""
        return np.minimum(np.bincount(self._roots[0], minlength=self.size), 3)

    @column
    def attachments(self) -> Ints:
        """The relations by which they do."""
        run, head = self._roots
        return run_codes(self.tokens.relation.codes[head], run, self.size)

    @column
    def severed(self) -> Ints:
        """The sides and relations of the pieces outside it that hang from it."""
        run, head, side = (values[self._arcs[2] != 1] for values in self._arcs)
        return run_codes(mixed(self.tokens.relation.codes[head], side), run, self.size)

    @column
    def balance(self) -> Ints:
        """The sum of: 1 it has an odd quotation mark, 2 an odd bracket, 4 a strong stop."""
        tokens, (first, last) = self.tokens, self.limits
        sums = map(counts_before, (tokens.is_quote, tokens.bracket_steps, tokens.is_stop))
        quotes, brackets, stops = (count[last] - count[first] for count in sums)
        return bits(quotes % 2 > 0, brackets != 0, stops > 0)

    def output(self, crf: Crf) -> int | None:
        """A ranker that has seen no implicit relations answers as for explicit ones."""
        names = self.question, self.question.removeprefix("implicit-")
        return next((crf.labels.index(name) for name in names if name in crf.labels), None)

    def scores(self, crf: Crf) -> Floats:
        """A connective's lone run is not looked at, and scores 0."""
        scores, output = np.zeros(self.size), self.output(crf)
        contested = np.bincount(self.connective)[self.connective] > 1
        if output is not None and contested.any():
            rivals = Extents(self.rows, self.opening[contested], self.closing[contested])
            scores[contested] = crf.scores(rivals)[:, output]
        return scores

    def choose(self, scores: Floats) -> tuple[Bools, Floats]:
        """Return the rows of each connective's best run, and its probability."""
        inside, chances = np.zeros(self.rows.size, bool), np.zeros(self.connectives.size)
        if self.size:
            best, shares = winners(scores, self.connective)
            inside[ranges(self.opening[best], self.closing[best] + 1)[1]] = True
            chances[self.connective[best]] = shares
        return inside, chances


def winners(scores: Floats, groups: Ints) -> tuple[Ints, Floats]:
    """Return the best row in each run of `groups`, and its probability among them."""
    best, run = best_in_groups(scores, groups), changes(groups).cumsum() - 1
    return best, 1 / sums_by(run, np.exp(scores - scores[best][run]))


def find_argument(rows: Argument, labeller: Crf, ranker: Crf | None) -> tuple[Parts, Floats]:
    """Return an argument for each connective that has a row, and its probability.

    Without a ranker, it is the labeller's best path.
    """
    if not rows.size:
        return Parts.none(), np.zeros(rows.connectives.size)
    opens, inside, closes = rows.chances(labeller)
    chances: Floats
    if rows.pieces.by_word or not ranker:
        chosen, chances = rows.best_path(labeller), np.ones(rows.connectives.size)
        np.minimum.at(chances, rows.connective, np.where(chosen, inside, 1 - inside))
        return rows.parts(chosen), chances
    extents = Extents.paired(rows, opens >= _LEAST_EDGE, closes >= _LEAST_EDGE)
    edges = np.log(opens[extents.opening] * closes[extents.closing])
    chosen, chances = extents.choose(_LABELLER_SHARE * edges + (1 - _LABELLER_SHARE) * extents.scores(ranker))
    broken = (sums_by(rows.connective, opens, len(chances)) > _SURELY_BROKEN) | (chances == 0)
    if broken[rows.connective].any():
        chosen = np.where(broken[rows.connective], rows.best_path(labeller), chosen)
        chances[broken] = 0.5
    return rows.parts(chosen), chances
