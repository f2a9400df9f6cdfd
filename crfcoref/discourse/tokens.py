"""The token columns of the discourse stages: the front end's, and those about clauses and phrases."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from crfcoref.arrays import (
    Array,
    Bools,
    Ints,
    bucket,
    changes,
    counts_before,
    last_marked,
    pick,
    ranges,
    rolled,
    starts_of,
)
from crfcoref.crf.sources import source
from crfcoref.crf.table import anchor, column, lazy
from crfcoref.discourse.tree import Tree, bits, mixed, run_codes
from crfcoref.syntax.trees import Parsed

_CLAUSES = ("root", "ccomp", "xcomp", "advcl", "acl", "csubj", "parataxis")
_OPENING_WORDS = 3


class Clausal(Parsed):
    """One row a token."""

    def __init__(self, parsed: Parsed, brackets: Sequence[str] | None = None) -> None:
        """`brackets` has each sentence's constituency tree."""
        super().__init__(parsed.segments, parsed.tag, parsed.heads, parsed.deprel, parsed.entities)
        self._brackets = brackets

    @lazy
    def dependencies(self) -> Tree:
        return Tree(self.heads, self.relation.codes, np.arange(self.size))

    @lazy
    def tree(self) -> Tree:
        """The constituents where they were given, or else the dependencies."""
        return Tree.of_brackets(self._brackets, self.lengths) if self._brackets else self.dependencies

    @column
    def phrase(self) -> Ints:
        """Its parent's category: a constituent's label, or else its head's relation."""
        return self.tree.of_parent(self.tree.labels, self.size)

    @column
    def production(self) -> Ints:
        """That category with those of the parent's children."""
        return self.tree.of_parent(self.tree.productions, self.size)

    @lazy
    def is_word(self) -> Bools:
        return ~self.category.among("PUNCT")

    @column
    def punctuation_left(self) -> Bools:
        """Whether punctuation or the sentence's edge comes before it."""
        return ~rolled(self.is_word, 1) | (self.rows_before == 0)

    @column
    def punctuation_right(self) -> Bools:
        """Whether punctuation or the sentence's edge comes after it."""
        return ~rolled(self.is_word, -1) | (self.rows_after == 0)

    @lazy
    def sentence_starts(self) -> Ints:
        return starts_of(self.lengths)

    @column
    def words_before(self) -> Ints:
        """The words before it in its sentence, in steps."""
        counts = counts_before(self.is_word)
        return bucket(counts[:-1] - counts[self.sentence_starts][self.sequence], 1, 2, 3, 5, 9)

    @column
    def verbs_around(self) -> Ints:
        """The verbs before it in its sentence and those after it, each up to 2."""
        counts, starts = self.verbs_before, self.sentence_starts
        before = counts[:-1] - counts[starts][self.sequence]
        after = counts[starts + self.lengths][self.sequence] - counts[1:]
        return np.minimum(before, 2) * 3 + np.minimum(after, 2)

    @lazy
    def heads_clause(self) -> Bools:
        predicate = self.is_verb | (self.subject >= 0) | (self.auxiliary >= 0)
        return self.relation.among(*_CLAUSES) | (predicate & self.relation.among("conj", "appos", "dep"))

    @anchor()
    def clause(self) -> Ints:
        """The head of the smallest clause that it is in."""
        return self.climb(~self.heads_clause)

    @column
    def predication(self) -> Ints:
        """Which it has of a subject, an auxiliary and a verb's tag."""
        return (self.subject >= 0) * 4 + (self.auxiliary >= 0) * 2 + self.is_verb

    @column
    def tense(self) -> Ints:
        """Its first auxiliary's tag, or else its own."""
        return self.tag.codes[np.where(self.auxiliary >= 0, self.auxiliary, np.arange(self.size))]

    @column
    def to_verb(self) -> Ints:
        """The distance to the next verb, in steps; 0 for none."""
        return bucket(self.next_verb - np.arange(self.size), 1, 2, 3, 4, 6, 10)

    @column
    def from_verb(self) -> Ints:
        """The distance from the last verb, in steps; 0 for none."""
        return bucket(np.arange(self.size) - self.previous_verb, 1, 2, 3, 5, 9) * (self.previous_verb >= 0)

    @lazy
    def _outline(self) -> tuple[Bools, Ints]:
        """Mark where each phrase begins, and give its symbol. It gives evidence where the tree is wrong.

        A run of nominal words is one phrase, as is a run of one tag. Adverbs are passed over.
        """
        nominal = self.category.among("NOUN", "PROPN", "PRON", "DET", "ADJ", "NUM")
        symbols, begins = np.where(nominal, 1, self.tag.codes), ~self.category.among("ADV", "INTJ")
        begins[begins] = changes(symbols[begins]) | changes(self.sequence[begins])
        return begins, symbols[begins]

    def _phrases(self, *steps: int) -> Ints:
        """Return a code for some phrases of each token's sentence: step 1 is the next, and -1 the last."""
        begins, symbols = self._outline
        counts, sentences = counts_before(begins), self.sequence[begins]
        places = [(counts[:-1] + step - (step > 0) * ~begins).clip(-1, len(symbols)) for step in steps]
        return mixed(*(pick(symbols, at) * (pick(sentences, at, -1) == self.sequence) for at in places))

    @column
    def ahead(self) -> Ints:
        """The tags of the next two phrases, where a noun phrase is one."""
        return self._phrases(1, 2)

    @column
    def behind(self) -> Ints:
        """The same of the two before it."""
        return self._phrases(-1, -2)

    @column
    def flanks(self) -> Ints:
        """What the words on its two sides share: 1 tag, 2 casing, 4 family, 8 ending."""
        columns = self.tag.codes, self.casing.ids, self.family, self.suffix2
        return bits(*(rolled(values, 1) == rolled(values, -1) for values in columns)) * (
            (self.rows_before > 0) & (self.rows_after > 0)
        )

    @anchor()
    def complement(self) -> Ints:
        """The head of the clause that it reports or sets beside itself."""
        return self.first_child(self.relation.among("ccomp", "parataxis"))

    @anchor()
    def conjunction(self) -> Ints:
        """Its coordinating or subordinating conjunction."""
        return self.first_child(self.relation.among("cc", "mark"))

    @anchor()
    def previous_conjunction(self) -> Ints:
        """The last word before it in the sentence that subordinates, or opens a pair as "either" does."""
        return self.previous(self.category.among("SCONJ") | self.deprel.among("mark", "cc:preconj"))

    @anchor()
    def adverb(self) -> Ints:
        """Its first adverb."""
        return self.first_child(self.relation.among("advmod"))

    @anchor()
    def sentence_start(self) -> Ints:
        """The first token of its sentence."""
        return self.sentence_starts[self.sequence]

    @column
    def opens_paragraph(self) -> Bools:
        """Whether its sentence is the first of a paragraph."""
        return changes(self.paragraph)[self.sentence_start]

    @lazy
    def openings(self) -> Ints:
        """A code for each sentence's first words."""
        rows = (self.rows_before < _OPENING_WORDS).nonzero()[0]
        return run_codes(self.lower[rows], self.sequence[rows], len(self.lengths))

    @lazy
    def opens_text(self) -> Bools:
        """For each sentence, whether it is its text's first."""
        return changes(self.document[self.sentence_starts])

    @column
    def opening(self) -> Ints:
        """The first three tokens of its sentence."""
        return self.openings[self.sequence]

    @column
    def earlier_opening(self) -> Ints:
        """The first three tokens of the sentence before."""
        return (rolled(self.openings, 1) * ~self.opens_text)[self.sequence]

    @source
    def gist(self, rows: Ints) -> Array:
        """The mean of the encoder's vectors over its sentence."""
        sentences, places = np.unique(self.sequence[rows], return_inverse=True)
        starts, lengths = self.sentence_starts[sentences], self.lengths[sentences]
        vectors = self.vector(ranges(starts, starts + lengths)[1])
        sums = np.add.reduceat(vectors, starts_of(lengths), dtype=np.int32)
        return (sums // lengths[:, None]).astype(np.int8)[places]

    def shared_words(self, earlier: Ints, later: Ints) -> Ints:
        """Estimate the content words that pairs of sentences share, in steps, from 256-bit sets."""
        marks = self.category.among("NOUN", "PROPN", "VERB", "ADJ")
        places, sets = self.lemma[marks] % 251, np.zeros((len(self.lengths), 4), np.int64)
        np.bitwise_or.at(sets, (self.sequence[marks], places >> 6), 1 << (places & 63))
        counts = np.bitwise_count((sets[earlier] & sets[later]).view(np.uint64)).sum(1, dtype=np.int64)
        return bucket(counts * (earlier != later), 1, 2, 3, 5)

    @lazy
    def bracket_steps(self) -> Ints:
        """1 at an opening bracket and -1 at a closing one."""
        return self.spelled("(", "[", "（", "「", "《", "«").astype(np.int64) - self.spelled(
            ")", "]", "）", "」", "》", "»"
        )

    @lazy
    def is_quote(self) -> Bools:
        return self.spelled('"')

    @lazy
    def is_stop(self) -> Bools:
        """Punctuation that parts clauses more than a comma does."""
        return self.spelled(";", ":", "—", "–", "...", "；", "：")

    @column
    def quoted(self) -> Ints:
        """Whether an odd number of its paragraph's quotation marks come before it."""
        quotes = counts_before(self.is_quote)
        return (quotes[:-1] - quotes[last_marked(changes(self.paragraph))]) % 2

    @column
    def enclosure(self) -> Ints:
        """The sum of: 1 in brackets, 2 after an odd number of its sentence's quotation marks."""
        brackets, quotes = counts_before(self.bracket_steps), counts_before(self.is_quote)
        start = self.sentence_start
        return (brackets[:-1] > brackets[start]) + (quotes[:-1] - quotes[start]) % 2 * 2
