"""Tokens and sentences. A pattern cuts the text into pieces, and two stages settle the doubtful gaps.

Where the templates of `tokens` have a "B" line, that stage labels every piece by the span codec. This is for
scripts that put no spaces between words.
"""

from __future__ import annotations

import re
from dataclasses import replace
from operator import add
from typing import ClassVar

import numpy as np

from crfcoref.arrays import Bools, Ints, bucket, counts_before, last_marked, ranges, rolled
from crfcoref.crf.labels import codes
from crfcoref.crf.spans import Codec
from crfcoref.crf.table import Table, anchor, column, lazy
from crfcoref.markup import HIDDEN
from crfcoref.model import Model
from crfcoref.syntax.batch import Batch, Segments, run_lengths
from crfcoref.syntax.words import Words

LONGEST_SENTENCE = 200
"""A run of text with no sentence end is cut after this many tokens."""
WORD_CODEC = Codec("BIOES")
_LINE_BREAK = re.compile(r"[-‐\xad][^\S\n]*\n[\s\x00]{0,40}(?=([^\W\d_]{1,40}))")
_LETTERS = re.compile(r"[^\W\d_]*")
_LONG_HIDDEN, _HIDDEN_RUN = HIDDEN * 200, re.compile(f"{HIDDEN}+")


class Gaps(Table):
    """One row for each gap that might be a boundary. Offsets count from the token after the gap."""

    targets: ClassVar = {"words": Words}
    default_anchor = "after"

    def __init__(self, words: Words, rows: Ints, lengths: Ints | None = None) -> None:
        self.words, self._rows = words, rows
        super().__init__(len(rows), lengths)

    @classmethod
    def where(cls, words: Words, doubtful: Bools) -> Gaps:
        return cls(words, (doubtful & (words.rows_before > 0)).nonzero()[0])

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

    @lazy
    def _entries(self) -> dict[int, Ints]:
        """By length, the lexicon's row for the word that so many pieces after the gap would make."""
        vocabulary, entries = self.words.vocabulary, {}
        joined = pieces = np.array(vocabulary.lower, object)[self.words.ids].tolist()
        document = self.words.document
        for length in (2, 3, 4):
            joined = list(map(add, joined, [*pieces[length - 1 :], *[" "] * length]))
            inside = document.take(self.after + length - 1, mode="clip") == document[self.after]
            entries[length] = vocabulary.lexicon.rows(codes(joined))[self.after] * inside
        return entries

    def _ahead(self, length: int, name: str) -> Ints:
        return self.words.vocabulary.lexicon.values(name, self._entries[length])

    @lazy
    def stands_apart(self) -> Bools:
        """Whether the piece after the gap is in unbound.txt, and no word of the lexicon spans the gap."""
        spanned = [
            rolled(rows > 0, back) for length, rows in self._entries.items() for back in range(1, length)
        ]
        return self.words.spelled(*self.words.language.unbound)[self.after] & ~np.any(spanned, axis=0)

    @column
    def known2(self) -> Ints:
        """How common a word the next two pieces make, in steps; 0 if the lexicon has none."""
        return self._ahead(2, "commonness")

    @column
    def known3(self) -> Ints:
        """The same for three pieces."""
        return self._ahead(3, "commonness")

    @column
    def known4(self) -> Ints:
        """The same for four pieces."""
        return self._ahead(4, "commonness")

    @column
    def readings2(self) -> Ints:
        """The lexicon's part of speech for the word that the next two pieces make."""
        return self._ahead(2, "readings")

    @column
    def readings3(self) -> Ints:
        """The same for three pieces."""
        return self._ahead(3, "readings")

    @column
    def family2(self) -> Ints:
        """The large group of words that those two pieces are used like."""
        return self._ahead(2, "family")


def pieces_of(batch: Batch, model: Model) -> Segments:
    text, breaks = _mended(batch.prose, model)
    parts = _split(text, model.language.pieces)
    offsets = np.fromiter(map(len, parts), np.int64, len(parts)).cumsum()
    starts, words = offsets[:-1:2], parts[1::2]
    for row in (starts.searchsorted(breaks) - 1).tolist() if breaks else ():
        words[row] = words[row].replace("\xad", "")
    return Segments.of(batch, starts, offsets[1::2], words, model)


def _split(text: str, pieces: re.Pattern[str]) -> list[str]:
    """Return a gap, a piece, a gap and so on. The slow pattern is spared what is hidden at length."""
    parts, position = [""], 0
    while position < len(text):
        found = text.find(_LONG_HIDDEN, position)
        start, end = run.span() if found >= 0 and (run := _HIDDEN_RUN.match(text, found)) else [len(text)] * 2
        gap, *rest = pieces.split(text[position:start])
        parts[-1] += gap
        parts += rest
        parts[-1] += text[start:end]
        position = end
    return parts


