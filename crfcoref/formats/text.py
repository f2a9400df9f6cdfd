"""Plain text: a file is one document, known by its path."""

from collections.abc import Iterator

from crfcoref.document import Document
from crfcoref.formats.layout import Layout
from crfcoref.formats.source import Source


def read(source: Source) -> Iterator[Document]:
    yield Layout(source).attach(Document(source.text(), source.name))


def render(document: Document, number: int) -> str:
    return "\n" * (number > 1) + document.text
