"""Who says each quotation, and so whom each "I" and "you" stands for."""

from __future__ import annotations

from typing import ClassVar, NamedTuple

import numpy as np

from crfcoref.arrays import (
    Bools,
    Floats,
    Ints,
    best_in_groups,
    bucket,
    changes,
    last_marked,
    pick,
    ranges,
    roots_of,
)
from crfcoref.coref.mentions.table import Mentions
from crfcoref.coref.speech.tags import Tags
from crfcoref.crf.crf import Crf, choice_probabilities
from crfcoref.crf.labels import Labels
from crfcoref.crf.table import Table, anchor, column, lazy
from crfcoref.syntax.trees import Parsed

_SOURCES = ("before", "after", "called", "quotation")
_BEFORE, _AFTER, _QUOTATIONS_BACK = 5, 3, 3


class Attributions(Table):
    """One row for each quotation and possible speaker: a mention, or whoever said an earlier quotation."""

    targets: ClassVar = {"mentions": Mentions, "tokens": Parsed}

    def __init__(self, mentions: Mentions) -> None:
        self.mentions, self.tokens, self.tags = mentions, mentions.tokens, Tags(mentions)
        self.spans = spans = mentions.voices.quotations
        rows = np.arange(len(spans))
        able = mentions.nature.among("person", "group", "animal", "name") | mentions.is_third
        able |= mentions.is_subject & self.tokens.word_class[mentions.verb].among("speech")
        pool = (able & (mentions.quotation < 0) & ~mentions.role.among("compound")).nonzero()[0]
        called = (mentions.is_called & (mentions.quotation >= 0)).nonzero()[0]
        place, calls = mentions.heads[pool].searchsorted(spans.starts), mentions.quotation[called]
        before, after, addressed, earlier = windows = (
            ranges(np.maximum(place - _BEFORE, 0), place),
            ranges(place, np.minimum(place + _AFTER, len(pool))),
            ranges(calls.searchsorted(rows - 1), calls.searchsorted(rows)),
            ranges(np.maximum(rows - _QUOTATIONS_BACK, 0), rows),
        )
        quotation = np.concatenate([owners for owners, _ in windows])
        source = np.arange(len(windows)).repeat([len(owners) for owners, _ in windows])
        mention = np.concatenate([pool[before[1]], pool[after[1]], called[addressed[1]], earlier[1] * 0 - 1])
        rank = np.concatenate(
            [
                place[before[0]] - before[1],
                after[1] - place[after[0]],
                addressed[0] * 0,
                earlier[0] - earlier[1],
            ]
        )
        token = np.where(
            mention >= 0, pick(mentions.heads, mention), spans.stops[quotation - rank * (mention < 0)] - 1
        )
        order = quotation.argsort(kind="stable")
        order = order[(self.tokens.document[token] == self.tokens.document[spans.starts[quotation]])[order]]
        self.quotation, self._source, self._mention = quotation[order], source[order], mention[order]
        self._rank, self._token = rank[order], token[order]
        self.earlier = np.where(self._mention < 0, self.quotation - self._rank, -1)
        """The earlier quotation, or -1."""
        super().__init__(len(order))

    @anchor("mentions")
    def speaker(self) -> Ints:
        """The mention that might be the speaker."""
        return self._mention

    @anchor("tokens")
    def opening(self) -> Ints:
        """The quotation's first token."""
        return self.spans.starts[self.quotation]

    @anchor("tokens")
    def closing(self) -> Ints:
        """The quotation's last token."""
        return self.spans.stops[self.quotation] - 1

    @anchor("tokens")
    def first_word(self) -> Ints:
        """The quotation's first "I" or "you", or else its first word."""
        mentions = self.mentions
        firsts, rows = (
            self.spans.starts + 1,
            (mentions.is_participant & (mentions.quotation >= 0)).nonzero()[0][::-1],
        )
        firsts[mentions.quotation[rows]] = mentions.heads[rows]
        return np.minimum(firsts, self.spans.stops - 1)[self.quotation]

    @column
    def source(self) -> Labels:
        """A mention before or after it, one "called" in the last quotation, or an earlier "quotation"."""
        return Labels(_SOURCES, self._source)

    @column
    def rank(self) -> Ints:
        """The candidate's place among those of its source, counted from the quotation."""
        return self._rank

    @lazy
    def _edge(self) -> Ints:
        return np.where(self._token < self.opening, self.opening, self.closing)

    @column
    def words_apart(self) -> Ints:
        """The distance in tokens, in steps."""
        return bucket(np.abs(self._token - self._edge), 2, 3, 4, 6, 10, 20, 40, 100)

    @column
    def sentences_apart(self) -> Ints:
        """The distance in sentences, up to 3."""
        sentence = self.tokens.sequence
        return np.minimum(np.abs(sentence[self._token] - sentence[self._edge]), 3)

    @column
    def quotations_between(self) -> Ints:
        """How many other quotations lie between, up to 3."""
        place = self.spans.starts.searchsorted(self._token, "right")
        return np.minimum(
            np.where(place <= self.quotation, self.quotation - place, place - self.quotation - 1), 3
        )

    @column
    def governs(self) -> Bools:
        """Whether the quotation hangs from the mention's verb."""
        parents = self.tokens.heads
        quotation = self.mentions.voices.quotation
        outward = (quotation >= 0) & (pick(quotation, parents, -1) < 0) & ~self.tokens.category.among("PUNCT")
        governor = np.full(len(self.spans), -2)
        governor[quotation[outward]] = parents[outward]
        return governor[self.quotation] == pick(self.mentions.verb, self._mention, -3)

    @column
    def tagging(self) -> Ints:
        """Whether the mention is the subject before the quotation or after it, and of what kind."""
        tags, quotation, mention = self.tags, self.quotation, np.where(self._mention < 0, -2, self._mention)
        before = (tags.before_kind.ids[quotation] + 1) * (tags.before[quotation] == mention)
        return before + 8 * (tags.after_kind.ids[quotation] + 1) * (tags.after[quotation] == mention)

    @column
    def tagged(self) -> Bools:
        """Whether any mention is said to speak the quotation."""
        return self.tags.speaker[self.quotation] >= 0

    @column
    def turns_back(self) -> Ints:
        """For an earlier quotation, how many paragraphs of speech it lies back. Otherwise -1."""
        return np.where(self.earlier >= 0, self.tags.turn[self.quotation] - self.tags.turn[self.earlier], -1)

    @lazy
    def _gaps(self) -> Ints:
        """What parts each quotation from the one before, and a last entry for after them all."""
        tokens, starts, ends = self.tokens, self.spans.starts[1:], self.spans.stops[:-1] - 1
        sentences = np.minimum(tokens.sequence[starts] - tokens.sequence[ends], 3)
        gaps = bucket(starts - ends, 2, 6, 15, 50) * 8 + sentences * 2 + tokens.spelled(",", "，")[ends - 1]
        return np.concatenate(
            [[-1], np.where(tokens.document[starts] == tokens.document[ends], gaps, -1), [-1]]
        )

    @column
    def gap_before(self) -> Ints:
        """What parts the quotation from the one before: tokens, sentences, and a comma ending that one."""
        return self._gaps[self.quotation]

    @column
    def gap_after(self) -> Ints:
        """The same for the next quotation."""
        return self._gaps[self.quotation + 1]

    @column
    def earlier_gap(self) -> Ints:
        """The same between the two quotations before it."""
        return np.where(self.gap_before >= 0, self._gaps[self.quotation - 1], -1)


