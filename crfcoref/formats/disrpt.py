"""The DISRPT shared tasks: connectives in `.tok` and `.conllu`, and relations in `.rels`."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from crfcoref.document import Document, Relation, Span
from crfcoref.formats.conllu.relations import token_spans
from crfcoref.formats.grid import Grid
from crfcoref.formats.registry import FORMATS
from crfcoref.formats.source import Source

_CONLLU = FORMATS["conllu"]
_COLUMNS = ("doc", "unit1_toks", "unit2_toks", "dir", "label")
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
        yield from _CONLLU.read(source)
        return
    rows = defaultdict(list)
    for line, row in source.table(_COLUMNS):
        rows[row["doc"]].append((line, row))
    treebank = source.path.with_suffix(".conllu")
    words = source.companion(treebank if treebank.is_file() else source.path.with_suffix(".tok"))
    for document in _CONLLU.read(words):
        grid = Grid(document)
        relations = [_relation(row, grid, source, line) for line, row in rows.pop(document.id, ())]
        document.relations = relations + _hand_out(document.relations, relations)
        yield document
    for id, unplaced in rows.items():
        raise source.fault(unplaced[0][0], f'{words} has no document "{id}"')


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
