"""DISRPT's `.rels` files, as they are written: a row for each pair of arguments, with its sense."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from math import prod

from crfcoref.document import Document, Relation, Span
from crfcoref.formats.conllu.relations import token_ranges
from crfcoref.formats.grid import Grid, Run, runs_of
from crfcoref.formats.layout import Layout

Row = dict[str, str]

_COLUMNS = (
    *("doc", "unit1_toks", "unit2_toks", "unit1_txt", "unit2_txt", "u1_raw", "u2_raw", "s1_toks", "s2_toks"),
    *("unit1_sent", "unit2_sent", "dir", "rel_type", "orig_label", "label"),
)
_LABELS = {
    "alternation": "disjunction alternative",
    "causal": "cause negative-cause",
    "concession": "comparison concession concession+speechact",
    "condition": "contingency condition condition+speechact negative-condition",
    "conjunction": "conjunction",
    "contrast": "contrast exception substitution",
    "elaboration": "expansion instantiation level-of-detail",
    "explanation": "cause+belief cause+speechact",
    "mode": "manner similarity",
    "purpose": "purpose",
    "query": "hypophora",
    "reformulation": "equivalence restatement",
    "temporal": "temporal",
}
"""The labels of the 2025 task, each with the senses of the first or second level that it stands for."""
_LABEL_OF = {sense: label for label, senses in _LABELS.items() for sense in senses.split()}
_UNFOUND = Relation([], "Expansion.Conjunction", [], [], "Implicit")
"""The answer for a pair in which no relation was found: the commonest."""


@dataclass(slots=True, eq=False)
class RelsLayout(Layout):
    pairs: list[tuple[Row, Relation]] = field(default_factory=list)
    """The file's rows, each with its arguments."""


def render(document: Document, number: int) -> str:
    """A document from a `.rels` file keeps its rows, as the task is to label those and no others."""
    grid, layout = Grid(document), document.layout
    rows: Iterable[Row]
    if not isinstance(layout, RelsLayout):
        relations = [one for one in document.relations if one.type not in ("EntRel", "NoRel")]
        rows = (pair | _answer(one) for one in relations if (pair := _pair(one, document, grid)))
    elif RelsLayout.unchanged(document):
        rows = (_pair(one, document, grid) | _answer(one) | row for row, one in layout.pairs)
    else:
        found = _best_matches([one for _, one in layout.pairs], document.relations, grid)
        rows = (
            _pair(one, document, grid) | row | _answer(match)
            for (row, one), match in zip(layout.pairs, found, strict=True)
        )
    return "".join(
        "\t".join(" ".join(row.get(name, "").split()) or "_" for name in _COLUMNS) + "\n" for row in rows
    )


def join(shares: Iterable[str]) -> Iterator[str]:
    yield "\t".join(_COLUMNS) + "\n"
    yield from shares


def _answer(relation: Relation) -> Row:
    sense = relation.senses[0].lower()
    label = next((_LABEL_OF[level] for level in sense.split(".")[1::-1] if level in _LABEL_OF), sense)
    return {"rel_type": relation.type.lower(), "orig_label": sense, "label": label}


def _pair(relation: Relation, document: Document, grid: Grid) -> Row:
    """The units are in text order, and the arrow points from Arg2 to Arg1."""
    arg1, arg2 = (runs_of(sorted(_tokens(spans, grid))) for spans in (relation.arg1, relation.arg2))
    if not (arg1 and arg2):
        return {}
    row, firsts = {"doc": document.id, "dir": "1<2" if arg1 < arg2 else "1>2"}, grid.tokens.sentence_starts
    for unit, runs in enumerate(sorted((arg1, arg2)), 1):
        first, stop = bisect_right(firsts, runs[0][0]) - 1, bisect_right(firsts, runs[-1][1])
        sentences = [(int(firsts[first]), int(firsts[stop] if stop < len(firsts) else len(grid.tokens)) - 1)]
        row |= {
            f"unit{unit}_toks": token_ranges(runs),
            f"unit{unit}_txt": _words(runs, grid),
            f"u{unit}_raw": " <*> ".join(grid.span(*run).text for run in runs),
            f"s{unit}_toks": token_ranges(sentences),
            f"unit{unit}_sent": _words(sentences, grid),
        }
    return row


def _words(runs: Iterable[Run], grid: Grid) -> str:
    return " <*> ".join(" ".join(grid.tokens.words[first : last + 1]) for first, last in runs)


def _tokens(spans: Iterable[Span], grid: Grid) -> set[int]:
    return {token for first, last in grid.runs(spans) for token in range(first, last + 1)}


def _best_matches(pairs: Sequence[Relation], found: Sequence[Relation], grid: Grid) -> Iterator[Relation]:
    """Yield for each pair the relation whose arguments, with its connective, have most of the two units."""
    sides = [(_tokens(one.arg1, grid), _tokens(one.connective + one.arg2, grid)) for one in found]
    holders = defaultdict(list)
    for at, (_, arg2) in enumerate(sides):
        for token in arg2:
            holders[token].append(at)
    for pair in pairs:
        units = _tokens(pair.arg1, grid), _tokens(pair.arg2, grid)
        near = sorted({at for unit in units for token in unit for at in holders.get(token, ())})
        fits = {at: max(_fit(sides[at], units), _fit(sides[at], units[::-1])) for at in near}
        best = max(fits, key=fits.__getitem__, default=None)
        yield _UNFOUND if best is None or not fits[best] else found[best]


def _fit(ours: Sequence[set[int]], theirs: Sequence[set[int]]) -> float:
    """Return 0 unless each argument shares a token with its unit."""
    return prod(len(one & other) / max(len(one | other), 1) for one, other in zip(ours, theirs, strict=True))
