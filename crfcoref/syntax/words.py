"""Token columns that need nothing but the words, and those that also need their tags."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal

import numpy as np

from crfcoref.arrays import (
    Bools,
    Ints,
    bucket,
    changes,
    counts_before,
    is_among,
    last_marked,
    next_marked,
    rolled,
)
from crfcoref.crf.labels import Labels
from crfcoref.crf.table import anchor, column, lazy
from crfcoref.syntax.batch import Segments
from crfcoref.syntax.encoded import EncodedTokens
from crfcoref.syntax.vocabulary import CASINGS


def _described(compute: Callable[[Words], Ints], description: str) -> column[Ints]:
    compute.__doc__ = description
    return column(compute)


def _spelling(name: str, description: str) -> column[Ints]:
    return _described(lambda words: words.vocabulary.spellings[name][words.ids], description)


def _entry(name: str, description: str, *, cased: bool = False) -> column[Ints]:
    def compute(words: Words) -> Ints:
        vocabulary = words.vocabulary
        rows = vocabulary.cased_lexicon_rows if cased else vocabulary.lexicon_rows
        return vocabulary.lexicon.values(name, rows)[words.ids]

    return _described(compute, description)


class Words(EncodedTokens):
    """One row a token."""

    def __init__(self, segments: Segments) -> None:
        super().__init__(len(segments), segments.lengths)
        self.segments = segments
        self.vocabulary, self.ids = segments.vocabulary, segments.ids
        self.language = segments.vocabulary.language

    word = _spelling("word", "The word, with typographic variants made equal.")
    lower = _spelling("lower", "The word in lower case.")
    shape = _spelling("shape", 'Its pattern of letters and digits: "Xxx" for "Mara".')
    prefix1 = _spelling("prefix1", "Its first character.")
    prefix3 = _spelling("prefix3", "Its first three characters.")
    suffix1 = _spelling("suffix1", "Its last character.")
    suffix2 = _spelling("suffix2", "Its last two characters.")
    suffix3 = _spelling("suffix3", "Its last three characters.")
    suffix4 = _spelling("suffix4", "Its last four characters.")
    readings = _entry("readings", "The parts of speech and inflections that the lexicon allows it.")
    noun_class = _entry("noun_class", "The WordNet class of its commonest sense as a noun.")
    verb_class = _entry("verb_class", "The WordNet class of its commonest sense as a verb.")
    sense = _entry("sense", "Its commonest sense as a noun, which synonyms share.")
    hypernym = _entry("hypernym", "The sense just above that one.")
    concept = _entry("concept", "A broad sense far above that one, such as vehicle or worker.")
    personhood = _entry("personhood", "How often the noun means a person, from 0 (unknown) to 4.")
    name_gender = _entry("name_gender", "As a given name: 1 masculine, 2 feminine, 3 either.")
    word_gender = _entry("word_gender", "The sum of: 1 masculine, 2 feminine, 4 neuter, by the word lists.")
    animacy = _entry("animacy", "The sum of: 1 animate, 2 inanimate, by the word lists.")
    commonness = _entry("commonness", "How common the lexicon says it is, from 0 (unknown) to 7.")
    cluster = _entry("cluster", "One of many small groups of words that are used alike.", cased=True)
    family = _entry("family", "One of a few large groups of words that are used alike.", cased=True)

    @column
    def lemma(self) -> Ints:
        """The word without inflection, where the lexicon knows it, or else in lower case."""
        vocabulary, lexicon = self.vocabulary, self.vocabulary.lexicon
        rows = lexicon.values("lemma", vocabulary.lexicon_rows)
        return np.where(rows > 0, lexicon.words[rows], vocabulary.spellings["lower"])[self.ids]

    @column
    def casing(self) -> Labels:
        """lower, capital, upper, digit, symbol or caseless."""
        return Labels(CASINGS, self.vocabulary.spellings["casing"][self.ids])

    @column
    def word_class(self) -> Labels:
        """Its class in the language's words.txt."""
        return self.vocabulary.word_class[self.ids]

    @column
    def characters(self) -> Ints:
        """Its number of characters, up to 5."""
        return np.minimum(np.fromiter(map(len, self.vocabulary.lower), np.int64), 5)[self.ids]

    @column
    def place(self) -> Labels:
        """Whether it is first or last in its sentence."""
        return Labels.select("inside", first=self.rows_before == 0, last=self.rows_after == 0)

    @column
    def sentence_casing(self) -> Ints:
        """The share of the sentence's words that begin with a capital, in five steps."""
        capitals = np.bincount(self.sequence, self.casing.among("capital", "upper"))
        lower = np.bincount(self.sequence, self.casing.among("lower"))
        return bucket(capitals / (capitals + lower + 0.01), 0.001, 0.4, 0.6, 0.9)[self.sequence]

    @column
    def spaced(self) -> Bools:
        """Whether there is white space before it. The words of a contraction read as if written apart."""
        spaced = np.ones(self.size, bool)
        spaced[1:] = self.segments.starts[1:] != self.segments.ends[:-1]
        if self.language.wraps_within_words:
            spaced &= ~is_among(self.segments.starts, self.segments.batch.wraps)
        return spaced

    @lazy
    def document(self) -> Ints:
        """The text of the batch that each token is in."""
        return self.segments.batch.offsets.searchsorted(self.segments.starts, "right") - 1

    @lazy
    def paragraph(self) -> Ints:
        """Each token's paragraph, counted over the batch."""
        return self.segments.batch.paragraph_starts.searchsorted(self.segments.starts, "right")

    def spelled(self, *words: str) -> Bools:
        """Mark the tokens that are one of `words`, in lower case."""
        return self.vocabulary.spelled(words)[self.ids]

    def rolled(self, marks: Bools, by: Literal[1, -1]) -> Bools:
        """Give each token the mark of the one before it (1) or after it (-1), if that is in its text."""
        moved = rolled(marks, by)
        moved[self._text_starts - (by < 0)] = False
        return moved

    @lazy
    def _text_starts(self) -> Ints:
        return changes(self.document).nonzero()[0]

    def previous(self, marks: Bools) -> Ints:
        """Return the nearest marked token before each token in its sequence, or -1."""
        rows = np.append(-1, last_marked(marks))[:-1]
        return np.where(rows >= np.arange(self.size) - self.rows_before, rows, -1)

    def following(self, marks: Bools) -> Ints:
        """Return the nearest marked token after each token in its sequence, or -1."""
        rows = np.append(next_marked(marks), self.size)[1:]
        return np.where(rows <= np.arange(self.size) + self.rows_after, rows, -1)


