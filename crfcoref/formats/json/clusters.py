"""The JSON Lines of the neural resolvers: `doc_key`, `sentences`, `speakers` and `clusters`.

A mention is its first and last token, counted over the document.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from crfcoref.document import Document
from crfcoref.formats.grid import Grid, Run
from crfcoref.formats.json.records import (
    Record,
    ShapeError,
    as_line,
    dumps,
    expect,
    list_of,
    record_lines,
    record_of,
)
from crfcoref.formats.layout import Layout
from crfcoref.formats.sentences import Sentence, document_of
from crfcoref.formats.source import Attempt, Source
from crfcoref.formats.trees import unescape

_NO_SPEAKER = "-"


def attempts(source: Source) -> Iterator[Attempt]:
    def parse(line: int, content: str) -> Document:
        return document_from(record_of(source, line, content), source, line)

    return (partial(parse, *line) for line in record_lines(source))


def document_from(record: Record, source: Source, line: int) -> Document:
    id = record.pop("doc_key", None) or record.pop(source.options.id_field, f"{source.name}:{line}")
    gold = record.pop("clusters", None)
    try:
        document = document_of(_sentences(record), str(id))
        grid = Grid(document)
        # A resolver's output keeps the gold clusters beside its own.
        clusters = list_of(record.pop("predicted_clusters", gold), list)
        document.chains = grid.chains(
            [_run(pair, grid) for pair in cluster] for cluster in clusters if cluster
        )
    except ShapeError as error:
        raise source.within(str(id)).fault(line, str(error)) from None
    document.fields = record
    return Layout(source, line, [line] * len(grid.tokens)).attach(document)


def _sentences(record: Record) -> list[Sentence]:
    try:
        sentences = [list_of(words, str) for words in expect(record.pop("sentences", None), list)]
        speakers = [
            [str(name) for name in expect(names, list)]
            for names in list_of(record.pop("speakers", None), list)
        ]
    except ShapeError as error:
        raise ShapeError(f'"sentences" and "speakers" should be lists of lists of strings: {error}') from None
    if any("" in words for words in sentences):
        raise ShapeError('"sentences" holds an empty word')
    if speakers and list(map(len, speakers)) != list(map(len, sentences)):
        raise ShapeError('"speakers" should have one name for each word of "sentences"')
    return [
        Sentence(unescape(words), ["" if name == _NO_SPEAKER else name for name in names])
        for words, names in zip(sentences, speakers or [[]] * len(sentences), strict=True)
        if words
    ]


def _run(pair: object, grid: Grid) -> Run:
    match pair:
        case [int(first), int(last)] if 0 <= first <= last < len(grid.tokens):
            return first, last
    raise ShapeError(
        f"the mention {dumps(pair)[:40]} is not a first and a last of the {len(grid.tokens)} tokens"
    )


def render(document: Document, number: int) -> str:
    grid = Grid(document)
    bounds = grid.tokens.sentence_bounds()
    speakers = [name or _NO_SPEAKER for name in grid.tokens.speakers or [""] * len(grid.tokens)]
    record = {
        "doc_key": document.id,
        "sentences": [grid.tokens.words[first:stop] for first, stop in bounds],
        "speakers": [speakers[first:stop] for first, stop in bounds],
        "clusters": grid.clusters(document.chains),
    }
    return as_line(
        dumps(record | {name: value for name, value in document.fields.items() if name not in record})
    )
