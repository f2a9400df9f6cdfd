"""A corpus's own relations as rows of tokens, for training and for scoring each step on gold input."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from operator import attrgetter

import numpy as np

from crfcoref.arrays import Bools, pick
from crfcoref.crf.labels import Labels
from crfcoref.discourse.connectives import Connectives
from crfcoref.discourse.implicit import NONE, Sites
from crfcoref.discourse.parts import Parts
from crfcoref.discourse.tokens import Clausal
from crfcoref.document import Document, Relation

_LEAST_CONFIDENCE = 0.2


def signalled(document: Document, types: Collection[str] = ("Explicit",)) -> list[Relation]:
    """Return some types of relation in text order. Of those that share a connective's word, the first."""
    relations, taken = [], set[int]()
    for type in types:
        for relation in document.relations:
            offsets = {offset for span in relation.connective for offset in range(span.start, span.end)}
            if relation.type == type and offsets and taken.isdisjoint(offsets):
                relations.append(relation)
                taken |= offsets
    return sorted(relations, key=attrgetter("start"))


def implicit(document: Document) -> list[Relation]:
    """Return the implicit relations, but for a teacher's doubtful ones, which would make its student bold."""
    return [
        one
        for one in document.relations
        if one.type == "Implicit" and one.sense and one.arg1 and one.arg2
        if one.confidence is None or one.confidence >= _LEAST_CONFIDENCE
    ]


@dataclass(frozen=True, eq=False)
class Gold:
    connectives: Connectives
    types: Labels
    senses: Labels
    """Empty where the corpus gives none."""
    arg1: Parts
    arg2: Parts

    @classmethod
    def of(
        cls, documents: Sequence[Document], tokens: Clausal, types: Collection[str] = ("Explicit",)
    ) -> Gold:
        """Take the relations that have a connective."""
        own, senses, connectives, arg1, arg2 = _columns([signalled(one, types) for one in documents], tokens)
        kept = connectives.present(len(senses))
        return cls(
            Connectives(tokens, connectives.only(kept)),
            own[kept],
            senses[kept],
            arg1.only(kept),
            arg2.only(kept),
        )

    def only(self, kept: Bools) -> Gold:
        if kept.all():
            return self
        parts = self.arg1.only(kept), self.arg2.only(kept)
        return Gold(self.connectives.only(kept), self.types[kept], self.senses[kept], *parts)

    @classmethod
    def at(cls, documents: Sequence[Document], sites: Sites) -> Gold:
        """Give each site the implicit relation whose Arg1 ends before it and whose Arg2 has it, if any."""
        tokens = sites.tokens
        _, senses, _, arg1, arg2 = _columns(list(map(implicit, documents)), tokens)
        (_, ends), (starts, stops) = arg1.edges(len(senses)), arg2.edges(len(senses))
        back = tokens.sequence[starts] - tokens.sequence[ends]
        site = sites.start.searchsorted(np.where(back > 0, tokens.sentence_start[starts], starts))
        fits = (ends >= 0) & (ends < starts) & (pick(sites.start, site, tokens.size) <= stops)
        fits &= pick(sites.arg1_sentence, site, -1) == tokens.sequence[ends]
        owners = np.full(sites.size, -1)
        owners[site[fits]] = fits.nonzero()[0]
        labels = Labels((*senses.names, NONE), pick(senses.ids, owners, len(senses.names)))
        types = Labels.select("", Implicit=owners >= 0)
        return cls(sites, types, labels, arg1.picked(owners), arg2.picked(owners))


def _columns(
    texts: Sequence[Sequence[Relation]], tokens: Clausal
) -> tuple[Labels, Labels, Parts, Parts, Parts]:
    """Return the relations' types, senses, connectives, Arg1 and Arg2."""
    connectives, arg1, arg2 = (
        Parts.of_spans([[getattr(relation, name) for relation in text] for text in texts], tokens.segments)
        for name in ("connective", "arg1", "arg2")
    )
    types, senses = (
        [one.type for text in texts for one in text],
        [one.senses[0] for text in texts for one in text],
    )
    return Labels.of(types), Labels.of(senses), connectives, arg1, arg2
