"""Finding mentions: which phrases are ones, and where exactly each begins and ends."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from crfcoref.arrays import Bools, Ints, best_in_groups, bucket, counts_before, ranges
from crfcoref.coref.cast import Character
from crfcoref.coref.mentions.phrases import LONGEST_PHRASE, Phrases
from crfcoref.coref.mentions.table import Mentions
from crfcoref.coref.speech.voices import Voices
from crfcoref.crf.labels import Labels
from crfcoref.crf.table import Table, anchor, column
from crfcoref.model import Model
from crfcoref.syntax.trees import Parsed

_LEAST_LIKELY = 0.01
_REACH_BEFORE, _REACH_AFTER = 3, 10  # how far past the tree's own edge a boundary may lie


def possible_mentions(voices: Voices, cast: Sequence[Character] = ()) -> Mentions:
    """Return every noun phrase, pronoun, coordination and main verb."""
    phrases = Phrases(voices.tokens, cast)
    single = phrases.is_head | phrases.is_event
    places = np.stack([single, phrases.is_head & (phrases.conjunct >= 0)], 1).ravel().nonzero()[0]
    return Mentions(phrases, voices, places // 2, places % 2 == 1, cast=cast)


def find_mentions(possible: Mentions, model: Model) -> Mentions:
    """Drop the phrases that are very unlikely to be in a chain. The linkers decide about the rest."""
    likely = model["mentions"].probability(possible, "mention") >= _LEAST_LIKELY
    animate = possible.nature.among("person", "animal") | possible.kind.among("pronoun", "name")
    return possible.select((likely | animate).nonzero()[0])


def heads_of_spans(phrases: Phrases, starts: Ints, stops: Ints) -> tuple[Ints, Bools]:
    """Return each span's head, and whether the span is a coordination."""
    heads = phrases.head_of(starts, stops)
    return heads, (phrases.conjunct[heads] >= 0) & (phrases.conjunct[heads] < stops)


def given_mentions(voices: Voices, starts: Ints, stops: Ints, cast: Sequence[Character]) -> Mentions:
    """Return the table of the given spans of tokens."""
    phrases = Phrases(voices.tokens, cast)
    starts, stops = np.unique(np.stack([starts, stops])[:, stops > starts], axis=1)
    heads, coordinated = heads_of_spans(phrases, starts, stops)
    order = np.lexsort((stops - starts, heads))
    return Mentions(
        phrases, voices, heads[order], coordinated[order], (starts[order], stops[order] - 1), cast
    )


