"""From the paragraphs that a reader extracts to a document."""

from collections.abc import Iterable

from crfcoref.document import Document
from crfcoref.errors import InputError
from crfcoref.formats.layout import Layout
from crfcoref.formats.source import Source
from crfcoref.limits import LONGEST_DOCUMENT, TOO_LONG


def document_of(paragraphs: Iterable[str], source: Source) -> Document:
    """A blank line parts the paragraphs, as in a plain text."""
    text = "\n\n".join(filter(None, map(str.strip, paragraphs)))
    if len(text) > LONGEST_DOCUMENT:
        raise InputError(f"{source}: {TOO_LONG}")
    return Layout(source).attach(Document(text and text + "\n", source.name))
