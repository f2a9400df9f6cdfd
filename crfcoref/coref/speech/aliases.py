"""Names that share no word but mean one person, such as "Meg" and "Miss Hale". Who answers to them tells."""

from __future__ import annotations

from typing import Any

import numpy as np

from crfcoref.arrays import (
    Bools,
    Floats,
    Ints,
    best_in_groups,
    changes,
    is_among,
    pick,
    ranges,
    rank_in_run,
    rolled,
    sums_by,
)
from crfcoref.coref.speech.characters import Characters, commonest
from crfcoref.crf.crf import Crf
from crfcoref.crf.table import Table, block, column, lazy

_MOST, _LEAST_NAMINGS, _LEAST_QUOTATIONS = 50, 5, 50
_NEIGHBOURS = 12
_SLIPS = 500  # in so many quotations, any stray word may once seem to call the narrator
_SURE, _CLEARLY, _OWN_SHARE = 0.6, 0.75, 0.25


class Talk:
    """What the tags alone tell of a conversation."""

    def __init__(self, characters: Characters) -> None:
        self.characters, mentions, tags = characters, characters.mentions, characters.tags
        tagged = characters.of(tags.speaker)
        self.speaker = np.where(tagged >= 0, tagged, tags.over_turns(tagged))
        """Each quotation's, or -1."""
        self.calls = (tags.called & characters.naming).nonzero()[0]
        self.called = mentions.quotation[self.calls]
        """Each call's quotation."""

    def beside(self, step: int) -> Ints:
        """Return for each quotation the speaker of the turn before or after its own, or -1."""
        tags = self.characters.tags
        opens = changes(tags.turn) | changes(self.speaker)
        firsts = np.append(opens.nonzero()[0], -1)[opens.cumsum() - 1 + step]
        return np.where(pick(tags.document, firsts, -1) == tags.document, self.speaker[firsts], -1)


def narrators_names(characters: Characters) -> tuple[Ints, Ints]:
    """Return the characters that are only names by which others call a narrator, and those narrators."""
    mentions, tags, of = characters.mentions, characters.tags, characters.chains.of
    if not (characters.narrates.any() and (talk := Talk(characters)).calls.size):
        return of[:0], of[:0]

    def tally(rows: Ints, weights: Any) -> Floats:
        return sums_by(of[rows], weights, mentions.size)

    others = np.stack([talk.beside(-1), talk.beside(1), characters.of(tags.hearer)])[:, talk.called]
    answered = pick(characters.is_narrator, others).any(0)
    rivals = np.where(
        pick(characters.namings > 0, others) & (others != talk.speaker[talk.called]), others, -1
    )
    callees = np.broadcast_to(of[talk.calls], rivals.shape)
    rival = commonest(callees.ravel(), np.where(answered, -1, rivals).ravel(), mentions.size)
    answers, calls = tally(talk.calls, answered), tally(talk.calls, None)
    against = tally(talk.calls, ((rivals == rival[callees]) & (rivals >= 0)).any(0) & ~answered)
    # A narrator is often silent, so a call counts a little unless it is one other person who mostly answers.
    votes = answers + (calls - answers - against) / 3
    quoted = (characters.naming & (mentions.quotation >= 0)).nonzero()[0]
    own = tally(quoted, pick(characters.is_narrator, talk.speaker[mentions.quotation[quoted]]))
    told = characters.chains.totals(characters.naming & (mentions.quotation < 0))
    chance = np.bincount(tags.document, minlength=mentions.document[-1] + 1)[mentions.document] / _SLIPS
    # A narrator seldom says or writes their own name.
    foreign = np.maximum(own, told) <= _OWN_SHARE * characters.namings
    names = ((answers > 0) & (votes > np.maximum(against, chance)) & foreign).nonzero()[0]
    names = names[np.lexsort((-votes[names], mentions.document[names]))]
    opens = changes(mentions.document[names])
    alike = characters.gender[names] + characters.gender[names[opens][opens.cumsum() - 1]] != 3
    names = names[opens | (alike & (answers >= np.maximum(against, 3))[names])]
    narrators = characters.is_narrator.nonzero()[0]
    return names, narrators[mentions.document[narrators].searchsorted(mentions.document[names])]


