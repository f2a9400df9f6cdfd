"""Connectives: the eight labels that find them without a list, and the table that gives them senses."""

from __future__ import annotations

from functools import lru_cache
from typing import ClassVar

import numpy as np

from crfcoref.arrays import Bools, Floats, Ints, changes, last_marked, pick, rolled, sums_by
from crfcoref.crf.crf import Crf
from crfcoref.crf.decoding import viterbi
from crfcoref.crf.labels import Labels
from crfcoref.crf.spans import Codec, Grammar, Spans
from crfcoref.crf.table import Table, anchor, column, lazy
from crfcoref.discourse.paired import join_listed_pairs
from crfcoref.discourse.parts import Parts
from crfcoref.discourse.pieces import Pieces
from crfcoref.discourse.tokens import Clausal
from crfcoref.discourse.tree import run_codes

_CODEC = Codec("BIOES")
_SPLIT = ("B-split", "I-split", "E-split")


class Connectives(Table):
    """One row a connective."""

    targets: ClassVar = {"tokens": Clausal}
    default_anchor = "start"

    def __init__(self, tokens: Clausal, parts: Parts) -> None:
        super().__init__(int(parts.owners.max(initial=-1)) + 1)
        self.tokens, self.parts = tokens, parts
        self._starts, self._ends = parts.edges(self.size)

    def only(self, kept: Bools) -> Connectives:
        return Connectives(self.tokens, self.parts.only(kept))

    @anchor("tokens")
    def start(self) -> Ints:
        """Its first token."""
        return self._starts

    @anchor("tokens")
    def end(self) -> Ints:
        """Its last token."""
        return self._ends

    @anchor("tokens")
    def host(self) -> Ints:
        """The word that it hangs from, usually the head of Arg2."""
        heads, sentences = self.tokens.heads, self.tokens.sequence
        host = np.where(sentences[self.start] == sentences[self.end], self.start, self.end)
        for _ in range(3):
            inside = self.parts.holds(np.arange(self.size), host) & (heads[host] >= 0)
            host = np.where(inside, heads[host], host)
        return host

    @anchor("tokens")
    def next_word(self) -> Ints:
        """The next word of its sentence that is no adverb, conjunction or interjection."""
        tokens = self.tokens
        return tokens.following(~tokens.category.among("PUNCT", "ADV", "INTJ", "CCONJ"))[self.end]

    @anchor("tokens")
    def counterpart(self) -> Ints:
        """The clause above the host's, or else the root of the sentence before: usually the head of Arg1."""
        tokens = self.tokens
        above = pick(tokens.clause, tokens.heads[tokens.clause[self.host]], -1)
        earlier = tokens.root[tokens.sentence_starts[self.sentence] - 1]
        return np.where(above >= 0, above, np.where(tokens.opens_text[self.sentence], -1, earlier))

    @lazy
    def sentence(self) -> Ints:
        """The sentence that it ends in."""
        return self.tokens.sequence[self.end]

    def sentence_back(self, count: int) -> Ints:
        """Return the sentence `count` before each one's, or else its text's first."""
        return np.maximum(self.sentence - count, last_marked(self.tokens.opens_text)[self.sentence])

    @lazy
    def pieces(self) -> Pieces:
        """The batch, cut into the pieces that arguments are made of."""
        return Pieces(self.tokens, self.parts, by_word=False)

    @lazy
    def words(self) -> Pieces:
        """The same with one word a piece, as in the published system."""
        return Pieces(self.tokens, self.parts, by_word=True)

    @column
    def text(self) -> Ints:
        """Its words, in lower case."""
        owners, rows = self.parts.rows()
        return run_codes(self.tokens.lower[rows], owners, self.size)

    @column
    def neighbour(self) -> Ints:
        """The next connective's words, if that begins within three tokens."""
        near = (rolled(self.start, -1) - self.end <= 3) & (rolled(self.sentence, -1) == self.sentence)
        return rolled(self.text, -1) * (near & (rolled(self.start, -1) > self.start))

    @column
    def same_subject(self) -> Labels:
        """Whether the host's clause and the counterpart have the same word as subject."""
        tokens = self.tokens
        own, other = tokens.subject[tokens.clause[self.host]], pick(tokens.subject, self.counterpart, -1)
        return Labels.select(
            "no", none=own < 0, alone=other < 0, yes=tokens.lower[own] == tokens.lower[other]
        )

    @column
    def same_verb(self) -> Bools:
        """Whether those two have the same lemma as head."""
        tokens = self.tokens
        return tokens.lemma[tokens.clause[self.host]] == pick(tokens.lemma, self.counterpart)


