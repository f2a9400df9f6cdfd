"""CoNLL-2012: one word a row, with coreference in the last column.

The full layout is: document, part, number, word, tag, parse bit, lemma, frameset, sense, speaker, entity,
any predicate arguments, coreference. Files for scoring often keep fewer columns. In SemEval-2010's
variant the document's name stands bare, and a row opens with its number and word.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, takewhile

from crfcoref.document import Document, Entity
from crfcoref.formats import trees
from crfcoref.formats.brackets import COREFERENCE_CELL, BracketReader, read_column, write_column
from crfcoref.formats.grid import Grid
from crfcoref.formats.layout import Layout
from crfcoref.formats.sentences import Sentence, document_of
from crfcoref.formats.source import Attempt, Line, Source

NUMBER, WORD, TAG, PARSE, SPEAKER, ENTITY = 2, 3, 4, 5, 9, 10
FULL_WIDTH = 12

Row = list[str]

_BEGIN = re.compile(
    r"#\s*begin\s+document\s*(?:\((.*)\)\s*;?\s*(?:part\s+(\d{1,18}))?|(.*))\s*", re.IGNORECASE
)
_END = re.compile(r"#\s*end\s+document", re.IGNORECASE)
_ENTITY_CELL = re.compile(r"(?:\(([^()*]+))?\*?(\))?")
_CELL = re.compile(r"[^ \t]+")
_BLANKS = frozenset(("-", "_", "na", "*", ""))


@dataclass(slots=True, eq=False)
class ConllLayout(Layout):
    header: str = ""
    sentences: list[list[Row]] = field(default_factory=list)


def attempts(source: Source) -> Iterator[Attempt]:
    lines = source.lines()
    for number, line in lines:
        if header := _BEGIN.match(line.strip()):
            name, part, bare_name = header.groups()
            id = bare_name if name is None else f"{name}_{int(part)}" if part and int(part) else name
            layout = ConllLayout(source.within(id), number, header=line.strip())
            _read_rows(lines, layout, keeps_empty_cells=name is None)
            yield partial(_document, layout, id, semeval=name is None)
        elif line.strip()[:1] not in ("", "#"):
            raise source.fault(number, 'this row is in no document. Open one with "#begin document (NAME)".')


def _read_rows(lines: Iterator[Line], layout: ConllLayout, *, keeps_empty_cells: bool) -> None:
    sentence: list[Row] = []
    for number, line in lines:
        row = line.split() if line.isascii() else _CELL.findall(line)
        if row and row[0][0] != "#":
            sentence.append(line.strip().split("\t") if keeps_empty_cells and "\t" in line else row)
            layout.token_lines.append(number)
            continue
        ends = _END.match(line.strip())
        if sentence and (ends or not row):
            layout.sentences.append(sentence)
            sentence = []
        if ends:
            return
        if _BEGIN.match(line.strip()):
            break
    raise layout.source.fault(layout.line, 'the document that begins here has no "#end document"')


def _document(layout: ConllLayout, id: str, *, semeval: bool) -> Document:
    source, lines, width = layout.source, layout.token_lines, _checked_width(layout)
    rows = list(chain.from_iterable(layout.sentences))
    word = WORD if width > WORD + 1 else None
    if semeval and width > 2 and rows[0][0].isdecimal():
        # None of its other columns is where CoNLL-2012 has it.
        word, width = 1, 0
    document = document_of([_sentence(sentence, word, width) for sentence in layout.sentences], id)
    grid = Grid(document)
    document.chains = grid.chains(read_column([row[-1] for row in rows], lines, source))
    if width > TAG + 1 and not _BLANKS.issuperset(tags := [row[TAG] for row in rows]):
        grid.tokens.tags = tags
    if width > PARSE + 1 and "(" in rows[0][PARSE] and all("*" in row[PARSE] for row in rows):
        bounds = grid.tokens.sentence_bounds()
        grid.tokens.trees = [_tree(rows[first:stop], lines[first], source) for first, stop in bounds]
    if width >= FULL_WIDTH:
        document.entities = _entities([row[ENTITY] for row in rows], grid, layout)
    return layout.attach(document)


def _checked_width(layout: ConllLayout) -> int:
    """Return the fewest columns in any row. Predicates add columns, so full sentences may differ."""
    first, widths = 0, []
    for rows in layout.sentences:
        _restore_empty_cells(rows)
        sizes = list(map(len, rows))
        if min(sizes) != max(sizes):
            usual = max(set(sizes), key=lambda size: (sizes.count(size), size))
            odd = next(index for index, size in enumerate(sizes) if size != usual)
            cause = f"the row has {sizes[odd]} columns, and others of its sentence have {usual}"
            raise layout.source.fault(layout.token_lines[first + odd], cause)
        widths.append((sizes[0], first))
        first += len(rows)
    (narrowest, at), (widest, _) = min(widths, default=(0, 0)), max(widths, default=(0, 0))
    if narrowest < min(widest, FULL_WIDTH):
        cause = f"the row has {narrowest} columns, and others of its document have {widest}"
        raise layout.source.fault(layout.token_lines[at], cause)
    return narrowest


def _restore_empty_cells(rows: Sequence[Row]) -> None:
    """LitBank has 13 columns, and leaves the last one empty for a word without brackets."""
    bare = [row for row in rows if len(row) == FULL_WIDTH and row[-1] == "_"]
    others = (row for row in rows if len(row) != FULL_WIDTH or row[-1] != "_")
    if bare and all(len(row) > FULL_WIDTH and COREFERENCE_CELL.fullmatch(row[-1]) for row in others):
        for row in bare:
            row.append("-")


def _sentence(rows: Sequence[Row], word: int | None, width: int) -> Sentence:
    words = ["_"] * len(rows) if word is None else trees.unescape([row[word] or "_" for row in rows])
    if width < FULL_WIDTH or _BLANKS.issuperset([row[SPEAKER] for row in rows]):
        return Sentence(words)
    return Sentence(words, [_speaker(row) for row in rows])


def _speaker(row: Row) -> str:
    """Some corpora let a name with spaces run on into further columns."""
    rest = takewhile(lambda cell: cell not in _BLANKS and not _ENTITY_CELL.fullmatch(cell), row[ENTITY:-1])
    return "" if row[SPEAKER] in _BLANKS else " ".join([row[SPEAKER], *rest]).replace("_", " ")


def _tree(rows: Sequence[Row], line: int, source: Source) -> str:
    tree = trees.tree_of((row[PARSE] for row in rows), (trees.leaf(row[TAG], row[WORD]) for row in rows))
    if tree.count("(") != tree.count(")"):
        raise source.fault(line, "the brackets of this sentence's tree do not pair up")
    return tree


def _entities(cells: Sequence[str], grid: Grid, layout: ConllLayout) -> list[Entity]:
    reader = BracketReader(layout.source, layout.token_lines)
    for position, cell in enumerate(cells):
        if cell not in _BLANKS and (match := _ENTITY_CELL.fullmatch(cell)):
            if match[1]:
                reader.open("*", position, match[1])
            if match[2]:
                reader.close("*", position)
    return [Entity(*grid.offsets(entity.first, entity.last), entity.attributes) for entity in reader.finish()]


def render(document: Document, number: int) -> str:
    grid, layout = Grid(document), document.layout
    if isinstance(layout, ConllLayout) and len(layout.token_lines) == len(grid.tokens):
        header, rows = layout.header, [row[:-1] for sentence in layout.sentences for row in sentence]
    else:
        name = _cell(document.id).lstrip("#") or "-"
        header, rows = (
            f"#begin document ({' '.join(document.id.split())}); part 000",
            _new_rows(name, document, grid),
        )
    cells = write_column(document.chains, grid, document.id)
    lines = [header]
    for first, stop in grid.tokens.sentence_bounds():
        lines += ["\t".join([*rows[token], cells[token]]) for token in range(first, stop)]
        lines.append("")
    return "\n".join([*lines, "#end document\n"])


def _new_rows(name: str, document: Document, grid: Grid) -> list[Row]:
    tokens = grid.tokens
    rows = [[name, "0", "", _cell(word), "-", "*", "-", "-", "-", "-", "*"] for word in tokens.words]
    bits = [bit for tree in tokens.trees or () for bit in trees.bits_of(tree)]
    numbers = [str(number) for first, stop in tokens.sentence_bounds() for number in range(stop - first)]
    for column, values in ((NUMBER, numbers), (TAG, tokens.tags), (PARSE, bits), (SPEAKER, tokens.speakers)):
        if values and len(values) == len(rows):
            for row, value in zip(rows, values, strict=True):
                row[column] = _cell(value)
    for entity, (first, last) in grid.flat(document.entities):
        label = re.sub(r"[()*]", "_", _cell(entity.type))
        rows[first][ENTITY] = f"({label}*"
        rows[last][ENTITY] = f"({label})" if first == last else "*)"
    return rows


def _cell(value: str) -> str:
    return "_".join(value.split()) or "-"