class Aliases(Table):
    """One row for each much named character of a novel, and each one named more that it might be."""

    def __init__(self, characters: Characters) -> None:
        self.characters, self.mentions = characters, characters.mentions
        mentions, namings = self.mentions, characters.namings
        people = characters.chains.totals(characters.naming & mentions.nature.among("person"))
        cast = ((people >= _LEAST_NAMINGS) & _in_novel(characters)).nonzero()[0]
        cast = cast[np.lexsort((-namings[cast], mentions.document[cast]))]
        self._cast = cast = cast[rank_in_run(mentions.document[cast]) < _MOST]
        self._rank, self._place = rank_in_run(mentions.document[cast]), np.full(mentions.size + 1, -1)
        self._place[cast] = np.arange(len(cast))
        lesser, greater = ranges(self._place[cast] - self._rank, self._place[cast])
        free = (~_is_listed(characters) & ~characters.is_narrator)[cast]
        able = (
            (characters.gender[cast[lesser]] + characters.gender[cast[greater]] != 3)
            & free[lesser]
            & free[greater]
        )
        self.lesser, self.greater = cast[lesser[able]], cast[greater[able]]
        super().__init__(len(self.lesser))

    def _pairs(self, ours: Ints, theirs: Ints) -> Floats:
        """Count pairs of characters, [place in the cast, rank in its text]."""
        text = self.mentions.document
        known = (self._place[ours] >= 0) & (self._place[theirs] >= 0) & (text[ours] == text[theirs])
        cells = self._place[ours[known]] * _MOST + self._rank[self._place[theirs[known]]]
        return 1.0 * np.bincount(cells, minlength=len(self._cast) * _MOST).reshape(-1, _MOST)

    def _both_ways(self, counts: Floats) -> tuple[Floats, Floats]:
        ours, theirs = self._place[self.lesser], self._place[self.greater]
        return counts[ours, self._rank[theirs]], counts[theirs, self._rank[ours]]

    def _shares(self, counts: Floats, prior: float) -> tuple[Floats, Floats]:
        return self._both_ways(counts / (counts.sum(1, keepdims=True) + prior))

    def _share_of(self, marks: Bools) -> Floats:
        totals = self.characters.chains.totals(marks & self.characters.naming)
        return totals / np.maximum(self.characters.namings, 1)

    @lazy
    def _talk(self) -> Talk:
        return Talk(self.characters)

    @lazy
    def _namings(self) -> Ints:
        return self.characters.naming.nonzero()[0]

    @lazy
    def _answers(self) -> Floats:
        talk, called = self._talk, self.characters.of(self._talk.calls)
        return sum((self._pairs(called, talk.beside(step)[talk.called]) for step in (-1, 1)), np.zeros(1))

    def _neighbours(self, marks: Bools, reach: int, scope: Ints) -> Floats:
        """Count the marked names that lie within `reach` of each other in one sentence or the like."""
        rows, counts = marks.nonzero()[0], np.zeros(1)
        for step in range(1, reach + 1):
            near = scope[rows[step:]] == scope[rows[:-step]]
            ours, theirs = self.characters.of(rows[step:][near]), self.characters.of(rows[:-step][near])
            counts = counts + self._pairs(ours, theirs) + self._pairs(theirs, ours)
        return counts

    @block
    def answering(self) -> Floats:
        """How often the greater speaks beside a call of the lesser, and how often the lesser itself does."""
        answers, ours = self._answers, self._place[self.lesser]
        share, reverse = self._shares(answers, 3)
        own = answers[ours, self._rank[ours]] / (answers[ours].sum(1) + 3)
        return np.stack([share, np.sqrt(share), np.sqrt(reverse), np.sqrt(own)], 1)

    @block
    def conversing(self) -> Floats:
        """How often one says the other's name, and how often both speak in a scene. Nobody does so alone."""
        talk, characters, quotation = self._talk, self.characters, self.mentions.quotation
        rows = self._namings[quotation[self._namings] >= 0]
        says = self._pairs(characters.of(rows), talk.speaker[quotation[rows]])
        calls = self._pairs(characters.of(talk.calls), talk.speaker[talk.called])
        speaking = self._neighbours(characters.credited, 3, self.mentions.document)
        shares = [np.sqrt(self._shares(counts, 3)[0]) for counts in (says, calls, speaking)]
        return np.stack([*shares, np.log1p(self._both_ways(says)[1]) / 2], 1)

    @lazy
    def _together(self) -> Floats:
        """The number of sentences that name both."""
        return self._both_ways(self._neighbours(self.characters.naming, 2, self.mentions.sentence))[0]

    @block
    def company(self) -> Floats:
        """How much the two are named in the same scenes and, beside that, in the same sentences."""
        scenes = self._neighbours(self.characters.naming, _NEIGHBOURS, self.mentions.document)
        scenes[np.arange(len(scenes)), self._rank] = 0
        ratio = np.log((self._together + 1) / (0.04 * self._both_ways(scenes)[0] + 1))
        often = self._together / self.characters.namings[self.lesser]
        return np.stack([np.sqrt(self._shares(scenes, 5)[0]), ratio, 2 * np.sqrt(often)], 1)

    @block
    def usage(self) -> Floats:
        """The shares of each one's names that are calls, and that are the narrator's."""
        shares = [
            self._share_of(marks) for marks in (self.characters.tags.called, self.mentions.quotation < 0)
        ]
        return np.stack([share[side] for share in shares for side in (self.lesser, self.greater)], 1)

    @lazy
    def _style(self) -> Ints:
        names = self.mentions.names
        determined = self._share_of(self.mentions.definiteness.among("definite")) > 0.5
        titled = self._share_of(names.title >= 0)
        return np.where(determined, 3, (titled > 0.1) + 1 * (titled > 0.9))

    @column
    def styles(self) -> Ints:
        """How the two are named, in either order: never, sometimes or always with a title, or with "the"."""
        ours, theirs = self._style[self.lesser], self._style[self.greater]
        return 4 * np.minimum(ours, theirs) + np.maximum(ours, theirs)

    def _usual(self, words: Ints) -> tuple[Ints, Ints]:
        """Return the commonest of these words in the names of the lesser and of the greater, or -1."""
        characters = np.where(self.characters.naming & (words != 0), self.characters.chains.of, -1)
        usual = commonest(characters, words, self.mentions.size)
        return usual[self.lesser], usual[self.greater]

    @lazy
    def _surnames(self) -> tuple[Ints, Ints]:
        names = self.mentions.names
        return self._usual(names.last_word * (names.start < names.last))

    @lazy
    def _given_names(self) -> tuple[Ints, Ints]:
        names = self.mentions.names
        given = (self.mentions.determiner < 0) & ((names.title < 0) | (names.first < names.last))
        return self._usual(names.first_word * given)

    @column
    def surnames(self) -> Ints:
        """Whether their surnames are unknown (0), different (1) or the same (2)."""
        names, (ours, theirs) = self.mentions.names, self._surnames
        borne = (names.last_word + self.characters.chains.of)[
            self.characters.naming & (names.first < names.last)
        ]
        shared = is_among(ours + self.greater, borne) | is_among(theirs + self.lesser, borne)
        return np.where(shared & (ours != -1) & (theirs != -1), 2, _compared(ours, theirs))

    @column
    def given_names(self) -> Ints:
        """The same for the names that stand alone or first. Such a name may come after a title too."""
        ours, theirs = self._given_names
        crossed = np.maximum(_compared(ours, self._surnames[1]), _compared(theirs, self._surnames[0]))
        return np.where(crossed == 2, 2, _compared(ours, theirs))

    @lazy
    def surely_apart(self) -> Bools:
        """Whether they are a Mrs. and a Miss of one family, or are often named as answering each other."""
        talk, characters = self._talk, self.characters
        named = np.where(pick(characters.naming, characters.tags.speaker), talk.speaker, -1)
        before = np.where(changes(characters.tags.turn), rolled(named, 1), -1)
        exchanges = np.add(*self._both_ways(self._pairs(named, before)))
        return ((self.surnames == 2) & (self.titles == 1) & (self.given_names < 2)) | (exchanges > 2)

    @column
    def titles(self) -> Ints:
        """The same for their titles."""
        return _compared(*self._usual(self.mentions.names.title_word))

    @column
    def genders(self) -> Ints:
        """How many of the two have a known gender."""
        return np.sum([self.characters.gender[side] > 0 for side in (self.lesser, self.greater)], axis=0)