class Tagged(Words):
    def __init__(self, segments: Segments, tags: Labels) -> None:
        super().__init__(segments)
        self._tags = tags

    @column
    def tag(self) -> Labels:
        """The part of speech, in the treebank's tags."""
        return self._tags

    @column
    def category(self) -> Labels:
        """The universal part of speech."""
        return self.tag.mapped(self.language.category)

    @column
    def cue(self) -> Ints:
        """The word if it is a function word, a common verb or punctuation, or else its tag."""
        content = self.category.among("NOUN", "PROPN", "ADJ", "NUM", "VERB", "ADV", "X", "INTJ")
        return np.where(content & ~self.word_class.among("copula"), self.tag.codes, self.lower)

    @anchor()
    def next_verb(self) -> Ints:
        """The next verb in the sentence."""
        return self.following(self.is_verb)

    @anchor()
    def previous_verb(self) -> Ints:
        """The last verb before it in the sentence."""
        return self.previous(self.is_verb)

    @anchor()
    def next_content(self) -> Ints:
        """The next noun, pronoun or verb in the sentence."""
        return self.following(self.category.among("NOUN", "PROPN", "PRON", "VERB", "AUX"))

    @anchor()
    def next_joint(self) -> Ints:
        """The next punctuation mark or conjunction in the sentence."""
        return self.following(self.category.among("PUNCT", "CCONJ"))

    @lazy
    def is_verb(self) -> Bools:
        return self.category.among("VERB", "AUX")

    @lazy
    def verbs_before(self) -> Ints:
        return counts_before(self.is_verb)
