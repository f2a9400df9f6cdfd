"""How hard a linked corpus is: its entities by type, and how its names vary and clash."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from math import log2
from typing import Any

from crfcoref.crossdoc.formats.linked import LinkedEntity, Reference, ace_type
from crfcoref.crossdoc.names import Name, relation
from crfcoref.crossdoc.naming import named_references
from crfcoref.document import Document

_VARIATIONS = {
    **dict.fromkeys(("same_core", "fuller", "end", "start", "inside"), "omission"),
    **dict.fromkeys(("acronym", "clipped"), "abbreviation"),
    **dict.fromkeys(("same", "spelling", "plural", "reordered"), "spelling or translation"),
    "typo": "typo",
}
_ALIAS = "alias or metonymy"


class LinkStatistics:
    def __init__(self) -> None:
        self._entities: dict[str, LinkedEntity] = {}

    def counted(self, documents: Iterable[Document]) -> Iterator[Document]:
        for document in documents:
            for chain, name in named_references(document):
                id = str(chain.entity)
                reference = Reference(document.id, "", name, chain.type, len(chain.mentions))
                self._entities.setdefault(id, LinkedEntity(id)).references.append(reference)
            yield document

    def report(self) -> dict[str, Any]:
        """Return the figures, or nothing if no chain had an entity id."""
        entities = list(self._entities.values())
        if not entities:
            return {}
        uses = Counter((entity.id, item.name) for entity in entities for item in entity.references)
        names = Counter(item.name for entity in entities for item in entity.references)
        isolated = {e.id for e in entities if len(e.references) == 1 and names[e.references[0].name] == 1}
        others = Counter({use: count for use, count in uses.items() if use[0] not in isolated})
        types: dict[str, list[LinkedEntity]] = {}
        for entity in entities:
            types.setdefault(ace_type(entity.type), []).append(entity)
        return {
            "types": {name: _sizes(group) for name, group in [*sorted(types.items()), ("all", entities)]},
            "isolated": len(isolated),
            "variation": dict(Counter(k for e in entities for k in _variations(e).values()).most_common()),
            "ambiguity": dict(_ambiguities(entities).most_common()),
            "with_isolated": _difficulty(uses),
            "without_isolated": _difficulty(others),
        }


def _sizes(entities: list[LinkedEntity]) -> dict[str, int]:
    crossing = [entity for entity in entities if len(entity.documents) > 1]
    return {
        "entities": len(entities),
        "references": sum(len(entity.references) for entity in entities),
        "crossing_entities": len(crossing),
        "crossing_references": sum(len(entity.references) for entity in crossing),
    }


def _variations(entity: LinkedEntity) -> dict[str, str]:
    """Return how each of the entity's other names differs from its usual one, judging by spelling."""
    usual, *others = entity.names
    person = ace_type(entity.type) == "PER"
    pairs = ((Name.of(usual, person=person), Name.of(other, person=person)) for other in others)
    return {other.text: _VARIATIONS.get(relation(one, other), _ALIAS) for one, other in pairs}


def _ambiguities(entities: list[LinkedEntity]) -> Counter[str]:
    """Count the names that several entities share, by the likeliest cause."""
    bearers: dict[str, list[str]] = {}
    for entity in entities:
        usual, kinds = entity.names[0], _variations(entity)
        shortened = [other for other, kind in kinds.items() if kind in ("omission", "abbreviation")]
        longest = max([usual, *shortened], key=len)
        for name in (usual, *kinds):
            short = name != longest and name in (usual, *shortened)
            cause = "shortened name" if short else "metonymy" if kinds.get(name) == _ALIAS else "namesake"
            bearers.setdefault(name, []).append(cause)
    order = ("shortened name", "metonymy", "namesake")
    return Counter(min(causes, key=order.index) for causes in bearers.values() if len(causes) > 1)


def _difficulty(uses: Counter[tuple[str, str]]) -> dict[str, float]:
    """`uses` counts the references by entity and name."""
    variation, ambiguity = _perplexity(uses, 0), _perplexity(uses, 1)
    return {
        "variation_perplexity": variation,
        "ambiguity_perplexity": ambiguity,
        "recall": 1 / variation,
        "precision": 1 / ambiguity,
        "f1": 2 / (variation + ambiguity),
    }


def _perplexity(uses: Counter[tuple[str, str]], given: int) -> float:
    totals: Counter[str] = Counter()
    for use, count in uses.items():
        totals[use[given]] += count
    bits = sum(count * log2(totals[use[given]] / count) for use, count in uses.items())
    return 2 ** (bits / max(uses.total(), 1))
