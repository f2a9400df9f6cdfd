"""The token columns that an encoder supplies. Any stage reaches them through its anchors."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from crfcoref.arrays import Array, Ints
from crfcoref.crf.sources import source
from crfcoref.crf.table import Table
from crfcoref.encoder.encoding import Encoding, Text
from crfcoref.errors import ModelError
from crfcoref.model import Model
from crfcoref.syntax.batch import Segments
from crfcoref.syntax.vocabulary import CASINGS, normalised

_LONGEST_WORD = 64
_LIKENESSES = 8
_FRONT_END = ("tags", "parser", "deprels", "entities")


def for_stages(model: Model, later: Iterable[str]) -> Model:
    """Return the model for its front end and these stages alone: without attention, if none reads it."""
    if model.encoder is None:
        return model
    templates = [model[name].templates for name in (*_FRONT_END, *later) if name in model.stages]
    columns = {macro.column for file in templates for line in file.unigrams for macro in line.macros}
    return replace(model, encoder=replace(model.encoder, attending="attention" in columns))


def with_encoding(segments: Segments, model: Model) -> Segments:
    if model.encoder is None:
        return segments
    vocabulary, ids, forms = segments.vocabulary, segments.ids, model.language.pronouns
    third = vocabulary.pronoun.among(*(word for word, form in forms.items() if form.person == "3"))
    text = Text(
        [normalised(word[:_LONGEST_WORD]) for word in vocabulary.tokens],
        segments.ends,
        # The parts of a contraction overlap, and are read as words of their own.
        segments.starts != np.append(-1, segments.ends)[:-1],
        vocabulary.spellings["casing"][ids] != CASINGS.index("symbol"),
        (third | vocabulary.word_class.among("demonstrative"))[ids],
        segments.document_bounds,
    )
    return replace(segments, encoding=Encoding(model.encoder, text))


class EncodedTokens(Table):
    segments: Segments

    @property
    def _encoding(self) -> Encoding:
        if self.segments.encoding is None:
            raise ModelError(
                "the templates read an encoder's columns, but there is no encoder. "
                "Train with --encoder NAME; it serves the stages from tags onward."
            )
        return self.segments.encoding

    @source
    def vector(self, rows: Ints) -> Array:
        """The encoder's vector for the word in its context."""
        return self._encoding.vectors(rows + self.segments.first)

    @source
    def attention(self, rows: Ints, others: Ints) -> Array:
        """Of two tokens, as in %x[a,attention]/%x[b,attention]: each head's attention, there and back."""
        return self._encoding.attention(rows + self.segments.first, others + self.segments.first)

    @source
    def likeness(self, rows: Ints, others: Ints) -> Array:
        """Of two tokens: how alike their vectors are, in several runs of dimensions."""
        ours, theirs = (self._encoding.vectors(at + self.segments.first) for at in (rows, others))
        shape = len(rows), _LIKENESSES, ours.shape[1] // _LIKENESSES
        distances = np.abs(ours.astype(np.int16) - theirs)[:, : shape[1] * shape[2]].reshape(shape)
        return (255 - np.minimum(distances.sum(2, np.int32) * 8 // shape[2], 255)).astype(np.uint8)
