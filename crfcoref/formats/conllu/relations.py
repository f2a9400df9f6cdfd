"""Discourse annotations in CoNLL-U's last column: GUM's `PDTB=` and DISRPT's connective labels."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from crfcoref.document import Relation, Span
from crfcoref.formats.conllu.rows import Row, add_misc, misc_value
from crfcoref.formats.grid import Grid, Run, runs_of
from crfcoref.formats.source import Source

TYPES = ("Explicit", "Implicit", "AltLex", "AltLexC", "EntRel", "NoRel", "Hypophora")
_RANGE = re.compile(r"(\d{1,18})(?:-(\d{1,18}))?")


def token_spans(ranges: str, grid: Grid, source: Source, line: int) -> list[Span]:
    """Read token numbers such as "3,5-9", which count from 1 over the document."""
    numbers: set[int] = set()
    for item in ranges.split(",") if ranges != "_" else ():
        match = _RANGE.fullmatch(item.strip())
        if not (match and 1 <= int(match[1]) <= int(match[2] or match[1]) <= len(grid.tokens)):
            raise source.fault(line, f'"{item}" is no range of the document\'s {len(grid.tokens)} tokens')
        numbers.update(range(int(match[1]) - 1, int(match[2] or match[1])))
    return [grid.span(*run) for run in runs_of(sorted(numbers))]


def token_ranges(runs: Iterable[Run]) -> str:
    return ",".join(f"{a + 1}-{b + 1}" if a < b else f"{a + 1}" for a, b in runs) or "_"


def connective_labels(relations: Iterable[Relation], grid: Grid) -> dict[int, str]:
    """Return DISRPT's label for each token of an explicit connective. Each of its parts begins anew."""
    runs = grid.runs(span for one in relations if one.type == "Explicit" for span in one.connective)
    return {
        token: "I-conn" if token > first else "B-conn"
        for first, last in runs
        for token in range(first, last + 1)
    }


def read_relations(words: Sequence[Row], lines: Sequence[int], grid: Grid, source: Source) -> list[Relation]:
    """Return one relation for each connective, or pair of arguments without one. DISRPT's have neither."""
    relations: dict[tuple[str, ...], Relation] = {}
    for row, line in zip(words, lines, strict=True):
        for item in (misc_value(row, "PDTB") or "").split(";"):
            type = item.partition(":")[0]
            if type not in TYPES:
                continue
            if item.count(":") < 5:
                raise source.fault(line, f'"PDTB={item}" should have six fields')
            _, sense, *_, connective, arg1, arg2 = map(str.strip, item.split(":"))
            place = (type, arg1, arg2) if connective == "_" else (type, connective)
            if known := relations.get(place):
                if sense not in known.senses:
                    known.other_senses.append(sense)
            elif connective != "_" or type != "Explicit":
                spans = [token_spans(ranges, grid, source, line) for ranges in (connective, arg1, arg2)]
                relations[place] = Relation(spans[0], sense, spans[1], spans[2], type)
    return list(relations.values()) or _labelled_connectives(words, grid)


def _labelled_connectives(words: Sequence[Row], grid: Grid) -> list[Relation]:
    runs: list[list[int]] = []
    for token, row in enumerate(words):
        label = (misc_value(row, "Conn") or misc_value(row, "Seg") or "").lower()
        if label == "i-conn" and runs and runs[-1][1] == token - 1:
            runs[-1][1] = token
        elif label in ("b-conn", "i-conn"):
            runs.append([token, token])
    return [Relation([grid.span(*run)], "", [], []) for run in runs]


def write_relations(relations: Sequence[Relation], words: Sequence[Row], grid: Grid) -> None:
    """Add `PDTB=` to the first word of each connective, or else of Arg2, and `Conn=` to connectives."""
    items: dict[int, list[str]] = {}
    for relation in relations:
        if relation.type in TYPES and (runs := grid.runs(relation.connective or relation.arg2)):
            name = re.sub(r"\W+", " ", " ".join(span.text for span in relation.connective)).lower() or "_"
            parts = relation.connective, relation.arg1, relation.arg2
            tokens = ":".join(token_ranges(grid.runs(spans)) for spans in parts)
            items.setdefault(runs[0][0], []).extend(
                f"{relation.type}:{sense}:{name}:{tokens}" for sense in relation.senses
            )
    for token, values in items.items():
        add_misc(words[token], "PDTB", ";".join(values))
    for token, label in connective_labels(relations, grid).items():
        add_misc(words[token], "Conn", label)
