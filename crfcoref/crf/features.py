"""Templates compiled to array arithmetic: one 64-bit key for each template and row, and no strings."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import reduce

import numpy as np

from crfcoref.arrays import Floats, Ints, slices
from crfcoref.crf.labels import code, codes
from crfcoref.crf.sources import Input, source
from crfcoref.crf.table import OUTSIDE, Table, lazy
from crfcoref.crf.templates import Macro, Template, Templates
from crfcoref.errors import TemplateError, suggestion

# 2^64 over the golden ratio. Multiplying by it spreads any values evenly over a key's top bits.
_SPREAD = np.int64(-0x61C8864680B583EB)
_FEW_ROWS = 8
_KEYS_PER_CHUNK = 1 << 16  # so that a chunk's arrays stay in the processor's cache

Steps = tuple[tuple[str | int, str], ...]
"""A way through tables: each hop, with the attribute that holds the table it lands in."""


@dataclass(frozen=True)
class Route:
    """Where a macro's value lies."""

    steps: Steps
    owner: type[Table]
    column: str

    @property
    def attributes(self) -> tuple[str, ...]:
        return tuple(target for _, target in self.steps if target != "itself")


def find_route(macro: Macro, table: type[Table], place: str) -> Route:
    """Follow a macro's anchors, and default anchors where a name is missing, to its column."""
    steps: list[tuple[str | int, str]] = []

    def follow(name: str) -> None:
        nonlocal table
        target = table.anchors[name].target
        steps.append((name, target))
        table = table.targets.get(target, table)

    def reach(name: str, kind: str) -> None:
        seen: list[str] = []
        while True:
            seen += table.anchors if kind == "anchor" else [*table.columns, *table.blocks]
            if name in seen:
                return
            if table.default_anchor is None:
                hint = suggestion(name, seen) or f" There are: {', '.join(sorted(set(seen))) or 'none'}."
                raise TemplateError(f'{place}: no {kind} named "{name}".{hint}')
            follow(table.default_anchor)

    for name in macro.anchors:
        reach(name, "anchor")
        follow(name)
    reach(macro.column, "column")
    if macro.offset:
        steps.append((macro.offset, "itself"))
    return Route(tuple(steps), table, macro.column)


class Walks:
    """Ways through tables, which take the steps that they begin with only once."""

    def __init__(self, ways: Iterable[Steps]) -> None:
        prefixes = dict.fromkeys(steps[:length] for steps in ways for length in range(1, len(steps) + 1))
        self.place: dict[Steps, int] = {steps: at for at, steps in enumerate([(), *prefixes])}
        self._moves = [(self.place[steps[:-1]], *steps[-1]) for steps in prefixes]

    def follow(self, table: Table) -> tuple[list[Ints], list[Table]]:
        """Return, by `place`, the row that each way leads to from each row of `table`, and its table."""
        rows, tables = [np.arange(table.size)], [table]
        for before, step, target in self._moves:
            here = tables[before]
            rows.append(
                here.hop(step)[rows[before]] if before or isinstance(step, int) else getattr(here, step)
            )
            tables.append(here if target == "itself" else getattr(here, target))
        return rows, tables


def walk(table: Table, steps: Steps) -> Ints:
    return Walks([steps]).follow(table)[0][-1]


class _Gather:
    """Reads, in one array operation, all the values that lie in one table."""

    def __init__(self, routes: list[Route], walks: Walks) -> None:
        self.names = sorted({route.column for route in routes})
        self.places = list(dict.fromkeys(walks.place[route.steps] for route in routes))
        self.walk_of_value = np.array([self.places.index(walks.place[route.steps]) for route in routes])
        self.column_of_value = np.array([[route.owner.columns[route.column]] for route in routes])

    def prepare(self, reached: list[Ints], tables: list[Table]) -> tuple[Ints, Ints, Ints]:
        """Return the flat grid, each walk's rows [walk, row], and each value's start in the grid."""
        grid = tables[self.places[0]].grid(self.names)
        rows = np.concatenate([reached[place] for place in self.places]).reshape(len(self.places), -1)
        return grid.reshape(-1), rows, self.column_of_value * grid.shape[1] + len(OUTSIDE)


