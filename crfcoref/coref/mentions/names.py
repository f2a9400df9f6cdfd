"""The parts of the mentions' proper names: titles, given names and surnames."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from crfcoref.arrays import (
    Array,
    Bools,
    Floats,
    Ints,
    counts_before,
    is_among,
    last_marked,
    next_marked,
    pick,
    rolled,
)
from crfcoref.coref.cast import GENDERS, Character, index_cast, name_key
from crfcoref.coref.mentions.phrases import Phrases
from crfcoref.crf.labels import Labels, code, codes
from crfcoref.crf.table import lazy

_LONGEST_NAME = 12
_MANY_USES = 6


class Names:
    """Arrays over mentions. A mention without a name has 0 throughout, or -1 for a token."""

    def __init__(self, phrases: Phrases, heads: Ints, cast: Sequence[Character]) -> None:
        self.phrases, self.tokens, self.heads, self.cast = phrases, phrases.tokens, heads, cast
        self.present = heads >= 0
        self.start = pick(phrases.name_start, heads, -1)
        self.end = pick(phrases.name_end, heads, -1)

    @lazy
    def first(self) -> Ints:
        """The first token after the titles. A name that is all titles ("the King") keeps its last one."""
        return np.minimum(pick(next_marked(~self.phrases.is_title), self.start, -1), self.end)

    @lazy
    def last(self) -> Ints:
        """The last token before "Jr." or "Inc."."""
        suffix = (
            self.tokens.word_class.among("name_suffix", "company_suffix") | self.phrases.is_postposed_title
        )
        return np.maximum(pick(last_marked(~suffix), self._own_end, -1), self.first)

    @lazy
    def _own_end(self) -> Ints:
        """The last token before the letters of degrees and honours, as in "Ada Quine FRS"."""
        tokens = self.tokens
        letters = tokens.casing.among("upper") & ~tokens.word_class.among("name_suffix", "company_suffix")
        end = pick(last_marked(~letters), self.end, -1)
        person = pick((tokens.name_gender > 0) | tokens.entity_type.among("person"), self.first)
        return np.where((end > self.first) & (person | (self.first > self.start)), end, self.end)

    @lazy
    def title(self) -> Ints:
        """The token of the last title."""
        return np.where(self.first > self.start, self.first - 1, -1)

    @lazy
    def first_word(self) -> Ints:
        return pick(self.tokens.lower, self.first)

    @lazy
    def last_word(self) -> Ints:
        return pick(self.tokens.lower, self.last)

    @lazy
    def title_word(self) -> Ints:
        """A code for a title that tells its holder from others, with or without its full stop.

        "Senator Hale" may be "Mrs. Hale", unless one sentence speaks of both.
        """
        words, gendered = self.tokens.vocabulary.lower, self._title_gender > 0
        sentence, text = (
            self.last_word + pick(scope, self.heads) for scope in (self.tokens.sequence, self.tokens.document)
        )
        office = (self.title >= 0) & ~gendered
        contested = text[office & is_among(sentence, sentence[gendered])]
        titled = (gendered | (office & is_among(text, contested))).nonzero()[0]
        titles = np.zeros(len(self.heads), np.int64)
        titles[titled] = [
            code(words[entry].rstrip(".")) for entry in self.tokens.ids[self.title[titled]].tolist()
        ]
        return titles

    @lazy
    def bare(self) -> Ints:
        """A code for the name without its titles."""
        sums = counts_before(self.tokens.lower)
        return (sums[self._own_end + 1] - sums[self.first]) * self.present

    @lazy
    def whole(self) -> Ints:
        """A code for the name with such a title."""
        return self.bare + self.title_word

    @lazy
    def initials(self) -> Ints:
        """A code shared by a name in capitals and the names whose words begin with those letters."""
        tokens, words = self.tokens, self.tokens.vocabulary.tokens
        entity = pick(tokens.entity, self.heads, -1)
        starts = np.where(entity >= 0, pick(tokens.entities.starts, entity), self.start)
        stops = np.minimum(
            np.where(entity >= 0, pick(tokens.entities.stops, entity), self.end + 1), starts + _LONGEST_NAME
        )
        long = (self.present & (stops - starts > 1) & ~self.entity_type.among("person")).nonzero()[0]
        initials = np.zeros(len(self.heads), np.int64)
        initials[long] = [
            code("".join([word[0] for word in words[start:stop] if word[:1].isupper()]))
            for start, stop in zip(starts[long].tolist(), stops[long].tolist(), strict=True)
        ]
        short = self.is_acronym.nonzero()[0]
        initials[short] = [code(words[head].replace(".", "")) for head in self.heads[short].tolist()]
        return initials

    @lazy
    def is_acronym(self) -> Bools:
        return (self.start == self.end) & pick(self.tokens.casing.among("upper"), self.heads)

    @lazy
    def character(self) -> Ints:
        """The name's place in the cast, or -1. A name that is not there with its titles is tried without."""
        characters = np.full(len(self.heads), -1)
        if index := index_cast(self.cast):
            words = self.tokens.vocabulary.tokens
            for at in self.present.nonzero()[0].tolist():
                starts = (self.start[at],) if self._title_gender[at] else (self.start[at], self.first[at])
                keys = (name_key("".join(words[start : self.end[at] + 1])) for start in starts)
                characters[at] = next((index[key] for key in keys if key in index), -1)
        return characters

    @lazy
    def _title_gender(self) -> Ints:
        classes = self.tokens.word_class
        gender = pick(classes.among("male_title") + 2 * classes.among("female_title"), self.title)
        return gender * ~self._is_family

    def _share(self, marks: Bools) -> Floats:
        """Return the share of a much used name's uses that are marked; 0 for another name."""
        groups = self._bare_groups
        return (np.bincount(groups, marks) / np.bincount(groups))[groups] * self._is_common

    @lazy
    def _is_determined(self) -> Bools:
        return self.phrases.determiner[self.heads] == self.start - 1

    @lazy
    def _is_family(self) -> Bools:
        """Whether it is a much used name in the plural: "the Hales", "the Miss Hales"."""
        if not self._is_common.any():
            return self._is_common
        tag = self.tokens.tag
        plural = tag.mapped(self.tokens.language.number).among("plural")[self.last]
        # The tagger misses the plural of a rare name, which is a titled one's with a letter or two more.
        words, lower = self.tokens.vocabulary.lower, self.tokens.ids[self.last]
        text, rows = self.tokens.document[self.heads], (self._is_common & self._is_determined).nonzero()[0]
        titled = (self.last_word + text)[self.title >= 0]
        for cut in (1, 2):
            plural[rows] |= is_among(
                codes(words[at][:-cut] for at in lower[rows].tolist()) + text[rows], titled
            )
        return self._share(plural & self._is_determined) > 0.25

    @lazy
    def stated_gender(self) -> Ints:
        """An index into GENDERS, by the cast or the title."""
        listed = pick(np.array([GENDERS.index(c.gender or "-") for c in self.cast], np.int64), self.character)
        return np.where(listed > 0, listed, self._title_gender)

    @lazy
    def likely_gender(self) -> Ints:
        """An index into GENDERS, by the first word. One that is a surname elsewhere tells nothing."""
        if "surname_first" in self.tokens.language.traits:
            lexicon, whole = self.tokens.vocabulary.lexicon, self.last == self.end
            return (
                lexicon.values("name_gender", lexicon.rows(pick(self.tokens.suffix1, self.last))) % 3 * whole
            )
        scope = pick(self.tokens.document, self.heads)
        long = (self.first < self.last) | (self.title >= 0)
        surname = (self.first == self.last) & is_among(self.last_word + scope, (self.last_word + scope)[long])
        listed = np.where(surname, 0, pick(self.tokens.name_gender, self.first) % 3)
        return np.where(self.shown_gender > 0, self.shown_gender, listed)

    @lazy
    def shown_gender(self) -> Ints:
        """An index into GENDERS, for a much used name, by the likes of "Tibby shut his book"."""
        if not self._is_common.any():
            return np.zeros(len(self.heads), np.int64)
        tokens, phrases = self.tokens, self.phrases
        genders = phrases.pronoun_field("gender")
        gender = genders.among("masculine") + 2 * genders.among("feminine")
        following = tokens.following((gender > 0) | phrases.is_proper)[self.end]
        own = phrases.pronoun_field("form").among("reflexive") | tokens.deprel.among("nmod:poss")
        own &= ~pick(tokens.relation.among("nsubj"), tokens.heads)  # "Ann saw that his hat was wet"
        owned = pick(gender * own, following)
        votes = owned * (tokens.relation.among("nsubj")[self.heads] & self._is_common)
        groups = self._groups(self.whole)
        men, women = (np.bincount(groups, votes == at)[groups] for at in (1, 2))
        return (men > 2 * women + 2) + 2 * (women > 2 * men + 2)

    @lazy
    def _bare_groups(self) -> Ints:
        return self._groups(self.bare)

    @lazy
    def _is_common(self) -> Bools:
        """Whether the text uses the name so often that its uses tell more than a lexicon does."""
        return self.present & (np.bincount(self._bare_groups)[self._bare_groups] >= _MANY_USES)

    @lazy
    def entity_type(self) -> Labels:
        """The type that the name is given most often in its text, or "-"."""
        types = self.tokens.entity_type
        names = (*types.names, "person")
        distinct = list(dict.fromkeys(names))
        votes = np.array([distinct.index(name) for name in names])[
            pick(types.ids, self.heads, len(types.names) - 1)
        ]
        votes = np.where(self._title_gender > 0, distinct.index("person"), votes)
        weights = np.where(votes == distinct.index("-"), 0.1, 1.0)
        groups = self._bare_groups
        tally = np.bincount(groups * len(distinct) + votes, weights, len(groups) * len(distinct)).reshape(
            -1, len(distinct)
        )
        found = tally.argmax(1)[groups]
        if self._is_common.any():
            for name, marks in self._types_by_use(Labels(tuple(distinct), found)).items():
                found = np.where(marks, distinct.index(name), found) if name in distinct else found
        person = (self.character >= 0) | (self._title_gender > 0)
        return Labels(tuple(distinct), np.where(person, distinct.index("person"), found))

    def _types_by_use(self, types: Labels) -> dict[str, Bools]:
        """Mark much used names as what they clearly are: one is "at" a house, and only people speak."""
        tokens, share, before = self.tokens, self._share, self.start - 1 - self._is_determined
        # An organization says things too, but seldom after the verb.
        inverted = tokens.word_class.among("speech") & rolled(tokens.category.among("PUNCT"), 1)
        owns = rolled(tokens.word_class.among("genitive"), -1)[self.end]
        located = share(tokens.word_class.among("locative")[before] & ~owns)
        inert = share(tokens.relation.among("nsubj")[self.heads]) < 0.1
        return {
            "organization": types.among("person") & self._is_family,
            "place": types.among("person", "-") & (located > np.where(inert, 0.1, 0.2)),
            "person": (share(inverted[before]) > 0.1) | ((self.shown_gender > 0) & (located < 0.1)),
        }

    def _groups(self, keys: Ints) -> Array:
        return np.unique(keys + pick(self.tokens.document, self.heads), return_inverse=True)[1]
