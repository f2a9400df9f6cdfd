"""The columns of a mention and one of its candidates. Every linker chooses from these."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import ClassVar

import numpy as np

from crfcoref.arrays import (
    Array,
    Bools,
    Ints,
    bucket,
    changes,
    counts_before,
    is_among,
    last_marked,
    pick,
    rank_in_run,
)
from crfcoref.coref.candidates import Candidates
from crfcoref.coref.mentions.table import Mentions
from crfcoref.crf.labels import Labels
from crfcoref.crf.table import Table, anchor, column

_PART_SIZE = 200_000


class Pairs(Table):
    targets: ClassVar = {"mentions": Mentions}

    def __init__(self, mentions: Mentions, candidates: Candidates) -> None:
        super().__init__(len(candidates))
        self.mentions, self.tokens, self.candidates = mentions, mentions.tokens, candidates

    def over(self, candidates: Candidates) -> Pairs:
        """Return the same kind of table for other pairs."""
        return type(self)(self.mentions, candidates)

    def parts(self) -> Iterator[Pairs]:
        """Cut the table between anaphors, so that a long text never has all its columns in memory."""
        if self.size <= _PART_SIZE:
            yield self
            return
        anaphors = self.candidates.anaphors
        cuts = [*anaphors.searchsorted(anaphors[::_PART_SIZE]).tolist(), self.size]
        for start, stop in pairwise(cuts):
            yield self.over(self.candidates[start:stop])

    def both(self, values: Array) -> tuple[Array, Array]:
        """Return a value of each mention for the anaphors, and for the candidates."""
        return values[self.anaphor], values[self.candidate]

    def same(self, values: Array) -> Bools:
        """Mark the pairs whose values are equal, and not 0."""
        ours, theirs = self.both(values)
        return (ours == theirs) & (ours != 0)

    def gap(self, values: Ints) -> Ints:
        return values[self.anaphor] - values[self.candidate]

    def nearer(self, marks: Bools) -> Ints:
        """Count the marked pairs of the same anaphor whose candidates are nearer."""
        counts = counts_before(marks)[:-1]
        return counts - counts[last_marked(changes(self.anaphor))]

    @anchor("mentions")
    def anaphor(self) -> Ints:
        """The mention that seeks an antecedent."""
        return self.candidates.anaphors

    @anchor("mentions")
    def candidate(self) -> Ints:
        """The mention that might be its antecedent."""
        return self.candidates.antecedents

    @column
    def sentences_back(self) -> Ints:
        """The distance in sentences, in steps; -1 for a candidate after the anaphor."""
        steps = bucket(self.gap(self.mentions.sentence), 1, 2, 3, 4, 6, 10, 20)
        return np.where(self.candidate > self.anaphor, -1, steps)

    @column
    def nearness(self) -> Ints:
        """The same, counted only up to 2."""
        return np.minimum(self.sentences_back, 2)

    @column
    def words_back(self) -> Ints:
        """The distance in tokens, in steps."""
        return bucket(self.gap(self.mentions.heads), 0, 2, 3, 5, 8, 12, 17, 24, 34, 50, 80, 150, 400)

    @column
    def mentions_back(self) -> Ints:
        """The distance in mentions, in steps."""
        return bucket(self.anaphor - self.candidate, 0, 2, 3, 4, 6, 9, 14, 22, 40, 100)

    @column
    def paragraphs_back(self) -> Ints:
        """The distance in paragraphs, up to 5; -1 in a text of one paragraph."""
        mentions = self.mentions
        several = np.bincount(mentions.document, changes(mentions.paragraph)) > 1
        return np.where(
            several[mentions.document[self.anaphor]], np.minimum(self.gap(mentions.paragraph), 5), -1
        )

    @column
    def rank(self) -> Ints:
        """How many candidates are nearer, in steps."""
        return bucket(rank_in_run(self.anaphor), 1, 2, 3, 4, 6, 9, 13)

    @column
    def like_pronouns_between(self) -> Ints:
        """How many nearer candidates are pronouns of the anaphor's family, up to 3."""
        return np.minimum(self.nearer(self.same(self.mentions.sort)), 3)

    @column
    def agreeing_between(self) -> Ints:
        """How many nearer candidates agree with the anaphor in number, gender and personhood, up to 4."""
        return np.minimum(self.nearer(self._agrees), 4)

    @column
    def subjects_between(self) -> Ints:
        """How many of those are subjects, up to 3."""
        return np.minimum(self.nearer(self._agrees & self.mentions.is_subject[self.candidate]), 3)

    @property
    def _agrees(self) -> Bools:
        mentions = self.mentions
        plural, person = mentions.number.among("plural"), mentions.nature.among("person")
        alike = (self.gap(1 * person) == 0) | plural[self.anaphor]
        return (
            (self.gap(1 * plural) == 0)
            & alike
            & (self.gender_match >= 0)
            & ~mentions.kind.among("event")[self.candidate]
        )

    @column
    def heads_between(self) -> Ints:
        """How many nearer candidates have the anaphor's head, up to 3."""
        return np.minimum(self.nearer(self.same(self.mentions.key)), 3)

    @column
    def names_between(self) -> Ints:
        """How many nearer candidates are names that could be of the anaphor's nature, up to 3."""
        mentions = self.mentions
        fitting = self.same_nature | mentions.nature.among("name")[self.candidate]
        return np.minimum(self.nearer(fitting & (mentions.name >= 0)[self.candidate]), 3)

    @column
    def gender_match(self) -> Ints:
        """1 if their genders agree, -1 if they differ, 0 if either is unknown."""
        ours, theirs = self.both(self.mentions.gender.ids)
        return np.where(ours == theirs, 1, -1) * (ours * theirs > 0)

    @column
    def same_number(self) -> Bools:
        """Whether their numbers agree."""
        return self.gap(self.mentions.number.ids) == 0

    @column
    def same_nature(self) -> Bools:
        """Whether both are people, both places, and so on."""
        return self.gap(self.mentions.nature.ids) == 0

    @column
    def match(self) -> Labels:
        """The closest way in which their words match, from "text" (all content words) down to "-"."""
        mentions, names, tokens = self.mentions, self.mentions.names, self.tokens
        first, last = self.both(names.first_word), self.both(names.last_word)
        return Labels.select(
            "-",
            text=self.same(mentions.text),
            core=self.same(mentions.core),
            name=self.same(names.bare),
            head=self.same(mentions.key),
            noun=self.same(pick(tokens.lemma, np.where(mentions.noun >= 0, mentions.noun, names.last))),
            acronym=self.same(names.initials) & np.not_equal(*self.both(names.is_acronym)),
            first_word=self.same(names.first_word),
            name_part=(first[0] != 0) & ((first[0] == last[1]) | (last[0] == first[1])),
        )

    @column
    def meaning(self) -> Labels:
        """How their heads are related: synonym, hypernym (the anaphor's is broader), hyponym and so on."""
        tokens, noun = self.tokens, self.mentions.noun_or_head
        sense, above = self.both(tokens.sense[noun]), self.both(tokens.hypernym[noun])
        known = (sense[0] > 0) & (sense[1] > 0)
        return Labels.select(
            "-",
            synonym=known & (sense[0] == sense[1]),
            hypernym=known & ((sense[0] == above[1]) | (sense[0] == tokens.concept[noun][self.candidate])),
            hyponym=known & (above[0] == sense[1]),
            cluster=self.same(tokens.cluster[noun]),
            sibling=known & (above[0] == above[1]),
            concept=self.same(tokens.concept[noun]),
            noun_class=self.same(tokens.noun_class[noun]),
        )

    @column
    def words(self) -> Labels:
        """The anaphor's content words beside the candidate's: same, fewer, more, shared or apart."""
        return _set_relation(*self.both(self.mentions.word_set))

    @column
    def specifics(self) -> Labels:
        """The same for numerals and proper nouns, with "none" where the anaphor has none."""
        return _set_relation(*self.both(self.mentions.specifics))

    @column
    def same_determiner(self) -> Bools:
        """Whether they have the same determiner or possessor."""
        return self.same(pick(self.tokens.lower, self.mentions.determiner))

    @column
    def predicate_match(self) -> Labels:
        """How what the anaphor is said to be fits the candidate: lemma, concept, noun_class or no."""
        tokens, mentions = self.tokens, self.mentions
        nominal = pick(tokens.category.among("NOUN", "PROPN"), mentions.predicate)
        ours = np.where(nominal, mentions.predicate, -1)[self.anaphor]
        theirs = mentions.noun_or_head[self.candidate]
        ways = {name: getattr(tokens, name) for name in ("lemma", "concept", "noun_class")}
        matches = {
            name: (values[ours] == values[theirs]) & (values[ours] != 0) for name, values in ways.items()
        }
        return Labels.select("no", none=ours < 0, **matches)

    @column
    def attested(self) -> Bools:
        """Whether the candidate's head stands in the anaphor's role and governor elsewhere in the text."""
        mentions = self.mentions
        slot = (
            pick(self.tokens.lemma, self.tokens.heads[mentions.heads]) * 2
            + mentions.is_subject
            + mentions.document * 2
        )
        return is_among(
            slot[self.anaphor] + mentions.key[self.candidate], (slot + mentions.key)[mentions.is_phrase]
        )

    @column
    def same_tense(self) -> Bools:
        """Whether the first verbs of their clauses have one tag."""
        tokens, verb = self.tokens, self.mentions.verb
        return self.same(
            tokens.tag.codes[np.where(tokens.auxiliary[verb] >= 0, tokens.auxiliary[verb], verb)]
        )

    @column
    def same_role(self) -> Bools:
        """Whether they have the same grammatical role."""
        return self.gap(self.mentions.role.ids) == 0

    @column
    def same_case(self) -> Bools:
        """Whether they have the same preposition."""
        return self.same(pick(self.tokens.lower, self.tokens.case[self.mentions.heads]))

    @column
    def cataphora(self) -> Bools:
        """Whether the candidate comes after the anaphor."""
        return self.candidate > self.anaphor

    @column
    def same_verb(self) -> Bools:
        """Whether the verbs of their clauses have one lemma."""
        return self.same(self.tokens.lemma[self.mentions.verb]) & (self.gap(self.mentions.verb) != 0)

    @column
    def same_governor(self) -> Bools:
        """Whether they hang from words with one lemma."""
        return self.same(pick(self.tokens.lemma, self.tokens.heads[self.mentions.heads]))

    @column
    def structure(self) -> Labels:
        """How they are related in the tree, if they share a sentence."""
        tokens, mentions = self.tokens, self.mentions
        head, other = self.both(mentions.heads)
        parent, other_parent = self.both(tokens.heads[mentions.heads])
        verb, other_verb = self.both(mentions.verb)
        first, last = self.both(mentions.first), self.both(mentions.last)
        governs = (
            (other_parent >= 0)
            & (tokens.left_edge[other_parent] <= head)
            & (head <= tokens.right_edge[other_parent])
        )
        return Labels.select(
            "same_sentence",
            apart=self.gap(mentions.sentence) != 0,
            holds_candidate=(first[0] <= other) & (other <= last[0]),
            inside_candidate=(first[1] <= head) & (head <= last[1]),
            predicated=(parent == other) | (other_parent == head),
            siblings=parent == other_parent,
            clause_subject=mentions.clause_subject[self.anaphor] == other,
            same_clause=verb == other_verb,
            higher_clause=tokens.heads[verb] == other_verb,
            lower_clause=tokens.heads[other_verb] == verb,
            commands=governs,
        )

    @column
    def quoting(self) -> Labels:
        """Which of them are quoted: neither, one, next, next_but_one, both, anaphor or candidate."""
        ours, theirs = self.both(self.mentions.quotation)
        return Labels.select(
            "both",
            neither=(ours < 0) & (theirs < 0),
            one=ours == theirs,
            anaphor=theirs < 0,
            candidate=ours < 0,
            next=ours - theirs == 1,
            next_but_one=ours - theirs == 2,
        )


def _set_relation(ours: Ints, theirs: Ints) -> Labels:
    common = ours & theirs
    return Labels.select(
        "apart",
        none=ours == 0,
        same=ours == theirs,
        fewer=common == ours,
        more=common == theirs,
        shared=common != 0,
    )
