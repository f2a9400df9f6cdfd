"""From a linker's arrays to the documents' chains, pronouns, quotations and replacements."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from crfcoref.arrays import Ints, changes, pick
from crfcoref.coref.cast import GENDERS
from crfcoref.coref.linkers.default import Resolution
from crfcoref.coref.mentions.descriptions import SCHEME, with_descriptions
from crfcoref.coref.mentions.extents import Extents
from crfcoref.coref.naming import chain_names
from crfcoref.coref.pronouns.split import SPLIT_CONFIDENCE, split_antecedents
from crfcoref.coref.rewriting.edits import Rewriting
from crfcoref.coref.speech.affiliations import with_affiliations
from crfcoref.document import Alternative, Chain, Document, Mention, Pronoun, Quotation, Replacement, Span

_TYPES = {"group": "organization", "name": None, "-": None}


class Annotation:
    def __init__(self, work: Resolution, *, descriptions: bool = False, speakers: bool = False) -> None:
        """The options ask for those rewrites, beside the third-person pronouns'."""
        self._asked = {"descriptions": descriptions, "speakers": speakers}
        outcome = work.outcome()
        chains = with_descriptions(with_affiliations(outcome.chains), work.model.about.get(SCHEME, ()))
        self.work, self.outcome, self.mentions = work, replace(outcome, chains=chains), work.mentions
        shown = (chains.sizes[chains.of] > 1) | work.singletons()
        if outcome.speech:  # whoever has a name and takes part in a conversation needs a chain to be known by
            talking = np.append(outcome.speech.speaker, outcome.speech.addressee)
            shown[talking[pick(self.mentions.names.present, talking)]] = True
        self.extents = extents = Extents(self.mentions, shown, work.model)
        self.rewriting = Rewriting(work, self.outcome, extents)
        rows = shown.nonzero()[0]
        rows = rows[np.lexsort((-extents.last[rows], extents.first[rows]))]
        _, firsts, chain = np.unique(chains.of[rows], return_index=True, return_inverse=True)
        self.members = rows[firsts[chain].argsort(kind="stable")]
        """The mentions that are shown, chain by chain, with the chains in the order of their first ones."""
        self.opens = changes(chains.of[self.members])
        self.chain = self.opens.cumsum() - 1
        """Each member's chain, counted over the batch."""
        document = self.mentions.document[self.members]
        self.number = np.full(self.mentions.size, -1)
        """Each mention's chain, counted within its document."""
        self.number[self.members] = self.chain - self.chain[document.searchsorted(document)]

    def add_to(self, documents: Sequence[Document]) -> None:
        if len(self.members):
            self._add_chains(documents)
        if self.mentions.is_third.any():
            self._add_pronouns(documents)
        self._add_replacements(documents)
        if len(self.work.voices.quotations):
            self._add_quotations(documents)

    def _numbers(self, rows: Ints) -> list[int | None]:
        return [None if number < 0 else number for number in pick(self.number, rows, -1).tolist()]

    def _spans(self, rows: Ints) -> list[Span | None]:
        spans = map(Span, *self.extents.of(rows[rows >= 0]))
        return [next(spans) if present else None for present in (rows >= 0).tolist()]

    def _majority(self, values: Ints, weights: np.ndarray, width: int) -> list[int]:
        """Return the value with the most weight among each chain's mentions."""
        cells = self.chain * width + values[self.members]
        votes = np.bincount(cells, weights[self.members], self.opens.sum() * width)
        return votes.reshape(-1, width).argmax(1).tolist()

    def _add_chains(self, documents: Sequence[Document]) -> None:
        mentions, extents, rows = self.mentions, self.extents, self.members
        heads = map(Span, *extents.spans(mentions.heads[rows], mentions.heads[rows]))
        kind = mentions.kind.renamed(name.replace("demonstrative", "pronoun") for name in mentions.kind.names)
        members = list(map(Mention, *extents.of(rows), heads, kind[rows].tolist()))
        nature, gender = mentions.nature, mentions.gender.ids
        # In a tie, a noun beats "he", which beats a name's guessed type, which beats "it".
        edge = np.where(mentions.is_phrase, 4 - 2 * kind.among("name"), 1 + 2 * (mentions.stated_gender > 0))
        natures = self._majority(nature.ids, ~nature.among("-", "name") + 0.002 * edge, len(nature.names))
        genders = self._majority(
            gender, (gender > 0) * (1 + 2.0 * (mentions.stated_gender > 0)), len(GENDERS)
        )
        starts = self.opens.nonzero()[0].tolist()
        for start, stop, document, names, nature_id, gender_id in zip(
            starts,
            [*starts[1:], len(rows)],
            mentions.document[rows[self.opens]].tolist(),
            chain_names(self.rewriting.wording, rows, self.chain),
            natures,
            genders,
            strict=False,
        ):
            sort = nature.names[nature_id]
            chain = Chain(members[start:stop], names[0] if names else None, names[1:], _TYPES.get(sort, sort))
            chain.gender = GENDERS[gender_id] if gender_id else None
            documents[document].chains.append(chain)

    def _add_pronouns(self, documents: Sequence[Document]) -> None:
        outcome, rows = self.outcome, self.mentions.is_third.nonzero()[0]
        links = outcome.chains.antecedents[rows]
        pronouns = list(
            map(
                Pronoun,
                *self.extents.of(rows),
                (links >= 0).tolist(),
                outcome.confidence[rows].tolist(),
                self._spans(links),
            )
        )
        for pronoun, document, number in zip(
            pronouns, self.mentions.document[rows].tolist(), self._numbers(rows), strict=True
        ):
            pronoun.chain = number
            documents[document].pronouns.append(pronoun)
        listed = self.mentions.is_third[outcome.runners_up.anaphors].nonzero()[0]
        listed = listed[np.argsort(-outcome.runner_up_confidence[listed], kind="stable")]
        others = outcome.runners_up[listed]
        # Each is judged on its own, but the answer is the best by definition.
        confidences = np.minimum(outcome.runner_up_confidence[listed], outcome.confidence[others.anaphors])
        alternatives = map(Alternative, *self.extents.of(others.antecedents), confidences.tolist())
        for place, alternative in zip(rows.searchsorted(others.anaphors).tolist(), alternatives, strict=True):
            pronouns[place].alternatives.append(alternative)
        for row, parts in split_antecedents(outcome.chains).items():
            pronoun = pronouns[rows.searchsorted(row)]
            pronoun.anaphoric, pronoun.confidence = True, SPLIT_CONFIDENCE
            pronoun.antecedents, pronoun.alternatives = list(map(Span, *self.extents.of(np.array(parts)))), []

    def _add_quotations(self, documents: Sequence[Document]) -> None:
        spans, speech = self.work.voices.quotations, self.outcome.speech or self.work.speakers.speech
        places = self.extents.spans(spans.starts, spans.stops - 1)
        chains = self._numbers(speech.speaker), self._numbers(speech.addressee)
        quotations = map(Quotation, *places, self._spans(speech.speaker), *chains, speech.confidence.tolist())
        for document, quotation in zip(
            self.mentions.tokens.document[spans.starts].tolist(), quotations, strict=True
        ):
            documents[document].quotations.append(quotation)

    def _add_replacements(self, documents: Sequence[Document]) -> None:
        if found := self.rewriting.rewrites(**self._asked):
            firsts, lasts, words, choices = zip(*found, strict=True)
            mentions, _, confidences, sure = zip(*choices, strict=True)
            rows, places = np.array(mentions), self.extents.spans(np.array(firsts), np.array(lasts))
            replacements = map(Replacement, *places, words, self._numbers(rows), confidences, sure)
            for document, replacement in zip(
                self.mentions.document[rows].tolist(), replacements, strict=True
            ):
                documents[document].replacements.append(replacement)
