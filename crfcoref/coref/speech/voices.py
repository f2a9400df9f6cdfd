"""Whose words each token is: the quotations of a text, and the turns of a transcript."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from crfcoref.arrays import Bools, Ints, changes, counts_before, next_marked, pick
from crfcoref.crf.labels import Labels
from crfcoref.crf.spans import Spans
from crfcoref.crf.table import lazy
from crfcoref.syntax.trees import Parsed

_OPENING, _CLOSING, _SINGLE = ("“", "„", "«", "「", "``", "‘", "`"), ("”", "»", "」", "''", "’"), "'‘’`"
_LONGEST_SCARE_QUOTE = 5


class Voices:
    def __init__(self, tokens: Parsed, speakers: Sequence[str] | None = None) -> None:
        """`speakers` are the tokens' own, if the input has any; "" is an unknown one."""
        self.tokens = tokens
        self._speakers = speakers

    @lazy
    def quotations(self) -> Spans:
        """Quoted speech, marks included. Quoted titles and terms are left out, as are inner quotations."""
        tokens = self.tokens
        found = np.array(list(_quoted_runs(tokens)), np.int64).reshape(-1, 2)
        starts, stops = found[:, 0], found[:, 1]
        spoken = counts_before(tokens.is_verb | tokens.category.among("PRON", "INTJ"))
        punctuated = tokens.category.among("PUNCT")[stops - 2] & (stops - starts > 2)
        speech = punctuated | ((spoken[stops] > spoken[starts]) & (stops - starts > _LONGEST_SCARE_QUOTE))
        return Spans.untyped(starts[speech], stops[speech])

    @lazy
    def quotation(self) -> Ints:
        """The quotation that each token is in, or -1."""
        return self.quotations.owners(self.tokens.size)

    @lazy
    def labels(self) -> Spans:
        """The speakers' names that open the turns of a transcript, as in "Ana: Hello"."""
        return self.tokens.segments.labels[0]

    @lazy
    def turn(self) -> Ints:
        """The last label at or before each token in its text, or -1."""
        tokens, starts = self.tokens, self.labels.starts
        turn = starts.searchsorted(np.arange(tokens.size), "right") - 1
        return np.where(pick(tokens.document[starts], turn, -1) == tokens.document, turn, -1)

    @lazy
    def speaker(self) -> Ints:
        """A number for each token's labelled speaker, or -1."""
        found = pick(self.labels.types.ids, self.turn, -1)
        if self._speakers is None:
            return found
        given = Labels.of(self._speakers)
        return np.where(given.among(""), found, given.ids + len(self.labels))

    @lazy
    def narrated(self) -> Bools:
        """For each text, whether it marks speech with quotations, so that the rest has one narrator."""
        tokens = self.tokens
        count = len(tokens.segments.batch)
        quoted = np.bincount(tokens.document, self.quotation >= 0, count)
        return quoted > 0.04 * np.bincount(tokens.document, minlength=count)

    @lazy
    def voice(self) -> Ints:
        """A number that tokens of one text share if one person surely says them; -1 where that is unknown."""
        unquoted = np.where(self.speaker >= 0, 2 * self.speaker + 2, self.narrated[self.tokens.document] - 1)
        return np.where(self.quotation >= 0, 2 * self.quotation + 1, unquoted)


def _quoted_runs(tokens: Parsed) -> Iterator[tuple[int, int]]:
    """Yield the outermost runs between quotation marks. Speech that is left open ends with its paragraph."""
    marks = tokens.spelled('"', "'", "`", "«", "»", "「", "」").nonzero()[0]
    if not len(marks):
        return
    paragraph_stops = next_marked(np.append(changes(tokens.paragraph)[1:], True))[marks] + 1
    after_punctuation = tokens.category.among("PUNCT")[marks - 1] | (tokens.rows_before[marks] == 0)
    space_before, space_after = tokens.spaced[marks], np.append(tokens.spaced, True)[marks + 1]
    words = tokens.vocabulary.tokens
    rows = zip(
        *(a.tolist() for a in (paragraph_stops, marks, after_punctuation, space_before, space_after)),
        strict=True,
    )
    carried: tuple[int, int] | None = None  # speech that its paragraph left open
    for stop, paragraph in groupby(rows, lambda row: row[0]):
        start, opener, single, set_off = -1, -1, False, False
        for _, at, punctuated, before, after in paragraph:
            mark = words[at]
            opens = mark in _OPENING or (mark not in _CLOSING and before and not after)
            closes = mark in _CLOSING or (mark not in _OPENING and after and not before)
            if start < 0 and not closes and (opens or punctuated or mark not in _SINGLE):
                start, opener, single = at, at, mark in _SINGLE
                # An apostrophe that only shortens a word ("'tis") seldom comes before a capital.
                set_off = punctuated and (tokens.rows_before[at] == 0 or words[at + 1 - len(words)].istitle())
                if carried and carried[1] == at and tokens.document[at] == tokens.document[at - 1]:
                    start = carried[0]
                elif carried:
                    yield carried
                carried = None
            elif start >= 0 and single == (mark in _SINGLE):
                if opens and not single:  # the last one was never closed
                    yield start, at
                    start = opener = at
                elif not opens and (not single or punctuated or at - opener <= _LONGEST_SCARE_QUOTE):
                    yield start, at + 1
                    start = -1
        if start >= 0 and (not single or set_off):
            carried = (start, stop)
    if carried:
        yield carried
