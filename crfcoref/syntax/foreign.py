"""Passages that are not in the model's language.

Two witnesses must agree: the model does not know the words, and CLD2 takes them for another language.
"""

from __future__ import annotations

import logging
import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import pycld2

from crfcoref.arrays import Array, Bools, Ints, changes
from crfcoref.crf.features import Features
from crfcoref.crf.table import Table, column, lazy
from crfcoref.crf.templates import Macro, Template, Templates
from crfcoref.document import Document
from crfcoref.languages import CODES
from crfcoref.markup import blanked, verbatim_spans
from crfcoref.syntax.vocabulary import Vocabulary
from crfcoref.syntax.words import Words

log = logging.getLogger(__name__)

_UNKNOWN_WITH_LEXICON, _UNKNOWN_WITHOUT, _UNKNOWN_FOR_UNLISTED_CODE = 0.12, 0.4, 0.8
"""The least share of unknown words in a foreign passage."""
_MOST_OWN = 25
"""The percentage of a foreign passage that CLD2 may take for the model's language."""
_LEAST_FIT = 600
"""CLD2 scores typical text about 1,000. It gives English a low score for text that it cannot place."""
_TELLING_LENGTH = 4
"""Shorter words are words of many languages."""
_LONGEST_TERM = 8
_LEAST_WORDS = 0.6
"""The least share of words among the tokens of prose."""
_MOST_MESSAGES = 10
_SAMPLE, _AROUND = 2000, 40
_NOT_WORDS = re.compile(r"[^\w'’\u0300-\u1dff-]+")
_ALIKE = {"gl": "pt", "sco": "en", "nb": "no", "nn": "no", "bs": "hr", "sr": "hr", "ms": "id", "iw": "he"}
"""Languages that CLD2 takes for one another, and codes that it spells otherwise."""


class Guess(NamedTuple):
    name: str
    code: str
    sure: bool
    own: int
    """The percentage of the text that is in the model's language."""