class Features:
    """A template file, checked against one kind of table and ready to run on it."""

    def __init__(self, templates: Templates, table: type[Table]) -> None:
        routes = {
            template: [find_route(macro, table, template.place) for macro in template.macros]
            for template in templates.unigrams
        }
        self.projected = {t: routes.pop(t) for t in list(routes) if _is_projected(t, routes[t])}
        self.real = [template for template in routes if _is_real(template, routes[template])]
        # With the longest templates first, those that have a k-th macro form a prefix.
        self.categorical = sorted(
            (template for template in routes if template not in self.real), key=lambda t: -len(t.macros)
        )
        by_table: dict[tuple[str, ...], dict[Route, None]] = {}
        for template in self.categorical:
            for route in routes[template]:
                by_table.setdefault(route.attributes, {})[route] = None
        self._walks = Walks(route.steps for group in by_table.values() for route in group)
        self._gathers = [_Gather(list(group), self._walks) for group in by_table.values()]
        place = {route: at for at, route in enumerate(r for group in by_table.values() for r in group)}
        self._value_count = len(place)
        self._terms = [
            np.array([place[routes[t][k]] for t in self.categorical if len(t.macros) > k])
            for k in range(max((len(t.macros) for t in self.categorical), default=0))
        ]
        self._seeds = codes(template.frame for template in self.categorical)[:, None] * _SPREAD

    def chunks(self, table: Table) -> Iterator[tuple[slice, Ints]]:
        """Yield runs of rows with their keys, [template, row]."""
        prepared = self._prepared(table)
        for chunk in slices(table.size, _KEYS_PER_CHUNK // max(len(self._seeds), 16)):
            values = np.empty((self._value_count, chunk.stop - chunk.start), np.int64)
            done = 0
            for walk_of_value, grid, rows, starts in prepared:
                cells = rows[walk_of_value, chunk]
                cells += starts
                grid.take(cells, out=values[done : done + len(cells)], mode="clip")
                done += len(cells)
            yield chunk, self._mixed(values)

    def _prepared(self, table: Table) -> list[tuple[Ints, Ints, Ints, Ints]]:
        reached = self._walks.follow(table)
        return [(gather.walk_of_value, *gather.prepare(*reached)) for gather in self._gathers]

    def _mixed(self, values: Ints) -> Ints:
        """Turn values, [value, row], into keys: a polynomial in _SPREAD for each template."""
        if values.shape[1] <= _FEW_ROWS:
            # Multiplied out, it takes more arithmetic but far fewer calls.
            places, powers, constants = self._expanded
            return np.add.reduce(values.take(places, axis=0) * powers) + constants
        keys = self._seeds.repeat(values.shape[1], axis=1)
        for term in self._terms:
            active = keys[: len(term)]
            active += values[term]
            active *= _SPREAD
        return keys

    @lazy
    def _expanded(self) -> tuple[Ints, Ints, Ints]:
        """Each macro's value and factor, [macro, template], and each template's constant term."""
        places, powers = np.zeros((2, len(self._terms), len(self._seeds)), np.int64)
        constants = self._seeds.copy()
        for at, term in enumerate(self._terms):
            places[at, : len(term)], powers[at, : len(term)] = term, 1
            powers[:, : len(term)] *= _SPREAD
            constants[: len(term)] *= _SPREAD
        return places, powers[:, :, None], constants

    def keys(self, table: Table) -> Ints:
        """Return all keys, [row, template]."""
        keys = np.empty((table.size, len(self._seeds)), np.int64)
        for chunk, part in self.chunks(table):
            keys[chunk] = part.T
        return keys

    def reals(self, table: Table) -> tuple[Ints, Floats]:
        """Return a key for each real-valued feature, and the values, [row, feature]."""
        keys, blocks = [np.zeros(0, np.int64)], [np.zeros((table.size, 0), np.float32)]
        for template in self.real:
            values = getattr(table, template.macros[0].column)
            blocks.append(values[:, None] if values.ndim == 1 else values)
            keys.append((code(template.frame) + np.arange(blocks[-1].shape[1]) * _SPREAD) * _SPREAD)
        return np.concatenate(keys), np.concatenate(blocks, axis=1, dtype=np.float32)

    def inputs(self, table: Table, parts: Iterable[slice | Ints]) -> Iterator[list[Input]]:
        """Yield what the templates read of the sources, for each of the `parts` of the rows."""
        readers = [
            (
                getattr(reduce(getattr, routes[0].attributes, table), routes[0].column),
                np.array([walk(table, route.steps) for route in routes]),
            )
            for routes in self.projected.values()
        ]
        for part in parts:
            yield [Input.read(read, rows[:, part]) for read, rows in readers]


def _is_projected(template: Template, routes: list[Route]) -> bool:
    for route in routes:
        if isinstance(read := getattr(route.owner, route.column, None), source):
            if [other.column for other in routes] != [route.column] * read.arity:
                form = "/".join([f"%x[ROW,{route.column}]"] * read.arity)
                raise TemplateError(f'{template.place}: a line with "{route.column}" must be just {form}.')
            return True
    return False


def _is_real(template: Template, routes: list[Route]) -> bool:
    real = [route for route in routes if route.column in route.owner.blocks]
    if real and (len(routes) > 1 or real[0].steps):
        raise TemplateError(
            f'{template.place}: "{real[0].column}" holds real values, so it must stand alone on its line, '
            f"as %x[0,{real[0].column}]."
        )
    return bool(real)
