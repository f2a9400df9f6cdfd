"""CRPC in DISRPT's files, as running text. Its tokens are left out, as the largest part has no sentences."""

from __future__ import annotations

from collections.abc import Iterator

from crfcoref.corpora.arguments import without_connective
from crfcoref.document import Document
from crfcoref.formats import disrpt
from crfcoref.formats.layout import Layout
from crfcoref.formats.source import Source

main_files = disrpt.main_files


def read(source: Source) -> Iterator[Document]:
    for document in disrpt.read(source):
        relations = [without_connective(relation, document) for relation in document.relations]
        yield Layout(source).attach(Document(document.text, document.id, relations=relations))
