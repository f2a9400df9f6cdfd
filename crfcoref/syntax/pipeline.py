"""The front end's stages in order, and the way between their tables and documents."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain, pairwise

import numpy as np

from crfcoref.arrays import Ints, counts_before
from crfcoref.crf.labels import Labels
from crfcoref.crf.spans import Codec, Spans
from crfcoref.document import Document, Entity, Tokens
from crfcoref.errors import InputError
from crfcoref.model import Model
from crfcoref.syntax.batch import Batch, Segments
from crfcoref.syntax.encoded import with_encoding
from crfcoref.syntax.parser import attach
from crfcoref.syntax.segmenter import split_sentences, split_tokens
from crfcoref.syntax.tagging import tag
from crfcoref.syntax.trees import Attached, Parsed
from crfcoref.syntax.universal import universal_tags
from crfcoref.syntax.words import Tagged

ENTITY_CODEC = Codec("BIO")
PART_SIZE = 50_000
"""The most tokens that are tagged and parsed at once, which bounds memory on a long text."""


def segment(documents: Sequence[Document], model: Model) -> Segments:
    """Return the documents' tokens and sentences: their own if they all have them."""
    batch = Batch([document.text for document in documents])
    given = [document.tokens for document in documents if document.tokens is not None]
    if len(given) == len(documents):
        return with_encoding(Segments.given(batch, given, model), model)
    return with_encoding(split_sentences(split_tokens(batch, model), model), model)


def find_entities(tokens: Tagged, model: Model) -> Spans:
    if "entities" not in model.stages:
        return Spans.untyped(*np.zeros((2, 0), np.int64))
    return model["entities"].spans(tokens, ENTITY_CODEC)


def parse(segments: Segments, model: Model) -> Parsed:
    """Run every stage after the segmenter."""
    if len(segments) <= PART_SIZE * 1.5:
        return _parse_part(segments, model)
    tags, heads, deprels, starts, stops, types, done = [], [], [], [], [], [], 0
    for part in segments.parts(PART_SIZE):
        parsed = _parse_part(part, model)
        tags.append(parsed.tag)
        heads.append(_shifted(parsed.heads, done))
        deprels.append(parsed.deprel)
        starts.append(parsed.entities.starts + done)
        stops.append(parsed.entities.stops + done)
        types.append(parsed.entities.types)
        done += parsed.size
    entities = Spans(np.concatenate(starts), np.concatenate(stops), Labels.joined(types))
    return Parsed(segments, Labels.joined(tags), np.concatenate(heads), Labels.joined(deprels), entities)


def _parse_part(segments: Segments, model: Model) -> Parsed:
    tagged = Tagged(segments, tag(segments, model))
    heads = attach(tagged, model["parser"])
    deprels = model["deprels"].classify(Attached(segments, tagged.tag, heads))
    return Parsed(segments, tagged.tag, heads, deprels, find_entities(tagged, model))


def _shifted(heads: Ints, by: int) -> Ints:
    return np.where(heads >= 0, heads + by, -1)


def given_syntax(documents: Sequence[Document], model: Model, *, entities: bool = False) -> Parsed:
    """Return the table of the documents' own tags and trees, and if asked of their own named entities."""
    tags, heads, deprels, done = [], [], [], 0
    for document in documents:
        tokens = document.tokens
        if tokens is None or tokens.tags is None or tokens.heads is None or tokens.deprels is None:
            raise InputError(f"{document.id or 'The input'} has no tags and dependency trees of its own.")
        tags.append(tokens.tags)
        heads.append(_shifted(tokens.heads, done))
        deprels.append(tokens.deprels)
        done += len(tokens)
    segments = segment(documents, model)
    tagged = Tagged(segments, Labels.of(list(chain.from_iterable(tags))))
    return Parsed(
        segments,
        tagged.tag,
        np.concatenate(heads),
        Labels.of(list(chain.from_iterable(deprels))),
        _given_entities(documents, segments) if entities else find_entities(tagged, model),
    )


def _given_entities(documents: Sequence[Document], segments: Segments) -> Spans:
    starts, stops = segments.rows_of([document.entities for document in documents])
    return Spans(
        starts, stops, Labels.of([entity.type for document in documents for entity in document.entities])
    )


def annotate(documents: Sequence[Document], parsed: Parsed) -> Iterator[Document]:
    """Yield new documents with the same texts, and the table's tokens and named entities."""
    segments, entities = parsed.segments, parsed.entities
    bounds = segments.document_bounds
    shift, first = segments.batch.offsets[parsed.document], bounds[parsed.document]
    starts, ends = segments.starts - shift, segments.ends - shift
    heads = np.where(parsed.heads >= 0, parsed.heads - first, -1)
    sentence_starts = counts_before(segments.lengths)[:-1]
    tags, deprels = parsed.tag.tolist(), parsed.deprel.tolist()
    universal = universal_tags(parsed).tolist()
    names = list(
        zip(
            starts[entities.starts].tolist(),
            ends[entities.stops - 1].tolist(),
            entities.types.tolist(),
            strict=True,
        )
    )
    for document, tokens, sentences, named in zip(
        documents,
        _slices(bounds),
        _slices(sentence_starts.searchsorted(bounds)),
        _slices(entities.starts.searchsorted(bounds)),
        strict=True,
    ):
        text, given = document.text, document.tokens
        yield Document(
            text,
            document.id,
            Tokens(
                starts[tokens],
                ends[tokens],
                segments.vocabulary.tokens[tokens],
                sentence_starts[sentences] - tokens.start,
                tags[tokens],
                heads[tokens],
                deprels[tokens],
                speakers=given.speakers if given else None,
                trees=given.trees if given else None,
                universal_tags=universal[tokens],
            ),
            entities=[Entity(start, end, text[start:end], kind) for start, end, kind in names[named]],
            fields=document.fields,
            layout=document.layout,
        )


def _slices(bounds: Ints) -> Iterator[slice]:
    return (slice(start, stop) for start, stop in pairwise(bounds.tolist()))
