"""Cross-validation by document, so that each stage learns from input as faulty as it will get in use."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from crfcoref.crf.labels import code
from crfcoref.document import Document
from crfcoref.model import Model
from crfcoref.syntax.pipeline import annotate, given_syntax, parse, segment, tag

FOLDS = 3


def fold_of(document: Document) -> int:
    """Return a document's fold, which is the same in every corpus that has its text."""
    return code("".join(document.text[:400].split())[:100]) % FOLDS


def outside(documents: Sequence[Document], fold: int) -> list[Document]:
    """Return the documents that a fold's model learns from."""
    return [document for document in documents if fold_of(document) != fold]


def with_predicted_tags(documents: Sequence[Document], models: Sequence[Model]) -> list[Document]:
    """Return the documents with the tags that their folds' models give them."""
    result = list(documents)
    for fold, model in enumerate(models):
        if places := [at for at, document in enumerate(documents) if fold_of(document) == fold]:
            segments = segment([documents[at] for at in places], model)
            tags, bounds = tag(segments, model).tolist(), segments.document_bounds
            for at, start, stop in zip(places, bounds[:-1], bounds[1:], strict=True):
                if tokens := documents[at].tokens:
                    result[at] = replace(documents[at], tokens=replace(tokens, tags=tags[start:stop]))
    return result


def with_predicted_syntax(
    documents: Sequence[Document], models: Sequence[Model], *, own_trees: bool = False
) -> list[Document]:
    """Return the documents with the tags, trees and named entities that their folds' models give them."""
    groups: dict[tuple[int, bool], list[int]] = {}
    for at, document in enumerate(documents):
        groups.setdefault((fold_of(document), document.tokens is None), []).append(at)
    result = list(documents)
    for (fold, _), places in groups.items():
        part, model = [documents[at] for at in places], models[fold]
        table = given_syntax(part, model) if own_trees else parse(segment(part, model), model)
        for at, parsed in zip(places, annotate(part, table), strict=True):
            result[at] = replace(documents[at], tokens=parsed.tokens, entities=parsed.entities)
    return result
