"""Some corpora's arguments take in their connectives, which the Penn Discourse Treebank's do not."""

from __future__ import annotations

from dataclasses import replace

from crfcoref.document import Document, Relation, Span


def without_connective(relation: Relation, document: Document) -> Relation:
    def outside(spans: list[Span]) -> list[Span]:
        runs = [(span.start, span.end) for span in spans]
        for part in relation.connective:
            sides = [((start, min(end, part.start)), (max(start, part.end), end)) for start, end in runs]
            runs = [(start, end) for pair in sides for start, end in pair if start < end]
        return [_stripped(span, document) for run in runs if (span := document.span(*run)).text.strip()]

    return replace(relation, arg1=outside(relation.arg1), arg2=outside(relation.arg2))


def _stripped(span: Span, document: Document) -> Span:
    return document.span(span.end - len(span.text.lstrip()), span.start + len(span.text.rstrip()))
