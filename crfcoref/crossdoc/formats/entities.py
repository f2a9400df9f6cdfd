"""A CSV table with one row for each entity of a linked corpus."""

from __future__ import annotations

from collections.abc import Iterable
from typing import IO

from crfcoref.crossdoc.formats.linked import linked_entities
from crfcoref.document import Document
from crfcoref.formats.cells import as_row

_HEADER = ("entity", "name", "type", "documents", "mentions", "aliases", "document_ids")


def dump(documents: Iterable[Document], file: IO[str]) -> None:
    entities = linked_entities(documents)
    file.write(as_row(_HEADER))
    for entity in entities:
        (name, *aliases), ids = entity.names, entity.documents
        mentions = sum(reference.mentions for reference in entity.references)
        file.write(
            as_row([entity.id, name, entity.type, len(ids), mentions, " | ".join(aliases), " | ".join(ids)])
        )
