"""Columns that are too wide to hold for every row. They are read in parts, and go through a projection."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from crfcoref.arrays import Array, Ints, slices
from crfcoref.crf.table import block

_ROWS_PER_READ = 4096
_FEW_ROWS = 16  # so few, as in each step of parsing one sentence, are not worth sorting


class source(block[Callable[..., Array]]):
    """A table's method from rows, or from pairs of rows, to small integers, [row, value]."""

    def __init__(self, read: Callable[..., Array]) -> None:
        super().__init__(lambda table: partial(read, table))
        self.__doc__ = read.__doc__
        self.arity = read.__code__.co_argcount - 1

    def __get__(self, instance: Any, owner: type) -> Any:
        # Keeping the bound method on its table would make a cycle, and a book's arrays would linger.
        return self if instance is None else self.compute(instance)


@dataclass(frozen=True, eq=False)
class Input:
    """What one template reads of a source: the distinct values, and the place of each row's among them."""

    values: Array
    places: Ints

    @classmethod
    def read(cls, read: Callable[..., Array], rows: Ints) -> Input:
        """`rows` is [macro, row]. Where a macro leads to no row, the values are 0."""
        if rows.shape[1] <= _FEW_ROWS:
            return cls(read(*np.maximum(rows, 0)) * (rows.min(0) >= 0)[:, None], np.arange(rows.shape[1]))
        shape = (int(rows.max(initial=0)) + 1,) * len(rows)
        keys = np.where(rows.min(0) < 0, -1, np.ravel_multi_index(tuple(rows), shape, mode="clip"))
        keys, places = np.unique(keys, return_inverse=True)
        distinct = np.array(np.unravel_index(np.maximum(keys, 0), shape))
        values = np.concatenate([read(*distinct[:, part]) for part in slices(len(keys), _ROWS_PER_READ)])
        values[keys < 0] = 0
        return cls(values, places)

    @classmethod
    def joined(cls, parts: Sequence[Input]) -> Input:
        if len(parts) == 1:
            return parts[0]
        shifts = np.cumsum([0] + [len(part.values) for part in parts])
        return cls(
            np.concatenate([part.values for part in parts]),
            np.concatenate([part.places + shift for part, shift in zip(parts, shifts, strict=False)]),
        )
