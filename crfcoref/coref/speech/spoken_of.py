"""Whom "he" and "she" stand for within speech: someone other than the two who are talking."""

from __future__ import annotations

from typing import ClassVar

import numpy as np

from crfcoref.arrays import Bools, Floats, Ints, bucket, pick, rank_in_run, sums_by
from crfcoref.coref.mentions.table import Mentions
from crfcoref.coref.speech.characters import Claims
from crfcoref.coref.speech.turns import Turns
from crfcoref.crf.table import Table, anchor, column, lazy

_MOST, _BACK, _AHEAD = 8, 50, 15
_HELD = 100.0  # more than any other claim weighs
_SCENE = 300  # mentions to either side


class SpokenOf(Table):
    """One row for each such pronoun and character. One of these is the chain that it has so far."""

    targets: ClassVar = {"mentions": Mentions}

    def __init__(self, turns: Turns, states: Floats) -> None:
        """`states` are as `turns` decodes them."""
        self.turns, self.characters, self.mentions = turns, turns.characters, turns.mentions
        self._states, characters, mentions = states, self.characters, self.mentions
        gender = mentions.stated_gender * (mentions.is_third & ~mentions.number.among("plural"))
        pronouns = ((gender > 0) & (mentions.quotation >= 0) & ~mentions.form.among("reflexive")).nonzero()[0]
        places = np.arange(len(pronouns))
        claims: list[Claims] = [(places, characters.of(pronouns), np.full(len(pronouns), _HELD))]
        for own in (1, 2):
            fitting = (
                characters.naming
                & ~characters.narrates
                & (characters.gender != 3 - own)[characters.chains.of]
            )
            chosen = places[gender[pronouns] == own]
            rows = pronouns[chosen]
            owner, character, weight = characters.nearby(
                fitting * (1.0 + (mentions.quotation >= 0)), rows, mentions.document[rows], _BACK, _AHEAD
            )
            claims.append((chosen[owner], character, weight))
        place, self.character, self._weight = characters.foremost(_MOST, *claims)
        self._pronouns, self.quotation = pronouns[place], mentions.quotation[pronouns[place]]
        super().__init__(len(place))

    @lazy
    def roles(self) -> Floats:
        """The probabilities that the character is the speaker, and the addressee, [role, row]."""
        held = self.turns.slots[self.quotation] == self.character[:, None]
        return np.stack([(self._states.sum(axis)[self.quotation] * held).sum(1) for axis in (2, 1)])

    def _around(self, marks: Bools) -> tuple[Ints, Ints]:
        return self.characters.around(marks, self.character, self.pronoun)

    @lazy
    def _phrases(self) -> Bools:
        return self.mentions.is_phrase & ~self.characters.tags.called & ~self.characters.credited

    @lazy
    def _topics(self) -> Bools:
        return self._phrases & (self.mentions.quotation >= 0)

    @lazy
    def _in_speech(self) -> tuple[Ints, Ints]:
        return self._around(self._topics)

    def _words_to(self, rows: Ints) -> Ints:
        gap = np.abs(self.mentions.heads[self.pronoun] - self.mentions.heads[rows])
        return np.where(rows >= 0, bucket(gap, 10, 25, 60, 150, 400, 1000), 7)

    def _quotations_to(self, rows: Ints) -> Ints:
        gap = np.abs(self.quotation - self.mentions.quotation[rows])
        return np.where(rows >= 0, bucket(gap, 1, 2, 3, 5, 9, 20), 7)

    def _rank(self, rows: Ints) -> Ints:
        order = np.lexsort((-rows, self.roles.sum(0) > 0.5, self.pronoun))
        ranks = np.empty_like(order)
        ranks[order] = np.minimum(rank_in_run(self.pronoun[order]), 3)
        return np.where(rows >= 0, ranks, 4)

    def _count(self, marks: Bools, reach: int = _SCENE) -> Ints:
        starts, stops = (
            np.maximum(self.pronoun - reach, 0),
            np.minimum(self.pronoun + reach, self.mentions.size),
        )
        return bucket(self.characters.count(marks, self.character, starts, stops), 1, 2, 4, 8)

    @anchor("mentions")
    def pronoun(self) -> Ints:
        """The pronoun."""
        return self._pronouns

    @anchor("mentions")
    def antecedent(self) -> Ints:
        """Its antecedent so far."""
        return self.characters.chains.links[self.pronoun]

    @anchor("mentions")
    def last(self) -> Ints:
        """The character's last noun phrase, calls and tags aside."""
        return self._around(self._phrases)[0]

    @anchor("mentions")
    def last_quoted(self) -> Ints:
        """Its last one within speech."""
        return self._in_speech[0]

    @column
    def held(self) -> Ints:
        """If the pronoun is in this chain so far, its confidence in steps. Otherwise -1."""
        sure = bucket(self.turns.confidence[self.pronoun], 0.2, 0.4, 0.6, 0.8)
        return np.where(self.characters.of(self.pronoun) == self.character, sure, -1)

    @column
    def votes(self) -> Ints:
        """The share of the quotation's like pronouns that are in this chain so far, in steps."""
        runs = 3 * self.quotation + self.mentions.stated_gender[self.pronoun]
        _, group = np.unique(runs * self.mentions.size + self.character, return_inverse=True)
        held = self.held >= 0
        return bucket(sums_by(group, held)[group] / sums_by(runs, held)[runs], 0.01, 0.4, 0.7, 1)

    @column
    def standing(self) -> Ints:
        """How often the character is named, in steps; -1 if it has no noun phrase at all."""
        described = self.characters.chains.totals(self.mentions.is_phrase)[self.character] > 0
        return np.where(described, bucket(self.characters.namings[self.character], 1, 3, 10, 50), -1)

    @column
    def fits(self) -> Ints:
        """Whether its gender is the pronoun's (1), unknown (0) or the other (-1)."""
        return self.characters.agreement(self.character, self.pronoun)

    @column
    def speaks(self) -> Ints:
        """The probability that it speaks the quotation, in steps."""
        return bucket(self.roles[0], 0.02, 0.1, 0.4, 0.8)

    @column
    def hears(self) -> Ints:
        """The same that it is addressed."""
        return bucket(self.roles[1], 0.02, 0.1, 0.4, 0.8)

    @column
    def bound(self) -> Ints:
        """Whether it is the subject of the pronoun's clause."""
        subject = self.mentions.at(self.mentions.clause_subject[self.pronoun])
        return (
            (self.characters.of(subject) == self.character)
            & (subject != self.pronoun)
            & pick(self.mentions.is_phrase, subject)
        )

    @column
    def last_words(self) -> Ints:
        """The tokens since its last noun phrase, in steps."""
        return self._words_to(self.last)

    @column
    def last_rank(self) -> Ints:
        """Its place among the candidates by that, with the two who are talking last."""
        return self._rank(self.last)

    @column
    def last_quotations(self) -> Ints:
        """The quotations since it was spoken of, in steps."""
        return self._quotations_to(self.last_quoted)

    @column
    def quoted_rank(self) -> Ints:
        """Its place by that."""
        return self._rank(self.last_quoted)

    @column
    def next_quotations(self) -> Ints:
        """The quotations until it is spoken of again, in steps."""
        return self._quotations_to(self._in_speech[1])

    @column
    def topicality(self) -> Ints:
        """How often it is spoken of around here, in steps."""
        return self._count(self._topics)

    @column
    def salience(self) -> Ints:
        """How much it is named around the pronoun, in steps."""
        return bucket(self._weight % _HELD, 0.03, 0.1, 0.2, 0.4, 0.7, 1.1, 1.6, 2.4)

    @column
    def pronouns_near(self) -> Ints:
        """How many other pronouns of the speech close by are in its chain so far, in steps."""
        return self._count(self.mentions.is_third & (self.mentions.quotation >= 0), _SCENE // 6)

    @column
    def speeches(self) -> Ints:
        """How often the text names it as a speaker, in steps."""
        return bucket(self.characters.chains.totals(self.characters.credited)[self.character], 1, 4, 15, 50)

    @column
    def presence(self) -> Ints:
        """How often it is named as a speaker, or called, around here, in steps."""
        return self._count(self.characters.credited | self.characters.tags.called)

    @column
    def fiction(self) -> Ints:
        """As for `turns`."""
        return self.turns.genre[self.quotation]
