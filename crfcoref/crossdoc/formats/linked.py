"""A linked corpus seen by entity. An entity's chain in one document is one of its references."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field
from hashlib import blake2b
from itertools import count

from crfcoref.document import Chain, Document
from crfcoref.errors import InputError
from crfcoref.formats.layout import locate

Place = tuple[str, int, int]
"""A reference's document, and the offsets of its first mention."""

_ACE_TYPES = {
    **{name.lower(): name for name in ("PER", "ORG", "GPE", "LOC", "FAC", "VEH", "WEA")},
    "person": "PER",
    "organization": "ORG",
    "organisation": "ORG",
    "place": "LOC",
    "location": "LOC",
}
_BLANK = re.compile(r"[\s\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]+")


def ace_type(type: str | None) -> str:
    """Return ACE's name for a type, or OTHER."""
    return _ACE_TYPES.get((type or "").lower(), "OTHER")


def one_line(text: str) -> str:
    return _BLANK.sub(" ", text).strip()


def ranked(values: Iterable[str]) -> list[str]:
    """Return the distinct values: the commonest first, and of those the longest."""
    counts = Counter(values)
    return sorted(counts, key=lambda value: (-counts[value], -len(value), value))


def name_of(chain: Chain) -> str:
    """Return the chain's stated name, else its longest name, else its longest mention."""
    longest = max(chain.mentions, key=lambda mention: (mention.kind == "name", len(mention.text)))
    return one_line(chain.name or longest.text)


def place_of(document: Document, chain: Chain) -> Place:
    return document.id, chain.mentions[0].start, chain.mentions[0].end


def new_entity_id(place: Place, name: str, taken: Container[str]) -> str:
    """Make an id from an entity's first reference, so that no run gives it to an unrelated entity."""
    seeds = (ascii((place, name, attempt)).encode() for attempt in count())
    return next(id for seed in seeds if (id := "E" + blake2b(seed, digest_size=5).hexdigest()) not in taken)


def with_distinct_ids(documents: Iterable[Document]) -> Iterator[Document]:
    """Pass the documents on. References are known by their document's id, so no two may share one."""
    places: dict[str, str] = {}
    for document in documents:
        if document.id in places:
            raise InputError(
                f'{locate(document)}: the id "{document.id}" was already used at {places[document.id]}. '
                "Linked documents need an id each."
            )
        places[document.id] = locate(document)
        yield document


@dataclass(frozen=True, slots=True)
class Reference:
    document: str
    id: str
    """Its name within the document."""
    name: str
    type: str | None
    mentions: int


@dataclass(slots=True)
class LinkedEntity:
    id: str
    references: list[Reference] = field(default_factory=list)

    @property
    def names(self) -> list[str]:
        return ranked(reference.name for reference in self.references)

    @property
    def type(self) -> str | None:
        return next(iter(ranked(reference.type for reference in self.references if reference.type)), None)

    @property
    def documents(self) -> list[str]:
        return list(dict.fromkeys(reference.document for reference in self.references))


def linked_entities(documents: Iterable[Document]) -> list[LinkedEntity]:
    """Gather the chains that have an entity id. The entities with most references come first."""
    entities: dict[str, LinkedEntity] = {}
    for document in documents:
        stated = document.fields.get("cdc_ids")
        ids = stated if isinstance(stated, list) else []
        for at, chain in enumerate(document.chains):
            if chain.entity is not None:
                id = str(ids[at]) if at < len(ids) else f"{document.id}-E{at + 1}"
                entities.setdefault(chain.entity, LinkedEntity(chain.entity)).references.append(
                    Reference(document.id, id, name_of(chain), chain.type, len(chain.mentions))
                )
    return sorted(entities.values(), key=lambda entity: -len(entity.references))
