"""Folds for a corpus of any size, even of one document."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import TypeVar

import numpy as np

from crfcoref.document import Document, Span, Tokens
from crfcoref.formats.grid import Grid
from crfcoref.training.folds import FOLDS, Dealer, fold_of

S = TypeVar("S", bound=Span)


def cut_for_folds(documents: Sequence[Document]) -> list[Document]:
    """Cut between sentences any document that would leave the other folds too little."""
    total = sum(len(document.text) for document in documents)
    return [
        part
        for document in documents
        for part in (_cut(document, FOLDS) if 2 * len(document.text) > total else [document])
    ]


def dealer(documents: Sequence[Document]) -> Dealer:
    """Return the usual way to find a document's fold or, if that is lopsided, one that evens them out."""
    sizes = np.bincount(list(map(fold_of, documents)), [len(document.text) for document in documents])
    if 2 * sizes.max() <= sizes.sum():
        return fold_of
    dealt, loads = dict[str, int](), np.zeros(FOLDS)
    for text in sorted({document.text for document in documents}, key=lambda text: (-len(text), text)):
        dealt[text] = int(loads.argmin())
        loads[dealt[text]] += len(text)
    return lambda document: dealt.get(document.text, fold_of(document))


def _cut(document: Document, count: int) -> list[Document]:
    tokens = Grid(document).tokens
    openings = np.append(tokens.starts[tokens.sentence_starts], len(document.text))
    cuts = np.unique(openings.searchsorted(np.linspace(0, len(document.text), count + 1))).tolist()
    return [
        _part(document, int(openings[first]), int(openings[stop]), first, stop)
        for first, stop in pairwise(cuts)
    ] or [document]


def _part(document: Document, start: int, end: int, first: int, stop: int) -> Document:
    """Return the text from `start` to `end`, which is the sentences from `first` to `stop`."""

    def moved(spans: Iterable[S]) -> list[S]:
        inside = (span for span in spans if start <= span.start < end and span.end <= end)
        return [replace(span, start=span.start - start, end=span.end - start) for span in inside]

    def one(span: Span | None) -> Span | None:
        return next(iter(moved([span])), None) if span else None

    chains = {
        number: replace(
            chain,
            mentions=[replace(m, head=one(m.head), parts=tuple(moved(m.parts)), nodes=None) for m in own],
        )
        for number, chain in enumerate(document.chains)
        if (own := moved(chain.mentions))
    }
    numbers: dict[int | None, int] = {old: new for new, old in enumerate(chains)}
    return replace(
        document,
        text=document.text[start:end],
        tokens=document.tokens and _sentences(document.tokens, first, stop, start),
        entities=moved(document.entities),
        chains=list(chains.values()),
        pronouns=[
            replace(pronoun, antecedent=one(pronoun.antecedent), chain=numbers.get(pronoun.chain))
            for pronoun in moved(document.pronouns)
        ],
        quotations=[
            replace(quote, speaker=one(quote.speaker), chain=numbers.get(quote.chain), addressee=None)
            for quote in moved(document.quotations)
        ],
        relations=[
            replace(relation, connective=words, arg1=moved(relation.arg1), arg2=moved(relation.arg2))
            for relation in document.relations
            if (words := moved(relation.connective))
        ],
    )


def _sentences(tokens: Tokens, first: int, stop: int, offset: int) -> Tokens:
    rows = slice(*np.append(tokens.sentence_starts, len(tokens))[[first, stop]].tolist())
    columns = {name: getattr(tokens, name) for name in Tokens.__dataclass_fields__}
    part = replace(tokens, **{name: column[rows] for name, column in columns.items() if column is not None})
    return replace(
        part,
        starts=part.starts - offset,
        ends=part.ends - offset,
        sentence_starts=tokens.sentence_starts[first:stop] - rows.start,
        heads=None if part.heads is None else np.where(part.heads < 0, -1, part.heads - rows.start),
        trees=tokens.trees and tokens.trees[first:stop],
    )
