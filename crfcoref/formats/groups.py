"""Connected groups of items."""

from collections.abc import Hashable, Iterable
from typing import TypeVar

T = TypeVar("T", bound=Hashable)


def connected(items: Iterable[T], links: Iterable[tuple[T, T]]) -> list[list[T]]:
    """Group the items that links join, directly or through others. Both levels keep the items' order."""
    parents = {item: item for item in items}

    def root(item: T) -> T:
        while parents[item] != item:
            parents[item] = parents[parents[item]]
            item = parents[item]
        return item

    for one, other in links:
        parents[root(one)] = root(other)
    groups: dict[T, list[T]] = {}
    for item in parents:
        groups.setdefault(root(item), []).append(item)
    return list(groups.values())
