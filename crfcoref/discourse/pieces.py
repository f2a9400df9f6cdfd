"""The pieces of sentences that arguments are made of."""

from __future__ import annotations

from typing import ClassVar

import numpy as np

from crfcoref.arrays import Bools, Ints, bucket, changes, counts_before, pick, rolled
from crfcoref.crf.table import Table, anchor, column, lazy
from crfcoref.discourse.parts import Parts
from crfcoref.discourse.tokens import Clausal
from crfcoref.discourse.tree import bits, run_codes


class Pieces(Table):
    """One row a run of words that no argument's edge is likely to cut, or else one row a word."""

    targets: ClassVar = {"tokens": Clausal}
    default_anchor = "first"

    def __init__(self, tokens: Clausal, connectives: Parts, *, by_word: bool) -> None:
        self.tokens, self.by_word = tokens, by_word
        self.reach = 100 if by_word else 25
        """The most rows that an argument takes on either side of its connective, or of its sentence's end."""
        self.connective_of = np.full(tokens.size, -1)
        owners, rows = connectives.rows()
        self.connective_of[rows] = owners
        self.words = tokens.is_word.nonzero()[0]
        self.opens = np.ones(len(self.words), bool) if by_word else self._cuts()
        self.bounds = np.append(self.opens.nonzero()[0], len(self.words))
        """Each piece's first entry in `words`, and a last entry past them all."""
        self.sentence = tokens.sequence[self.words[self.opens]]
        super().__init__(len(self.sentence), np.bincount(self.sentence, minlength=len(tokens.lengths)))

    def _cuts(self) -> Bools:
        """Mark the words that begin a piece."""
        tokens, words = self.tokens, self.words
        joining = tokens.category.among("CCONJ", "SCONJ") | tokens.relation.among("cc", "mark")
        hyphenated = ~tokens.spaced[words] & tokens.spelled("-")[words - 1] & ~tokens.spaced[words - 1]
        return (
            changes(tokens.clause[words])
            | changes(self.connective_of[words])
            | (tokens.punctuation_left[words] & ~hyphenated)
            | joining[words]
        )

    @anchor("tokens")
    def first(self) -> Ints:
        """The piece's first word."""
        return self.words[self.bounds[:-1]]

    @anchor("tokens")
    def last(self) -> Ints:
        """Its last word."""
        return self.words[self.bounds[1:] - 1]

    @anchor("tokens")
    def head(self) -> Ints:
        """Its word that is highest in the tree."""
        ranks = self.tokens.dependencies.depths[self.words] * self.tokens.size + self.words
        return np.minimum.reduceat(ranks, self.bounds[:-1]) % self.tokens.size

    @anchor("tokens")
    def before(self) -> Ints:
        """The head of the piece before it in the sentence."""
        return np.where(self.rows_before > 0, rolled(self.head, 1), -1)

    @anchor("tokens")
    def after(self) -> Ints:
        """The head of the piece after it in the sentence."""
        return np.where(self.rows_after > 0, rolled(self.head, -1), -1)

    @anchor("tokens")
    def sequel(self) -> Ints:
        """The first word of the piece after it in the sentence."""
        return np.where(self.rows_after > 0, rolled(self.first, -1), -1)

    @column
    def signal(self) -> Ints:
        """Its first word if it is a connective, or else 0."""
        return self.tokens.lower[self.first] * (self.connective_of[self.first] >= 0)

    @anchor("tokens")
    def closed(self) -> Ints:
        """The highest word whose subtree ends with it."""
        tokens = self.tokens
        return tokens.climb(pick(tokens.right_child, tokens.heads, -1) == np.arange(tokens.size))[self.last]

    @anchor("tokens")
    def opened(self) -> Ints:
        """The highest word whose subtree begins with it."""
        tokens = self.tokens
        return tokens.climb(pick(tokens.left_child, tokens.heads, -1) == np.arange(tokens.size))[self.first]

    def _has(self, marks: Bools) -> Bools:
        counts = counts_before(marks)
        return counts[self.last + 1] > counts[self.first]

    @column
    def attribution(self) -> Ints:
        """The sum of: 1 it has a verb of speech, 2 its head reports a clause, 4 it is in quotation marks."""
        tokens = self.tokens
        speaks = self._has(tokens.word_class.among("speech") & tokens.is_verb)
        return bits(speaks, tokens.complement[self.head] >= 0, tokens.quoted[self.first] > 0)

    @column
    def makeup(self) -> Ints:
        """Which it has of a verb, a noun, a pronoun, an adjective or adverb, and a number or symbol."""
        kinds = ("NOUN", "PROPN"), ("PRON",), ("ADJ", "ADV"), ("NUM", "SYM", "X")
        return bits(self.has_verb, *(self._has(self.tokens.category.among(*kind)) for kind in kinds))

    @column
    def left_marks(self) -> Ints:
        """All the punctuation before it, and whether it opens the sentence."""
        tokens = self.tokens
        marks = (~tokens.is_word).nonzero()[0]
        pieces = self.first.searchsorted(marks)
        own = (pick(self.sentence, pieces, -1) == tokens.sequence[marks]) & (
            marks > np.append(-1, self.last)[pieces]
        )
        return run_codes(tokens.lower[marks[own]], pieces[own], self.size) + (self.rows_before == 0)

    @column
    def right_marks(self) -> Ints:
        """All the punctuation between it and the next piece of the sentence."""
        return np.where(self.rows_after > 0, rolled(self.left_marks, -1), 1)

    @column
    def width(self) -> Ints:
        """Its number of words, in steps."""
        return bucket(np.diff(self.bounds), 2, 3, 5, 9)

    @lazy
    def has_verb(self) -> Bools:
        return self.tokens.verbs_before[self.last + 1] > self.tokens.verbs_before[self.first]

    @column
    def content(self) -> Ints:
        """The sum of: 1 it has a verb, 2 it has a subject, 4 it is a connective."""
        has_subject = self._has(self.tokens.relation.among("nsubj", "expl"))
        return bits(self.has_verb, has_subject, self.connective_of[self.first] >= 0)

    @column
    def left_gap(self) -> Ints:
        """The punctuation mark before it; 0 for none, and 1 at the start of the sentence."""
        tokens = self.tokens
        return np.where(self.rows_before > 0, (tokens.lower * ~tokens.is_word)[self.first - 1], 1)

    @column
    def right_gap(self) -> Ints:
        """The same after it."""
        tokens = self.tokens
        following = (tokens.lower * ~tokens.is_word).take(self.last + 1, mode="clip")
        return np.where(self.rows_after > 0, following, 1)

    def joined(self, owners: Ints, pieces: Ints) -> Parts:
        """Return each owner's pieces as runs of tokens."""
        runs = Parts.of_rows(owners, pieces)
        return Parts(runs.owners, self.first[runs.starts], self.last[runs.stops - 1] + 1)
