"""Where the mentions lie in their texts: whole, and in the short form by which a reader knows them."""

from __future__ import annotations

import numpy as np

from crfcoref.arrays import Bools, Ints, counts_before, pick
from crfcoref.coref.mentions.detection import find_boundaries
from crfcoref.coref.mentions.table import Mentions
from crfcoref.coref.rewriting.surface import Surface
from crfcoref.crf.table import lazy
from crfcoref.model import Model

_LONGEST_TAIL = 5
_LONGEST_COORDINATION = 14


class Extents:
    def __init__(self, mentions: Mentions, shown: Bools, model: Model) -> None:
        """Only the `shown` mentions are worth the model's time. The others keep the tree's boundaries."""
        self.mentions, self.tokens = mentions, mentions.tokens
        self.first, self.last = find_boundaries(mentions, shown.nonzero()[0], model)
        self._segments = self.tokens.segments
        self.surface = Surface(self._segments)

    def text(self, first: int, last: int) -> str:
        """Return some tokens' text on one line."""
        segments = self._segments
        return " ".join(segments.batch.text[segments.starts[first] : segments.ends[last]].split())

    def spans(self, first: Ints, last: Ints) -> tuple[list[int], list[int], list[str]]:
        """Return the start, end and text of runs of tokens."""
        segments, text = self._segments, self._segments.batch.text
        starts, ends = segments.starts[first], segments.ends[last]
        shift = segments.batch.offsets[self.tokens.document[first]]
        texts = [text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
        return (starts - shift).tolist(), (ends - shift).tolist(), texts

    def of(self, rows: Ints) -> tuple[list[int], list[int], list[str]]:
        return self.spans(self.first[rows], self.last[rows])

    @lazy
    def named(self) -> Bools:
        return (self.mentions.name >= 0) & ~self.mentions.coordinated

    @lazy
    def name(self) -> tuple[Ints, Ints]:
        """The first and last token of each name, with its titles and words such as the "of" in a place's."""
        names, entities = self.mentions.names, self.tokens.entities
        entity = np.where(self.mentions.nature.among("person"), -1, pick(self.tokens.entity, names.heads, -1))
        first = np.minimum(names.start, pick(entities.starts, entity, self.tokens.size))
        return first, np.maximum(names.end, pick(entities.stops, entity) - 1)

    @lazy
    def short(self) -> tuple[Ints, Ints]:
        """The first and last token without appositions, brackets, clauses or a possessive ending."""
        mentions, tokens = self.mentions, self.tokens
        end = mentions.phrases.name_end[mentions.heads]
        last = np.maximum(self.last - tokens.word_class.among("genitive")[self.last], end)
        joining = tokens.spelled("-") & ~tokens.spaced
        breaks = counts_before((tokens.category.among("PUNCT", "PRON") & ~joining) | tokens.is_verb)
        plain = (breaks[last + 1] == breaks[end + 1]) & (last - end <= _LONGEST_TAIL)
        last = np.where(plain | mentions.coordinated, last, end)
        first, name_first, name_last = self.first, *self.name
        by_name = self.named & (mentions.nature.among("person") | (mentions.name != mentions.heads))
        with_article = mentions.definiteness.among("definite") & (mentions.determiner == name_first - 1)
        bare_name = by_name | (
            self.named & ~mentions.definiteness.among("definite", "indefinite", "possessed")
        )
        first = np.where(bare_name, name_first - with_article, first)
        return first, np.where(by_name, name_last, np.maximum(last, name_last))

    @lazy
    def is_quotable(self) -> Bools:
        """Whether the short form can stand in a pronoun's place. "Nobody" and "each child" cannot."""
        mentions, tokens, (first, last) = self.mentions, self.tokens, self.short
        vague = mentions.definiteness.among("quantifier", "negative") & ~self.named
        vague |= tokens.word_class[mentions.heads].among("someone", "something", "negative", "quantifier")
        marks = counts_before(tokens.spelled("(", ")", "[", "]", ":", ";", "—"))
        tidy = (marks[last + 1] == marks[first]) & (last - first < _LONGEST_COORDINATION)
        nominal = tokens.category[mentions.heads].among("NOUN", "PROPN") | mentions.coordinated
        return mentions.is_phrase & nominal & ~vague & tidy
