"""Arg2 and Arg1: for each connective, a sequence of the pieces that its argument may take."""

from __future__ import annotations

from functools import lru_cache
from typing import ClassVar

import numpy as np

from crfcoref.arrays import (
    Array,
    Bools,
    Floats,
    Ints,
    bucket,
    counts_before,
    last_marked,
    pick,
    ranges,
    rolled,
    starts_of,
)
from crfcoref.crf.crf import Crf
from crfcoref.crf.labels import Labels
from crfcoref.crf.spans import Codec, Grammar, Spans
from crfcoref.crf.table import Table, anchor, column, lazy
from crfcoref.crf.templates import Templates
from crfcoref.discourse.connectives import Connectives
from crfcoref.discourse.parts import Parts
from crfcoref.discourse.pieces import Pieces
from crfcoref.discourse.senses import to_level
from crfcoref.discourse.tokens import Clausal
from crfcoref.discourse.tree import Paths, bits, mixed

_CODEC = Codec("BIOE")
_NOT_YET = "O-before"


def reads_words(templates: Templates) -> bool:
    """Templates that never ask for a piece's first, last or head word get one row a word."""
    return not any(
        macro.anchors[:1] in (("first",), ("last",), ("head",))
        for template in templates.unigrams
        for macro in template.macros
    )


def free_pieces(
    connectives: Connectives, pieces: Pieces, earliest: Ints, latest: Ints, *taken: Parts
) -> tuple[Ints, Ints]:
    """Return pairs of a connective and a piece that is not taken, in its sentences `earliest..latest`."""
    starts, stops = pieces.sentence.searchsorted(earliest), pieces.sentence.searchsorted(latest, "right")
    centres = pieces.first.searchsorted(connectives.end).clip(starts, stops)
    owners, rows = ranges(
        np.maximum(starts, centres - pieces.reach), np.minimum(stops, centres + pieces.reach)
    )
    free = np.ones(len(rows), bool)
    for parts in (connectives.parts, *taken):
        free &= ~parts.holds(owners, pieces.first[rows])
    return owners[free], rows[free]


