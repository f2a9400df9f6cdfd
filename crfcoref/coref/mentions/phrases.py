"""Noun phrases read off the dependency trees: where mentions might be, and what their parts are."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from crfcoref.arrays import (
    Bools,
    Ints,
    best_in_groups,
    counts_before,
    last_marked,
    next_marked,
    pick,
    ranges,
    rolled,
)
from crfcoref.coref.cast import Character
from crfcoref.crf.labels import Labels
from crfcoref.crf.table import lazy
from crfcoref.syntax.trees import Parsed

LONGEST_PHRASE = 60
"""The most tokens that a mention reaches to either side of its head."""
TITLES = ("male_title", "female_title", "title")

_ARGUMENTS = ("nsubj", "obj", "iobj", "obl", "nmod", "root", "conj", "appos", "dislocated", "vocative")


class Phrases:
    """Arrays over tokens. Most are meaningful only for a token that heads a phrase."""

    def __init__(self, tokens: Parsed, cast: Sequence[Character] = ()) -> None:
        self.tokens = tokens
        self._names = [name.lower() for character in cast for name in (character.name, *character.aliases)]
        self.rows = np.arange(tokens.size)

    def pronoun_field(self, field: str) -> Labels:
        """Return a column of the language's pronoun table; "-" for other words."""
        return Labels(self.tokens.language.pronoun_fields[field], self._pronoun_rows)

    @lazy
    def _pronoun_rows(self) -> Ints:
        return self.tokens.vocabulary.pronoun.ids[self.tokens.ids] * self.is_pronoun

    @lazy
    def is_pronoun(self) -> Bools:
        tokens = self.tokens
        listed = tokens.vocabulary.pronoun.ids[tokens.ids] > 0
        # "US", "a mine" and "Chapter I" are spelled like pronouns. A tagger's slip must not lose a real one.
        other_word = tokens.category.among("NOUN", "PROPN", "NUM") & (
            ~tokens.casing.among("lower") | (self.determiner >= 0)
        )
        heading = tokens.rolled(tokens.category.among("NOUN", "PROPN") & ~tokens.casing.among("lower"), 1)
        other_word |= tokens.spelled("i") & heading & (tokens.rows_before > 0) & (tokens.rows_after < 2)
        # In Portuguese, "o" is also an article and a demonstrative. Possessives are tagged as articles are.
        owning = tokens.vocabulary.pronoun.renamed(tokens.language.pronoun_fields["form"]).among("possessive")
        article = [tag.startswith(("DET+", "PRON+Dem")) for tag in tokens.tag.names]
        other_word |= np.array(article, bool)[tokens.tag.ids] & ~owning[tokens.ids]
        personal = listed & ~other_word & ~tokens.category.among("ADP", "ADV", "SCONJ")
        return personal | self._are_clitics(listed & ~personal) if any(article) else personal

    def _are_clitics(self, doubtful: Bools) -> Bools:
        """Mark the pronouns that only look like articles: after a verb's hyphen, or before a finite verb."""
        tokens, segments = self.tokens, self.tokens.segments
        finite = np.array(["+Fin" in tag for tag in tokens.tag.names])[tokens.tag.ids]
        found = doubtful & tokens.rolled(finite, -1) & (segments.starts != rolled(segments.starts, 1))
        rows = (doubtful & tokens.rolled(tokens.is_verb, 1)).nonzero()[0]
        found[rows] |= np.array(
            [segments.batch.text[at - 1] == "-" for at in segments.starts[rows].tolist()], bool
        )
        return found

    @lazy
    def is_demonstrative(self) -> Bools:
        tokens = self.tokens
        standing = tokens.relation.among(*_ARGUMENTS, "expl") & tokens.category.among("DET", "PRON")
        relative = pick(tokens.deprel.among("acl:relcl"), tokens.heads) & tokens.precedes_head
        return tokens.word_class.among("demonstrative") & standing & ~relative

    @lazy
    def is_proper(self) -> Bools:
        tokens = self.tokens
        proper = tokens.category.among("PROPN") & ~tokens.word_class.among("endearment")
        # The tagger carries a name on into the word after it: "Mr. Hale marry".
        trailing = tokens.casing.among("lower") & tokens.rolled(proper & tokens.casing.among("capital"), 1)
        proper &= ~trailing | tokens.rolled(proper | tokens.casing.among("capital"), -1)
        if self._names:
            # The tagger takes "Sparrow smiled" to be about a bird.
            proper |= (
                tokens.spelled(*self._names) & tokens.category.among("NOUN") & ~tokens.casing.among("lower")
            )
        if "entities_are_names" in tokens.language.traits:
            proper = proper | ((tokens.entity >= 0) & tokens.category.among("NOUN"))
        return (proper | self.is_postposed_title) & ~self.is_pronoun

    @lazy
    def is_postposed_title(self) -> Bools:
        """Whether it is a title that follows its surname: 王教授, 李小姐."""
        tokens = self.tokens
        if "surname_first" not in tokens.language.traits:
            return np.zeros(tokens.size, bool)
        named = tokens.rolled(tokens.entity_type.among("person") & (tokens.heads == self.rows + 1), 1)
        return named & tokens.word_class.among(*TITLES, "man", "woman")

    @lazy
    def is_title(self) -> Bools:
        return self.tokens.word_class.among(*TITLES) & ~self.tokens.casing.among("lower")

    @lazy
    def is_gendered_title(self) -> Bools:
        return self.is_title & self.tokens.word_class.among(*TITLES[:2]) & ~self.is_postposed_title

    @lazy
    def continues_name(self) -> Bools:
        """Whether a token and the one before are words of one name."""
        tokens, word = self.tokens, self.is_proper | self.is_title
        word = word | (
            tokens.spelled("-") & ~tokens.spaced & tokens.rolled(word, 1) & tokens.rolled(word, -1)
        )
        # "In May Anna left" holds two names: neither word hangs from within their run.
        part = tokens.relation.among("flat", "compound", "punct", "amod", "appos") | tokens.deprel.among(
            "nmod:desc"
        )
        same_entity = (tokens.entity >= 0) & (tokens.entity == rolled(tokens.entity, 1))
        attached = part | tokens.rolled(part, 1) | same_entity
        # What stands before a title is no part of the name: "Fetch Miss Bates", "Poor Harriet".
        titled = self.is_gendered_title & tokens.rolled(self.is_proper, -1) & ~tokens.rolled(self.is_title, 1)
        endeared = tokens.rolled(tokens.word_class.among("endearment"), 1)
        continues = word & tokens.rolled(word, 1) & attached & ~titled & ~endeared
        # "The envoy to Chile Ana Reis" holds a place and a person.
        kind = tokens.entity_type
        continues &= ~(kind.among("person") & rolled(kind.among("place"), 1) & ~self.is_title)
        if "entities_are_names" in tokens.language.traits:
            continues |= same_entity
        return continues & (tokens.rows_before > 0)

    @lazy
    def name_start(self) -> Ints:
        return last_marked(~self.continues_name)

    @lazy
    def name_end(self) -> Ints:
        ends = np.append(~self.continues_name[1:], True).nonzero()[0]
        return ends[counts_before(~self.continues_name)[1:] - 1]

    @lazy
    def name_head(self) -> Ints:
        """The first word of each token's name that hangs from outside it. A lone token is its own."""
        heads = self.tokens.heads
        outward = ((heads < self.name_start) | (heads > self.name_end)).nonzero()[0][::-1]
        chosen = self.rows.copy()
        chosen[self.name_start[outward]] = outward
        return chosen[self.name_start]

    @lazy
    def is_apposed(self) -> Bools:
        """Whether a noun only describes or names the phrase that it hangs from: "Jo Pike, a vet"."""
        tokens = self.tokens
        noun = tokens.category.among("NOUN", "PROPN")
        bracketed = pick(tokens.spelled("("), tokens.left_edge)
        # Two names with a comma between them are more often a list.
        two_names = self.is_proper & pick(self.is_proper, tokens.heads) & (self.determiner < 0) & ~bracketed
        described = tokens.relation.among("appos") & ~tokens.precedes_head & ~two_names
        # So are a thing and a person with a title: "the same moment Mr. Cole came".
        thing = (tokens.personhood == 1) & ~self.is_proper
        described &= ~(self.is_gendered_title[self.name_start] & pick(thing, tokens.heads))
        semicolon = tokens.spelled(";")
        described &= ~(semicolon[tokens.left_edge] | semicolon[tokens.left_edge - 1])
        described |= (
            tokens.category.among("NOUN")
            & tokens.precedes_head
            & (
                tokens.deprel.among("nmod:desc")
                | (tokens.relation.among("compound") & (tokens.personhood >= 3))
            )
            & pick(self.is_proper, tokens.heads)
        )
        return noun & described & pick(noun, tokens.heads)

    @lazy
    def owner(self) -> Ints:
        """The head of the phrase that each token belongs to as part of a name or as an apposition."""
        if "appositions_are_mentions" in self.tokens.language.traits:
            return self.name_head
        host = self.tokens.climb(self.is_apposed)[self.name_head]
        return self.name_head[host]

    @lazy
    def is_head(self) -> Bools:
        """Whether a token may head a noun phrase."""
        tokens, category = self.tokens, self.tokens.category
        noun = category.among("NOUN") & ~tokens.relation.among("compound", "fixed", "goeswith", "flat")
        headless = category.among("NUM", "DET", "ADJ") & tokens.relation.among(*_ARGUMENTS)
        headless &= ~tokens.relation.among("root", "conj") | category.among("NUM") | (self.determiner >= 0)
        headless &= ~pick(tokens.deprel.among("acl:relcl"), tokens.heads) | ~category.among("DET")
        headless &= ~tokens.word_class.among("relative")
        nominal = (noun | headless | self.is_proper) & (self.owner == self.rows)
        return nominal | self.is_pronoun | self.is_demonstrative

    @lazy
    def is_event(self) -> Bools:
        """Whether a token is the verb of a clause that "it" or "this" might sum up."""
        tokens = self.tokens
        return (
            tokens.category.among("VERB")
            & tokens.relation.among("root", "conj", "parataxis", "ccomp")
            & ~self.is_head
        )

    @lazy
    def determiner(self) -> Ints:
        tokens = self.tokens
        return tokens.last_child(tokens.relation.among("det") | tokens.deprel.among("nmod:poss"))

    @lazy
    def conjunct(self) -> Ints:
        """The next noun phrase that it is coordinated with, or -1."""
        tokens = self.tokens
        nominal = tokens.category.among("NOUN", "PROPN", "PRON") & (tokens.subject < 0)
        return tokens.first_child(tokens.relation.among("conj") & nominal)

    @lazy
    def first(self) -> Ints:
        """The first token of its phrase."""
        tokens = self.tokens
        modifier = tokens.relation.among("det", "amod", "compound", "nummod", "nmod", "flat")
        child = tokens.first_child(modifier & tokens.precedes_head)
        first = np.minimum(np.where(child >= 0, tokens.left_edge[child], self.rows), self.name_start)
        # A preposition that is wrongly hung from a modifier would come along with it.
        stray = tokens.category.among("ADP", "CCONJ", "PUNCT") & ~tokens.spelled('"', "'", "(")
        return next_marked(~stray)[np.maximum(first, self.rows - LONGEST_PHRASE)].clip(max=self.rows)

    def last(self, heads: Ints, coordinated: Bools) -> Ints:
        """Return the last token of each phrase, with or without the phrases that it is coordinated with."""
        tokens = self.tokens
        modifier = tokens.relation.among("nmod", "acl", "appos", "flat", "compound", "nummod", "amod", "case")
        modifier = modifier & ~tokens.precedes_head
        early = self.rows < pick(np.where(self.conjunct >= 0, self.conjunct, tokens.size), tokens.heads)
        own = tokens.last_child(modifier & early)
        shared = tokens.last_child(modifier | (tokens.relation.among("conj") & (tokens.subject < 0)))
        child = np.where(coordinated, shared[heads], own[heads])
        last = np.maximum(np.where(child >= 0, tokens.right_edge[child], heads), self.name_end[heads])
        solid = last_marked(~tokens.category.among("PUNCT") | tokens.spelled(")", "]"))
        return np.maximum(solid[np.minimum(last, heads + LONGEST_PHRASE)], heads)

    def head_of(self, starts: Ints, stops: Ints) -> Ints:
        """Return the head of each span: the first token that hangs from outside it, a noun if it can be."""
        tokens = self.tokens
        span, rows = ranges(starts, np.maximum(stops, starts + 1))
        outward = (tokens.heads[rows] < starts[span]) | (tokens.heads[rows] >= stops[span])
        merit = 4.0 * outward + 2 * self.is_head[rows] + tokens.category.among("NOUN", "PROPN", "VERB")[rows]
        merit -= 5 * tokens.category.among("PUNCT", "DET", "ADP", "PART")[rows]
        return rows[best_in_groups(merit, span)]
