"""More training data: any text, with the trees, chains and relations that a better model finds in it."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from dataclasses import replace

from crfcoref.document import Document
from crfcoref.encoder.keeping import keeping_encodings
from crfcoref.formats.layout import Layout
from crfcoref.model import SHIPPED, Model
from crfcoref.tagger import Tagger

log = logging.getLogger(__name__)


def default_teacher(language: str) -> str:
    """Name the most accurate model that is shipped for a language."""
    large = f"{language}-large"
    return large if (SHIPPED / large).is_dir() else f"{language}-accurate"


@keeping_encodings()
def labelled_by(teacher: Model, documents: Sequence[Document]) -> list[Document]:
    """Return those of the documents that have pronouns, model-labelled. Their own labels are not read."""
    log.info("the teacher labels %s documents", f"{len(documents):,}")
    texts = [Document(document.text, document.id, document.tokens) for document in documents]
    labelled = Tagger(teacher, stages="all").pipe(texts)
    return [
        replace(found, layout=_origin(document), labelling="model")
        for document, found in zip(documents, labelled, strict=True)
        if found.pronouns
    ]


def _origin(document: Document) -> Layout | None:
    """Where a document came from, without what its format says of its labels."""
    layout = document.layout
    return Layout(layout.source, layout.line) if isinstance(layout, Layout) else None
