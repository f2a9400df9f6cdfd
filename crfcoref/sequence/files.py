"""CRF++'s column files, for a labeller: a token a line, and a blank line after each sequence."""

from __future__ import annotations

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from crfcoref.crf.crfsuite import Regime
from crfcoref.crf.templates import Templates
from crfcoref.crf.tuning import read_settings
from crfcoref.errors import TrainingError
from crfcoref.formats.source import Line, Source
from crfcoref.sequence.labeller import Labeller, check_templates

log = logging.getLogger(__name__)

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


def read_labelled(sources: Iterable[Source], widths: Sequence[int] = ()) -> list[Block]:
    blocks: list[Block] = []
    for source in sources:
        blocks += read_blocks(source, [len(blocks[0].rows[0])] if blocks else widths)
    if blocks and len(blocks[0].rows[0]) < 2:
        raise blocks[0].source.fault(
            blocks[0].lines[0][0], "a row needs at least one column, and then its label"
        )
    return blocks


def train_on_files(data: Sequence[Source], templates: Path, dev: Sequence[Source] = ()) -> Labeller:
    """Train a labeller, with its sources and its accuracy on `dev` on its card."""
    features = Templates.read(templates)
    read_settings(features.text, templates)
    if not (blocks := read_labelled(data)):
        raise TrainingError(f"{data[0]}: no training data: the file has no rows.")
    width = len(blocks[0].rows[0]) - 1
    check_templates(features, width)
    held_out = read_labelled(dev, [width + 1])
    if dev and not held_out:
        raise TrainingError(f"{dev[0]}: the development file has no rows.")
    labels = [block.labels for block in blocks]
    _note_new_labels(held_out, {label for own in labels for label in own})
    log.info("sequence: training on %s sequences", f"{len(blocks):,}")
    labeller = Labeller.train([block.cells(width) for block in blocks], labels, features, Regime())
    labeller.about["sources"] = [{"name": source.path.name} for source in data]
    if held_out:
        found = labeller.tag([block.cells(width) for block in held_out])
        figures = {"accuracy": round(100 * accuracy([block.labels for block in held_out], found), 2)}
        corpus = ", ".join(source.path.name for source in dev)
        labeller.about["scores"] = {"sequence": {"corpus": corpus, "figures": figures}}
    return labeller


def accuracy(key: Iterable[Sequence[str]], response: Iterable[Sequence[str]]) -> float:
    pairs = [
        pair for ours, theirs in zip(key, response, strict=True) for pair in zip(ours, theirs, strict=True)
    ]
    return sum(one == other for one, other in pairs) / max(len(pairs), 1)


def _note_new_labels(blocks: Iterable[Block], known: set[str]) -> None:
    for block in blocks:
        for (number, _), label in zip(block.lines, block.labels, strict=True):
            if label not in known:
                log.warning('%s:%d: the label "%s" is not in the training data', block.source, number, label)
                known.add(label)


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
