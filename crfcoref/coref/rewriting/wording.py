"""The words by which a reader knows each mention: a name, or a short definite phrase."""

from __future__ import annotations

import numpy as np

from crfcoref.arrays import (
    Bools,
    Ints,
    best_in_groups,
    counts_before,
    is_among,
    last_marked,
    next_marked,
    pick,
    rolled,
)
from crfcoref.coref.chains import Chains
from crfcoref.coref.mentions.extents import Extents
from crfcoref.coref.rewriting.surface import Surface
from crfcoref.crf.table import lazy

_MOST_MODIFIERS, _LONGEST_TAIL, _LONGEST_COORDINATION = 4, 4, 10


class Wording:
    """Arrays over mentions. Only those of noun phrases mean anything."""

    def __init__(self, extents: Extents, chains: Chains) -> None:
        self.extents, self.chains = extents, chains
        self.mentions, self.tokens = extents.mentions, extents.tokens
        self.surface, self._language = Surface(self.tokens.segments), self.tokens.language
        self._texts: dict[tuple[int, bool], str | None] = {}

    @lazy
    def by_name(self) -> Bools:
        """Whether its name alone says what it is. That of "the Boston office" or "my Ford" does not."""
        mentions = self.mentions
        own = mentions.name == mentions.heads
        common = own & mentions.definiteness.among("indefinite", "possessed", "counted", "quantifier")
        return self.extents.named & (
            ~common | (mentions.nature.among("person") & ~mentions.number.among("plural"))
        )

    @lazy
    def usual_name(self) -> Ints:
        """For each chain, a mention with its commonest name, or -1. Of equally common names, the first."""
        rows = (self.by_name & self.is_quotable).nonzero()[0]
        usual = np.full(self.mentions.size, -1)
        if len(rows):
            first, last = (edge[rows] for edge in self.bounds)
            sums, chain = counts_before(self.tokens.lower), self.chains.of[rows]
            _, firsts, uses = np.unique(sums[last + 1] - sums[first] + chain, True, False, True)
            # A title that is also used to address its holder needs its article elsewhere.
            votes = uses + 0.5 * self.tokens.category[first[firsts]].among("DET")
            order = np.lexsort((firsts, chain[firsts]))
            best = firsts[order[best_in_groups(votes[order], chain[firsts[order]])]]
            usual[chain[best]] = rows[best]
        return usual

    @lazy
    def _head_end(self) -> Ints:
        return self._past_code(self.mentions.phrases.name_end[self.mentions.heads])

    def _past_code(self, last: Ints) -> Ints:
        """The parser ends "the `pub` keyword" at the backtick."""
        tokens = self.tokens
        closes = (
            tokens.spelled("`")
            & ~tokens.spaced
            & rolled(tokens.category.among("NOUN"), -1)
            & (tokens.rows_after > 0)
        )
        return last + 2 * np.append(closes, False)[last + 1]

    @lazy
    def _is_possessor(self) -> Bools:
        owning = self.mentions.phrases.pronoun_field("form").among("possessive")
        return owning | self.tokens.deprel.among("nmod:poss")

    @lazy
    def _opening(self) -> tuple[Ints, Bools]:
        """The first token to copy, and whether a quantity or some modifiers before it are left out."""
        mentions, tokens, first = self.mentions, self.tokens, self.extents.first
        heads, determiner = mentions.heads, mentions.determiner
        kept = mentions.definiteness.among("definite", "demonstrative", "possessed") & (determiner >= first)
        # Where the tables list no articles, they count as possessors, and none could be put back.
        if not {"definite", "indefinite"}.isdisjoint(self._language.numbered_classes[0]):
            kept &= ~mentions.definiteness.among("possessed") | self._is_possessor[determiner]
        start = np.where(kept, np.maximum(first, mentions.phrases.first[determiner]), first)
        start = np.where(kept & ~mentions.definiteness.among("possessed"), determiner, start)
        describes = tokens.category.among("NOUN", "PROPN", "ADJ", "VERB", "X") | tokens.spelled('"')
        describes &= ~tokens.word_class.among("indefinite", "quantifier") & ~tokens.spelled(
            *self._language.amounts
        )
        glued = np.append(tokens.spelled("-") & ~tokens.spaced, False)
        describes |= glued[1:] | (tokens.category.among("ADV") & rolled(tokens.category.among("VERB"), -1))
        if self._language.counts_with_classifiers:
            describes |= ~tokens.word_class.among("indefinite")
        start = np.where(kept, start, np.minimum(next_marked(describes)[first], heads))
        # Of many modifiers, only the nouns next to the head stay.
        name_start = mentions.phrases.name_start[heads]
        lists = counts_before(tokens.spelled(",") | tokens.category.among("CCONJ", "ADP"))
        many = (name_start - start > _MOST_MODIFIERS) | (
            lists[name_start] > lists[np.minimum(start, name_start)]
        )
        nouns = last_marked(~tokens.category.among("NOUN", "PROPN"))[name_start - 1] + 1
        nouns = np.where(
            (nouns < name_start - 2) | (nouns > name_start) | glued[nouns - 1], name_start, nouns
        )
        start = np.where(many & ~mentions.coordinated, nouns, start)
        # "The dog and a cat" would be lopsided.
        start = np.where(mentions.coordinated & tokens.category[first].among("DET"), first, start)
        counted = counts_before(~tokens.category.among("ADV", "PUNCT", "INTJ"))
        return start, (many & ~mentions.coordinated) | (~kept & (counted[start] > counted[first]))

    @lazy
    def _closing(self) -> Ints:
        """The last token to copy. Of what follows the head, only adjectives and a short "of" phrase are."""
        mentions, tokens, end = self.mentions, self.tokens, self._head_end
        last = np.maximum(self.extents.last - tokens.word_class.among("genitive")[self.extents.last], end)
        glued = tokens.spelled("-") & ~tokens.spaced
        belongs = tokens.spelled(*self._language.genitive_prepositions)
        ends = tokens.category.among("PUNCT", "PRON", "ADP", "ADV", "SCONJ", "PART") & ~glued & ~belongs
        stop = np.append(next_marked(ends | tokens.is_verb), tokens.size)[end + 1]
        tail = np.minimum(last, stop - 1)
        whole = tokens.category[tail].among("NOUN", "PROPN", "NUM", "ADJ") & ~(
            tokens.precedes_head[tail] & (tail < last)
        )
        return np.where(
            mentions.coordinated, last, np.where(whole & (tail - end <= _LONGEST_TAIL), tail, end)
        )

    @lazy
    def after_office(self) -> Ints:
        """Where a person's full name begins after words such as "Trade Minister"; 0 for other names."""
        names, tokens = self.mentions.names, self.tokens
        entity = np.where(
            pick(tokens.entity_type.among("person"), names.end), pick(tokens.entity, names.end, -1), -1
        )
        start = np.maximum(
            pick(tokens.entities.starts, entity),
            pick(last_marked(self.mentions.phrases.is_title) + 1, names.last - 1),
        )
        full = (entity >= 0) & (start < names.last) & ~self.mentions.phrases.is_gendered_title[start - 1]
        return start * full

    @lazy
    def bounds(self) -> tuple[Ints, Ints]:
        """The first and last token to copy."""
        mentions, tokens, (first, last) = self.mentions, self.tokens, self.extents.name
        first = np.maximum(first, self.after_office)
        determiner = pick(mentions.phrases.determiner, mentions.name, -1)
        # "The Times" and "the old Vicarage" keep their article; "the painter Ida Roe" does not.
        article = pick(tokens.word_class.among("definite"), determiner) & (determiner < first)
        article &= (determiner == first - 1) | ~mentions.nature.among("person")
        article &= first - determiner <= _MOST_MODIFIERS
        return (
            np.where(self.by_name, np.where(article, determiner, first), self._opening[0]),
            np.where(self.by_name, self._past_code(last), np.maximum(self._closing, last)),
        )

    @lazy
    def is_quotable(self) -> Bools:
        """Whether it can stand in a pronoun's place. "Nobody" and "each child" cannot."""
        mentions, tokens, (first, last) = self.mentions, self.tokens, self.bounds
        vague = mentions.definiteness.among("quantifier", "negative") & ~self.by_name
        vague |= tokens.word_class[mentions.heads].among("someone", "something", "negative", "quantifier")
        vague |= tokens.spelled(*self._language.amounts)[mentions.heads] & ~self.by_name
        general = counts_before(tokens.word_class.among("quantifier", "negative", "relative"))
        vague |= (
            (general[mentions.heads] > general[self.extents.first])
            & ~self.by_name
            & ~mentions.definiteness.among("definite")
        )
        marks = counts_before(tokens.spelled("(", ")", "[", "]", ":", ";", "—", "?", "!"))
        tidy = (marks[last + 1] == marks[first]) & (last - first < _LONGEST_COORDINATION)
        clauses = counts_before(tokens.subject >= 0)
        tidy &= ~mentions.coordinated | (
            clauses[last + 1] - clauses[first] <= (tokens.subject[mentions.heads] >= 0)
        )
        nominal = tokens.category[mentions.heads].among("NOUN", "PROPN") | mentions.coordinated | self.by_name
        joints = counts_before(tokens.category.among("CCONJ") | tokens.spelled("、"))
        tidy &= ~mentions.coordinated | (
            (joints[last] > joints[first]) & ~tokens.word_class[first].among("demonstrative")
        )
        # A name of one character is more often a part that was cut off.
        tidy &= ~self.by_name | (last > first) | (tokens.characters[first] > 1)
        return mentions.is_phrase & nominal & ~vague & tidy

    @lazy
    def _needs_article(self) -> Bools:
        """A bare noun that loses the words that restrict it would stand for its whole kind."""
        mentions, tokens = self.mentions, self.tokens
        restricted = (self.extents.last > self._head_end + 1) & (self._closing == self._head_end)
        restricted &= (
            mentions.definiteness.among("bare") & ~tokens.spelled(",", "(")[self._head_end + 1 - tokens.size]
        )
        named = tokens.category[self.bounds[0]].among("PROPN") & mentions.coordinated
        # "The young Texan" is "the Texan", and so is "Texan" beside it. "The young Ida" is "Ida".
        word = tokens.lower[mentions.heads] + self.chains.of
        described = is_among(word, word[mentions.definiteness.among("definite")]) & self._lacks_determiner
        described &= (tokens.personhood[self.bounds[0]] >= 3) & (self.bounds[0] == mentions.heads)
        described &= (tokens.name_gender[mentions.heads] == 0) | mentions.phrases.is_title[mentions.heads]
        return np.where(
            self.by_name,
            described & (self.bounds[0] == self.bounds[1]),
            (self._opening[1] | restricted) & ~named,
        )

    @lazy
    def _lacks_determiner(self) -> Bools:
        return ~self.tokens.category[self.bounds[0]].among("DET", "PRON")

    @lazy
    def is_bare(self) -> Bools:
        """Whether its words are a common noun's, without a determiner."""
        opener = self.tokens.category[self.bounds[0]]
        return self._lacks_determiner & ~self.by_name & ~(opener.among("PROPN") & self.mentions.coordinated)

    @lazy
    def _recased(self) -> Bools:
        """Whether its first word has a capital only because it opens a sentence."""
        tokens, phrases, first = self.tokens, self.mentions.phrases, self.bounds[0]
        opens = (tokens.rows_before == 0) | rolled(tokens.category.among("PUNCT"), 1)
        capital, word = tokens.casing.among("capital"), tokens.lower + tokens.document
        marked = (tokens.category.among("PROPN") | phrases.is_title)[first] | is_among(
            word[first], word[capital & ~opens]
        )
        # A heading gives any word a capital, so one that is also written without is no name.
        common = is_among(word[first], word[tokens.casing.among("lower")]) & ~self.mentions.coordinated
        in_name = rolled(tokens.casing.among("capital", "upper"), -1) & tokens.category.among("NOUN", "PROPN")
        proper = self.by_name | (in_name | (tokens.entity >= 0))[first] | (marked & ~common)
        grammatical = tokens.category.among("DET") | phrases.pronoun_field("form").among("possessive")
        return (opens & capital)[first] & (grammatical[first] | ~proper)

    def text(self, row: int, *, owner: bool = False) -> str | None:
        """Return a mention's words for the middle of a sentence. An owner's end with its head."""
        if (row, owner) not in self._texts:
            first, last = (edge.item(row) for edge in self.bounds)
            whole = not owner or self.by_name[row] or self.mentions.coordinated[row]
            end = last if whole or not self._language.marks_owner_at_end else self._head_end.item(row)
            if text := self.surface.copy(first, end):
                if self._recased[row] and not self._language.keeps_capital(
                    text.split()[0], self.tokens.readings.item(first)
                ):
                    text = text[0].lower() + text[1:]
                if self._needs_article[row] or (end < last and self.is_bare[row]):
                    text = self._language.definite(text)
            self._texts[row, owner] = text
        return self._texts[row, owner]
