"""Connected groups of items."""

from collections.abc import Hashable, Iterable
from typing import TypeVar

from crfcoref.arrays import root_of

T = TypeVar("T", bound=Hashable)


def connected(items: Iterable[T], links: Iterable[tuple[T, T]]) -> list[list[T]]:
    """Group the items that links join, directly or through others. Both levels keep the items' order."""
    places = {item: place for place, item in enumerate(dict.fromkeys(items))}
    parents = list(range(len(places)))
    for one, other in links:
        parents[root_of(parents, places[one])] = root_of(parents, places[other])
    groups: dict[int, list[T]] = {}
    for item, place in places.items():
        groups.setdefault(root_of(parents, place), []).append(item)
    return list(groups.values())