class Argument(Table):
    """One row a piece that a connective's argument may take. The connective's own pieces are left out."""

    targets: ClassVar = {"tokens": Clausal, "pieces": Pieces, "connectives": Connectives}
    default_anchor = "piece"

    def __init__(
        self, connectives: Connectives, senses: Labels, pieces: Pieces, owners: Ints, rows: Ints
    ) -> None:
        lengths = np.bincount(owners)
        super().__init__(len(rows), lengths[lengths > 0])
        self.connectives, self.pieces, self.tokens = connectives, pieces, pieces.tokens
        self._senses, self._owners, self._rows = senses, owners, rows

    @anchor("pieces")
    def piece(self) -> Ints:
        """The piece."""
        return self._rows

    @anchor("connectives")
    def connective(self) -> Ints:
        """The connective."""
        return self._owners

    @column
    def sense1(self) -> Labels:
        """The connective's sense, at the first level."""
        return to_level(self._senses, 1)[self.connective]

    @lazy
    def precedes(self) -> Bools:
        return self.pieces.first[self.piece] < self.connectives.start[self.connective]

    @lazy
    def elsewhere(self) -> Bools:
        return self.pieces.sentence[self.piece] != self.connectives.sentence[self.connective]

    @column
    def zone(self) -> Labels:
        """In another sentence, or before, between or after the connective's parts."""
        follows = self.pieces.first[self.piece] > self.connectives.end[self.connective]
        return Labels.select("between", elsewhere=self.elsewhere, before=self.precedes, after=follows)

    @lazy
    def middle(self) -> Ints:
        """The first row of each row's sequence that does not precede the connective."""
        starts = starts_of(self.lengths)
        return (starts + np.add.reduceat(self.precedes, starts, dtype=np.int64))[self.sequence]

    def _between(self, marks: Bools) -> Ints:
        """Count the marked rows between each row and the connective."""
        counts = counts_before(marks)
        return np.abs(counts[np.arange(self.size) + self.precedes] - counts[self.middle])

    @column
    def steps(self) -> Ints:
        """The zone, and the rows between it and the connective, in steps."""
        return mixed(self.zone.ids, bucket(self._between(np.ones(self.size, bool)), 1, 2, 3, 5, 8))

    @column
    def verbs_between(self) -> Ints:
        """The zone, and the rows with a verb between it and the connective, up to 3."""
        return mixed(self.zone.ids, np.minimum(self._between(self.pieces.has_verb[self.piece]), 3))

    @column
    def clauses_between(self) -> Ints:
        """The zone, and the rows with a subject between it and the connective, up to 2."""
        return mixed(self.zone.ids, np.minimum(self._between(self.pieces.content[self.piece] & 2 > 0), 2))

    @column
    def marks_between(self) -> Ints:
        """The zone, and the rows after punctuation between it and the connective, up to 3."""
        return mixed(self.zone.ids, np.minimum(self._between(self.pieces.left_gap[self.piece] != 0), 3))

    @column
    def signals_between(self) -> Ints:
        """The zone, and the other connectives between it and the connective, up to 2."""
        return mixed(self.zone.ids, np.minimum(self._between(self.pieces.signal[self.piece] != 0), 2))

    def _crossed(self, values: Array) -> Ints:
        """Sum the values of the tokens between each row and the connective."""
        sums, first = counts_before(values), self.pieces.first[self.piece]
        return np.abs(sums[first] - sums[self.connectives.end[self.connective]])

    @column
    def barriers(self) -> Ints:
        """The zone, and what parts it from the connective: a quotation mark, a bracket or a strong stop."""
        tokens = self.tokens
        quotes, brackets, stops = map(self._crossed, (tokens.is_quote, tokens.bracket_steps, tokens.is_stop))
        return mixed(self.zone.ids, bits(quotes % 2 > 0, brackets > 0, (stops > 0) & ~self.elsewhere))

    @column
    def beyond(self) -> Ints:
        """The zone, and whether the rows on its far side have a verb (1) and a subject (2)."""
        rows, content = np.arange(self.size), self.pieces.content[self.piece]
        starts = np.where(self.precedes, rows - self.rows_before, rows + 1)
        stops = np.where(self.precedes, rows, rows + self.rows_after + 1)
        counts = (counts_before(content & bit > 0) for bit in (1, 2))
        return mixed(self.zone.ids, bits(*(count[stops] > count[starts] for count in counts)))

    @column
    def parallel(self) -> Ints:
        """The zone, and what it shares with the connective's clause: 1 first tag, 2 first word, 4 tense."""
        tokens, pieces, connectives = self.tokens, self.pieces, self.connectives
        ours, theirs = pieces.first[self.piece], connectives.next_word[self.connective]
        tenses = tokens.tense[pieces.head[self.piece]] == tokens.tense[connectives.host[self.connective]]
        return mixed(
            self.zone.ids,
            bits(*(own[ours] == own[theirs] for own in (tokens.tag.codes, tokens.lower)), tenses),
        )

    @column
    def distance(self) -> Ints:
        """The zone, and the tokens from the connective to its far end, in steps."""
        before = self.connectives.start[self.connective] - self.pieces.first[self.piece]
        after = self.pieces.last[self.piece] - self.connectives.end[self.connective]
        return mixed(self.zone.ids, bucket(np.maximum(before, after), 2, 3, 5, 8, 13, 20, 32))

    @column
    def edge(self) -> Ints:
        """The sum of: 1 it is the sequence's first row, 2 its last."""
        return (self.rows_before == 0) + (self.rows_after == 0) * 2

    @column
    def enclosed(self) -> Ints:
        """Its `enclosure` with the connective's."""
        enclosure = self.tokens.enclosure
        return enclosure[self.pieces.first[self.piece]] * 4 + enclosure[self.connectives.end[self.connective]]

    @column
    def path(self) -> Ints:
        """The labels on the way through the tree from it to the connective."""
        return self.tokens.tree.paths(
            self.pieces.head[self.piece], self.connectives.end[self.connective]
        ).code

    @lazy
    def _paths(self) -> Paths:
        heads, tokens = self.pieces.head[self.piece], self.tokens
        goals = np.where(self.elsewhere, tokens.root[heads], self.connectives.host[self.connective])
        return tokens.dependencies.paths(heads, goals)

    @column
    def host_path(self) -> Ints:
        """The zone, and the relations on the way from its head to the host, or to another sentence's root."""
        return mixed(self.zone.ids, self._paths.code)

    @column
    def rises(self) -> Ints:
        """The steps up on that way, up to 3."""
        return np.minimum(self._paths.rises, 3)

    @column
    def falls(self) -> Ints:
        """The zone, and the steps down on that way, up to 3."""
        return mixed(self.zone.ids, np.minimum(self._paths.falls, 3))

    @anchor("tokens")
    def branch(self) -> Ints:
        """The last word that the way up leaves."""
        return self._paths.source_branch

    @anchor("tokens")
    def host_branch(self) -> Ints:
        """The first word that the way down enters."""
        return self._paths.goal_branch

    @column
    def role(self) -> Ints:
        """The zone, the steps down, and the relation of `branch`."""
        return mixed(self.falls, pick(self.tokens.relation.codes, self.branch))

    @column
    def branch_edge(self) -> Ints:
        """The sum of: 1 the row before is on another branch, 2 the row after is."""
        branch = self.branch
        opens = (branch != rolled(branch, 1)) | (self.rows_before == 0)
        return opens + rolled(opens, -1) * 2

    def zoned(self, column: str, row: int) -> str | None:
        """Spell a value that is the zone with a number."""
        number = (
            getattr(self, column)[row : row + 1] - mixed(self.zone.ids[row : row + 1], np.zeros(1, np.int64))
        )[0]
        return f"{self.zone.names[self.zone.ids[row]]}/{number}" if 0 <= number < 100 else None

    def inside(self, argument: Parts) -> Bools:
        """Mark the rows whose middle word is in their connective's argument."""
        bounds = self.pieces.bounds
        middles = self.pieces.words[(bounds[self.piece] + bounds[self.piece + 1]) // 2]
        return argument.holds(self.connective, middles)

    def labels(self, gold: Parts) -> Labels:
        rows = self.inside(gold).nonzero()[0]
        runs = Parts.of_rows(self.sequence[rows], rows)
        labels = _CODEC.encode(Spans.untyped(runs.starts, runs.stops), self.size)
        waiting = last_marked(~labels.among("O")) < np.arange(self.size) - self.rows_before
        return Labels((*labels.names, _NOT_YET), np.where(waiting, len(labels.names), labels.ids))

    def best_path(self, crf: Crf) -> Bools:
        """Mark the rows of each connective's best argument that is not empty."""
        return ~crf.best_path(self, _grammar(crf.labels)).among("O", _NOT_YET)

    def chances(self, crf: Crf) -> tuple[Floats, Floats, Floats]:
        """Return each row's probability of opening a span, of being in one, and of closing one."""
        marginals, names = crf.marginals(self, _grammar(crf.labels)), np.array(crf.labels)
        opens, continues = marginals @ (names == "B"), marginals @ ((names == "I") | (names == "E"))
        inside = opens + continues
        return opens, inside, inside - rolled(continues, -1)

    def parts(self, inside: Bools) -> Parts:
        return self.pieces.joined(self.connective[inside], self.piece[inside])


@lru_cache(maxsize=8)
def _grammar(names: tuple[str, ...]) -> Grammar:
    """The codec's grammar, where a sequence must leave the label for "no span yet", and never come back."""
    plain = _CODEC.grammar(names)
    waiting, done = np.array(names) == _NOT_YET, np.array(names) == "O"
    moves = plain.moves & ~(waiting[:, None] & done) & ~(~waiting[:, None] & waiting)
    return Grammar(plain.first & ~done, moves, plain.last & ~waiting)


class Arg2(Argument):
    """The pieces of the connective's sentence."""

    def __init__(self, connectives: Connectives, senses: Labels, *, by_word: bool) -> None:
        pieces, sentence = connectives.words if by_word else connectives.pieces, connectives.sentence
        super().__init__(connectives, senses, pieces, *free_pieces(connectives, pieces, sentence, sentence))


class Arg1(Argument):
    """The pieces that Arg2 has left of one sentence for each connective."""

    def __init__(self, connectives: Connectives, senses: Labels, arg2: Parts, sentences: Ints | None) -> None:
        """Without `sentences`, the rows are the words of the connective's sentence and the one before."""
        if sentences is None:
            pieces, window = connectives.words, (connectives.sentence_back(1), connectives.sentence)
        else:
            pieces, window = connectives.pieces, (sentences, sentences)
        super().__init__(connectives, senses, pieces, *free_pieces(connectives, pieces, *window, arg2))
        self._arg2 = arg2

    @column
    def beside_arg2(self) -> Ints:
        """The sum of: 1 the piece before it is in Arg2, 2 the piece after it is."""
        before, after = (
            self._arg2.holds(self.connective, pick(self.pieces.first, rows, self.tokens.size))
            for rows in (self.piece - 1, self.piece + 1)
        )
        return before + after * 2

    @column
    def next_opens(self) -> Bools:
        """Whether the next sentence opens with the connective."""
        return self.elsewhere & (self.tokens.words_before[self.connectives.start[self.connective]] == 0)

    @column
    def sides(self) -> Ints:
        """The rows with a verb before the connective and those after it, each up to 2."""
        verbs, starts = counts_before(self.pieces.has_verb[self.piece]), starts_of(self.lengths)
        before = verbs[self.middle] - verbs[starts][self.sequence]
        after = verbs[starts + self.lengths][self.sequence] - verbs[self.middle]
        return np.minimum(before, 2) * 3 + np.minimum(after, 2)
