"""CRF++'s column files, for a labeller: a token a line, and a blank line after each sequence."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from crfcoref.formats.source import Line, Source
from crfcoref.sequence.labeller import Labeller

_BATCH_ROWS = 50_000
_GAP = re.compile(r"[ \t]+")


class Block(NamedTuple):
    """One sequence, as its file has it."""

    source: Source
    lines: list[Line]
    rows: list[list[str]]

    @property
    def labels(self) -> list[str]:
        return [row[-1] for row in self.rows]

    @property
    def width(self) -> int:
        """The number of columns before the label."""
        return len(self.rows[0]) - 1

    def cells(self, width: int) -> list[list[str]]:
        return self.rows if len(self.rows[0]) == width else [row[:width] for row in self.rows]


def read_blocks(source: Source, widths: Sequence[int] = ()) -> Iterator[Block]:
    """All rows must be as wide as the first, and that as one of `widths`, if there are any."""
    width = None
    for lines in source.blocks():
        rows = [_GAP.split(line) for _, line in lines]
        if width is None:
            width = len(rows[0])
            if widths and width not in widths:
                expected = " or ".join(map(str, widths))
                raise source.fault(lines[0][0], f"the row has {width} columns, where {expected} are expected")
        for (number, _), row in zip(lines, rows, strict=True):
            if len(row) != width:
                raise source.fault(number, f"the row has {len(row)} columns, and the first has {width}")
        yield Block(source, lines, rows)


def tagged_lines(labeller: Labeller, sources: Iterable[Source]) -> Iterator[str]:
    """Yield each sequence's lines with their labels appended. The rows may already end in a gold label."""
    batch: list[Block] = []
    size = 0
    for source in sources:
        for block in read_blocks(source, [labeller.width, labeller.width + 1]):
            batch.append(block)
            size += len(block.rows)
            if size >= _BATCH_ROWS:
                yield from _tagged(labeller, batch)
                batch, size = [], 0
    yield from _tagged(labeller, batch)


def _tagged(labeller: Labeller, blocks: list[Block]) -> Iterator[str]:
    found = labeller.tag([block.cells(labeller.width) for block in blocks])
    for block, labels in zip(blocks, found, strict=True):
        gap = " " if " " in block.lines[0][1] else "\t"
        lines = [f"{line}{gap}{label}\n" for (_, line), label in zip(block.lines, labels, strict=True)]
        yield "".join(lines) + "\n"
