"""Strings as integers: stable codes, and arrays over a small set of names."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from zlib import adler32, crc32

import numpy as np

from crfcoref.arrays import Array, Bools, Ints


def code(text: str) -> int:
    """Return a string's code, the same in every process and release. The empty string's is 0."""
    data = text.encode("utf-8", "surrogatepass")
    return crc32(data) << 31 ^ adler32(data, 0)


def codes(texts: Iterable[str]) -> Ints:
    return np.fromiter(map(code, texts), np.int64)


@lru_cache(maxsize=256)
def codes_of_names(names: tuple[str, ...]) -> Ints:
    """As `codes`, for a set that comes up in every call. The result is shared."""
    return codes(names)


@lru_cache(maxsize=64)
def _mapped(rename: Callable[[str], str], names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(map(rename, names))


@lru_cache(maxsize=1024)
def _membership(names: tuple[str, ...], chosen: tuple[str, ...]) -> Bools:
    return np.array([name in chosen for name in names], bool)


@dataclass(frozen=True, slots=True, eq=False)
class Labels:
    """One name a row, held as an index into `names`."""

    names: tuple[str, ...]
    ids: Ints

    @classmethod
    def of(cls, strings: Sequence[str]) -> Labels:
        names = tuple(sorted(set(strings)))
        index = {name: at for at, name in enumerate(names)}
        return cls(names, np.fromiter(map(index.__getitem__, strings), np.int64, len(strings)))

    @classmethod
    def select(cls, default: str, **cases: Bools) -> Labels:
        """Label each row with the name of the first case that holds for it."""
        masks = list(cases.values())
        ids = np.full(len(masks[0]), len(masks))
        for at in reversed(range(len(masks))):
            ids[masks[at]] = at
        return cls((*cases, default), ids)

    @classmethod
    def joined(cls, parts: Sequence[Labels]) -> Labels:
        """Put parts that have the same names end to end."""
        return cls(parts[0].names, np.concatenate([part.ids for part in parts]))

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, rows: Array | slice) -> Labels:
        return Labels(self.names, self.ids[rows])

    @property
    def codes(self) -> Ints:
        return codes_of_names(self.names)[self.ids]

    def among(self, *chosen: str) -> Bools:
        return _membership(self.names, chosen)[self.ids]

    def renamed(self, names: Iterable[str]) -> Labels:
        """Return the same rows under new names, of which several may be equal."""
        return Labels(tuple(names), self.ids)

    def mapped(self, rename: Callable[[str], str]) -> Labels:
        """The same by a function, which is asked only once about a set of names."""
        return Labels(_mapped(rename, self.names), self.ids)

    def tolist(self) -> list[str]:
        return np.array(self.names, object)[self.ids].tolist()
