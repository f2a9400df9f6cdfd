"""Exact match of spans: named entities with their types, and quotations."""

from __future__ import annotations

from collections.abc import Callable, Hashable

from crfcoref.document import Document
from crfcoref.scoring.figures import Tally

SPAN_KINDS: dict[str, Callable[[Document], set[Hashable]]] = {
    "entities": lambda document: {(entity.start, entity.end, entity.type) for entity in document.entities},
    "quotations": lambda document: {(quotation.start, quotation.end) for quotation in document.quotations},
}


def count_spans(key: set[Hashable], response: set[Hashable]) -> Tally:
    common = len(key & response)
    return Tally(common, len(key), common, len(response))
