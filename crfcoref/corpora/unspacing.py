"""Chinese corpora put spaces between words or characters. This takes them out again."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import TypeVar

import numpy as np

from crfcoref.arrays import counts_before
from crfcoref.document import Document, Span

S = TypeVar("S", bound=Span)


def unspaced(document: Document, idle: re.Pattern[str]) -> Document:
    """Return a document's text, chains and relations, without the spaces that match `idle`."""
    kept = np.ones(len(document.text), bool)
    kept[[space.start() for space in idle.finditer(document.text)]] = False
    places, text = counts_before(kept).tolist(), idle.sub("", document.text)

    def moved(spans: list[S]) -> list[S]:
        ends = [(places[span.start], places[span.end]) for span in spans]
        return [
            replace(span, start=a, end=b, text=text[a:b])
            for span, (a, b) in zip(spans, ends, strict=True)
            if a < b
        ]

    chains = [replace(chain, mentions=moved(chain.mentions)) for chain in document.chains]
    relations = [
        replace(one, connective=moved(one.connective), arg1=moved(one.arg1), arg2=moved(one.arg2))
        for one in document.relations
    ]
    return Document(text, document.id, chains=chains, relations=relations)
