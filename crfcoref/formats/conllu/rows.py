"""The rows and comments of a CoNLL-U sentence."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from crfcoref.document import Node
from crfcoref.formats.source import Line, Source

ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(10)

Row = list[str]

_SPECIAL_ID = re.compile(r"\d{1,18}[-.][1-9]\d{0,17}")
_FIRST_ID = re.compile(r"1[-\s]|0\.1\s")
NEW_DOCUMENT = ("newdoc", "newdoc id", "newdoc_id")


@dataclass(slots=True)
class Block:
    comments: list[str] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    """The line of each row."""

    def comment(self, *keys: str) -> str | None:
        """Return the value of the first comment with one of these keys; empty if it has no value."""
        for comment in self.comments:
            key, _, value = comment.partition("=")
            if comment_key(key) in keys:
                return value.strip()
        return None


def comment_key(comment: str) -> str:
    return " ".join(comment[1:].partition("=")[0].split())


@dataclass(slots=True)
class NodeTable:
    """A document's words and empty nodes in file order. Each list has one entry per node."""

    nodes: list[Node] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    words_before: list[int] = field(default_factory=list)
    """For a word, this is its token index."""

    @classmethod
    def of(cls, blocks: Sequence[Block]) -> NodeTable:
        table, words = cls(), 0
        for sentence, block in enumerate(blocks):
            for row, line in zip(block.rows, block.lines, strict=True):
                word, _, empty = row[ID].partition(".")
                if "-" not in word:
                    table.nodes.append((sentence, int(word), int(empty) if empty else 0))
                    table.rows.append(row)
                    table.lines.append(line)
                    table.words_before.append(words)
                    words += not empty
        return table

    def word_positions(self) -> list[int]:
        return [position for position, node in enumerate(self.nodes) if not node[2]]


def paragraphs_of(source: Source) -> Iterator[list[Line]]:
    """Yield the runs of lines. Where files were joined, a sentence's comments may follow a row at once."""
    for lines in source.blocks():
        start, last_row = 0, None
        for at, (_, line) in enumerate(lines):
            if line[0] != "#":
                if last_row is not None and last_row < at - 1 and _FIRST_ID.match(line):
                    yield lines[start : last_row + 1]
                    start = last_row + 1
                last_row = at
        stop = len(lines) if last_row is None else last_row + 1
        yield from filter(None, (lines[start:stop], lines[stop:]))


def read_blocks(paragraphs: Iterable[list[Line]], source: Source) -> Iterator[Block]:
    """Yield the sentences. Comments that stand alone go with the sentence after them."""
    block = Block()
    for lines in paragraphs:
        _fill(block, lines, source)
        if block.rows:
            yield block
            block = Block()


def _fill(block: Block, lines: Iterable[Line], source: Source) -> None:
    words = 0
    for number, line in lines:
        if line[0] == "#":
            block.comments.append(line)
            continue
        row = line.split("\t" if "\t" in line else None)
        if len(row) != 10:
            raise source.fault(number, f"the row has {len(row)} columns, and CoNLL-U has 10")
        if " " in line:
            row = [cell.strip(" ") for cell in row]
        if not row[FORM]:
            raise source.fault(number, "the word is empty")
        if row[ID] == str(words + 1):
            words += 1
        elif not _SPECIAL_ID.fullmatch(row[ID]):
            raise source.fault(number, f'the word\'s ID should be {words + 1}, not "{row[ID]}"')
        block.rows.append(row)
        block.lines.append(number)
    if block.rows and not words:
        raise source.fault(block.lines[0], "the sentence has no words")


def misc_value(row: Row, key: str) -> str | None:
    if key in row[MISC]:
        for item in row[MISC].split("|"):
            name, _, value = item.partition("=")
            if name == key:
                return value
    return None


def add_misc(row: Row, key: str, value: str) -> None:
    items = [] if row[MISC] == "_" else row[MISC].split("|")
    row[MISC] = "|".join(sorted([*items, f"{key}={value}"], key=str.lower))


def without_misc(row: Row, keys: Sequence[str]) -> Row:
    items = [item for item in row[MISC].split("|") if item.partition("=")[0] not in keys]
    return [*row[:MISC], "|".join(items) or "_"]
