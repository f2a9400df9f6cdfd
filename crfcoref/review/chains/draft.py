"""A document together with its labels as they stand: its chains, their names, and what is least sure."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from functools import cached_property
from typing import NamedTuple

from crfcoref.document import Chain, Document, Offsets, Span
from crfcoref.review.chains.decisions import NO_CHAIN, Labels


class Selection(NamedTuple):
    """A mention, a pronoun, any other words, or a quotation."""

    span: Offsets
    is_quotation: bool = False


def offsets(span: Span) -> Offsets:
    return span.start, span.end


class Draft:
    def __init__(self, document: Document, labels: Labels | None = None) -> None:
        """Without `labels`, they are the document's own."""
        self.document = document
        self.origins = {offsets(m): n for n, chain in enumerate(document.chains) for m in chain.mentions}
        """The document's own chain for each of its mentions."""
        self.pronouns = {offsets(pronoun): pronoun for pronoun in document.pronouns}
        self.quotations = {offsets(quotation): quotation for quotation in document.quotations}
        self.relabel(labels or self.own_labels())

    def own_labels(self) -> Labels:
        """A speaker who is in no chain gets one, so that every speaker can be chosen."""
        labels = Labels(dict(sorted(self.origins.items())), {})
        for number, (span, quotation) in enumerate(self.quotations.items(), len(self.document.chains)):
            chain = quotation.chain
            if chain is None and quotation.speaker:
                chain = labels.mentions.setdefault(offsets(quotation.speaker), number)
            labels.speakers[span] = NO_CHAIN if chain is None else chain
        return labels

    def relabel(self, labels: Labels) -> None:
        self.labels = labels
        self.members: dict[int, list[Offsets]] = {}
        """Each chain's mentions in text order, and the chains in the order of their first ones."""
        for span in sorted(labels.mentions):
            self.members.setdefault(labels.mentions[span], []).append(span)
        self.members.pop(NO_CHAIN, None)
        self._titles: dict[int, str] = {}

    def words(self, span: Offsets) -> str:
        return self.document.text[span[0] : span[1]]

    def chain_of(self, span: Offsets) -> int | None:
        chain = self.labels.mentions.get(span, NO_CHAIN)
        return None if chain == NO_CHAIN else chain

    def speaker_of(self, quotation: Offsets) -> int | None:
        chain = self.labels.speakers.get(quotation)
        return chain if chain in self.members else None

    def new_chain(self) -> int:
        return max([NO_CHAIN, *self.members, *self.labels.speakers.values()]) + 1

    def origin(self, chain: int) -> Chain | None:
        """Return the document's own chain that most of this one comes from."""
        counts = Counter(self.origins[span] for span in self.members[chain] if span in self.origins)
        return self.document.chains[counts.most_common(1)[0][0]] if counts else None

    def name(self, chain: int) -> str | None:
        """A chain keeps its name while it has the words of it. Otherwise its first phrase names it."""
        members, origin = self.members[chain], self.origin(chain)
        if origin and origin.name:
            name = origin.name.lower()
            is_whole = len(members) >= len(origin.mentions) and all(
                self.chain_of(offsets(mention)) == chain for mention in origin.mentions
            )
            if is_whole or any(name in " ".join(self.words(span).lower().split()) for span in members):
                return origin.name
        phrase = next((span for span in members if span not in self._pronominal), None)
        return phrase and " ".join(self.words(phrase).split())

    def title(self, chain: int) -> str:
        if chain not in self._titles:
            self._titles[chain] = self.name(chain) or self.words(self.members[chain][0])
        return self._titles[chain]

    def antecedent(self, span: Offsets) -> Offsets | None:
        """Return the one that the document gives, while it is in the chain; else the mention before."""
        if (chain := self.chain_of(span)) is None:
            return None
        given = self.pronouns[span].antecedent if span in self.pronouns else None
        if given and self.chain_of(offsets(given)) == chain:
            return offsets(given)
        at = bisect_left(self.members[chain], span)
        return self.members[chain][at - 1] if at else None

    def distance(self, chain: int, at: int) -> int:
        """Return how far the chain's nearest mention is from an offset."""
        members = self.members[chain]
        after = bisect_left(members, (at, at))
        return min(abs(start - at) for start, _ in members[max(after - 1, 0) : after + 1])

    @cached_property
    def doubts(self) -> list[Selection]:
        """The pronouns and quotations, the least sure first. A speaker that was not found is no link."""
        ranked = [(pronoun.confidence, Selection(span)) for span, pronoun in self.pronouns.items()]
        ranked += [(item.confidence or 1, Selection(span, True)) for span, item in self.quotations.items()]
        return [selection for _, selection in sorted(ranked)]

    @cached_property
    def _pronominal(self) -> set[Offsets]:
        mentions = (mention for chain in self.document.chains for mention in chain.mentions)
        return {*self.pronouns, *(offsets(mention) for mention in mentions if mention.kind == "pronoun")}