class Speech(NamedTuple):
    """Arrays over quotations. A mention is -1 where there is none."""

    speaker: Ints
    addressee: Ints
    confidence: Floats


class Speakers:
    def __init__(self, mentions: Mentions, ranker: Crf) -> None:
        self.mentions = mentions
        count = len(mentions.voices.quotations)
        self.lead, named = np.arange(count), np.full(count, -1)
        """For each quotation, the one from which its speaker is known."""
        self.options: tuple[Ints, Ints, Floats] = named[:0], named[:0], np.zeros(0)
        """Quotations, mentions that may speak them (-1 for an earlier one's speaker), and probabilities."""
        self._confidence, self.tags = np.zeros(count), Tags(mentions)
        if count and (table := Attributions(mentions)).size:
            self.tags = table.tags
            scores = ranker.scores(table)[:, 0]
            probabilities = choice_probabilities(scores, table.quotation)
            self.options = table.quotation, table.speaker, probabilities
            best = best_in_groups(scores, table.quotation)
            best = best[scores[best] > 0]
            named[table.quotation[best]] = table.speaker[best]
            self._confidence[table.quotation[best]] = probabilities[best]
            best = best[table.earlier[best] >= 0]
            self.lead[table.quotation[best]] = table.earlier[best]
        self.lead = roots_of(self.lead)
        self.of_quotation = named[self.lead]
        """The mention that stands for each quotation's speaker, or -1."""

    @lazy
    def speech(self) -> Speech:
        """What this first pass alone tells."""
        named = self.of_quotation
        return Speech(named, np.full_like(named, -1), self._confidence * (named >= 0))

    @lazy
    def voice(self) -> Ints:
        """The mentions' voices, with one for the quotations that one person says."""
        quotation = self.mentions.quotation
        return np.where(quotation >= 0, 2 * pick(self.lead, quotation) + 1, self.mentions.voice)

    @lazy
    def _of_turn(self) -> Ints:
        return self.mentions.at(self.mentions.voices.labels.stops - 1)

    def _nearby(self, step: int) -> Ints:
        """Return who speaks `step` quotations or turns on from each mention, or -1."""
        mentions = self.mentions

        def shifted(speakers: Ints, places: Ints) -> Ints:
            return pick(speakers, np.where(places >= 0, np.minimum(places + step, len(speakers)), -1), -1)

        turn = mentions.voices.turn[mentions.heads]
        quoted = mentions.quotation >= 0
        found = np.where(quoted, shifted(self.of_quotation, mentions.quotation), shifted(self._of_turn, turn))
        return np.where(pick(mentions.document, found, -1) == mentions.document, found, -1)

    @lazy
    def current(self) -> Ints:
        """The mention that stands for whoever says each mention, or -1."""
        return self._nearby(0)

    @lazy
    def previous(self) -> Ints:
        """The same for the quotation or turn before."""
        return self._nearby(-1)

    @lazy
    def following(self) -> Ints:
        """The same for the quotation or turn after."""
        return self._nearby(1)

    def first_person_links(self) -> tuple[Ints, Ints]:
        """Link each "I" of a known voice to its speaker or, if none is named, to that voice's first "I"."""
        mentions = self.mentions
        rows = mentions.is_speaking.nonzero()[0]
        rows = rows[np.lexsort((self.voice[rows], mentions.document[rows]))]
        first = rows[last_marked(changes(self.voice[rows]) | changes(mentions.document[rows]))]
        speaker = np.where(self.current[first] >= 0, self.current[first], first)
        return rows[speaker != rows], speaker[speaker != rows]