def _mended(text: str, model: Model) -> tuple[str, list[int]]:
    """Join the halves of each word that a line's end broke, by soft hyphens. Return their places too.

    A hyphen before a known word is the writer's own, unless the whole is known too.
    """
    language, breaks = model.language, []

    def is_known(word: str) -> bool:
        return (
            word in language.pronouns or word in language.word_classes or model.lexicon.rows(codes([word]))[0]
        )

    def mend(gap: re.Match[str]) -> str:
        backwards = _LETTERS.match(text[max(gap.start() - 40, 0) : gap.start()][::-1])
        head, tail = backwards[0][::-1].lower() if backwards else "", gap[1]
        if not (head and tail.islower()) or (is_known(tail) and not is_known(head + tail)):
            return gap[0]
        breaks.append(gap.start())
        return "\xad" * len(gap[0])

    return _LINE_BREAK.sub(mend, text), breaks


def token_gaps(pieces: Segments) -> Gaps:
    """The places where two pieces touch."""
    words = Words(pieces)
    return Gaps.where(words, ~words.spaced)


def piece_runs(pieces: Segments) -> Gaps:
    """The place before every piece, in runs that no word can cross: from one space or mark to the next."""
    words, rows = Words(pieces), np.arange(len(pieces))
    mark, caseless = words.casing.among("symbol"), words.casing.among("caseless")
    opens = words.spaced | (mark & rolled(caseless, 1)) | (caseless & rolled(mark, 1))
    return Gaps(words, rows, _bounded_runs(opens))


def _bounded_runs(opens: Bools) -> Ints:
    opens = (np.arange(len(opens)) - last_marked(opens)) % LONGEST_SENTENCE == 0
    return run_lengths(opens.nonzero()[0], len(opens))


def sentence_gaps(tokens: Segments) -> Gaps:
    """The places after punctuation, or after a word that ends in a full stop."""
    words = Words(tokens)
    stopped = np.array([word.endswith(".") for word in tokens.vocabulary.lower], bool)[tokens.ids]
    closing = (words.casing.among("symbol") | stopped) & ~words.spelled(",", "-", "(")
    return Gaps.where(words, np.append(False, closing)[:-1])


def split_tokens(batch: Batch, model: Model) -> Segments:
    pieces, crf = pieces_of(batch, model), model["tokens"]
    if crf.templates.transitions:
        runs, continuing = piece_runs(pieces), np.isin(crf.labels, ("I", "E"))
        allowed = ~(runs.stands_apart[:, None] & continuing)
        joined = crf.best_path(runs, WORD_CODEC.grammar(crf.labels), allowed).among("I", "E").nonzero()[0]
    else:
        gaps = token_gaps(pieces)
        joined = gaps.after[crf.classify(gaps).among("join")]
    tokens = _joined(pieces, joined, model) if len(joined) else pieces
    return _uncontracted(tokens, model) if model.language.contractions else tokens


def _joined(pieces: Segments, joined: Ints, model: Model) -> Segments:
    """Return the tokens that are made by adding each of the `joined` pieces to the one before."""
    starts, ends = np.delete(pieces.starts, joined), np.delete(pieces.ends, joined - 1)
    parts, firsts = (
        pieces.vocabulary.tokens,
        np.append(np.delete(np.arange(len(pieces)), joined), len(pieces)),
    )
    words, grown = np.array(parts, object)[firsts[:-1]], (np.diff(firsts) > 1).nonzero()[0]
    words[grown] = [
        "".join(parts[first:stop])
        for first, stop in zip(firsts[grown].tolist(), firsts[grown + 1].tolist(), strict=True)
    ]
    return Segments.of(pieces.batch, starts, ends, words.tolist(), model)


def _uncontracted(tokens: Segments, model: Model) -> Segments:
    """Put its words in the place of each contraction. They share its offsets."""
    language, words, text = model.language, tokens.vocabulary.tokens, tokens.batch.text
    fused = np.fromiter(map(language.is_contraction, dict.fromkeys(words)), bool)[tokens.ids].nonzero()[0]
    counts, done = np.ones(len(words), np.int64), 0
    unfused: list[str] = []
    for row, start in zip(fused.tolist(), tokens.starts[fused].tolist(), strict=True):
        parts = language.parts(words[row], text, start)
        unfused += [*words[done:row], *parts]
        counts[row], done = len(parts), row + 1
    starts, ends = tokens.starts.repeat(counts), tokens.ends.repeat(counts)
    return Segments.of(tokens.batch, starts, ends, unfused + words[done:], model)


def split_sentences(tokens: Segments, model: Model) -> Segments:
    gaps = sentence_gaps(tokens)
    opens = np.zeros(len(tokens), bool)
    opens[counts_before(tokens.lengths)[:-1]] = True
    opens[gaps.after] = model["sentences"].classify(gaps).among("split")
    if tokens.batch.turns(model):
        # The parser has seen few labels, and would take one for the subject of its turn.
        labels, bodies = tokens.labels
        opens[ranges(labels.starts + 1, bodies)[1]] = False
        opens[bodies[bodies < len(opens)]] = True
    return replace(tokens, lengths=_bounded_runs(opens))
