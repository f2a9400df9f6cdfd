"""A linked corpus as a review has it, even if the corpus has since grown or been linked again."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property

from crfcoref.crossdoc.formats.linked import Place, place_of
from crfcoref.document import Chain, Document
from crfcoref.formats.json.records import ShapeError, expect, list_of
from crfcoref.review.journal import Journal, digest
from crfcoref.review.links.decisions import Decisions

TAKEN_IN = "reviewed_entities"
"""The field in which a corpus notes the decisions that it has taken in, so that other reviews can leave
them out: a reference's offsets, the linker's entity, and the reviewer's."""


class Correction:
    def __init__(self, journal: Journal, decisions: Decisions) -> None:
        self._journal, self._decisions = journal, decisions
        self._is_new = not (decisions.texts or decisions.moved)

    def documents(self, corpus: Iterable[Document], *, noted: bool = False) -> Iterator[Document]:
        """With `noted`, each document says what was changed in it."""
        missing, linked_ids = self._needed(), set[str]()
        for document in corpus:
            linked, own = _linked_entities(document), self._own_entities(document)
            linked_ids.update(linked.values())
            missing -= own.keys()
            entities = _stated_entities(document) if self._is_new else own
            entities |= {p: self._new_entity(id) for p, id in linked.items() if p not in entities}
            fields = {name: value for name, value in document.fields.items() if name != TAKEN_IN}
            if noted and entities != linked:
                fields[TAKEN_IN] = [
                    [*p[1:], id, entities[p]] for p, id in linked.items() if id != entities[p]
                ]
            chains = [
                _with_entity(chain, entities.get(place_of(document, chain))) for chain in document.chains
            ]
            unchanged = chains == document.chains and fields == document.fields
            yield document if unchanged else replace(document, chains=chains, fields=fields)
        if missing:
            id, start, end = min(missing)
            raise self._journal.mismatch(f'no longer has the reviewed chain at {start} to {end} of "{id}"')
        if not self._decisions.texts:
            self._check_merges(linked_ids)

    def _needed(self) -> set[Place]:
        """Return the references that some decision is about."""
        decisions = self._decisions
        return {*decisions.moved, *(p for p, id in decisions.started.items() if id in decisions.used_ids)}

    def _own_entities(self, document: Document) -> dict[Place, str]:
        """Return the review's entity for each of the document's references that it knows."""
        decisions = self._decisions
        if decisions.texts and decisions.texts.get(document.id) != digest(document.text):
            return {}
        places = (place_of(document, chain) for chain in document.chains if chain.entity is not None)
        return {place: id for place in places if (id := decisions.entity(place)) is not None}

    def _new_entity(self, linked: str) -> str:
        """A new reference goes where the review has put most of those that it was linked with."""
        if not self._decisions.texts or not (votes := self._votes.get(linked)):
            return linked
        return max(votes, key=lambda entity: (votes[entity], entity == linked))

    @cached_property
    def _votes(self) -> dict[str, Counter[str]]:
        """For each of the corpus's ids, the review's entities of the references that have it, or had it."""
        present: dict[str, Counter[str]] = defaultdict(Counter)
        former: dict[str, Counter[str]] = defaultdict(Counter)
        for document in self._journal.documents():
            stated, linked = _stated_entities(document), _linked_entities(document)
            for place, entity in self._own_entities(document).items():
                present[stated[place]][entity] += 1
                former[linked[place]][entity] += 1
        return {**former, **present}

    def _check_merges(self, linked_ids: set[str]) -> None:
        """Format 1 knows an entity only by its id, and a merge into one that is gone would do nothing."""
        standing = self._decisions.standing
        known = linked_ids | {before for decision in standing for before, _ in decision.moves.values()}
        for decision in standing:
            targets = {after for _, after in decision.moves.values()}
            if decision.summary.startswith("Merged") and not targets <= known:
                raise self._journal.mismatch(f'has other entities than it had for "{decision.summary}"')
            known |= targets


def _with_entity(chain: Chain, entity: str | None) -> Chain:
    return chain if chain.entity in (None, entity) else replace(chain, entity=entity)


def _stated_entities(document: Document) -> dict[Place, str]:
    return {place_of(document, chain): chain.entity for chain in document.chains if chain.entity is not None}


def _linked_entities(document: Document) -> dict[Place, str]:
    """Return the entities that the linker gave, before the corpus took in any review."""
    entities = _stated_entities(document)
    try:
        for start, end, linked, reviewed in list_of(document.fields.get(TAKEN_IN), list):
            if entities.get(place := (document.id, expect(start, int), expect(end, int))) == reviewed:
                entities[place] = expect(linked, str)
    except (ShapeError, ValueError):
        return _stated_entities(document)  # The field is the user's own.
    return entities
