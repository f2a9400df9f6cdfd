"""A corpus's chains and speakers, matched to the mentions that the front end finds."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from crfcoref.arrays import Bools, Ints, pick
from crfcoref.coref.mentions.detection import heads_of_spans
from crfcoref.coref.mentions.table import Mentions
from crfcoref.crf.labels import Labels
from crfcoref.document import Document


class Gold:
    """Arrays over mentions, with -1 where the corpus has nothing."""

    def __init__(self, documents: Sequence[Document], mentions: Mentions) -> None:
        self.documents, self.mentions = documents, mentions
        chains = [chain for document in documents for chain in document.chains]
        spans = [[m for chain in document.chains for m in chain.mentions] for document in documents]
        starts, stops = mentions.tokens.segments.rows_of(spans)
        entities = np.arange(len(chains)).repeat([len(chain.mentions) for chain in chains])
        span = _matches(mentions, starts, stops)
        self.entity, self.first, self.last = (
            pick(values, span, -1) for values in (entities, starts, stops - 1)
        )
        labelling = Labels.of([document.labelling for document in documents])[mentions.document]
        self.complete = ~labelling.among("partial", "pronouns", "item")
        self.of_all_pronouns = labelling.among("pronouns")
        self.known = (self.complete & ~(labelling.among("sparse") & mentions.is_third)) | (self.entity >= 0)
        """Whether the corpus tells what the mention's antecedents are."""
        self.in_item = labelling.among("item")
        """Whether its document labels only one pronoun and its candidates."""

    def corefer(self, anaphors: Ints, antecedents: Ints) -> Bools:
        return (self.entity[anaphors] == self.entity[antecedents]) & (self.entity[anaphors] >= 0)

    def spread(self, chains: Ints) -> None:
        """Where only some candidates are labelled, give their labels to the rest of their `chains`."""
        labelled = self.in_item & self.mentions.is_phrase & (self.entity >= 0)
        of_chain = np.full(len(chains), -1)
        of_chain[chains[labelled]] = self.entity[labelled]
        self.entity = np.where(self.in_item & (self.entity < 0), of_chain[chains], self.entity)

    def speakers(self) -> Ints:
        """Return the entity that says each quotation: as it is labelled, or else that of its "I"."""
        mentions, labelled = self.mentions, self.in_role("chain")
        found = np.full(len(labelled) + 1, -1)
        found[mentions.quotation[mentions.is_speaking]] = self.entity[mentions.is_speaking]
        return np.where(labelled >= 0, labelled, found[:-1])

    def in_role(self, field: str) -> Ints:
        """Return the entity that each quotation has as its "chain" or its "addressee", or -1."""
        voices, documents = self.mentions.voices, self.documents
        quotations = [[q for q in d.quotations if getattr(q, field) is not None] for d in documents]
        starts, stops = voices.tokens.segments.rows_of(quotations)
        shifts = np.cumsum([0] + [len(document.chains) for document in documents])
        found = np.full(len(voices.quotations) + 1, -1)
        found[voices.quotation[(starts + stops - 1) // 2]] = [
            shift + getattr(q, field) for shift, part in zip(shifts, quotations, strict=False) for q in part
        ]
        return found[:-1]


def _matches(mentions: Mentions, starts: Ints, stops: Ints) -> Ints:
    """Return the span that each mention is. An exact match beats the same head, which beats a part."""
    span = np.full(mentions.size + 1, -1)
    usable = (stops > starts).nonzero()[0]
    starts, stops = starts[usable], stops[usable]
    heads, coordinated = heads_of_spans(mentions.phrases, starts, stops)
    rows = mentions.at(heads)
    whole = np.append(mentions.coordinated[1:], [False, False])[rows] & coordinated
    rows = np.where(whole, rows + 1, rows)
    exact = (pick(mentions.first, rows) == starts) & (pick(mentions.last, rows) == stops - 1)
    order = np.argsort(1 * (pick(mentions.heads, rows) == heads) + 2 * exact, kind="stable")
    span[rows[order]] = usable[order]
    return span[:-1]
