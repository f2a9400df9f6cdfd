"""Tokens and sentences. A pattern cuts the text into pieces, and two classifiers settle the doubtful gaps."""

from __future__ import annotations

from dataclasses import replace
from typing import ClassVar

import numpy as np

from crfcoref.arrays import Bools, Ints, bucket, counts_before, last_marked
from crfcoref.crf.table import Table, anchor, column
from crfcoref.model import Model
from crfcoref.syntax.batch import Batch, Segments, run_lengths
from crfcoref.syntax.words import Words

LONGEST_SENTENCE = 200
"""A run of text with no sentence end is cut after this many tokens."""


class Gaps(Table):
    """One row for each gap that might be a boundary. Offsets count from the token after the gap."""

    targets: ClassVar = {"words": Words}
    default_anchor = "after"

    def __init__(self, words: Words, doubtful: Bools) -> None:
        self.words = words
        self._rows = (doubtful & (words.rows_before > 0)).nonzero()[0]
        super().__init__(len(self._rows))

    @anchor("words")
    def after(self) -> Ints:
        """The token after the gap."""
        return self._rows

    @column
    def open_brackets(self) -> Bools:
        """Whether a bracket that opened shortly before is still open."""
        opened = last_marked(self.words.spelled("(", "["))[self.after - 1]
        closed = last_marked(self.words.spelled(")", "]"))[self.after - 1]
        return (opened > closed) & (self.after - opened <= np.minimum(self.words.rows_before[self.after], 20))

    @column
    def words_before(self) -> Ints:
        """The number of tokens before it in the paragraph, in steps."""
        return bucket(self.words.rows_before[self.after], 2, 3, 4, 7)

    @column
    def words_after(self) -> Ints:
        """The number of tokens left in the paragraph, in steps."""
        return bucket(self.words.rows_after[self.after], 1, 2, 4)


def pieces_of(batch: Batch, model: Model) -> Segments:
    parts = model.language.pieces.split(batch.text)  # gap, piece, gap, ..., gap
    offsets = np.fromiter(map(len, parts), np.int64, len(parts)).cumsum()
    return Segments.of(batch, offsets[:-1:2], offsets[1::2], parts[1::2], model)


def token_gaps(pieces: Segments) -> Gaps:
    """The places where two pieces touch."""
    words = Words(pieces)
    return Gaps(words, ~words.spaced)


def sentence_gaps(tokens: Segments) -> Gaps:
    """The places after punctuation, or after a word that ends in a full stop."""
    words = Words(tokens)
    stopped = np.array([word.endswith(".") for word in tokens.vocabulary.lower], bool)[tokens.ids]
    closing = (words.casing.among("symbol") | stopped) & ~words.spelled(",", "-", "(")
    return Gaps(words, np.append(False, closing)[:-1])


def split_tokens(batch: Batch, model: Model) -> Segments:
    pieces = pieces_of(batch, model)
    gaps = token_gaps(pieces)
    joined = gaps.after[model["tokens"].classify(gaps).among("join")]
    if not len(joined):
        return pieces
    starts, ends = np.delete(pieces.starts, joined), np.delete(pieces.ends, joined - 1)
    words = np.delete(np.array(pieces.vocabulary.tokens, object), joined)
    grown = np.unique(joined - np.arange(1, len(joined) + 1))
    words[grown] = [batch.text[start:end] for start, end in zip(starts[grown], ends[grown], strict=True)]
    return Segments.of(batch, starts, ends, words.tolist(), model)


def split_sentences(tokens: Segments, model: Model) -> Segments:
    gaps = sentence_gaps(tokens)
    opens = np.zeros(len(tokens), bool)
    opens[counts_before(tokens.lengths)[:-1]] = True
    opens[gaps.after] = model["sentences"].classify(gaps).among("split")
    opens = (np.arange(len(tokens)) - last_marked(opens)) % LONGEST_SENTENCE == 0
    return replace(tokens, lengths=run_lengths(opens.nonzero()[0], len(tokens)))
