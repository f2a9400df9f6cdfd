"""Where the mentions lie in their texts: whole, and their names."""

from __future__ import annotations

import numpy as np

from crfcoref.arrays import Bools, Ints, pick
from crfcoref.coref.mentions.detection import find_boundaries
from crfcoref.coref.mentions.table import Mentions
from crfcoref.crf.table import lazy
from crfcoref.model import Model


class Extents:
    def __init__(self, mentions: Mentions, shown: Bools, model: Model) -> None:
        """Only the `shown` mentions are worth the model's time. The others keep the tree's boundaries."""
        self.mentions, self.tokens = mentions, mentions.tokens
        self.first, self.last = find_boundaries(mentions, shown.nonzero()[0], model)
        self._segments = self.tokens.segments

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
        """The first and last token of each name, with its titles and words such as the "of" in a place's.

        A name within a longer one, as in "University of Leeds", keeps its own bounds.
        """
        names, tokens = self.mentions.names, self.tokens
        entity = pick(tokens.entity, names.heads, -1)
        inner = pick(tokens.entity, pick(tokens.heads, names.heads, -1), -1) == entity
        entity = np.where(self.mentions.nature.among("person") | inner, -1, entity)
        first = np.minimum(names.start, pick(tokens.entities.starts, entity, tokens.size))
        last = np.maximum(names.end, pick(tokens.entities.stops, entity) - 1)
        return first, last - (tokens.word_class[last].among("genitive") & (last > names.end))
