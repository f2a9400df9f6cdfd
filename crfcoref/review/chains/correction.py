"""A corpus with the chains, pronouns and speakers that a review has given it."""

from __future__ import annotations

import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from crfcoref.document import Chain, Document, Mention, Offsets, Pronoun, Quotation, Replacement
from crfcoref.errors import InputError
from crfcoref.review.chains.decisions import NO_CHAIN, Decisions, Labels
from crfcoref.review.chains.draft import Draft, offsets
from crfcoref.review.journal import Journal, digest
from crfcoref.view.wording import counted

log = logging.getLogger(__name__)


def labelled(
    journal: Journal, decisions: Decisions, corpus: Iterable[Document]
) -> Iterator[tuple[Document, Labels | None]]:
    """Yield each document with the review's labels for it, if it has any."""
    missing = dict.fromkeys(decision.document for decision in decisions.standing)
    for document in corpus:
        if labels := decisions.labels.get(document.id) if document.id in missing else None:
            last = max((end for _, end in [*labels.mentions, *labels.speakers]), default=0)
            if decisions.texts[document.id] != digest(document.text) or last > len(document.text):
                raise journal.mismatch(f'has another text for "{document.id}"')
            del missing[document.id]
        yield document, labels
    for id in missing:
        raise journal.mismatch(f'no longer has the document "{id}"')


def corrected_corpus(journal: Journal, *, done_only: bool = False) -> Iterator[Document]:
    """With `done_only`, yield only what people have checked, which relations and named entities are not."""
    done = total = 0
    for document, labels in labelled(journal, Decisions(journal), journal.documents()):
        is_done = bool(labels and labels.done)
        done, total = done + is_done, total + 1
        if not done_only:
            yield _Correction(Draft(document, labels)).document() if labels else document
        elif is_done:
            document = _Correction(Draft(document, labels)).document()
            quotations = [replace(quotation, addressee=None) for quotation in document.quotations]
            yield replace(document, entities=[], relations=[], quotations=quotations)
    if done_only and not done:
        raise InputError(f"{journal.path}: no document is marked as done. Mark some in: crfcoref review")
    if done < total:
        fate = "left out" if done_only else "given as they stand"
        log.warning(
            "%s: %s of %s not marked as done, and %s",
            journal.path,
            total - done,
            counted(total, "document"),
            fate,
        )


class _Correction:
    def __init__(self, draft: Draft) -> None:
        self._draft, self._source = draft, draft.document
        self._checked = set(draft.labels.checked)
        self._mentions = {offsets(m): m for chain in self._source.chains for m in chain.mentions}
        self._removed = [
            mention for span, mention in self._mentions.items() if span not in draft.labels.mentions
        ]
        self._indices = {chain: index for index, chain in enumerate(self._kept_chains())}
        self._chains = list(map(self._chain, self._indices))
        self._successors = [self._successor(chain) for chain in self._source.chains]

    def document(self) -> Document:
        source = self._source
        self._add_twins()
        return replace(
            source,
            chains=self._chains,
            pronouns=list(map(self._pronoun, source.pronouns)),
            quotations=list(map(self._quotation, sorted(self._draft.labels.speakers))),
            replacements=list(self._replacements()),
        )

    def _kept_chains(self) -> Iterator[int]:
        """Where the document has no chains of one mention, what is left of a chain does not become one."""
        draft = self._draft
        has_singletons = any(len(chain.mentions) == 1 for chain in self._source.chains)
        speakers = set(draft.labels.speakers.values())
        for chain, members in draft.members.items():
            if len(members) > 1 or has_singletons or chain in speakers or members[0] not in draft.origins:
                yield chain

    def _index(self, span: Offsets) -> int | None:
        return self._indices.get(self._draft.labels.mentions.get(span, NO_CHAIN))

    def _successor(self, chain: Chain) -> int | None:
        """Return the chain that has most of one of the document's own."""
        return Counter(self._index(offsets(mention)) for mention in chain.mentions).most_common(1)[0][0]

    def _is_sure(self, span: Offsets) -> bool:
        return self._draft.labels.done or span in self._checked

    def _chain(self, number: int) -> Chain:
        draft = self._draft
        mentions, name, origin = (
            list(map(self._mention, draft.members[number])),
            draft.name(number),
            draft.origin(number),
        )
        if not origin or origin.name not in (name, None):
            return Chain(mentions, name)
        texts = {" ".join(mention.text.split()) for mention in mentions}
        aliases = [alias for alias in origin.aliases if any(alias in text for text in texts)]
        return replace(origin, mentions=mentions, aliases=aliases)

    def _mention(self, span: Offsets) -> Mention:
        """One that was resized keeps its head and kind."""
        if span in self._mentions:
            return self._mentions[span]
        mention = Mention(
            *span, self._draft.words(span), kind="pronoun" if span in self._draft.pronouns else None
        )
        for old in self._removed:
            if old.head and span[0] <= old.head.start and old.head.end <= span[1]:
                return replace(mention, head=old.head, kind=old.kind)
        return mention

    def _add_twins(self) -> None:
        """Of mentions at the same offsets, the editor shows one. The others stay with their chains."""
        for chain, index in zip(self._source.chains, self._successors, strict=True):
            twins = [mention for mention in chain.mentions if self._mentions[offsets(mention)] is not mention]
            if twins and index is not None:
                self._chains[index].mentions = sorted([*self._chains[index].mentions, *twins], key=offsets)

    def _pronoun(self, pronoun: Pronoun) -> Pronoun:
        span = offsets(pronoun)
        linked = self._draft.antecedent(span)
        antecedent = linked and self._source.span(*linked)
        parts = [] if span in self._draft.labels.mentions else pronoun.antecedents
        pronoun = replace(
            pronoun,
            anaphoric=bool(antecedent or parts),
            antecedent=antecedent,
            antecedents=parts,
            chain=self._index(span),
        )
        return replace(pronoun, confidence=1.0, alternatives=[]) if self._is_sure(span) else pronoun

    def _quotation(self, span: Offsets) -> Quotation:
        draft = self._draft
        given, chain = (
            draft.quotations.get(span) or Quotation(*span, draft.words(span)),
            draft.speaker_of(span),
        )
        speaker = given.speaker
        if chain is None:
            speaker = None
        elif not speaker or draft.chain_of(offsets(speaker)) != chain:
            nearest = min(
                draft.members[chain], key=lambda own: min(abs(own[1] - span[0]), abs(own[0] - span[1]))
            )
            speaker = self._source.span(*nearest)
        index = None if chain is None else self._indices[chain]
        addressee = None if given.addressee is None else self._successors[given.addressee]
        return replace(
            given,
            speaker=speaker,
            chain=index,
            addressee=None if addressee == index else addressee,
            confidence=1.0 if self._is_sure(span) else given.confidence,
        )

    def _replacements(self) -> Iterator[Replacement]:
        """Keep those whose pronoun is still in a chain of the same name."""
        at = {offset: span for span in self._draft.pronouns for offset in range(*span)}
        for item in self._source.replacements:
            index = next(
                (self._index(at[offset]) for offset in range(item.start, item.end) if offset in at), None
            )
            if (
                item.chain is not None
                and index is not None
                and self._chains[index].name == self._source.chains[item.chain].name
            ):
                yield replace(item, chain=index)
