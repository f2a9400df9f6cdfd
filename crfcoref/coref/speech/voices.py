"""Whose words each token is: the quotations of a text, and the turns of a transcript."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from crfcoref.arrays import Bools, Ints, pick
from crfcoref.coref.speech.quotations import find_quotations
from crfcoref.crf.labels import Labels
from crfcoref.crf.spans import Spans
from crfcoref.crf.table import lazy
from crfcoref.syntax.trees import Parsed


class Voices:
    def __init__(self, tokens: Parsed, speakers: Sequence[str] | None = None) -> None:
        """`speakers` are the tokens' own, if the input has any; "" is an unknown one."""
        self.tokens = tokens
        self._speakers = speakers

    @lazy
    def quotations(self) -> Spans:
        """Speech, with its quotation marks or the dash before it."""
        return find_quotations(self.tokens)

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
