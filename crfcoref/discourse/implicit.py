"""Relations without a connective: the places where one may hold, and the candidates for its arguments."""

from __future__ import annotations

from typing import ClassVar

import numpy as np

from crfcoref.arrays import Bools, Floats, Ints, bucket, counts_before, last_marked, pick, rolled
from crfcoref.crf.crf import Crf
from crfcoref.crf.decoding import softmax
from crfcoref.crf.labels import Labels
from crfcoref.crf.table import anchor, column, lazy
from crfcoref.crf.tuning import threshold_of
from crfcoref.discourse.arguments import Arg1, Arg2, Argument
from crfcoref.discourse.connectives import Connectives
from crfcoref.discourse.extents import Extents
from crfcoref.discourse.parts import Parts
from crfcoref.discourse.pieces import Pieces
from crfcoref.discourse.senses import choose_senses
from crfcoref.discourse.tokens import Clausal
from crfcoref.discourse.tree import bits

NONE = "none"
"""The label of a site without a relation."""

_THRESHOLD = 0.2
_SURROUNDINGS = 8
_SLACK = 2
"""The most pieces between a site and the nearer edge of an argument."""


class Sites(Connectives):
    """One row a place where a connective could have stood: before a sentence, or a clause within one."""

    targets: ClassVar = {"tokens": Clausal, "pieces": Pieces}

    def __init__(self, pieces: Pieces, rows: Ints, reach: Ints) -> None:
        """`reach` has, for each sentence, how many sentences back its connectives have an Arg1."""
        firsts = pieces.first[rows]
        super().__init__(pieces.tokens, Parts(np.arange(len(rows)), firsts, firsts + 1))
        # A site has a place, but takes no words from its arguments.
        self.parts, self.pieces, self._rows, self._reach = Parts.none(), pieces, rows, reach

    @classmethod
    def among(cls, pieces: Pieces, *signalled: tuple[Connectives, Parts]) -> Sites:
        """Return every site. `signalled` are the connectives of the batch, with their Arg1."""
        tokens = pieces.tokens
        reach = np.zeros(len(tokens.lengths), np.int64)
        for connectives, arg1 in signalled:
            own = connectives.sentence[arg1.owners]
            np.maximum.at(reach, own, own - tokens.sequence[arg1.stops - 1])
        follows = (~tokens.opens_text & rolled(pieces.lengths > 0, 1))[pieces.sentence]
        clausal = (pieces.has_verb | tokens.heads_clause[pieces.head]) & (pieces.signal == 0)
        return cls(pieces, np.where(pieces.rows_before == 0, follows, clausal).nonzero()[0], reach)

    def only(self, kept: Bools) -> Sites:
        return Sites(self.pieces, self._rows[kept], self._reach)

    @anchor("pieces")
    def piece(self) -> Ints:
        """The piece that it stands before."""
        return self._rows

    @column
    def between(self) -> Bools:
        """Whether it is between two sentences."""
        return self.pieces.rows_before[self.piece] == 0

    @lazy
    def arg1_sentence(self) -> Ints:
        return self.sentence - self.between

    @anchor("tokens")
    def host(self) -> Ints:
        """The head of the sentence or clause that follows."""
        return np.where(
            self.between, self.tokens.root[self.start], self.tokens.clause[self.pieces.head[self.piece]]
        )

    @anchor("tokens")
    def earlier(self) -> Ints:
        """The first word of Arg1's sentence."""
        return self.pieces.first[self.pieces.sentence.searchsorted(self.arg1_sentence)]

    @anchor("tokens")
    def before(self) -> Ints:
        """The last token before it; of the sentence before, if it is between two."""
        return np.where(self.between, self.tokens.sentence_start[self.start], self.start) - 1

    @anchor("tokens")
    def final(self) -> Ints:
        """The last token of its sentence."""
        return self.start + self.tokens.rows_after[self.start]

    @anchor("tokens")
    def previous_clause(self) -> Ints:
        """The head of the clause that ends before it."""
        return self.tokens.clause[self.pieces.head[self.piece - 1]]

    @column
    def linked(self) -> Ints:
        """Between sentences: how far back a connective of the later one has its Arg1, up to 2; or else 3."""
        return np.where(self.between, np.minimum(self._reach[self.sentence], 2), 3)

    @column
    def signal_before(self) -> Ints:
        """Within a sentence: the connective right before it, or 0."""
        return self.pieces.signal[self.piece - 1] * ~self.between

    @column
    def paragraphs(self) -> Ints:
        """Between sentences: which of the earlier, the later and the one after that open a paragraph."""
        opens = self.tokens.opens_paragraph[self.tokens.sentence_starts]
        marks = pick(opens, np.minimum(self.sentence + np.arange(-1, 2)[:, None], len(opens)), True)
        return (np.array([1, 2, 4]) @ marks + 1) * self.between

    @column
    def sizes(self) -> Ints:
        """Between sentences: their numbers of tokens, in steps."""
        steps = bucket(self.tokens.lengths, 4, 8, 15, 28)
        return (steps[self.arg1_sentence] * 5 + steps[self.sentence] + 1) * self.between

    @column
    def position(self) -> Ints:
        """The sentences before it in its paragraph, in steps."""
        opens = self.tokens.opens_paragraph[self.tokens.sentence_starts]
        return bucket(self.sentence - last_marked(opens)[self.sentence], 1, 2, 3, 5)

    @column
    def shared_words(self) -> Ints:
        """Between sentences: the nouns, verbs and adjectives that they share, in steps."""
        return self.tokens.shared_words(self.arg1_sentence, self.sentence)

    def _counts(self, marks: Bools) -> Ints:
        """Count the marked tokens before each sentence, and in all."""
        return counts_before(marks)[counts_before(self.tokens.lengths)]

    @lazy
    def _details(self) -> Ints:
        tokens = self.tokens
        kinds = tokens.category.among("NUM"), tokens.category.among("PROPN"), tokens.entity_type.among("time")
        return bits(*(np.diff(self._counts(marks)) > 0 for marks in kinds))

    @column
    def details(self) -> Ints:
        """Between sentences: which of a number, a name and a time each of them has."""
        return (self._details[self.sentence] + 8 * self._details[self.arg1_sentence] + 1) * self.between

    @column
    def register(self) -> Ints:
        """The shares of pronouns and of names in the last sentences, in steps, which hint at the genre."""
        tokens, first, stop = self.tokens, self.sentence_back(_SURROUNDINGS), self.sentence + 1
        sums = map(
            self._counts, (tokens.is_word, tokens.category.among("PRON"), tokens.category.among("PROPN"))
        )
        words, pronouns, names = (counts[stop] - counts[first] for counts in sums)
        return bucket(pronouns / words, 0.04, 0.1, 0.16) * 3 + bucket(names / words, 0.03, 0.1)

    @anchor("tokens")
    def sequel(self) -> Ints:
        """The first token of the sentence after its own, in the same text."""
        following = self.final + 1
        return np.where(
            pick(self.tokens.document, following, -1) == self.tokens.document[self.start], following, -1
        )

    def classify(self, crf: Crf) -> tuple[Sites, Labels, Floats]:
        """Return the sites that have a relation, with its sense and the probability of both."""
        chances = softmax(crf.scores(self)) * (np.array(crf.labels) != NONE)
        senses, chances = choose_senses(crf.labels, chances, from_level=2)
        kept = chances > threshold_of(crf.templates.text, _THRESHOLD)
        return self.only(kept), senses[kept], chances[kept]

    def arg2_candidates(self, senses: Labels) -> Extents:
        rows = Arg2(self, senses, by_word=False)
        ahead = np.arange(rows.size) - rows.middle
        return self._candidates(rows, (np.abs(ahead) <= _SLACK) & (rows.rows_before > 0), ahead >= 0)

    def arg1_candidates(self, senses: Labels, arg2: Parts) -> Extents:
        rows = Arg1(self, senses, arg2, self.arg1_sentence)
        behind = rows.middle - 1 - np.arange(rows.size)
        return self._candidates(rows, behind >= 0, (behind >= 0) & (behind <= _SLACK))

    def _candidates(self, rows: Argument, opens: Bools, closes: Bools) -> Extents:
        """Between sentences, the arguments are those sentences."""
        whole = self.between[rows.connective]
        return Extents.paired(
            rows, np.where(whole, rows.rows_before == 0, opens), np.where(whole, rows.rows_after == 0, closes)
        )
