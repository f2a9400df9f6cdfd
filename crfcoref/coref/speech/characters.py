"""Chains seen as the people of a story: who has a name, who speaks, and who is around at some place."""

from __future__ import annotations

import numpy as np

from crfcoref.arrays import (
    Bools,
    Floats,
    Ints,
    best_in_groups,
    counts_before,
    last_marked,
    next_marked,
    pick,
    ranges,
    rank_in_run,
    roots_of,
    sums_by,
)
from crfcoref.coref.chains import Chains
from crfcoref.coref.speech.tags import Tags
from crfcoref.crf.table import lazy

_STRAY = 10

Claims = tuple[Ints, Ints, Floats]
"""Places in some list, characters, and their weights there."""


class Characters:
    """A character is a chain, known by one of its mentions."""

    def __init__(self, chains: Chains, tags: Tags) -> None:
        self.chains, self.tags, self.mentions = chains, tags, chains.mentions

    def of(self, rows: Ints) -> Ints:
        """Return the character of each mention; -1 for -1."""
        return pick(self.chains.of, rows, -1)

    @lazy
    def narrates(self) -> Bools:
        """Mark the narrator's "I"."""
        return self.mentions.is_speaking & (self.mentions.voice == 0)

    @lazy
    def naming(self) -> Bools:
        """Mark the mentions that leave no doubt who is meant: someone's name, and the narrator's "I"."""
        mentions = self.mentions
        single = mentions.names.present & ~mentions.number.among("plural")
        names, totals = single & mentions.nature.among("person", "name", "animal"), self.chains.totals
        # A name that has strayed among scores of "the old lady" does not tell who she is.
        return (
            names & (totals(names) * _STRAY >= totals(mentions.is_phrase))[self.chains.of]
        ) | self.narrates

    @lazy
    def namings(self) -> Ints:
        """How often each character is named."""
        return self.chains.totals(self.naming)

    @lazy
    def is_narrator(self) -> Bools:
        return self.chains.totals(self.narrates) > 0

    @lazy
    def gender(self) -> Ints:
        """An index into GENDERS for each character: as stated, or by its pronouns, or by its given name."""
        mentions = self.mentions
        sign = np.array([0, 1, -1])[mentions.gender.ids]
        stated, taken, guessed = (
            sums_by(self.chains.of, sign * marks, mentions.size)
            for marks in (
                mentions.is_phrase & (mentions.stated_gender > 0),
                mentions.is_third,
                mentions.is_phrase,
            )
        )
        clear = np.abs(taken) > 0.5 * self.chains.totals(mentions.is_third & (sign != 0))
        verdict = np.select([stated != 0, clear], [stated, taken], guessed)
        return (verdict > 0) + 2 * (verdict < 0)

    def agreement(self, characters: Ints, rows: Ints) -> Ints:
        """Return 1 where a character has a mention's gender, -1 where it has the other, and else 0."""
        sign = np.array([0, 1, -1])
        return sign[pick(self.gender, characters)] * sign[pick(self.mentions.gender.ids, rows)]

    @lazy
    def credited(self) -> Bools:
        """Mark the names that are said to speak a quotation."""
        marks = np.zeros(self.mentions.size + 1, bool)
        marks[self.tags.speaker] = True
        return marks[:-1] & self.naming

    def around(self, marks: Bools, characters: Ints, rows: Ints) -> tuple[Ints, Ints]:
        """Return each character's last marked mention before a row and its first from there on, or -1."""
        chains, marked = self.chains, marks[self.chains.members]
        place, members = chains.place(characters, rows), np.append(chains.members, -1)
        last = members[np.append(-1, last_marked(marked))[place]]
        first = members[np.append(next_marked(marked), len(marked))[place]]
        return np.where(self.of(last) == characters, last, -1), np.where(
            self.of(first) == characters, first, -1
        )

    def count(self, marks: Bools, characters: Ints, starts: Ints, stops: Ints) -> Ints:
        """Count each character's marked mentions in a range of rows."""
        counts, place = counts_before(marks[self.chains.members]), self.chains.place
        return counts[place(characters, stops)] - counts[place(characters, starts)]

    def nearby(self, weights: Floats, rows: Ints, texts: Ints, back: int, ahead: int) -> Claims:
        """Weigh the mentions around each row by their nearness."""
        pool = weights.nonzero()[0]
        place, documents = pool.searchsorted(rows), self.mentions.document[pool]
        owner, at = ranges(
            np.maximum(place - back, documents.searchsorted(texts)),
            np.minimum(place + ahead, documents.searchsorted(texts, "right")),
        )
        steps = at - place[owner]
        distance = np.where(steps < 0, -steps, (steps + 1) * back / ahead)
        return owner, self.chains.of[pool[at]], weights[pool[at]] / (2 + distance)

    def foremost(self, most: int, *claims: Claims) -> Claims:
        """Sum the claims, and keep for each place the `most` heaviest characters."""
        owner, character, weight = map(np.concatenate, zip(*claims, strict=True))
        real = character >= 0
        keys, group = np.unique((owner * self.mentions.size + character)[real], return_inverse=True)
        totals = sums_by(group, weight[real])
        owner, character = np.divmod(keys, self.mentions.size)
        order = np.lexsort((-totals, owner))
        order = order[rank_in_run(owner[order]) < most]
        return owner[order], character[order], totals[order]

    def joined(self, ours: Ints, theirs: Ints) -> Characters:
        """Return the characters with each of `ours` made a part of one of `theirs`. These form no cycle."""
        return Characters(self.chains.linked(ours, theirs), self.tags) if len(ours) else self

    def given(self, pronouns: Ints, characters: Ints) -> Characters:
        """Return the characters with these pronouns, and their reflexives, moved to them; -1 is nobody."""
        chains, rows = self.chains, self.mentions.rows
        moves = chains.of[pronouns] != characters
        if not moves.any():
            return self
        moved = np.zeros(len(rows), bool)
        moved[pronouns[moves]] = True
        # A link to a mention whose own way to the root has no moved pronoun on it cannot close a loop.
        firm = ~moved[roots_of(np.where(moved | (chains.links < 0), rows, chains.links))]
        left = (pick(moved, chains.links) & ~moved & ~self.mentions.form.among("reflexive")).nonzero()[0]
        anaphors, wanted = np.append(pronouns[moves], left), np.append(characters[moves], chains.of[left])
        telling = self.mentions.is_phrase | (self.narrates & (self.chains.links < 0))
        options = (*self.around(firm & telling, wanted, anaphors), *self.around(firm, wanted, anaphors))
        found = np.select([option >= 0 for option in options], options, chains.links[anaphors])
        return Characters(chains.linked(anaphors, np.where(wanted >= 0, found, -1)), self.tags)


def commonest(groups: Ints, values: Ints, size: int) -> Ints:
    """Return each group's commonest value, or -1. Rows with a -1 do not count."""
    found, known = np.full(size, -1), (groups >= 0) & (values >= 0)
    if known.any():
        (groups, values), counts = np.unique(np.stack([groups, values])[:, known], axis=1, return_counts=True)
        best = best_in_groups(1.0 * counts, groups)
        found[groups[best]] = values[best]
    return found
