"""The JSON Lines of the neural resolvers: `doc_key`, `sentences`, `speakers` and `clusters`.

A mention is its first and last token, counted over the document. In PreCo it is a sentence, a first
token and the token after its last. SpanBERT's tokens are word pieces, which `subtoken_map` joins.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial
from itertools import accumulate, chain, groupby
from typing import NamedTuple

from crfcoref.document import Document
from crfcoref.formats.grid import Grid, Run
from crfcoref.formats.json import lines
from crfcoref.formats.json.foreign import take_clusters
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
_SEGMENT_MARKS = ("[CLS]", "[SEP]", "<s>", "</s>")
_PIECE_MARK = re.compile("^(?:##|▁|Ġ)(?=.)|^[▁Ġ]$")


class _Piece(NamedTuple):
    """A token of the record: a word, a part of one, or only a mark or a space."""

    sentence: int
    word: int
    spelling: str
    speaker: str


def attempts(source: Source) -> Iterator[Attempt]:
    def parse(line: int, content: str) -> Document:
        record = record_of(source, line, content)
        in_characters = "sentences" not in record and source.options.text_field in record
        return (lines.document_from if in_characters else document_from)(record, source, line)

    return (partial(parse, *line) for line in record_lines(source))


def document_from(record: Record, source: Source, line: int) -> Document:
    id = record.pop("doc_key", None) or record.pop(source.options.id_field, f"{source.name}:{line}")
    try:
        segments = _segments(record)
        sentences, tokens = _sentences(_pieces(record, segments))
        document = document_of(sentences, str(id))
        bounds = list(accumulate(map(len, segments), initial=0))
        document.chains = Grid(document).chains(
            [_run(mention, bounds, tokens) for mention in cluster] for cluster in take_clusters(record)
        )
    except ShapeError as error:
        raise source.within(str(id)).fault(line, str(error)) from None
    document.fields = record
    return Layout(source, line, [line] * len(document.tokens or ())).attach(document)


def _segments(record: Record) -> list[list[str]]:
    try:
        segments = [list_of(words, str) for words in expect(record.pop("sentences", None), list)]
    except ShapeError as error:
        raise ShapeError(f'"sentences" should be a list of lists of strings: {error}') from None
    if any("" in words for words in segments):
        raise ShapeError('"sentences" holds an empty word')
    return segments


def _pieces(record: Record, segments: list[list[str]]) -> list[_Piece]:
    spellings = list(chain.from_iterable(segments))
    speakers = record.pop("speakers", None) or [[""] * len(words) for words in segments]
    shape = [isinstance(names, list) and len(names) for names in expect(speakers, list)]
    if shape != list(map(len, segments)):
        raise ShapeError('"speakers" should have one name for each word of "sentences"')
    sentences = [number for number, words in enumerate(segments) for _ in words]
    words = list(range(len(spellings)))
    if "subtoken_map" in record:
        words = list_of(record.pop("subtoken_map"), int)
        sentences = list_of(record.pop("sentence_map", sentences), int)
        if not len(words) == len(sentences) == len(spellings):
            raise ShapeError('"subtoken_map" and "sentence_map" should have a number for each word piece')
        spellings = ["" if piece in _SEGMENT_MARKS else _PIECE_MARK.sub("", piece) for piece in spellings]
    names = ("" if name == _NO_SPEAKER else str(name) for name in chain.from_iterable(speakers))
    return list(map(_Piece, sentences, words, spellings, names))


def _sentences(pieces: list[_Piece]) -> tuple[list[Sentence], list[int | None]]:
    """Return the sentences, and each piece's token. PreCo parts paragraphs by a sentence of one space."""
    sentences: list[Sentence] = []
    tokens: list[int | None] = []
    count, opens_paragraph = 0, False
    for _, group in groupby(pieces, lambda piece: piece.sentence):
        words: list[str] = []
        speakers, last, own = [], None, list(group)
        for piece in own:
            if not piece.spelling.strip():
                tokens.append(None)
                continue
            if piece.word != last:
                words.append("")
                speakers.append(piece.speaker)
            words[-1] += piece.spelling
            last = piece.word
            tokens.append(count + len(words) - 1)
        if words:
            sentences.append(Sentence(unescape(words), speakers, opens_paragraph))
        count, opens_paragraph = count + len(words), not words and own[0].spelling.isspace()
    return sentences, tokens


def _run(mention: object, bounds: list[int], tokens: list[int | None]) -> Run:
    """`bounds` are the first piece of each of the record's sentences, and the number of pieces."""
    found: list[int | None] = []
    match mention:
        case [int(first), int(last)] if 0 <= first <= last < len(tokens):
            found = tokens[first : last + 1]
        case [int(sentence), int(first), int(stop)] if 0 <= sentence < len(bounds) - 1:
            if 0 <= first < stop <= bounds[sentence + 1] - bounds[sentence]:
                found = tokens[bounds[sentence] + first : bounds[sentence] + stop]
    if words := [token for token in found if token is not None]:
        return words[0], words[-1]
    raise ShapeError(
        f"the mention {dumps(mention)[:40]} is not a first and a last of the {len(tokens)} tokens, "
        "nor a sentence with a start and an end in it"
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