def _title_holders(characters: Characters) -> tuple[Ints, Ints]:
    """Return the characters that the narrator calls "the Doctor" or the like, and the titles' bearers."""
    mentions, names, size = characters.mentions, characters.mentions.names, characters.mentions.size
    rows = (characters.naming & (mentions.quotation < 0) & _in_novel(characters)).nonzero()[0]
    titles, of = (
        (mentions.tokens.lower + mentions.tokens.document) * mentions.phrases.is_title,
        characters.of(rows),
    )
    alone, borne = (
        pick(titles, names.start[rows]) * (names.start == names.end)[rows],
        pick(titles, names.title[rows]),
    )
    kinds, title = np.unique(alone + borne, return_inverse=True)
    bearer = commonest(np.where(borne != 0, title, -1), of, len(kinds))
    clear = sums_by(title, (borne != 0) & (of == bearer[title])) > _CLEARLY * sums_by(title, borne != 0)
    own, uses = commonest(np.where(alone != 0, of, -1), title, size), sums_by(of, alone != 0, size)
    titled = (
        (uses > _CLEARLY * np.bincount(of, minlength=size))
        & (uses >= _LEAST_NAMINGS)
        & ~_is_listed(characters)
    )
    found = (titled & pick(clear, own)).nonzero()[0]
    bearers = bearer[own[found]]
    able = ~titled[bearers] & (characters.gender[found] + characters.gender[bearers] != 3)
    return found[able], bearers[able]


def _is_listed(characters: Characters) -> Bools:
    """Mark the characters of the user's cast. They have all their names."""
    return characters.chains.totals(characters.mentions.names.character >= 0) > 0


def _in_novel(characters: Characters) -> Bools:
    """Mark the mentions of the texts that have enough quotations to go by."""
    text = characters.mentions.document
    return (np.bincount(characters.tags.document, minlength=text[-1] + 1) >= _LEAST_QUOTATIONS)[text]


def _compared(ours: Ints, theirs: Ints) -> Ints:
    return np.where((ours == -1) | (theirs == -1), 0, 1 + (ours == theirs))


def with_aliases(characters: Characters, ranker: Crf | None) -> Characters:
    """Join each character to the one that it probably is."""
    if len(characters.tags.starts) < _LEAST_QUOTATIONS:
        return characters
    characters = characters.joined(*_title_holders(characters))
    if ranker is None or not (table := Aliases(characters)).size:
        return characters
    probabilities = ranker.rank(table, table.lesser)
    best = best_in_groups(probabilities, table.lesser)
    best = best[(probabilities[best] > _SURE) & ~table.surely_apart[best]]
    return characters.joined(table.lesser[best], table.greater[best])
