"""Tables: what a stage shows to its templates.

A stage subclasses `Table`, and declares what it offers with three decorators:

- `@column`: one value a row (integers, booleans or `Labels`);
- `@block`: real values, one or several a row;
- `@anchor("tokens")`: for each row, a row of the table in the attribute `tokens`, or -1 for none.

Each is computed on first use, so a column that no template names costs nothing.
"""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import Any, ClassVar, Generic, TypeVar, overload

import numpy as np

from crfcoref.arrays import Ints, starts_of
from crfcoref.crf.labels import Labels, codes

T = TypeVar("T")

MAX_OFFSET = 8
"""The farthest row that a template may reach, as in CRF++."""

# Rows below zero stand for no row (-1) and for the places before and after a sequence.
OUTSIDE = (
    *(f"_B+{distance}" for distance in range(MAX_OFFSET, 0, -1)),
    *(f"_B-{distance}" for distance in range(MAX_OFFSET, 0, -1)),
    "_NONE",
)
_OUTSIDE_CODES = codes(OUTSIDE)
_NOWHERE = np.full(len(OUTSIDE), -1)


class lazy(Generic[T]):
    """An attribute computed once. Unlike `cached_property` before Python 3.12, it takes no lock."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self.compute = compute
        self.__doc__ = compute.__doc__

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    @overload
    def __get__(self, instance: None, owner: type) -> lazy[T]: ...
    @overload
    def __get__(self, instance: object, owner: type) -> T: ...
    def __get__(self, instance: object, owner: type) -> T | lazy[T]:
        if instance is None:
            return self
        value = instance.__dict__[self.name] = self.compute(instance)
        return value


class column(lazy[T]):
    """A table's column of categories."""


class block(lazy[T]):
    """A table's column of real values."""


class Anchor(lazy[Ints]):
    """A way from each row of a table to a row of the table in the attribute `target`."""

    def __init__(self, compute: Callable[[Any], Ints], target: str) -> None:
        super().__init__(compute)
        self.target = target


def anchor(target: str = "itself") -> Callable[[Callable[[Any], Ints]], Anchor]:
    return lambda compute: Anchor(compute, target)


class Table:
    """Rows with named columns. The rows form sequences of the given `lengths`, or of one row each."""

    columns: ClassVar[dict[str, int]]
    """Each column's place in the grid."""
    blocks: ClassVar[list[str]]
    anchors: ClassVar[dict[str, Anchor]]
    targets: ClassVar[dict[str, type[Table]]] = {}
    """The class of each attribute that an anchor points into."""
    default_anchor: ClassVar[str | None] = None
    """The anchor through which names that this table lacks are looked up."""

    def __init_subclass__(cls) -> None:
        members = {name: member for base in reversed(cls.__mro__) for name, member in vars(base).items()}
        names = [name for name, member in members.items() if isinstance(member, column)]
        cls.columns = {name: place for place, name in enumerate(names)}
        cls.blocks = [name for name, member in members.items() if isinstance(member, block)]
        cls.anchors = {name: member for name, member in members.items() if isinstance(member, Anchor)}

    def __init__(self, size: int, lengths: Ints | None = None) -> None:
        self.size = size
        self._lengths = lengths
        self._hops: dict[str | int, Ints] = {}
        self._filled: set[str] = set()

    @property
    def itself(self) -> Table:
        return self

    @property
    def lengths(self) -> Ints:
        return np.ones(self.size, np.int64) if self._lengths is None else self._lengths

    @lazy
    def sequence(self) -> Ints:
        """The sequence that each row is in."""
        return np.arange(len(self.lengths)).repeat(self.lengths)

    @lazy
    def rows_before(self) -> Ints:
        return np.arange(self.size) - starts_of(self.lengths)[self.sequence]

    @lazy
    def rows_after(self) -> Ints:
        return self.lengths[self.sequence] - self.rows_before - 1

    @lazy
    def _grid(self) -> Ints:
        grid = np.empty((len(self.columns), len(OUTSIDE) + self.size), np.int64)
        grid[:, : len(OUTSIDE)] = _OUTSIDE_CODES
        return grid

    def grid(self, names: Collection[str]) -> Ints:
        """Return all columns' codes, [column, OUTSIDE + row]. Only those in `names` are sure to be there."""
        grid = self._grid
        if not self._filled.issuperset(names):
            cells = grid[:, len(OUTSIDE) :]
            for name in names:
                if name not in self._filled:
                    values = getattr(self, name)
                    cells[self.columns[name]] = values.codes if isinstance(values, Labels) else values
                    self._filled.add(name)
        return grid

    def hop(self, step: str | int) -> Ints:
        """Return where an anchor or an offset leads from each row. From a row below zero it leads to -1."""
        if (found := self._hops.get(step)) is None:
            rows = getattr(self, step) if isinstance(step, str) else self._shifted(step)
            found = self._hops[step] = np.concatenate([rows, _NOWHERE])
        return found

    def _shifted(self, offset: int) -> Ints:
        room = self.rows_after if offset > 0 else self.rows_before
        outside = room - (1 + abs(offset) + MAX_OFFSET * (offset > 0))
        return np.where(room < abs(offset), outside, np.arange(offset, self.size + offset))
