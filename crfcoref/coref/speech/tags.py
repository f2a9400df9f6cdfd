"""What stands around and in each quotation: the words that say who speaks it, and the names that it calls.

These go by the order of words. The parser too often takes the "Emma" of "said Emma" for an object.
"""

from __future__ import annotations

import numpy as np

from crfcoref.arrays import Bools, Ints, last_marked, next_marked, pick, rolled
from crfcoref.coref.mentions.table import Mentions
from crfcoref.coref.speech.quotations import DASHES, STOPS
from crfcoref.crf.labels import Labels
from crfcoref.crf.table import lazy

_LONGEST_SUBJECT = 6


class Tags:
    """Arrays over quotations. A mention or token is -1 where there is none."""

    def __init__(self, mentions: Mentions) -> None:
        self.mentions, self.tokens = mentions, mentions.tokens
        self.spans = mentions.voices.quotations
        self.starts, self.stops = self.spans.starts, self.spans.stops
        self.document = self.tokens.document[self.starts]

    @lazy
    def _actors(self) -> Bools:
        """Mark the narrator's mentions that could be a subject."""
        mentions, tokens = self.mentions, self.tokens
        owns = rolled(tokens.word_class.among("genitive"), -1)[mentions.phrases.name_end[mentions.heads]]
        owns &= rolled(~tokens.spaced, -1)[mentions.phrases.name_end[mentions.heads]]
        pronoun = mentions.kind.among("pronoun") & ~mentions.form.among("possessive", "reflexive", "object")
        phrase = mentions.is_phrase & ~mentions.coordinated & ~mentions.nature.among("thing", "time", "place")
        return (pronoun | phrase | mentions.kind.among("name")) & ~owns & (mentions.quotation < 0)

    def _next(self, marks: Bools, tokens: Ints) -> Ints:
        """Return the first marked mention whose head is at or after each token."""
        rows = marks.nonzero()[0]
        return np.append(rows, -1)[self.mentions.heads[rows].searchsorted(tokens)]

    def _last(self, marks: Bools, tokens: Ints) -> Ints:
        """Return the last marked mention whose head is before each token."""
        rows = marks.nonzero()[0]
        return np.append(rows, -1)[self.mentions.heads[rows].searchsorted(tokens) - 1]

    def _head(self, rows: Ints) -> Ints:
        return pick(self.mentions.heads, rows, -1)

    @lazy
    def ending(self) -> Labels:
        """How each ends: with a stop, a question, an exclamation, or open."""
        tokens = self.tokens
        last = self.stops - 1 - tokens.spelled('"', "'", "»", "」")[self.stops - 1]
        return Labels.select(
            "open",
            stop=tokens.spelled(".", "。")[last],
            question=tokens.spelled("?", "？")[last],
            exclamation=tokens.spelled("!", "！")[last],
        )

    @lazy
    def _following(self) -> tuple[Ints, Ints, Labels]:
        tokens, size = self.tokens, self.tokens.size
        first = np.minimum(self.stops + np.append(tokens.spelled(",", *DASHES), False)[self.stops], size - 1)
        actor = self._next(self._actors, first)
        head, says = self._head(actor), tokens.word_class.among("speech")
        verbs = tokens.category.among("VERB") | says
        verb = np.minimum(next_marked(verbs)[first], size - 1)
        pause = tokens.category.among("PUNCT", "ADP", "SCONJ", "CCONJ") & ~tokens.spelled("-", ".")
        near = (actor >= 0) & (head < np.minimum(next_marked(pause)[first], first + _LONGEST_SUBJECT))
        near &= tokens.paragraph[head] == tokens.paragraph[self.stops - 1]
        near &= head < np.append(self.starts[1:], size)
        near &= tokens.sequence[head] == tokens.sequence[first]
        near &= verbs[verb] & (head >= self.stops)
        inverted = (verb == first) & ~tokens.casing[first].among("capital")
        upright = (verb > head) & (tokens.sequence[verb] == tokens.sequence[head])
        upright &= verb < np.append(self.starts[1:], size)
        goes_on = self.ending.among("open") & (tokens.rows_before[first] > 0)
        goes_on |= tokens.casing[first].among("lower")
        # 'Ana said, "' after a quotation introduces the next one.
        reports = says[verb] & (verb - head < _LONGEST_SUBJECT) & ~self.ending.among("stop")
        kind = Labels.select(
            "action",
            none=~near | ~(inverted | upright),
            inverted=inverted,
            says=goes_on | (reports & ~rolled(tokens.spelled(":", "："), -1)[verb]),
        )
        found = ~kind.among("none")
        return np.where(found, actor, -1), np.where(found, verb, -1), kind

    @lazy
    def _preceding(self) -> tuple[Ints, Ints, Labels]:
        tokens, mentions, last = self.tokens, self.mentions, np.maximum(self.starts - 1, 0)
        leads = tokens.spelled(",", ":", "，", "：", *DASHES)[last]
        inline = tokens.paragraph[last] == tokens.paragraph[self.starts]
        ends = tokens.spelled(*STOPS) | (rolled(tokens.paragraph, -1) != tokens.paragraph)
        floor = np.maximum(np.append(-1, last_marked(ends))[last] + 1, np.append(0, self.stops[:-1]))
        near = (
            (inline | leads) & (floor <= last) & (self.starts > 0) & (tokens.document[last] == self.document)
        )
        says = last_marked(tokens.word_class.among("speech") & ~tokens.category.among("NOUN"))[last]
        spoken = says >= floor
        subjects = self._actors & mentions.is_subject
        # In "she heard Nora say", Nora is no subject.
        beside = self._last(self._actors, says)
        adjacent = pick(mentions.phrases.name_end, self._head(beside), -2) == says - 1
        adjacent &= pick(tokens.case, self._head(beside)) < 0
        shares = tokens.relation.among("conj", "xcomp", "advcl") & (tokens.subject < 0)
        own = mentions.at(tokens.subject[tokens.climb(shares)[says]])
        own = np.where(pick(self._actors, own) & (self._head(own) >= floor), own, self._last(subjects, says))
        main = self._last(subjects & mentions.role.among("main_subject"), self.starts)
        main = np.where(self._head(main) >= floor, main, self._last(subjects, self.starts))
        actor = np.where(spoken, np.where(adjacent & (self._head(beside) >= floor), beside, own), main)
        tag, tag_verb, tag_kind = (rolled(part, 1) for part in (self.after, self._following[1], self._tagged))
        resumed = tag_kind & (tag_verb >= floor) & (tag_verb < self.starts) & (says <= tag_verb) & inline
        kind = Labels.select(
            "action",
            resumed=near & resumed,
            none=~near | (self._head(actor) < floor),
            says=spoken & ~tokens.spelled(*STOPS)[last],
            leads=leads,
        )
        actor = np.where(kind.among("resumed"), tag, np.where(kind.among("none"), -1, actor))
        return actor, np.where(kind.among("says"), says, -1), kind

    @lazy
    def after(self) -> Ints:
        """The subject that comes right after it."""
        return self._following[0]

    @lazy
    def after_kind(self) -> Labels:
        """inverted ("said Ana"), says ("Ana said"), action ("Ana left.") or none."""
        return self._following[2]

    @lazy
    def before(self) -> Ints:
        """The subject of the sentence that leads up to it."""
        return self._preceding[0]

    @lazy
    def before_kind(self) -> Labels:
        """resumed (after the last one's tag), says, leads (with a comma or colon), action or none."""
        return self._preceding[2]

    @lazy
    def _tagged(self) -> Bools:
        return self.after_kind.among("inverted", "says")

    @lazy
    def speaker(self) -> Ints:
        """The mention that is said to speak it."""
        introduced = self.before_kind.among("says", "resumed")
        return np.where(self._tagged, self.after, np.where(introduced, self.before, -1))

    @lazy
    def verb(self) -> Ints:
        """The verb that says so."""
        return np.where(self._tagged, self._following[1], self._preceding[1])

    @lazy
    def hearer(self) -> Ints:
        """The mention that the tag names next, as in "said Ana to Ben" and "she asked him"."""
        mentions = self.mentions
        start = np.maximum(self.verb, self._head(self.speaker)) + 1
        found = self._next(mentions.nature.among("person") & ~mentions.form.among("possessive"), start)
        near = (self.verb >= 0) & (self._head(found) - start < _LONGEST_SUBJECT)
        near &= pick(mentions.sentence, found, -1) == self.tokens.sequence[self.verb]
        return np.where(near & pick((mentions.quotation < 0) & ~mentions.is_subject, found), found, -1)

    @lazy
    def called(self) -> Bools:
        """Mark the mentions by which a quotation addresses someone: "Come, my dear Ana!"."""
        mentions, tokens = self.mentions, self.tokens
        pause = tokens.category.among("PUNCT", "INTJ") | tokens.word_class.among("endearment")
        start, end = mentions.phrases.name_start[mentions.heads], mentions.phrases.name_end[mentions.heads]
        opens = pause[start - 1] | (
            pause[mentions.first - 1] & ~mentions.definiteness.among("definite", "indefinite")
        )
        set_off = opens & rolled(tokens.category.among("PUNCT"), -1)[end] & (end - mentions.first < 5)
        someone = mentions.is_phrase & ~mentions.coordinated & mentions.nature.among("person", "name")
        return (mentions.is_called | (set_off & someone)) & (mentions.quotation >= 0)

    def over_turns(self, characters: Ints) -> Ints:
        """Give each quotation the last character that any in its turn has; -1 is none."""
        of_turn = np.full(len(characters), -1)
        of_turn[self.turn[characters >= 0]] = characters[characters >= 0]
        return of_turn[self.turn]

    @lazy
    def turn(self) -> Ints:
        """A rising number that the quotations of one paragraph share."""
        paragraph = self.tokens.paragraph
        return (paragraph[self.starts] != np.append(-1, paragraph[self.stops[:-1] - 1])).cumsum() - 1