def connective_labels(parts: Parts, size: int) -> Labels:
    """Label `size` tokens. A connective in several parts is one span of its own tokens, with O between."""
    owners, rows = parts.rows()
    starts = changes(owners).nonzero()[0]
    kinds = Labels(("", "split"), (np.bincount(parts.owners)[owners[starts]] > 1).astype(np.int64))
    own = _CODEC.encode(Spans(starts, np.append(starts, len(rows))[1:], kinds), len(rows))
    ids = np.full(size, own.names.index("O"))
    ids[rows] = own.ids
    return Labels(own.names, ids)


@lru_cache(maxsize=8)
def _grammar(names: tuple[str, ...]) -> Grammar:
    """The parts of a split connective may stand wherever an O may. They are paired afterwards."""
    return _CODEC.grammar(tuple("O" if name in _SPLIT else name for name in names))


def find_connectives(tokens: Clausal, crf: Crf) -> tuple[Connectives, Floats]:
    """Return the connectives, each with its probability against the same words outside any."""
    scores, transitions = crf.lattice(tokens, _grammar(crf.labels))
    labels = Labels(crf.labels, viterbi(scores, transitions, tokens.lengths))
    whole = _CODEC.decode(labels.renamed("O" if name in _SPLIT else name for name in labels.names))
    firsts = pick(whole.starts, whole.owners(tokens.size), -1)
    _pair_split_parts(labels, tokens, firsts)
    if tokens.language.pairs:
        join_listed_pairs(tokens, firsts)
    rows = (firsts >= 0).nonzero()[0]
    rows = rows[firsts[rows].argsort(kind="stable")]
    owners = changes(firsts[rows]).cumsum() - 1
    leads = sums_by(owners, _leads(crf, scores, labels.ids, rows, tokens))
    return Connectives(tokens, Parts.of_rows(owners, rows)), (1 + np.tanh(leads / 2)) / 2


def _leads(crf: Crf, scores: Floats, path: Ints, rows: Ints, tokens: Clausal) -> Floats:
    """Return what the path gains at some rows over O. Marginals would need a pass over every token."""
    if "O" not in crf.labels:
        return np.zeros(len(rows))
    outside, own = crf.labels.index("O"), path[rows]
    moves = crf.transitions - crf.transitions[outside, outside]
    leaves = (tokens.rows_after[rows] > 0) & (path.take(rows + 1, mode="clip") == outside)
    entered = moves[np.where(tokens.rows_before[rows] > 0, path[rows - 1], outside), own]
    return scores[rows, own] - scores[rows, outside] + entered + moves[own, outside] * leaves


def _pair_split_parts(labels: Labels, tokens: Clausal, firsts: Ints) -> None:
    """Enter in `firsts`, for each token of a split connective, the first token of that connective.

    A first part that finds no last one is a connective by itself.
    """
    rows = labels.among(*_SPLIT).nonzero()[0]
    opened: list[int] = []
    for row, label in zip(rows.tolist(), labels[rows].tolist(), strict=True):
        if opened and (
            tokens.sequence[row] - tokens.sequence[opened[0]] > 1
            or tokens.document[row] != tokens.document[opened[0]]
        ):
            opened = []
        if label == "B-split":
            opened, firsts[row] = [row], row
        elif opened:
            if firsts[row - 1] == opened[0]:
                firsts[row] = opened[0]
            opened.append(row)
            if label == "E-split":
                firsts[opened], opened = opened[0], []