class Foreign:
    """The foreign paragraphs, sentences and quotations of one batch."""

    def __init__(self, tokens: Words) -> None:
        self.tokens = tokens
        self._code = _kind(tokens.language.code)
        self._has_lexicon = "readings" in tokens.vocabulary.lexicon.properties

    @lazy
    def marks(self) -> Bools:
        """Whether each token is in a foreign passage."""
        tokens, marks = self.tokens, np.zeros(self.tokens.size, bool)
        if not self._unknown.any():
            return marks
        paragraphs = changes(tokens.paragraph)
        quotes = tokens.spelled('"', "«", "»", "(", ")")
        firsts = paragraphs.nonzero()[0]
        self._mark(firsts, marks, np.ones(len(firsts), bool))
        firsts = (quotes | (tokens.rows_before == 0)).nonzero()[0]
        self._mark(firsts, marks, self._matter(firsts))
        if not marks.any():
            return marks
        # In a foreign text, a line too short to judge is foreign too. In any other, a term is not.
        mostly = (np.bincount(tokens.document, 2.0 * marks - 1) > 0)[tokens.document]
        for first, stop in _runs((paragraphs | changes(marks)).nonzero()[0], tokens.size):
            if mostly[first] and not marks[first]:
                marks[first:stop] = not self._guess(first, stop).own and not self._is_known(first, stop)
        opens = changes(marks) | changes(tokens.document)
        return marks & (mostly | self._matter(opens.nonzero()[0])[opens.cumsum() - 1])

    @lazy
    def _bounds(self) -> Ints:
        return self.tokens.segments.document_bounds

    @lazy
    def _is_word(self) -> Bools:
        return np.fromiter(map(str.isalpha, self.tokens.vocabulary.lower), bool)[self.tokens.ids]

    @lazy
    def _is_pronoun(self) -> Bools:
        return self.tokens.vocabulary.pronoun.ids[self.tokens.ids] > 0

    @lazy
    def _counted(self) -> Bools:
        """The words that tell a language. Names do not."""
        tokens = self.tokens
        lower = tokens.casing.among("lower", "caseless")
        if (upper := tokens.casing.among("upper")).any():
            lower = lower | (upper & (np.bincount(tokens.sequence, lower) == 0)[tokens.sequence])
        return self._is_word & lower

    @lazy
    def _unknown(self) -> Bools:
        return self._counted & ~_known(self.tokens.vocabulary)[self.tokens.ids]

    @lazy
    def _evidence(self) -> tuple[Array, ...]:
        """The unknown words, all words, and how much each word speaks for the model's language."""
        tokens, known = self.tokens, self._counted & ~self._unknown
        listed = ~tokens.word_class.among("-") & (tokens.characters > 2)
        return self._unknown, self._counted, known * (1 * (tokens.characters >= _TELLING_LENGTH) + listed)

    @lazy
    def _least_unknown(self) -> float:
        if self._has_lexicon:
            return _UNKNOWN_WITH_LEXICON
        # CLD2 has codes such as "xx-Latn" for scripts.
        listed = any(_kind(code) == self._code for _, code in pycld2.LANGUAGES if not code.startswith("xx"))
        return _UNKNOWN_WITHOUT if listed else _UNKNOWN_FOR_UNLISTED_CODE

    def _matter(self, firsts: Ints) -> Bools:
        """Mark the runs that are more than a term or a heading, or have what looks like a pronoun."""
        words, pronouns = (np.add.reduceat(marks, firsts) for marks in (self._counted, self._is_pronoun))
        return (words >= _LONGEST_TERM) | (pronouns > 0)

    def _mark(self, firsts: Ints, marks: Bools, chosen: Bools) -> None:
        """Judge the chosen ones among the runs of tokens that begin at `firsts`."""
        unknown, counted = (np.add.reduceat(words, firsts) for words in (self._unknown, self._counted))
        suspects = chosen & (unknown > 0) & (unknown >= self._least_unknown * counted) & ~marks[firsts]
        stops = np.append(firsts[1:], len(marks))
        for first, stop in zip(firsts[suspects].tolist(), stops[suspects].tolist(), strict=True):
            marks[first:stop] = self._is_foreign(first, stop)

    def _is_foreign(self, first: int, stop: int) -> bool:
        guess = self._guess(first, stop)
        if guess.sure and guess.own > _MOST_OWN:
            return False
        unknown, counted, telling = (int(words[first:stop].sum()) for words in self._evidence)
        if guess.sure and 2 * unknown > telling and counted >= _LONGEST_TERM:
            return True
        # A model that knows few words finds unknown ones in any short sentence.
        if not guess.sure and (not self._has_lexicon or counted < 2 or unknown < telling):
            return False
        if not guess.sure and self._is_symbols(first, stop):
            return False
        if not guess.sure and self._guess(first, stop, best_effort=True).own > _MOST_OWN:
            return unknown >= max(3, 0.5 * counted, 2 * telling + 1)
        # Among sentences that are plainly the model's own, a few odd spellings make no other language.
        lowest, highest = self._bounds[self.tokens.document[first] :][:2]
        around = self._guess(max(first - _AROUND, lowest), min(stop + _AROUND, highest))
        if around.own > _MOST_OWN:
            return unknown > (1 if guess.sure else 2) * telling and 3 * unknown >= counted
        return 3 * unknown > telling

    def _is_symbols(self, first: int, stop: int) -> bool:
        """Measures, formulas and lists of abbreviations are in no language, and have nothing to rewrite."""
        run = slice(first, stop)
        pronouns = self._is_pronoun[run] & (
            self._counted[run] | (self.tokens.characters[run] > 1)
        )  # no "(I)"
        return bool(self._is_word[run].mean() < _LEAST_WORDS and not pronouns.any())

    def _is_known(self, first: int, stop: int) -> bool:
        return bool(self._guess(first, stop, best_effort=True).own and not self._unknown[first:stop].any())

    def _guess(self, first: int, stop: int, *, best_effort: bool = False) -> Guess:
        segments = self.tokens.segments
        start = segments.starts[first]
        text = segments.batch.prose[start : min(segments.ends[stop - 1], start + _SAMPLE)]
        sure, _, found = pycld2.detect(_NOT_WORDS.sub(" ", text), isPlainText=True, bestEffort=best_effort)
        own = sum(share for _, code, share, _ in found if _kind(code) == self._code)
        name, code, _, fit = found[0]
        sure &= code != "un" and not (own and fit < _LEAST_FIT)
        return Guess(name, _kind(code), sure, own)

    def report(self, documents: Sequence[Document]) -> None:
        """Warn of each text's foreign passages."""
        tokens, marks, segments = self.tokens, self.marks, self.tokens.segments
        firsts = (changes(marks) | changes(tokens.document)).nonzero()[0]
        passages: dict[int, list[tuple[int, int]]] = {}
        for first, stop in _runs(firsts, tokens.size):
            if marks[first]:
                passages.setdefault(tokens.document.item(first), []).append((first, stop))
        messages = []
        for number, runs in passages.items():
            document, shift = documents[number], segments.batch.offsets[number]
            text = blanked(document.text, verbatim_spans(document.text))
            runs = [run for run in runs if not text[segments.starts[run[0]] - shift].isspace()]
            if runs:
                line = document.text.count("\n", 0, segments.starts[runs[0][0]] - shift) + 1
                messages.append(f"{document.id or 'the input'}, line {line}: {self._described(runs)}")
        for message in messages[:_MOST_MESSAGES]:
            log.warning("%s", message)
        if len(messages) > _MOST_MESSAGES:
            log.warning("%s more texts have such passages.", f"{len(messages) - _MOST_MESSAGES:,}")

    def _described(self, runs: list[tuple[int, int]]) -> str:
        longest = max(runs, key=lambda run: run[1] - run[0])
        guess, own = self._guess(*longest), self.tokens.language.code
        what = f"{guess.name.capitalize()} text" if guess.sure else "text in another language"
        others = f" So are {len(runs) - 1:,} more passage(s)." * (len(runs) > 1)
        if not guess.sure:
            advice = f"--lang takes {', '.join(CODES)}."
        elif guess.code in CODES:
            advice = f"Use --lang {guess.code}."
        else:
            advice = "No model for --lang reads it. To train one, see docs/adding-a-language.md."
        return f'{what} is left unchanged, as the model is for "{own}".{others} {advice}'


