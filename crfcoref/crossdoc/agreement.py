"""How far reviewers agree, and where they differ."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from hashlib import blake2b

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from crfcoref.crossdoc.formats.linked import Place, place_of, with_distinct_ids
from crfcoref.document import Document
from crfcoref.errors import InputError

Verdict = Mapping[Place, str]
"""One reviewer's entity for each reference."""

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

    groupings: list[list[list[Place]]]
    """Each reviewer's chains."""

    @property
    def is_disputed(self) -> bool:
        return any(grouping != self.groupings[0] for grouping in self.groupings)

    @property
    def id(self) -> str:
        return blake2b(ascii(self.groupings).encode(), digest_size=8).hexdigest()


def cases(verdicts: Sequence[Verdict]) -> list[Case]:
    places = shared_places(verdicts)
    firsts: dict[tuple[int, str], int] = {}
    links = [
        (at, firsts.setdefault((reviewer, verdict[place]), at))
        for reviewer, verdict in enumerate(verdicts)
        for at, place in enumerate(places)
    ]
    graph = coo_array((np.ones(len(links)), tuple(np.array(links).T)), (len(places),) * 2)
    components = _grouped(places, dict(zip(places, connected_components(graph)[1].tolist(), strict=True)))
    return [Case([_grouped(members, verdict) for verdict in verdicts]) for members in components]


def _grouped(places: list[Place], labels: Mapping[Place, object]) -> list[list[Place]]:
    groups: dict[object, list[Place]] = {}
    for place in places:
        groups.setdefault(labels[place], []).append(place)
    return list(groups.values())