class Boundaries(Table):
    """One row for each token that a mention might begin or end with."""

    targets: ClassVar = {"mentions": Mentions, "tokens": Parsed}
    default_anchor = "edge"

    def __init__(self, mentions: Mentions, chosen: Ints) -> None:
        """The starts of all `chosen` mentions come first, and then their ends."""
        self.mentions, self.tokens = mentions, mentions.tokens
        tokens, heads = self.tokens, mentions.heads[chosen]
        first, last = mentions.first[chosen], mentions.last[chosen]
        lowest = np.maximum(first - _REACH_BEFORE, heads - tokens.rows_before[heads])
        highest = heads + np.minimum(
            np.minimum(last + _REACH_AFTER - heads, LONGEST_PHRASE), tokens.rows_after[heads]
        )
        choice, edges = ranges(np.concatenate([lowest, heads]), np.concatenate([heads, highest]) + 1)
        ends = choice >= len(chosen)
        can_start = ~tokens.category.among("PUNCT", "ADP", "CCONJ", "AUX") | tokens.spelled('"')
        can_end = ~tokens.category.among("PUNCT", "DET", "CCONJ", "AUX") | tokens.spelled('"', ")", "]")
        can_end &= ~(tokens.precedes_head & tokens.relation.among("case", "mark", "amod", "compound", "nmod"))
        usual = (edges == np.concatenate([first, last])[choice]) | (edges == np.tile(heads, 2)[choice])
        kept = usual | np.where(ends, can_end[edges], can_start[edges])
        self.choice, self._edges, self._ends = choice[kept], edges[kept], ends[kept]
        self._mentions = np.tile(chosen, 2)[self.choice]
        self._heads = mentions.heads[self._mentions]
        super().__init__(len(self.choice))

    @anchor("mentions")
    def mention(self) -> Ints:
        """The mention."""
        return self._mentions

    @anchor("tokens")
    def edge(self) -> Ints:
        """The token that would be its first or last."""
        return self._edges

    @anchor("tokens")
    def outside(self) -> Ints:
        """The token just beyond that one."""
        room = np.where(self._ends, self.tokens.rows_after[self._edges], self.tokens.rows_before[self._edges])
        return np.where(room > 0, self._edges + np.where(self._ends, 1, -1), -1)

    @anchor("tokens")
    def inner_branch(self) -> Ints:
        """The head of the largest subtree, beside the mention's head, that holds the edge."""
        return self._branch(self._edges)

    @anchor("tokens")
    def outer_branch(self) -> Ints:
        """The same for the token just beyond."""
        return self._branch(self.outside)

    def _branch(self, rows: Ints) -> Ints:
        """Climb for as long as the way stays on one side of the mention's head, up to a bound."""
        parents = np.append(self.tokens.heads, -1)
        for _ in range(6):
            above = parents[rows]
            onward = np.where(self._ends, above > self._heads, above < self._heads) & (above >= 0)
            rows = np.where(onward & (rows != self._heads), above, rows)
        return rows

    @column
    def end(self) -> Bools:
        """Whether this is an end rather than a start."""
        return self._ends

    @column
    def fit(self) -> Labels:
        """Whether it is the tree's own edge ("exact"), the head, "short" of the edge or "long"."""
        mentions, rows = self.mentions, self._mentions
        excess = np.where(self._ends, self._edges - mentions.last[rows], mentions.first[rows] - self._edges)
        return Labels.select("long", exact=excess == 0, head=self._edges == self._heads, short=excess < 0)

    @column
    def reach(self) -> Ints:
        """Its distance from the head, in steps."""
        return bucket(np.abs(self._edges - self._heads), 1, 2, 3, 5, 8, 14, 25)

    @column
    def attachment(self) -> Ints:
        """The sum of: 1 if the inner branch hangs from the head, 2 if the outer does, 4 if they are one."""
        parents = np.append(self.tokens.heads, -1)
        inner, outer = parents[self.inner_branch] == self._heads, parents[self.outer_branch] == self._heads
        return inner + 2 * outer + 4 * (self.inner_branch == self.outer_branch)

    def _between(self, marks: Ints | Bools) -> Ints:
        sums = counts_before(marks)
        return sums[np.maximum(self._edges, self._heads) + 1] - sums[np.minimum(self._edges, self._heads)]

    @column
    def unbalanced(self) -> Bools:
        """Whether it would leave a bracket or a quotation mark unmatched."""
        tokens = self.tokens
        brackets = self._between(1 * tokens.spelled("(", "[") - tokens.spelled(")", "]"))
        return (brackets != 0) | (self._between(tokens.spelled('"')) % 2 == 1)

    @column
    def crossed(self) -> Ints:
        """What lies between it and the head: the sum of 1 for a comma, 2 for a verb, 4 for a conjunction."""
        tokens = self.tokens
        marks = (tokens.spelled(","), tokens.is_verb, tokens.category.among("CCONJ"))
        return np.sum([(self._between(mark) > 0) << bit for bit, mark in enumerate(marks)], axis=0)

    @column
    def repeated(self) -> Bools:
        """Whether the same words, from the head to here, are an option for another mention of the text."""
        keys = (
            self._between(self.tokens.lower) * 2 + self._ends + (self.mentions.document[self._mentions] << 1)
        )
        _, group, counts = np.unique(keys, return_inverse=True, return_counts=True)
        return counts[group] > 1

    @column
    def cuts_name(self) -> Bools:
        """Whether it would cut a named entity in two."""
        entity = np.append(self.tokens.entity, -1)
        return (entity[self._edges] >= 0) & (entity[self._edges] == entity[self.outside])


def find_boundaries(mentions: Mentions, chosen: Ints, model: Model) -> tuple[Ints, Ints]:
    """Return all mentions' first and last tokens, with the `chosen` ones' settled by the model."""
    first, last = mentions.first.copy(), mentions.last.copy()
    chosen = chosen[mentions.is_phrase[chosen]]
    if len(chosen) and not mentions.bounds:
        boundaries = Boundaries(mentions, chosen)
        best = best_in_groups(model["boundaries"].scores(boundaries)[:, 0], boundaries.choice)
        first[chosen], last[chosen] = boundaries.edge[best].reshape(2, -1)
        heads, phrases = mentions.heads[chosen], mentions.phrases
        whole = mentions.coordinated[chosen]
        last[chosen[whole]] = np.maximum(last[chosen[whole]], phrases.conjunct[heads[whole]])
        # Two mentions must not end up as one span, which could be in only one chain.
        _, span, counts = np.unique(first[chosen] * mentions.tokens.size + last[chosen], False, True, True)
        clashing = (counts[span] > 1) & ~whole
        first[chosen[clashing]], last[chosen[clashing]] = (
            phrases.name_start[heads[clashing]],
            phrases.name_end[heads[clashing]],
        )
    return first, last
