"""CRF++ columns: a word a row with its label last, and a blank line after each sentence.

The format names nothing but the word. A last column of coreference brackets is read as chains, a
column of BIO labels at the end or before those as entities, and the second as tags if another follows.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from crfcoref.document import Document, Entity
from crfcoref.formats.brackets import COREFERENCE_CELL, NO_BRACKET, read_column, write_column
from crfcoref.formats.grid import Grid
from crfcoref.formats.layout import Layout
from crfcoref.formats.sentences import Sentence, document_of
from crfcoref.formats.source import Source

SPAN_LABEL = re.compile(r"O|[BIES](-.+)?")
_NO_TAG = "_"


@dataclass(slots=True, eq=False)
class ColumnsLayout(Layout):
    rows: list[list[str]] = field(default_factory=list)
    """Without the coreference column."""


def rows_of(document: Document) -> list[list[str]]:
    """Return each token's cells as they were read or, for another format, its word, tag and entity label."""
    grid = Grid(document)
    if isinstance(document.layout, ColumnsLayout) and len(document.layout.rows) == len(grid.tokens):
        return document.layout.rows
    labels = ["O"] * len(grid.tokens)
    for entity, (first, last) in grid.flat(document.entities):
        suffix = f"-{entity.type}" if entity.type else ""
        labels[first : last + 1] = [f"B{suffix}"] + [f"I{suffix}"] * (last - first)
    rows = zip(grid.tokens.words, grid.tokens.tags or [_NO_TAG] * len(labels), labels, strict=True)
    return [["_".join(cell.split()) or "_" for cell in row] for row in rows]


def read(source: Source) -> Iterator[Document]:
    layout, sentences = ColumnsLayout(source), []
    for block in source.blocks():
        for number, line in block:
            row = re.split(r"[ \t]+", line)
            if layout.rows and len(row) != len(layout.rows[0]):
                raise source.fault(
                    number, f"the row has {len(row)} columns, and the first has {len(layout.rows[0])}"
                )
            layout.rows.append(row)
            layout.token_lines.append(number)
        sentences.append(Sentence([row[0] for row in layout.rows[-len(block) :]]))
    document = document_of(sentences, source.stem)
    grid, columns = Grid(document), list(zip(*layout.rows, strict=True))[1:]
    if columns and _holds_brackets(columns[-1]):
        document.chains = grid.chains(read_column(columns.pop(), layout.token_lines, source))
        layout.rows = [row[:-1] for row in layout.rows]
    if columns and all(map(SPAN_LABEL.fullmatch, set(columns[-1]))):
        document.entities = labelled_entities(columns[-1], grid)
    if len(columns) > 1 and set(columns[0]) != {_NO_TAG}:
        grid.tokens.tags = list(columns[0])
    yield layout.attach(document)


def _holds_brackets(column: Sequence[str]) -> bool:
    cells = set(column)
    return cells != {"_"} and all(cell in NO_BRACKET or COREFERENCE_CELL.fullmatch(cell) for cell in cells)


def labelled_spans(labels: Sequence[str]) -> Iterator[tuple[int, int, str]]:
    """Read one sequence's BIO, BIOE or BIOES labels. As in IOB1, an I that continues nothing opens a span."""
    start = 0
    for stop, (label, following) in enumerate(pairwise([*labels, "O"]), 1):
        if not (label[0] in "BI" and following[0] in "IE" and label[1:] == following[1:]):
            if label != "O":
                yield start, stop, label[2:]
            start = stop


def labelled_entities(labels: Sequence[str], grid: Grid) -> list[Entity]:
    return [
        Entity(*grid.offsets(first + start, first + stop - 1), type)
        for first, end in grid.tokens.sentence_bounds()
        for start, stop, type in labelled_spans(labels[first:end])
    ]


def render(document: Document, number: int) -> str:
    grid, rows = Grid(document), rows_of(document)
    if document.chains or not ColumnsLayout.unchanged(document):
        rows = [
            [*row, cell]
            for row, cell in zip(rows, write_column(document.chains, grid, document.id), strict=True)
        ]
    sentences = ("\n".join(map("\t".join, rows[first:stop])) for first, stop in grid.tokens.sentence_bounds())
    return "".join(f"{sentence}\n\n" for sentence in sentences)
