"""Which sentence Arg1 lies in: a ranking of the connective's own and those before it."""

from __future__ import annotations

from typing import ClassVar

import numpy as np

from crfcoref.arrays import Bools, Floats, Ints, bucket, pick, ranges
from crfcoref.crf.crf import Crf
from crfcoref.crf.table import Table, anchor, column
from crfcoref.discourse.arguments import free_pieces
from crfcoref.discourse.connectives import Connectives
from crfcoref.discourse.extents import winners
from crfcoref.discourse.parts import Parts
from crfcoref.discourse.tokens import Clausal

FARTHEST = 6
"""The most sentences that Arg1 lies before its connective."""


class Scope(Table):
    """One row for a connective and a sentence that has words left for Arg1."""

    targets: ClassVar = {"tokens": Clausal, "connectives": Connectives}
    default_anchor = "connective"

    def __init__(self, connectives: Connectives, arg2: Parts) -> None:
        self.connectives, self.tokens = connectives, connectives.tokens
        self.pieces = pieces = connectives.pieces
        own = connectives.sentence
        self._left = free_pieces(connectives, pieces, own, own, arg2)
        owners, sentences = ranges(connectives.sentence_back(FARTHEST), own + 1)
        has_room = np.bincount(self._left[0], minlength=connectives.size) > 0
        kept = np.where(sentences == own[owners], has_room[owners], pieces.lengths[sentences] > 0)
        self._owners, self.sentence = owners[kept], sentences[kept]
        super().__init__(len(self.sentence))

    @anchor("connectives")
    def connective(self) -> Ints:
        """The connective."""
        return self._owners

    @anchor("tokens")
    def first(self) -> Ints:
        """The sentence's first word."""
        return self.pieces.first[self.pieces.sentence.searchsorted(self.sentence)]

    @anchor("tokens")
    def last(self) -> Ints:
        """Its last token."""
        return (self.tokens.sentence_starts + self.tokens.lengths - 1)[self.sentence]

    @anchor("tokens")
    def head(self) -> Ints:
        """Its root."""
        return self.tokens.root[self.first]

    @anchor("tokens")
    def following(self) -> Ints:
        """The first token of the sentence after it, unless it is the connective's."""
        return np.where(self.own, -1, self.last + 1)

    @column
    def back(self) -> Ints:
        """How many sentences it lies before the connective's."""
        return self.connectives.sentence[self.connective] - self.sentence

    @column
    def near(self) -> Ints:
        """The same, up to 2."""
        return np.minimum(self.back, 2)

    @column
    def own(self) -> Bools:
        """Whether it is the connective's."""
        return self.back == 0

    @column
    def length(self) -> Ints:
        """Its number of tokens, in steps."""
        return bucket(self.tokens.lengths, 3, 5, 8, 14, 25)[self.sentence]

    @column
    def tokens_between(self) -> Ints:
        """The tokens between it and the connective's sentence, in steps."""
        start = self.tokens.sentence_start[self.connectives.end[self.connective]]
        return bucket(start - self.last, 1, 2, 5, 9, 16, 30, 60)

    @column
    def paragraphs(self) -> Ints:
        """The paragraph breaks since, up to 2, and whether it and the connective's open a paragraph."""
        paragraph = self.tokens.paragraph[self.tokens.sentence_starts]
        opens, own = np.diff(paragraph, prepend=-1) > 0, self.sentence + self.back
        return (
            np.minimum(paragraph[own] - paragraph[self.sentence], 2) * 4
            + opens[self.sentence] * 2
            + opens[own]
        )

    @column
    def leftover(self) -> Ints:
        """What Arg2 leaves before the connective and after it: nothing, words, a verb, or a subject too."""
        owners, rows = self._left
        follows = self.pieces.first[rows] > self.connectives.start[owners]
        kinds = np.zeros((self.connectives.size, 2), np.int64)
        np.bitwise_or.at(kinds, (owners, follows.astype(np.int64)), self.pieces.content[rows] & 3 | 4)
        return (kinds[:, 0] * 8 + kinds[:, 1])[self.connective]

    @column
    def shared_words(self) -> Ints:
        """The nouns, verbs and adjectives that it shares with the connective's sentence, in steps."""
        return self.tokens.shared_words(self.sentence, self.sentence + self.back)

    @column
    def same_root(self) -> Ints:
        """What its root shares with that of the connective's sentence: 1 subject, 2 tense, 4 lemma."""
        tokens = self.tokens
        theirs, ours = self.head, tokens.root[self.connectives.end[self.connective]]
        subjects = pick(tokens.lower, tokens.subject)
        subject, tense, lemma = (own[theirs] == own[ours] for own in (subjects, tokens.tense, tokens.lemma))
        return subject + tense * 2 + lemma * 4

    def choose(self, crf: Crf) -> tuple[Ints, Floats]:
        """Return each connective's best sentence, or its own where there is none, and its probability."""
        sentences, chances = self.connectives.sentence.copy(), np.ones(self.connectives.size)
        if self.size:
            best, shares = winners(crf.scores(self)[:, 0], self.connective)
            sentences[self.connective[best]], chances[self.connective[best]] = self.sentence[best], shares
        return sentences, chances
