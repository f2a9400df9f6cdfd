"""The names that a stage's templates can use, as its tables declare and describe them."""

from __future__ import annotations

from dataclasses import dataclass
from inspect import cleandoc, getmodule

from crfcoref.crf.sources import source
from crfcoref.crf.table import Table


@dataclass(frozen=True)
class Listing:
    """One of the tables that a stage reaches. The dicts hold each name's description."""

    name: str
    description: str
    example: str
    """A macro that reads one of its columns."""
    columns: dict[str, str]
    reals: dict[str, str]
    anchors: dict[str, str]
    targets: dict[str, str]
    """The table that each anchor leads to."""
    default_anchor: str | None


def described(thing: object) -> str:
    """Return a docstring's first paragraph, on one line."""
    return " ".join(cleandoc(thing.__doc__ or "").partition("\n\n")[0].split())


def listings(stage: type[Table]) -> list[Listing]:
    """Return the stage's own table, and then those that its anchors lead to, nearest first."""
    found, ways = [], {stage: ""}
    for table in (waiting := [stage]):
        targets = {name: table.targets.get(anchor.target, table) for name, anchor in table.anchors.items()}
        for name, target in targets.items():
            if target not in ways:
                ways[target] = f"{ways[table]}.{name}".lstrip(".")
                waiting.append(target)
        # Anchors reach a source, but other real values are read in the stage's own rows alone.
        reals = [name for name in table.blocks if table is stage or isinstance(getattr(table, name), source)]
        found.append(
            Listing(
                table.__name__,
                described(table) or described(getmodule(table)),
                f"%x[{ways[table] or 0},{next(iter([*table.columns, *reals]), 'COLUMN')}]",
                _descriptions(table, list(table.columns)),
                _descriptions(table, reals),
                _descriptions(table, list(table.anchors)),
                {name: target.__name__ for name, target in targets.items()},
                table.default_anchor,
            )
        )
    return found


def _descriptions(table: type[Table], names: list[str]) -> dict[str, str]:
    return {name: described(getattr(table, name)) for name in names}
