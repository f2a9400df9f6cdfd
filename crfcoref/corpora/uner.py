"""Universal NER: a numbered word a row, with a BIO label, under CoNLL-U's comments."""

from __future__ import annotations

from collections.abc import Iterator

from crfcoref.document import Document
from crfcoref.formats.columns import labelled_entities
from crfcoref.formats.grid import Grid
from crfcoref.formats.layout import Layout
from crfcoref.formats.sentences import Sentence, document_of
from crfcoref.formats.source import Line, Source

_TYPES = {"PER": "person", "ORG": "organization", "LOC": "place", "OTH": "other"}


def read(source: Source) -> Iterator[Document]:
    sentences: list[list[Line]] = []
    for block in source.blocks():
        if sentences and any(line.startswith("# newdoc") for _, line in block):
            yield _document(sentences, source)
            sentences = []
        if rows := [(number, line) for number, line in block if line[0] != "#"]:
            sentences.append(rows)
    if sentences:
        yield _document(sentences, source)


def _document(sentences: list[list[Line]], source: Source) -> Document:
    rows = [[_row(*line, source) for line in sentence] for sentence in sentences]
    line = sentences[0][0][0]
    document = document_of([Sentence([word for word, _ in own]) for own in rows], f"{source.stem}-{line}")
    document.entities = labelled_entities([label for own in rows for _, label in own], Grid(document))
    return Layout(source, line).attach(document)


def _row(number: int, line: str, source: Source) -> tuple[str, str]:
    _, word, label, *_ = [*line.split("\t"), "", ""]
    if not word or not (label == "O" or label.startswith(("B-", "I-"))):
        raise source.fault(number, "expected a number, a word and a label such as B-PER, with tabs between")
    return word, label[:2] + _TYPES.get(label[2:], label[2:])
