"""Mentions as brackets on tokens, as CoNLL-2012 and CorefUD both write them."""

from __future__ import annotations

import logging
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from crfcoref.document import Chain
from crfcoref.formats.grid import Grid, Run
from crfcoref.formats.source import Source
from crfcoref.limits import DEEPEST_NESTING, too_deep

log = logging.getLogger(__name__)

NO_BRACKET = ("-", "_", "")
COREFERENCE_CELL = re.compile(r"(?:\|?(?:\(\d+(?!\d)\)?|\d+\)))+")
_NUMBERED = re.compile(r"(\(?)(\d+)(\)?)")


@dataclass(slots=True)
class Bracket:
    label: str
    first: int
    last: int
    attributes: str = ""
    """What follows the label in the opening bracket."""


class BracketReader:
    """Pairs each closing bracket with the latest open one of its label."""

    def __init__(self, source: Source, lines: Sequence[int]) -> None:
        self._source, self._lines = source, lines
        self._brackets: list[Bracket] = []
        self._open: defaultdict[str, list[Bracket]] = defaultdict(list)
        self._depth = 0

    def open(self, label: str, position: int, attributes: str = "", *, single: bool = False) -> None:
        self._brackets.append(Bracket(label, position, position, attributes))
        if not single:
            self._open[label].append(self._brackets[-1])
            self._depth += 1
            if self._depth > DEEPEST_NESTING:
                raise self._source.fault(self._lines[position], too_deep("mentions are unclosed, or nested"))

    def close(self, label: str, position: int) -> None:
        if not self._open[label]:
            raise self._source.fault(
                self._lines[position], f'"{label})" closes a mention that was never opened'
            )
        self._open[label].pop().last = position
        self._depth -= 1

    def finish(self) -> list[Bracket]:
        """Return the brackets in the order that they opened."""
        if unclosed := [(stack[0].first, label) for label, stack in self._open.items() if stack]:
            position, label = min(unclosed)
            raise self._source.fault(self._lines[position], f'the mention "({label}" is never closed')
        return self._brackets

    def clusters(self) -> list[list[Run]]:
        clusters = defaultdict(list)
        for bracket in self.finish():
            clusters[bracket.label].append((bracket.first, bracket.last))
        return list(clusters.values())


def read_column(cells: Sequence[str], lines: Sequence[int], source: Source) -> list[list[Run]]:
    """Return the clusters of a CoNLL-2012 coreference column, whose cells open before they close."""
    reader = BracketReader(source, lines)
    for position, cell in enumerate(cells):
        if cell in NO_BRACKET:
            continue
        if not COREFERENCE_CELL.fullmatch(cell):
            raise source.fault(
                lines[position], f'the last column should hold "-" or brackets like "(3", not "{cell}"'
            )
        marks = _NUMBERED.findall(cell)
        for opens, label, closes in marks:
            if opens:
                reader.open(label, position, single=bool(closes))
        for opens, label, _ in marks:
            if not opens:
                reader.close(label, position)
    return reader.clusters()


def write_column(chains: Iterable[Chain], grid: Grid, document_id: str) -> list[str]:
    """Return a CoNLL-2012 coreference column."""
    brackets = [Bracket(str(label), *run) for label, runs in enumerate(grid.clusters(chains)) for run in runs]
    cells = ["-"] * len(grid.tokens)
    for position, (closing, opening) in marks_by_position(brackets, document_id, may_touch=False).items():
        cells[position] = "|".join(opening + closing)
    return cells


def marks_by_position(
    brackets: Iterable[Bracket], document_id: str, *, may_touch: bool
) -> dict[int, tuple[list[str], list[str]]]:
    """Return each position's closing marks, inner first, and its opening ones, outer first.

    Two mentions of one label that cross would be read back as two others, so the later is left out.
    `may_touch` says whether one may open on the token where the other closes.
    """
    marks: defaultdict[int, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    open_ends: defaultdict[str, list[int]] = defaultdict(list)
    for bracket in sorted(brackets, key=lambda bracket: (bracket.first, -bracket.last)):
        ends, opening = open_ends[bracket.label], f"({bracket.label}{bracket.attributes}"
        while ends and ends[-1] < bracket.first + may_touch:
            ends.pop()
        if bracket.first == bracket.last:
            marks[bracket.first][1].append(opening + ")")
        elif ends and ends[-1] < bracket.last:
            log.warning('document "%s": left out a mention that crosses another of its chain', document_id)
        else:
            ends.append(bracket.last)
            marks[bracket.first][1].append(opening)
            marks[bracket.last][0].insert(0, bracket.label + ")")
    return marks
