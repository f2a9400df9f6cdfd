"""LitBank's tables: `coref/tsv` for chains and `quotations/tsv` for who says what."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from crfcoref.document import Chain, Document, Mention, Quotation
from crfcoref.formats.grid import Grid, Run
from crfcoref.formats.layout import Layout
from crfcoref.formats.sentences import Sentence, document_of
from crfcoref.formats.source import Source

_KINDS = {"PROP": "name", "NOM": "nominal", "PRON": "pronoun"}
_WIDTHS = {"MENTION": 9, "COREF": 3, "QUOTE": 7, "ATTRIB": 3}


def main_files(files: list[Path]) -> list[Path]:
    return [
        file for file in files if file.suffix == ".ann" and file.resolve().parts[-3:-1] == ("coref", "tsv")
    ]


def read(source: Source) -> Iterator[Document]:
    text = source.companion(source.path.with_suffix(".txt"))
    sentences = {number: line.split() for number, line in text.filled_lines()}
    document = document_of([Sentence(words) for words in sentences.values()], source.path.stem)
    grid = Grid(document)
    chains = _chains(source, grid)
    document.chains = list(chains.values())
    quotations = source.path.resolve().parent.parent.with_name("quotations") / "tsv" / source.path.name
    if quotations.is_file():
        numbers = {name: number for number, name in enumerate(chains)}
        document.quotations = _quotations(source.companion(quotations), grid, numbers)
    yield Layout(text, 1, [line for line, words in sentences.items() for _ in words]).attach(document)


def _chains(source: Source, grid: Grid) -> dict[str, Chain]:
    names = {row[1]: row[2] for _, row in _rows(source, "COREF")}
    chains: dict[str, Chain] = {}
    for run, row in sorted(_runs(source, "MENTION", grid)):
        chain = chains.setdefault(names.get(row[1], row[1]), Chain([], type=row[7]))
        chain.mentions.append(Mention(*grid.offsets(*run), kind=_KINDS.get(row[8])))
    return chains


def _quotations(source: Source, grid: Grid, chain_numbers: dict[str, int]) -> list[Quotation]:
    speakers = {row[1]: chain_numbers.get(row[2]) for _, row in _rows(source, "ATTRIB")}
    quotes = sorted(_runs(source, "QUOTE", grid))
    return [Quotation(*grid.offsets(*run), chain=speakers.get(row[1])) for run, row in quotes]


def _rows(source: Source, kind: str) -> Iterator[tuple[int, list[str]]]:
    for number, line in source.filled_lines():
        row = line.strip().split("\t")
        if row[0] == kind:
            if len(row) < _WIDTHS[kind]:
                raise source.fault(
                    number, f"the row has {len(row)} columns, and {kind} takes {_WIDTHS[kind]}"
                )
            yield number, row


def _runs(source: Source, kind: str, grid: Grid) -> Iterator[tuple[Run, list[str]]]:
    bounds = grid.tokens.sentence_bounds()

    def token(line: int, *cells: str) -> int:
        sentence, word = (source.integer(line, cell, "a position") for cell in cells)
        if sentence >= len(bounds) or bounds[sentence][0] + word >= bounds[sentence][1]:
            raise source.fault(line, f"the text has no word {word} in sentence {sentence}")
        return bounds[sentence][0] + word

    for line, row in _rows(source, kind):
        yield (token(line, *row[2:4]), token(line, *row[4:6])), row
