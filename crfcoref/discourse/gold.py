"""A corpus's own relations as rows of tokens, for training and for scoring each step on gold input."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from crfcoref.crf.labels import Labels
from crfcoref.discourse.connectives import Connectives
from crfcoref.discourse.parts import Parts
from crfcoref.discourse.tokens import Clausal
from crfcoref.document import Document, Relation


def explicit(document: Document) -> list[Relation]:
    """Return the explicit relations in text order. Of those that share a connective's word, the first."""
    relations, taken = [], set[int]()
    for relation in document.relations:
        offsets = {offset for span in relation.connective for offset in range(span.start, span.end)}
        if relation.type == "Explicit" and offsets and taken.isdisjoint(offsets):
            relations.append(relation)
            taken |= offsets
    return sorted(relations, key=lambda relation: relation.connective[0].start)


@dataclass(frozen=True, eq=False)
class Gold:
    connectives: Connectives
    senses: Labels
    """At the second level; empty where the corpus gives none."""
    arg1: Parts
    arg2: Parts

    @classmethod
    def of(cls, documents: Sequence[Document], tokens: Clausal) -> Gold:
        texts = [explicit(document) for document in documents]
        connectives, arg1, arg2 = (
            Parts.of_spans(
                [[getattr(relation, name) for relation in text] for text in texts], tokens.segments
            )
            for name in ("connective", "arg1", "arg2")
        )
        senses = Labels.of([".".join(relation.sense.split(".")[:2]) for text in texts for relation in text])
        kept = connectives.present(len(senses))
        return cls(
            Connectives(tokens, connectives.only(kept)), senses[kept], arg1.only(kept), arg2.only(kept)
        )