def _kind(code: str) -> str:
    code = re.split("[-_]", code.lower())[0]
    return _ALIKE.get(code, code)


def _runs(firsts: Ints, size: int) -> list[tuple[int, int]]:
    return list(zip(firsts.tolist(), [*firsts[1:].tolist(), size], strict=True))


class _Entries(Table):
    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__(len(vocabulary.lower))
        self._vocabulary = vocabulary

    @column
    def lower(self) -> Ints:
        return self._vocabulary.spellings["lower"]


@cache
def _word_features(template: Template) -> Features:
    return Features(Templates("", (template,), False), _Entries)


def _known(vocabulary: Vocabulary) -> Bools:
    """Mark the entries that are in the language's tables or its lexicon, or that the tagger has learned."""
    lexicon, tagger = vocabulary.lexicon, vocabulary.model["tags"]
    known = lexicon.values("readings", vocabulary.lexicon_rows) > 0
    known |= (vocabulary.word_class.ids > 0) | (vocabulary.pronoun.ids > 0)
    word = (Macro((), 0, "lower"),)
    if template := next((line for line in tagger.templates.unigrams if line.macros == word), None):
        for rows, keys in _word_features(template).chunks(_Entries(vocabulary)):
            known[rows] |= tagger.index.find(keys)[0] > 0
    if vocabulary.model["tokens"].templates.transitions:  # new words are made of known characters
        known |= lexicon.values("readings", lexicon.rows(vocabulary.spellings["prefix1"])) > 0
    return known
