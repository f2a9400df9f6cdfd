"""Reading a system's output, which may leave the texts to the key."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from crfcoref.corpora.gap import GapLayout, gap_names
from crfcoref.document import Document
from crfcoref.errors import InputError
from crfcoref.formats import ReadOptions, read
from crfcoref.formats.source import Line, Source

_CELL = re.compile(r'[^\s,;"]+')
_ANSWER = re.compile(r"(\S+) (true|false) (true|false)", re.IGNORECASE)
_HEADER = "id a-coref b-coref"


def read_response(
    path: Path, keys: Sequence[Document], format: str | None = None, options: ReadOptions | None = None
) -> list[Document]:
    options = replace(options or ReadOptions(), texts={key.id: key.text for key in keys})
    source = Source(path, path.as_posix(), options)
    is_gap = keys and gap_names(keys[0]) and path.is_file() and _holds_answers(source)
    documents = list(_answers(source, keys) if is_gap else read(path, format, options))
    if not documents:
        raise InputError(f"{path}: the response has no documents")
    return documents


def among(documents: Sequence[Document], others: Sequence[Document]) -> list[Document]:
    """Return the documents that the others have too."""
    ids = {other.id.removesuffix(".txt") for other in others}
    return [document for document in documents if document.id.removesuffix(".txt") in ids]


def _holds_answers(source: Source) -> bool:
    """Tell whether this is a system's file as GAP's own scorer takes it: an id and two truth values a row."""
    return any(_ANSWER.fullmatch(row) for _, row in islice(_rows(source), 3))


def _rows(source: Source) -> Iterator[Line]:
    rows = ((number, " ".join(_CELL.findall(line))) for number, line in source.lines())
    return ((number, row) for number, row in rows if row.lower() not in ("", _HEADER))


def _answers(source: Source, keys: Sequence[Document]) -> Iterator[Document]:
    key_of = {key.id: key for key in keys}
    for number, line in _rows(source):
        if not (row := _ANSWER.fullmatch(line)):
            raise source.fault(number, "expected an id, then TRUE or FALSE for A and for B")
        if (key := key_of.get(row[1])) is None:
            raise source.fault(number, f'the key has no document "{row[1]}"')
        names = [(name, row[at].lower() == "true") for at, (name, _) in enumerate(gap_names(key), 2)]
        yield GapLayout(source, number, names=names).attach(Document(key.text, key.id))
