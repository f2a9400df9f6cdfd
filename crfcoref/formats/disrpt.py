"""The DISRPT shared tasks: connectives in `.tok` and `.conllu`, and relations in `.rels`."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from unicodedata import category

import numpy as np

from crfcoref.document import Document, Relation, Span
from crfcoref.formats.conllu.relations import connective_labels, token_spans
from crfcoref.formats.grid import Grid
from crfcoref.formats.layout import Layout
from crfcoref.formats.registry import FORMATS
from crfcoref.formats.rels import RelsLayout
from crfcoref.formats.source import Source

_CONLLU = FORMATS["conllu"]
_COLUMNS = ("doc", "unit1_toks", "unit2_toks", "dir", "label")
_END = re.compile("[.!?…。！？]+")
_TYPES = {"altlex": "AltLex", "altlexc": "AltLexC", "entrel": "EntRel", "norel": "NoRel"}


def main_files(files: list[Path]) -> list[Path]:
    """Pick the richest file of each split."""
    richest = {
        file.with_suffix(""): file
        for end in (".tok", ".conllu", ".rels")
        for file in files
        if file.suffix == end
    }
    return sorted(richest.values())


def read(source: Source) -> Iterator[Document]:
    if source.path.suffix != ".rels":
        yield from _read_words(source)
        return
    rows = defaultdict(list)
    for line, row in source.table(_COLUMNS):
        rows[row["doc"]].append((line, row))
    treebank = source.path.with_suffix(".conllu")
    words = source.companion(treebank if treebank.is_file() else source.path.with_suffix(".tok"))
    for document in _read_words(words):
        grid = Grid(document)
        pairs = [(row, _relation(row, grid, source, line)) for line, row in rows.pop(document.id, ())]
        relations = [relation for _, relation in pairs]
        document.relations = relations + _hand_out(document.relations, relations)
        yield RelsLayout(*_place(document), pairs=pairs).attach(document)
    for id, unplaced in rows.items():
        raise source.fault(unplaced[0][0], f'{words} has no document "{id}"')


def _read_words(source: Source) -> Iterator[Document]:
    """A `.tok` file does not mark sentences, and so reads as CoNLL-U with one for each document."""
    for document in _CONLLU.read(source):
        tokens = document.tokens
        if tokens and tokens.heads is None and len(tokens.sentence_starts) == 1:
            tokens.sentence_starts = np.array(_sentence_starts(tokens.words), np.int64)
            Layout(*_place(document)).attach(document)
        yield document


def _place(document: Document) -> tuple[Source, int, list[int]]:
    layout = document.layout
    assert isinstance(layout, Layout)
    return layout.source, layout.line, layout.token_lines


def _sentence_starts(words: Sequence[str]) -> list[int]:
    """Tokens have settled which full stops are those of abbreviations, so the others end sentences."""
    starts, ended, quoted = [0], False, False
    for at, word in enumerate(words):
        closes = category(word[0]) in ("Pe", "Pf") or (word == '"' and quoted)
        if ended and not (closes or _END.fullmatch(word)):
            starts += [at] * (not word[0].islower() and word not in ",;:")
            ended = False
        ended |= bool(_END.fullmatch(word))
        quoted ^= word == '"'
    return starts


def render(document: Document, number: int) -> str:
    """Return a document's part of a `.tok` file."""
    grid = Grid(document)
    labels = connective_labels(document.relations, grid)
    rows = (
        "\t".join([str(at + 1), " ".join(word.split()) or "_", *"_" * 7, f"Conn={labels.get(at, 'O')}"])
        for at, word in enumerate(grid.tokens.words)
    )
    return "\n".join([f"# newdoc_id = {' '.join(document.id.split())}", *rows, "\n"]) * bool(len(grid.tokens))


def _relation(row: dict[str, str], grid: Grid, source: Source, line: int) -> Relation:
    arg1, arg2 = (token_spans(row[unit], grid, source, line) for unit in ("unit1_toks", "unit2_toks"))
    # The units are in text order, and the arrow points from Arg2 to Arg1.
    if row["dir"].strip() == "1>2":
        arg1, arg2 = arg2, arg1
    type = row.get("rel_type", "").strip().lower()
    senses = (row.get("orig_label") or row["label"]).strip().split(";")
    sense, *others = (".".join(level.capitalize() for level in sense.split(".")) for sense in senses)
    return Relation([], sense, arg1, arg2, _TYPES.get(type, type.capitalize()), others)


def _hand_out(connectives: Sequence[Relation], relations: Sequence[Relation]) -> list[Relation]:
    """Give each explicit relation the connective nearest the start of its Arg2, and return those left over.

    The files do not say which connective signals which relation. One is looked for between the
    arguments' outer edges, or right before them.
    """
    spans: list[Span] = [item.connective[0] for item in connectives]
    ends, taken = [span.end for span in spans], set()
    for relation in relations:
        if relation.type == "Explicit" and relation.arg2:
            units = relation.arg1 + relation.arg2
            start, end = min(unit.start for unit in units), max(unit.end for unit in units)
            near = range(bisect_left(ends, start - 1), bisect_left(ends, end + 1))
            distances = [
                (abs(spans[at].start - relation.arg2[0].start), at) for at in near if at not in taken
            ]
            if distances:
                _, nearest = min(distances)
                taken.add(nearest)
                relation.connective = [spans[nearest]]
    return [item for at, item in enumerate(connectives) if at not in taken]
