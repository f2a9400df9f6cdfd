"""Named entities for a treebank that has only typed mentions, as GUM has."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from crfcoref.document import Document, Entity
from crfcoref.model import Model
from crfcoref.syntax.pipeline import given_syntax
from crfcoref.syntax.trees import Parsed, has_trees

_ENTITY_TYPES = {
    **dict.fromkeys(("person", "per"), "person"),
    **dict.fromkeys(("organization", "org"), "organization"),
    **dict.fromkeys(("place", "loc", "gpe", "fac"), "place"),
    **dict.fromkeys(("time", "date"), "time"),
}


def has_names(document: Document) -> bool:
    return bool(document.entities) or (has_trees(document) and any(chain.type for chain in document.chains))


def with_entities(document: Document, model: Model) -> Document:
    """Return the document with named entities: its own, or else the names within its typed mentions."""
    typed = [(mention, chain.type) for chain in document.chains if chain.type for mention in chain.mentions]
    if document.entities or not typed:
        return document
    tokens = given_syntax([document], model, entities=True)
    starts, stops = tokens.segments.rows_of([[mention for mention, _ in typed]])
    names = {
        name: _ENTITY_TYPES.get(kind.lower(), "other")
        for start, stop, (_, kind) in zip(starts.tolist(), stops.tolist(), typed, strict=True)
        for name in _name_within(tokens, start, stop, kind)
    }
    entities, free = [], 0
    for (start, stop), kind in sorted(names.items(), key=lambda item: (item[0][0], -item[0][1])):
        if start >= free:
            span = document.span(int(tokens.segments.starts[start]), int(tokens.segments.ends[stop - 1]))
            entities.append(Entity(span.start, span.end, span.text, kind))
            free = stop
    return replace(document, entities=entities)


def _name_within(tokens: Parsed, start: int, stop: int, kind: str) -> Iterator[tuple[int, int]]:
    """Yield the run of capitalised words around a mention's head, if the head is a proper noun."""
    span = slice(start, stop)
    proper = tokens.category[span].among("PROPN")
    heads = ((tokens.heads[span] < start) | (tokens.heads[span] >= stop)).nonzero()[0]
    if not len(heads) or not proper[heads[0]]:
        return
    capital = tokens.casing[span].among("capital", "upper") & tokens.category[span].among(
        "ADJ", "NOUN", "VERB"
    )
    named = proper | (capital & ~tokens.place[span].among("first"))
    linking = tokens.category[span].among("ADP", "DET", "PART") & (_ENTITY_TYPES.get(kind) != "person")
    linking |= ~tokens.spaced[span] & ~np.append(tokens.spaced[span][1:], True)  # a hyphen
    run = (~named & ~linking).cumsum()
    inside = (named & (run == run[heads[0]])).nonzero()[0]
    yield start + int(inside[0]), start + int(inside[-1]) + 1
