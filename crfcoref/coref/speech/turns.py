"""The turns of a conversation: which character speaks each quotation, and to whom."""

from __future__ import annotations

from typing import ClassVar

import numpy as np

from crfcoref.arrays import (
    Bools,
    Floats,
    Ints,
    bucket,
    changes,
    distinct,
    pick,
    rank_in_run,
    rolled,
    sums_by,
)
from crfcoref.coref.mentions.table import Mentions
from crfcoref.coref.speech.characters import Characters
from crfcoref.coref.speech.diction import diction
from crfcoref.coref.speech.lattice import MOVES, Lattice
from crfcoref.coref.speech.speakers import Speakers
from crfcoref.crf.labels import Labels
from crfcoref.crf.table import Table, anchor, column, lazy
from crfcoref.syntax.batch import run_lengths
from crfcoref.syntax.trees import Parsed

ROLES = ("speaker", "addressee")
SLOTS = 9
_BACK, _AHEAD = 60, 30
_SCENE = 25  # quotations to either side
_PAUSE, _LONGEST = 300, 150  # the tokens of narration that end a conversation, and its most quotations
_ESTABLISHED = 5
_SURE = 100.0


class Turns(Table):
    """One row for each quotation and candidate, and then one for each quotation and move from the last one.

    The stage's labels are ROLES. A move is scored by the first. Choosing nobody for a role scores 0.
    """

    targets: ClassVar = {"mentions": Mentions, "tokens": Parsed}

    def __init__(self, characters: Characters, first_pass: Speakers, confidence: Floats) -> None:
        """`confidence` is that of each pronoun's chain."""
        self.characters, self.first_pass, self.confidence = characters, first_pass, confidence
        self.mentions, self.tags = mentions, tags = characters.mentions, characters.tags
        self.tokens, self.count = mentions.tokens, len(tags.starts)
        self._first, self._stop = (mentions.heads.searchsorted(edge) for edge in (tags.starts, tags.stops))
        self.quotation, self.character, self._salience = self._candidates()
        """For the rows of candidates."""
        self.slot = rank_in_run(self.quotation) + 1
        self._every = np.append(self.quotation, np.arange(self.count).repeat(len(MOVES)))
        super().__init__(len(self._every))

    def _candidates(self) -> tuple[Ints, Ints, Floats]:
        characters, mentions, tags = self.characters, self.mentions, self.tags
        of, quoted, places = characters.chains.of, mentions.quotation >= 0, np.arange(self.count)
        speaks = np.bincount(characters.of(tags.speaker) + 1, minlength=mentions.size + 1)[1:] > 0
        named = characters.namings > 0
        own = characters.naming | (~mentions.is_participant & ~mentions.number.among("plural"))
        weights = np.where(quoted, 0.15 * characters.naming + 1.0 * tags.called, 0.5 + characters.naming)
        weights += 2 * characters.credited
        weights *= own * np.where(named, 0.5 + 0.5 * speaks, 0.3 * speaks)[of]
        nearby = characters.nearby(weights, self._first, tags.document, _BACK, _AHEAD)
        beside = [characters.of(rows) for rows in (tags.speaker, self.first_pass.of_quotation)]
        claims = [
            (places, found, np.full(self.count, weight))
            for found, weight in zip(beside, (_SURE, 0.3), strict=True)
        ]
        quotation, character, salience = characters.foremost(SLOTS - 1, nearby, *claims)
        return quotation, character, salience % _SURE

    @lazy
    def slots(self) -> Ints:
        """The candidates, [quotation, slot]."""
        slots = np.full((self.count, SLOTS), -1)
        slots[self.quotation, self.slot] = self.character
        return slots

    @lazy
    def allowed(self) -> Bools:
        """Who may have each role, [quotation, slot, role]. A tag that names its speaker is believed."""
        characters, mentions, tag = self.characters, self.mentions, self.tags.speaker
        own = self.slots == characters.of(tag)[:, None]
        # "the old lady" may be any woman who often speaks; "a fisherman" is someone new.
        described = mentions.kind.among("nominal") & mentions.definiteness.among("definite", "possessed")
        usual = pick(characters.chains.totals(characters.credited) >= _ESTABLISHED, self.slots)
        vague = mentions.is_third & ~mentions.number.among("plural") & (mentions.gender.ids > 0)
        fits = (characters.agreement(self.slots, tag[:, None]) >= 0) & (self.slots >= 0)
        fits &= ~pick(characters.is_narrator, self.slots)
        others = fits & (pick(vague, tag)[:, None] | (pick(described, tag)[:, None] & usual))
        filled = (self.slots >= 0) | (np.arange(SLOTS) == 0)
        return np.stack([filled & ((tag < 0)[:, None] | own | others), filled], 2)

    @lazy
    def conversations(self) -> Ints:
        """The number of quotations in each."""
        opens = changes(self.tags.document) | (self._narration > _PAUSE)
        return run_lengths((rank_in_run(opens.cumsum()) % _LONGEST == 0).nonzero()[0], self.count)

    def decode(self, scores: Floats) -> Floats:
        """Return the probability of each pair of slots, [quotation, speaker, addressee]."""
        roles, split = np.zeros(self.allowed.shape), len(self.quotation)
        roles[self.quotation, self.slot] = scores[:split]
        moves = scores[split:, 0].reshape(-1, len(MOVES))
        return Lattice(self.slots, self.conversations).solve(roles, self.allowed, moves)[1]

    def _padded(self, values: Ints | Bools, default: int = -1) -> Ints:
        """Return the candidates' values as a whole column."""
        return np.append(values, np.full(self.size - len(values), default))

    def _is(self, rows: Ints) -> Bools:
        """Mark the rows whose candidate has the mention that `rows` gives for the quotation."""
        return self._padded(self.characters.of(rows)[self.quotation] == self.character, 0) > 0

    def _around(self, marks: Bools) -> tuple[Ints, Ints]:
        return self.characters.around(marks, self.character, self._first[self.quotation])

    def _within(self, marks: Bools, first: Ints, last: Ints) -> Ints:
        """Count the candidate's marked mentions from one quotation to another, given for each quotation."""
        starts, stops = self._first[first][self.quotation], self._stop[last][self.quotation]
        return self.characters.count(marks, self.character, starts, stops)

    def _in_turn(self, marks: Bools, step: int) -> Ints:
        """Tell whether the candidate has a marked mention in a paragraph's speech, `step` turns on."""
        turn = self.tags.turn
        first, stop = turn.searchsorted(turn + step), turn.searchsorted(turn + step, "right")
        there = (stop > first)[self.quotation]
        return self._padded((self._within(marks, np.minimum(first, stop - 1), stop - 1) > 0) & there)

    def _tokens_to(self, rows: Ints) -> Ints:
        heads, tags = pick(self.mentions.heads, rows), self.tags
        gap = np.maximum(tags.starts[self.quotation] - heads, heads - tags.stops[self.quotation])
        return self._padded(np.where(rows >= 0, bucket(gap, 6, 15, 40, 100, 250, 600, 1500), 8))

    def _paragraphs_to(self, rows: Ints) -> Ints:
        paragraph = self.tokens.paragraph
        gap = np.abs(pick(self.mentions.paragraph, rows) - paragraph[self.tags.starts[self.quotation]])
        return self._padded(np.where(rows >= 0, bucket(gap, 1, 2, 3, 4, 5, 7, 12, 30), 9))

    def _rank(self, merit: Ints, among: Bools) -> Ints:
        order = np.lexsort((-merit, ~among, self.quotation))
        ranks = np.empty_like(order)
        ranks[order] = np.minimum(rank_in_run(self.quotation[order]), 3)
        return self._padded(np.where(among & (merit >= 0), ranks, 4))

    @lazy
    def _narration(self) -> Ints:
        return self.tags.starts - np.append(0, self.tags.stops[:-1])

    @lazy
    def _told(self) -> Bools:
        return (self.mentions.quotation < 0) & (~self.mentions.is_participant | self.characters.narrates)

    @lazy
    def _mentioned(self) -> tuple[Ints, Ints]:
        return self._around(self._told)

    @lazy
    def _named(self) -> tuple[Ints, Ints]:
        return self._around(self._told & self.characters.naming)

    @lazy
    def _acted(self) -> Ints:
        return self._around(self._told & self.mentions.role.among("main_subject"))[0]

    @lazy
    def _credited(self) -> tuple[Ints, Ints]:
        return self._around(self.characters.credited)

    @lazy
    def _fitting(self) -> Bools:
        return self.allowed[self.quotation, self.slot, 0]

    @anchor("mentions")
    def tag(self) -> Ints:
        """The mention that is said to speak the quotation."""
        return self.tags.speaker[self._every]

    @anchor("tokens")
    def verb(self) -> Ints:
        """The verb that says so."""
        return self.tags.verb[self._every]

    @anchor("tokens")
    def opening(self) -> Ints:
        """The quotation's first token."""
        return self.tags.starts[self._every]

    @anchor("mentions")
    def last(self) -> Ints:
        """The candidate's last mention in the narration."""
        return self._padded(self._mentioned[0])

    @anchor("mentions")
    def next(self) -> Ints:
        """Its next one."""
        return self._padded(self._mentioned[1])

    @anchor("mentions")
    def last_name(self) -> Ints:
        """The last one that names it."""
        return self._padded(self._named[0])

    @column
    def move(self) -> Labels:
        """What becomes of the two roles since the last quotation; "-" in a candidate's row."""
        ids = np.append(np.zeros_like(self.quotation), np.tile(np.arange(len(MOVES)) + 1, self.count))
        return Labels(("-", *MOVES), ids)

    @column
    def gap(self) -> Ints:
        """The paragraphs and the tokens since the last quotation, in steps."""
        paragraph = self.tokens.paragraph
        breaks = paragraph[self.tags.starts] - rolled(paragraph[self.tags.stops - 1], 1)
        gaps = 8 * np.clip(breaks, 0, 3) + bucket(self._narration, 1, 6, 15, 40, 100)
        return np.where(changes(self.tags.document), -1, gaps)[self._every]

    @column
    def opens_turn(self) -> Bools:
        """Whether it is its paragraph's first quotation."""
        return changes(self.tags.turn)[self._every]

    @column
    def lead_in(self) -> Labels:
        """What comes before it in its paragraph: resumed, says, leads, action or none."""
        return self.tags.before_kind[self._every]

    @column
    def sequel(self) -> Labels:
        """What comes after it: inverted, says, action or none."""
        return self.tags.after_kind[self._every]

    @column
    def last_ending(self) -> Labels:
        """How the last quotation ends: stop, question, exclamation or open."""
        ending = self.tags.ending
        return Labels(ending.names, (rolled(ending.ids, 1) * ~changes(self.tags.document))[self._every])

    @column
    def words(self) -> Ints:
        """The quotation's length, in steps."""
        return bucket(self.tags.stops - self.tags.starts, 6, 12, 30, 80)[self._every]

    @lazy
    def genre(self) -> Ints:
        """For each quotation, its `fiction`."""
        text, lively = self.tags.document, self.tags.ending.among("question", "exclamation")
        counts = np.bincount(text)
        return (2 * (counts >= 100) + (np.bincount(text, lively) > 0.1 * counts))[text]

    @column
    def fiction(self) -> Ints:
        """The sum of: 2 if the text has a novel's number of quotations, 1 if many ask or exclaim."""
        return self.genre[self._every]

    @column
    def standing(self) -> Ints:
        """The candidate: 0 has only pronouns, 1 has noun phrases, 2 has a name."""
        described = self.characters.chains.totals(self.mentions.is_phrase) > 0
        return self._padded(np.where(self.characters.namings > 0, 2, described)[self.character])

    @column
    def is_tag(self) -> Bools:
        """Whether the candidate's chain has the tag."""
        return self._is(self.tags.speaker)

    def _doubt(self, rows: Ints) -> Ints:
        sure = np.where(self.mentions.is_third, bucket(self.confidence, 0.2, 0.4, 0.6, 0.8), 5)
        return np.where(self._is(rows), pick(sure + self.characters.naming, rows)[self._every], -1)

    @column
    def as_tag(self) -> Ints:
        """If so, how surely: 0 to 4 by a pronoun's confidence, 5 for a noun, 6 for a name. Otherwise -1."""
        return self._doubt(self.tags.speaker)

    @column
    def as_before(self) -> Ints:
        """The same for the subject that leads up to the quotation."""
        return self._doubt(self.tags.before)

    @column
    def as_after(self) -> Ints:
        """The same for the subject that follows it."""
        return self._doubt(self.tags.after)

    @column
    def as_hearer(self) -> Ints:
        """The same for whom the tag names next."""
        return self._doubt(self.tags.hearer)

    def _fit(self, rows: Ints) -> Ints:
        fit = self.characters.agreement(self.character, rows[self.quotation])
        fit = np.where(self.characters.is_narrator[self.character], -1, fit)
        vague = pick(~self.characters.naming & (self.mentions.gender.ids > 0), rows)[self.quotation]
        return self._padded(np.where(vague, fit + 2, 0))

    @column
    def fits_tag(self) -> Ints:
        """The candidate's gender beside the tag's: 1 differs, 2 is unknown, 3 agrees; 0 without any."""
        return self._fit(self.tags.speaker)

    @column
    def fits_before(self) -> Ints:
        """The same for the subject that leads up to the quotation."""
        return self._fit(self.tags.before)

    @column
    def fits_after(self) -> Ints:
        """The same for the subject that follows it."""
        return self._fit(self.tags.after)

    @column
    def fits_hearer(self) -> Ints:
        """The same for whom the tag names next."""
        return self._fit(self.tags.hearer)

    @column
    def fits_call(self) -> Ints:
        """The same for a word such as "sir" by which the quotation addresses someone."""
        mentions, calls = self.mentions, np.full(self.count, -1)
        rows = (self.tags.called & (mentions.gender.ids > 0) & (mentions.determiner < 0)).nonzero()[0]
        calls[mentions.quotation[rows]] = rows
        fit = self.characters.agreement(self.character, calls[self.quotation])
        return self._padded(np.where(calls[self.quotation] >= 0, fit + 2, 0))

    @column
    def first_pass_share(self) -> Ints:
        """The probability that the `speakers` stage gives to the candidate's mentions, in steps."""
        quotation, mention, probability = self.first_pass.options
        held = self.slots[quotation] == self.characters.of(mention)[:, None]
        option, slot = (held & (mention >= 0)[:, None]).nonzero()
        shares = sums_by(quotation[option] * SLOTS + slot, probability[option], self.slots.size)
        return self._padded(bucket(shares[self.quotation * SLOTS + self.slot], 0.01, 0.05, 0.2, 0.5, 0.8))

    @lazy
    def _calls(self) -> Bools:
        return self.tags.called & self.mentions.is_phrase

    @lazy
    def _references(self) -> Bools:
        return self.characters.naming & (self.mentions.quotation >= 0) & ~self.tags.called

    @column
    def called(self) -> Ints:
        """Whether the quotation addresses the candidate by name."""
        places = np.arange(self.count)
        return self._padded(self._within(self._calls, places, places) > 0)

    @column
    def called_before(self) -> Ints:
        """Whether the last paragraph's speech does."""
        return self._in_turn(self._calls, -1)

    @column
    def called_after(self) -> Ints:
        """Whether the next one's does."""
        return self._in_turn(self._calls, 1)

    @column
    def referred_to(self) -> Ints:
        """Whether this paragraph's speech names the candidate otherwise."""
        return self._in_turn(self._references, 0)

    @column
    def referred_to_before(self) -> Ints:
        """Whether the last one's does."""
        return self._in_turn(self._references, -1)

    @column
    def referred_to_after(self) -> Ints:
        """Whether the next one's does."""
        return self._in_turn(self._references, 1)

    def _scene(self, marks: Bools, reach: int) -> Ints:
        text, places = self.tags.document, np.arange(self.count)
        first = np.maximum(places - reach, text.searchsorted(text))
        return self._within(marks, first, np.minimum(places + reach, text.searchsorted(text, "right") - 1))

    @column
    def scene_speech(self) -> Ints:
        """How often the candidate is named as a speaker in the quotations around, in steps."""
        return self._padded(bucket(self._scene(self.characters.credited, _SCENE), 1, 2, 4, 8))

    @column
    def scene_calls(self) -> Ints:
        """How often it is addressed in the nearer ones, in steps."""
        return self._padded(bucket(self._scene(self._calls, _SCENE // 2), 1, 2, 4))

    @column
    def scene_references(self) -> Ints:
        """How often it is spoken of in those, in steps."""
        return self._padded(bucket(self._scene(self._references, _SCENE // 2), 1, 2, 4))

    @column
    def scene_narration(self) -> Ints:
        """How often the narration between those names it, in steps."""
        return self._padded(bucket(self._scene(self._told & self.characters.naming, _SCENE // 2), 1, 2, 4, 8))

    @column
    def talkativeness(self) -> Ints:
        """The share of the candidate's names that are tags, in steps; -1 if it has few."""
        namings = self.characters.namings[self.character]
        share = self.characters.chains.totals(self.characters.credited)[self.character] / (namings + 1)
        return self._padded(np.where(namings < 10, -1, bucket(share, 0.001, 0.03, 0.08, 0.2)))

    @column
    def speech_share(self) -> Ints:
        """Its share of the names in the text's tags, in steps."""
        credited = self.characters.credited
        totals = np.bincount(self.mentions.document, credited)[self.mentions.document[self.character]]
        share = self.characters.chains.totals(credited)[self.character] / (totals + 5)
        return self._padded(bucket(share, 0.001, 0.01, 0.03, 0.1, 0.2))

    @column
    def wording(self) -> Ints:
        """In a novel, how much the words are like those that tags give to the candidate, in steps."""
        tags, characters = self.tags, self.characters
        named = characters.of(np.where(pick(characters.naming, tags.speaker), tags.speaker, -1))
        speakers, ratios = tags.over_turns(named), np.zeros(self.slots.shape)
        for text in distinct(tags.document[self.genre >= 2]):
            rows = tags.document == text
            ratios[rows] = diction(
                self.tokens, tags.starts[rows], tags.stops[rows], speakers[rows], self.slots[rows]
            )
        steps = bucket(ratios[self.quotation, self.slot], -6, -3, -1.5, -0.5, -1e-6, 1e-6, 0.5, 1.5, 3, 6)
        # A tagged quotation's own words are among those counted.
        return self._padded(np.where(speakers[self.quotation] < 0, steps, -2))

    @column
    def salience(self) -> Ints:
        """How much the candidate is mentioned around the quotation, in steps."""
        return self._padded(bucket(self._salience, 0.05, 0.1, 0.2, 0.4, 0.7, 1.1, 1.6, 2.4))

    @column
    def salience_rank(self) -> Ints:
        """Its place by that among those who fit the tag."""
        return self._rank((1000 * self._salience).astype(np.int64), self._fitting)

    @column
    def last_tokens(self) -> Ints:
        """The tokens since its last mention in the narration, in steps."""
        return self._tokens_to(self._mentioned[0])

    @column
    def last_paragraphs(self) -> Ints:
        """The paragraphs since then, in steps."""
        return self._paragraphs_to(self._mentioned[0])

    @column
    def next_paragraphs(self) -> Ints:
        """The paragraphs until its next one, in steps."""
        return self._paragraphs_to(self._mentioned[1])

    @column
    def last_name_tokens(self) -> Ints:
        """The tokens since the narration named it, in steps."""
        return self._tokens_to(self._named[0])

    @column
    def last_name_paragraphs(self) -> Ints:
        """The paragraphs since then, in steps."""
        return self._paragraphs_to(self._named[0])

    @column
    def next_name_paragraphs(self) -> Ints:
        """The paragraphs until it names it again, in steps."""
        return self._paragraphs_to(self._named[1])

    @column
    def last_name_rank(self) -> Ints:
        """Its place among those who fit the tag, by who was named last."""
        return self._rank(self._named[0], self._fitting)

    @column
    def subject_rank(self) -> Ints:
        """The same by who was last the subject of a sentence."""
        return self._rank(self._acted, self._fitting)

    @column
    def subject_paragraphs(self) -> Ints:
        """The paragraphs since it was that, in steps."""
        return self._paragraphs_to(self._acted)

    @column
    def spoke_paragraphs(self) -> Ints:
        """The paragraphs since a tag named it, in steps."""
        return self._paragraphs_to(self._credited[0])

    @column
    def speaks_paragraphs(self) -> Ints:
        """The paragraphs until one does, in steps."""
        return self._paragraphs_to(self._credited[1])
