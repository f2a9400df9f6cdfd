"""Written: one self-contained page that shows the documents. Read: the prose of any other page."""

from collections.abc import Iterator

from crfcoref.document import Document
from crfcoref.formats.source import Source
from crfcoref.view.page import join, render

__all__ = ["join", "read", "render"]


def read(source: Source) -> Iterator[Document]:
    from crfcoref.formats.prose import web  # writing must not need its library

    return web.read(source)
