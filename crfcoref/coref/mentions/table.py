"""The table of mentions, in the order of their heads."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar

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
    rank_in_run,
)
from crfcoref.coref.cast import GENDERS, Character
from crfcoref.coref.mentions.empty import constructions
from crfcoref.coref.mentions.names import Names
from crfcoref.coref.mentions.phrases import Phrases
from crfcoref.coref.speech.voices import Voices
from crfcoref.crf.labels import Labels
from crfcoref.crf.table import Table, anchor, column, lazy
from crfcoref.syntax.trees import Parsed

# WordNet's numbers for its classes of nouns, counted from 1.
_ANIMAL, _GROUP, _LOCATION, _TIME = 6, 15, 16, 29


class Mentions(Table):
    targets: ClassVar = {"tokens": Parsed}
    default_anchor = "word"

    def __init__(
        self,
        phrases: Phrases,
        voices: Voices,
        heads: Ints,
        coordinated: Bools,
        bounds: tuple[Ints, Ints] | None = None,
        cast: Sequence[Character] = (),
    ) -> None:
        """`bounds` are the first and last tokens, where the input gives them."""
        super().__init__(len(heads))
        self.tokens, self.phrases, self.voices = phrases.tokens, phrases, voices
        self.heads, self.coordinated, self.bounds, self.cast = heads, coordinated, bounds, cast
        self.rows = np.arange(self.size)

    def select(self, rows: Ints) -> Mentions:
        return Mentions(self.phrases, self.voices, self.heads[rows], self.coordinated[rows], cast=self.cast)

    def at(self, tokens: Ints) -> Ints:
        """Return the mention that each token heads or is a part of the name of, or -1."""
        return self._of_token[tokens]

    @lazy
    def _of_token(self) -> Ints:
        headed = np.full(self.tokens.size + 1, -1)
        headed[self.heads[::-1]] = self.rows[::-1]  # a coordination comes after its first member
        return np.where(headed >= 0, headed, headed[np.append(self.phrases.owner, -1)])

    def total(self, per_token: Array) -> Ints:
        """Sum values over each mention's tokens."""
        sums = counts_before(per_token)
        return sums[self.last + 1] - sums[self.first]

    def occurrence(self, keys: Ints) -> tuple[Ints, Ints]:
        """Return how many mentions of the same text with the same key come before each, and after it."""
        order = np.lexsort((keys, self.document))
        groups = (changes(keys[order]) | changes(self.document[order])).cumsum()
        before, after = np.empty((2, self.size), np.int64)
        before[order], after[order] = rank_in_run(groups), rank_in_run(groups[::-1])[::-1]
        return before, after

    @lazy
    def document(self) -> Ints:
        return self.tokens.document[self.heads]

    @lazy
    def sentence(self) -> Ints:
        return self.tokens.sequence[self.heads]

    @lazy
    def paragraph(self) -> Ints:
        return self.tokens.paragraph[self.heads]

    @lazy
    def quotation(self) -> Ints:
        return self.voices.quotation[self.heads]

    @lazy
    def voice(self) -> Ints:
        return self.voices.voice[self.heads]

    @lazy
    def names(self) -> Names:
        return Names(self.phrases, np.where(self.coordinated, -1, self.name), self.cast)

    @anchor("tokens")
    def word(self) -> Ints:
        """Its head."""
        return self.heads

    @anchor("tokens")
    def first(self) -> Ints:
        """Its first token."""
        return (
            self.bounds[0]
            if self.bounds
            else np.where(self._bare, self.heads, self.phrases.first[self.heads])
        )

    @anchor("tokens")
    def last(self) -> Ints:
        """Its last token."""
        if self.bounds:
            return self.bounds[1]
        return np.where(self._bare, self.heads, self.phrases.last(self.heads, self.coordinated))

    @lazy
    def _bare(self) -> Bools:
        return self.kind.among("pronoun", "event")

    @anchor("tokens")
    def name(self) -> Ints:
        """The head of its name: its own head, or that of a name in apposition."""
        return self._head_or_apposed(self.phrases.is_proper)

    @anchor("tokens")
    def given_name(self) -> Ints:
        """The first word of its name after any titles."""
        return self.names.first

    @anchor("tokens")
    def predicate(self) -> Ints:
        """The noun or adjective that it is said to be."""
        tokens, parents = self.tokens, self.tokens.heads[self.heads]
        return np.where(self.is_subject & pick(~tokens.is_verb, parents), parents, -1)

    @anchor("tokens")
    def opener(self) -> Ints:
        """The first token of its sentence."""
        return self.heads - self.tokens.rows_before[self.heads]

    @anchor("tokens")
    def noun(self) -> Ints:
        """The common noun that describes it: its own head, or one in apposition."""
        return self._head_or_apposed(self.tokens.category.among("NOUN"))

    @lazy
    def noun_or_head(self) -> Ints:
        return np.where(self.noun >= 0, self.noun, self.heads)

    def _head_or_apposed(self, marks: Bools) -> Ints:
        apposed = self.tokens.first_child(marks & self.phrases.is_apposed)
        return np.where(marks[self.heads], self.heads, apposed[self.heads])

    @anchor("tokens")
    def determiner(self) -> Ints:
        """Its determiner or possessor."""
        return self.phrases.determiner[self.heads]

    @anchor("tokens")
    def verb(self) -> Ints:
        """The head of the nearest clause that it is in."""
        tokens = self.tokens
        clausal = tokens.is_verb | (tokens.auxiliary >= 0) | (tokens.subject >= 0)
        return tokens.climb(~clausal)[self.heads]

    @anchor("tokens")
    def clause_subject(self) -> Ints:
        """The subject of that clause, or of the clause that it shares its subject with."""
        tokens = self.tokens
        sharing = tokens.relation.among("conj", "xcomp", "advcl") & (tokens.subject < 0)
        return tokens.subject[tokens.climb(sharing)[self.verb]]

    @anchor()
    def holder(self) -> Ints:
        """The mention that it hangs from, as a possessor or modifier does."""
        return np.where(
            self.role.among("possessor", "modifier", "compound"), self.at(self.tokens.heads[self.heads]), -1
        )

    @column
    def kind(self) -> Labels:
        """coordination, pronoun, demonstrative, name, event or nominal."""
        phrases, heads = self.phrases, self.heads
        return Labels.select(
            "nominal",
            coordination=self.coordinated,
            pronoun=phrases.is_pronoun[heads],
            demonstrative=phrases.is_demonstrative[heads],
            name=phrases.is_proper[heads],
            event=self.tokens.is_verb[heads],
        )

    @lazy
    def is_phrase(self) -> Bools:
        """Whether it says what it refers to, unlike a pronoun or a verb."""
        return self.kind.among("name", "nominal", "coordination")

    def _from_table(self, field: str) -> Labels:
        values = self.phrases.pronoun_field(field)[self.heads]
        return Labels(values.names, values.ids * ~self.coordinated)

    @column
    def pronoun(self) -> Labels:
        """The family of a personal pronoun ("she" for "her"), or "-"."""
        return self._from_table("family")

    @column
    def person(self) -> Labels:
        """The person of a personal pronoun, or "-"."""
        return self._from_table("person")

    @column
    def form(self) -> Labels:
        """The form of a personal pronoun, such as possessive or reflexive, or "-"."""
        return self._from_table("form")

    @lazy
    def is_third(self) -> Bools:
        return self.person.among("3")

    @lazy
    def is_participant(self) -> Bools:
        """Whether it is a pronoun for the speaker or the hearer."""
        return self.person.among("1", "2")

    @lazy
    def is_anaphor(self) -> Bools:
        """Whether it is a pronoun whose antecedent the tournament chooses."""
        return self.is_third | self.kind.among("demonstrative")

    @column
    def construction(self) -> Labels:
        """What an "it" may be the empty subject of: weather, extraposed, cleft and so on, or "-"."""
        return constructions(
            self.tokens, self.heads, self.is_neuter & ~self.form.among("possessive", "reflexive")
        )

    @lazy
    def looks_empty(self) -> Bools:
        """Whether it is in one of the constructions that are empty nearly always."""
        return self.construction.among("weather", "answer", "seeming")

    @lazy
    def is_neuter(self) -> Bools:
        return self._from_table("gender").among("neuter")

    @column
    def before(self) -> Labels:
        """What a plural could take up here or a sentence back: a "plural", a "pair" of people, or "-"."""
        plural, third = self.number.among("plural"), ~self.is_participant
        person = (
            third
            & ~plural
            & (self.nature.among("person") | (self.kind.among("name") & (self.determiner < 0)))
        )
        person &= self.role.among("main_subject", "subject", "object", "oblique")
        start = np.maximum(self.sentence.searchsorted(self.sentence - 1), last_marked(changes(self.document)))
        plurals, people = (counts_before(marks) for marks in (plural & third, person))
        return Labels.select("-", plural=plurals[:-1] > plurals[start], pair=people[:-1] - people[start] > 1)

    @lazy
    def is_speaking(self) -> Bools:
        """Whether it is the "I" of a known voice."""
        return self.person.among("1") & ~self.number.among("plural") & (self.voice >= 0)

    @lazy
    def is_called(self) -> Bools:
        """Whether it addresses someone: "Ravi, can you call?"."""
        tokens, first, last = self.tokens, self.first, self.last
        pause = tokens.category.among("PUNCT", "INTJ")
        opens = (tokens.rows_before[first] == 0) | pause[first - 1]
        set_off = (
            opens
            & ~tokens.rolled(~pause, -1)[last]
            & (last - first < 3)
            & self.nature.among("person", "name")
        )
        addressed = np.bincount(self.sentence, self.person.among("2")) > 0
        return self.is_phrase & (
            self.role.among("vocative") | (set_off & addressed[self.sentence] & (self.determiner < 0))
        )

    @lazy
    def is_label(self) -> Bools:
        """Whether it names the speaker of a transcript's turn."""
        return self.voices.labels.owners(self.tokens.size)[self.heads] >= 0

    @column
    def sort(self) -> Ints:
        """The family of a personal pronoun, the word of a demonstrative, or else the kind."""
        other = np.where(self.kind.among("demonstrative"), self.tokens.lower[self.heads], self.kind.codes)
        return np.where(self.kind.among("pronoun"), self.pronoun.codes, other)

    @column
    def number(self) -> Labels:
        """singular, plural or "-"."""
        listed, tagged = self._from_table("number"), self.tagged_number
        suffixed = self.tokens.word_class[self.heads].among("plural")
        return Labels.select(
            "-",
            plural=self.coordinated
            | suffixed
            | listed.among("plural")
            | (tagged.among("plural") & self.is_phrase),
            singular=listed.among("singular")
            | (tagged.among("singular") & ~self.is_open)  # "seu" has the number of the thing owned
            | self.kind.among("event"),
        )

    @lazy
    def tagged_number(self) -> Labels:
        """The number of its head's tag. That is "either" in a language whose nouns do not show it."""
        tag = self.tokens.tag
        return tag[self.heads].mapped(self.tokens.language.number)

    @lazy
    def noun_gender(self) -> Ints:
        """An index into GENDERS, for the grammatical gender that a pronoun or a tag shows."""
        tag, listed = self.tokens.tag, self._from_table("gender")
        tagged = np.array([GENDERS.index(self.tokens.language.gender(name)) for name in tag.names], np.int64)
        own = tagged[tag.ids[self.heads]] * (self.is_phrase & ~self.coordinated)
        return own + listed.among("masculine_noun") + 2 * listed.among("feminine_noun")

    @lazy
    def is_open(self) -> Bools:
        """Whether it is a pronoun that serves people and things alike."""
        return self._from_table("gender").among("masculine_noun", "feminine_noun", "any")

    @lazy
    def stated_gender(self) -> Ints:
        """An index into GENDERS, where a pronoun, title, noun or the cast list leaves no doubt."""
        listed, classes = self._from_table("gender"), self.tokens.word_class
        masculine = listed.among("masculine") | pick(classes.among("man", "male_title"), self.noun)
        feminine = listed.among("feminine") | pick(classes.among("woman", "female_title"), self.noun)
        gender = np.where(self.names.stated_gender > 0, self.names.stated_gender, masculine + 2 * feminine)
        return gender * ~self.coordinated

    @column
    def gender(self) -> Labels:
        """masculine, feminine or "-": as it is stated, or else by the given name or the grammar."""
        guessed = np.where(self.nature.among("person", "name"), self.names.likely_gender, 0)
        guessed = np.where(guessed > 0, guessed, self.noun_gender)
        return Labels(GENDERS, np.where(self.stated_gender > 0, self.stated_gender, guessed))

    @column
    def nature(self) -> Labels:
        """person, animal, group, place, time, thing, "name" for a name of unclear type, or "-"."""
        tokens, named = self.tokens, self.name >= 0
        noun_class, personhood = pick(tokens.noun_class, self.noun), pick(tokens.personhood, self.noun)
        someone = tokens.word_class[self.heads].among("someone")
        typed = self.names.entity_type
        return Labels.select(
            "-",
            person=(self.stated_gender > 0)
            | self.is_participant
            | someone
            | self.is_label
            | (personhood >= 3)
            | typed.among("person"),
            animal=noun_class == _ANIMAL,
            group=(noun_class == _GROUP) | typed.among("organization"),
            place=(noun_class == _LOCATION) | typed.among("place"),
            time=(noun_class == _TIME) | typed.among("time"),
            thing=(noun_class > 0) | self._from_table("gender").among("neuter"),
            name=named,
        )

    @column
    def definiteness(self) -> Labels:
        """definite, indefinite, demonstrative, quantifier, negative, possessed, counted or bare."""
        tokens, determiner = self.tokens, self.determiner
        classes = ("definite", "indefinite", "demonstrative", "quantifier", "negative")
        return Labels.select(
            "bare",
            **{name: pick(tokens.word_class.among(name), determiner) for name in classes},
            possessed=determiner >= 0,
            counted=tokens.first_child(tokens.relation.among("nummod"))[self.heads] >= 0,
        )

    @column
    def role(self) -> Labels:
        """Its grammatical role. A main_subject is that of the sentence's root, or of a verb joined to it."""
        tokens, heads = self.tokens, self.heads
        relation, parent = tokens.relation[heads], tokens.heads[heads]
        main = tokens.heads[tokens.climb(tokens.relation.among("conj", "parataxis"))] < 0
        subject = relation.among("nsubj", "expl")
        return Labels.select(
            "other",
            member=relation.among("conj") & (tokens.subject[heads] < 0)
            | (self.phrases.conjunct[heads] >= 0) & ~self.coordinated,
            main_subject=subject & pick(main, parent),
            subject=subject,
            possessor=tokens.deprel[heads].among("nmod:poss")
            | (relation.among("det") & self.is_open & self.form.among("possessive")),
            predicate=(tokens.auxiliary[heads] >= 0) | relation.among("xcomp"),
            object=relation.among("obj", "iobj"),
            oblique=relation.among("obl"),
            modifier=relation.among("nmod"),
            compound=relation.among("compound", "amod", "flat"),
            root=parent < 0,
            vocative=relation.among("vocative"),
        )

    @lazy
    def is_subject(self) -> Bools:
        return self.role.among("main_subject", "subject")

    @column
    def length(self) -> Ints:
        """Its number of tokens, in steps."""
        return bucket(self.last - self.first + 1, 2, 3, 4, 6, 10)

    @column
    def modifiers(self) -> Ints:
        """The sum of: 1 if it has a modifier before its head, 2 if it has one after."""
        opening = np.maximum(self.first, self.determiner + 1)
        before = self.phrases.name_start[self.heads] > opening
        return before + 2 * (
            self.last
            > self.phrases.name_end[self.heads] + pick(self.tokens.word_class.among("genitive"), self.last)
        )

    @column
    def depth(self) -> Ints:
        """How far its head is below the root of the sentence, up to 5."""
        heads = np.append(self.tokens.heads, -1)
        depth, above = np.zeros(self.size, np.int64), self.heads
        for _ in range(5):
            above = heads[above]
            depth += above >= 0
        return depth

    @column
    def order(self) -> Ints:
        """Its place among the sentence's mentions, in steps."""
        return bucket(rank_in_run(self.sentence), 1, 2, 3, 6)

    @column
    def sentences_in(self) -> Ints:
        """How many sentences of its text come before, in steps."""
        return bucket(self.sentence - self.sentence[last_marked(changes(self.document))], 1, 2, 4)

    @column
    def opens_paragraph(self) -> Bools:
        """Whether it is in the first sentence of a paragraph."""
        return self.sentence == self.sentence[last_marked(changes(self.paragraph))]

    @column
    def ending(self) -> Labels:
        """How its sentence ends: question, stop, or "open" as a heading does."""
        tokens = self.tokens
        last = self.heads + tokens.rows_after[self.heads]
        asks = tokens.spelled("?", "？")
        return Labels.select(
            "open",
            question=asks[last] | asks[np.maximum(last - 1, self.heads)],
            stop=tokens.category[last].among("PUNCT"),
        )

    @column
    def setting(self) -> Labels:
        """Whether it is quoted, bracketed or plain."""
        tokens = self.tokens
        opened, closed = tokens.previous(tokens.spelled("(", "[")), tokens.previous(tokens.spelled(")", "]"))
        return Labels.select("plain", quoted=self.quotation >= 0, bracketed=(opened > closed)[self.heads])

    @lazy
    def key(self) -> Ints:
        """What its repetitions share: the last word of a name, or else the lemma of its head."""
        return np.where(self.names.last_word != 0, self.names.last_word, self.tokens.lemma[self.heads])

    @lazy
    def _occurrences(self) -> tuple[Ints, Ints]:
        return self.occurrence(self.key)

    @column
    def seen(self) -> Ints:
        """How often its head has occurred so far, in steps."""
        return bucket(self._occurrences[0], 1, 2, 4, 8)

    @column
    def ahead(self) -> Ints:
        """How often its head occurs later, in steps."""
        return bucket(self._occurrences[1], 1, 2, 4)

    @column
    def pronoun_ahead(self) -> Bools:
        """Whether an anaphor of its number follows by the next sentence's end."""
        stops, plural = self.sentence.searchsorted(self.sentence + 1, "right"), self.number.among("plural")
        stops = np.minimum(stops, self.document.searchsorted(self.document, "right"))
        many, one = counts_before(self.is_anaphor & plural), counts_before(self.is_anaphor & ~plural)
        return np.where(plural, many[stops] > many[1:], one[stops] > one[1:])

    @column
    def dialogue(self) -> Ints:
        """How much its text looks like unmarked dialogue: short paragraphs and questions, in steps."""
        tokens, count = self.tokens, len(self.tokens.segments.batch)
        words = np.bincount(tokens.document, minlength=count) + 200
        paragraphs = np.bincount(tokens.document, changes(tokens.paragraph), count)
        questions = np.bincount(tokens.document, tokens.spelled("?", "？"), count)
        style = 3 * bucket(paragraphs / words, 1 / 60, 1 / 25) + bucket(questions / words, 1 / 400, 1 / 150)
        return np.where(self.voices.narrated, -1, style)[self.document]

    @lazy
    def is_content(self) -> Bools:
        return self.tokens.category.among("NOUN", "PROPN", "ADJ", "NUM", "VERB", "X")

    @lazy
    def text(self) -> Ints:
        """A code for its content words."""
        return self.total(self.tokens.lower * self.is_content)

    @lazy
    def core(self) -> Ints:
        """A code for its content words up to the end of its head."""
        sums = counts_before(self.tokens.lower * self.is_content)
        return sums[self.phrases.name_end[self.heads] + 1] - sums[self.first]

    @lazy
    def word_set(self) -> Ints:
        """The lemmas of its content words, as bits. Two lemmas may share a bit."""
        return self.bits(self.is_content)

    @lazy
    def specifics(self) -> Ints:
        """The same for its numerals and proper nouns."""
        return self.bits(self.tokens.category.among("NUM", "PROPN"))

    def bits(self, marks: Bools) -> Ints:
        bits = np.append((1 << self.tokens.lemma % 61) * marks, 0)
        return np.bitwise_or.reduceat(bits, np.stack([self.first, self.last + 1], 1).ravel())[::2]
