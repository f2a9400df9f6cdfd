"""How far reviewers agree, and where they differ."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from crfcoref.crossdoc.formats.linked import Place, place_of, with_distinct_ids
from crfcoref.document import Document
from crfcoref.errors import InputError
from crfcoref.formats.groups import connected

Verdict = Mapping[Place, str]
"""One reviewer's entity for each reference."""
Grouping = list[list[Place]]
"""One reviewer's chains."""

RELIABLE = 0.67
_INSIDE, _OVERLAPPING = 0.33, 0.67
"""Passonneau's distances. Equal chains have 0, and disjoint ones 1."""


def verdict_of(documents: Iterable[Document]) -> dict[Place, str]:
    return {
        place_of(document, chain): chain.entity
        for document in with_distinct_ids(documents)
        for chain in document.chains
        if chain.entity is not None
    }


def shared_places(verdicts: Sequence[Verdict]) -> list[Place]:
    """Return the references that every reviewer had. Only these are compared."""
    if len(verdicts) < 2:
        raise InputError("agreement needs the work of at least two reviewers.")
    places = [place for place in verdicts[0] if all(place in verdict for verdict in verdicts)]
    if not places:
        raise InputError("the reviews have no linked reference in common. Were they made on one corpus?")
    return places


def alpha(verdicts: Sequence[Verdict]) -> float:
    """Return Krippendorff's alpha, where a reviewer labels each reference with its whole chain."""
    places = shared_places(verdicts)
    labels = [[verdict[place] for place in places] for verdict in verdicts]
    sizes = list(map(Counter, labels))
    total = len(places) * len(verdicts)
    # Nearly all pairs of chains are disjoint, so start from a distance of 1 and correct for the others.
    observed, expected = 0.0, float(total**2)
    for ours, our_sizes in zip(labels, sizes, strict=True):
        for theirs, their_sizes in zip(labels, sizes, strict=True):
            for (one, other), shared in Counter(zip(ours, theirs, strict=True)).items():
                small, large = sorted((our_sizes[one], their_sizes[other]))
                distance = 0 if shared == large else _INSIDE if shared == small else _OVERLAPPING
                observed += shared * distance
                expected -= small * large * (1 - distance)
    return 1 - observed / (len(verdicts) - 1) * (total - 1) / expected if observed else 1.0


@dataclass(frozen=True)
class Case:
    """References that some reviewer joins, directly or through others."""

    groupings: list[Grouping]

    @property
    def is_disputed(self) -> bool:
        return any(grouping != self.groupings[0] for grouping in self.groupings)

    @property
    def places(self) -> list[Place]:
        return [place for chain in self.groupings[0] for place in chain]

    @property
    def blocks(self) -> dict[tuple[int, ...], list[Place]]:
        """The references that no reviewer parts, by the number of their chain for each reviewer."""
        numbers = [{p: n for n, chain in enumerate(side, 1) for p in chain} for side in self.groupings]
        blocks: dict[tuple[int, ...], list[Place]] = {}
        for place in numbers[0]:
            blocks.setdefault(tuple(side[place] for side in numbers), []).append(place)
        return dict(sorted(blocks.items()))


def cases(verdicts: Sequence[Verdict]) -> list[Case]:
    places = shared_places(verdicts)
    chains = (chain for verdict in verdicts for chain in grouped(places, verdict))
    components = connected(places, ((place, chain[0]) for chain in chains for place in chain[1:]))
    return [Case([grouped(members, verdict) for verdict in verdicts]) for members in components]


def grouped(places: list[Place], labels: Mapping[Place, object]) -> Grouping:
    groups: dict[object, list[Place]] = {}
    for place in places:
        groups.setdefault(labels[place], []).append(place)
    return list(groups.values())
