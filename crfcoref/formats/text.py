"""Plain text: a file is one document, known by its path."""

import logging
from collections.abc import Iterator

from crfcoref.document import Document
from crfcoref.formats.layout import Layout
from crfcoref.formats.source import STANDARD_STREAM, Source

log = logging.getLogger(__name__)


def read(source: Source) -> Iterator[Document]:
    text = source.text()
    if source.path == STANDARD_STREAM and text.startswith('{"'):
        log.warning("%s is read as one plain text. If it is JSON Lines, add --from jsonl.", source)
    yield Layout(source).attach(Document(text, source.name))


def render(document: Document, number: int) -> str:
    return "\n" * (number > 1) + document.text
