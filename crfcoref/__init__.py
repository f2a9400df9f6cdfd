"""Pronoun resolution, coreference and discourse parsing with template-driven CRFs."""

from typing import TYPE_CHECKING

from crfcoref.coref.cast import Character
from crfcoref.document import Document
from crfcoref.errors import CrfcorefError
from crfcoref.tagger import Tagger

if TYPE_CHECKING:
    from crfcoref.crossdoc.linker import Linker

__all__ = ["Character", "CrfcorefError", "Document", "Linker", "Tagger"]


def _as_html(document: Document) -> str:
    from crfcoref.view.page import embedded

    return embedded(document)


# Notebooks call this to show a document. It is set here, as the viewer imports the document's module.
Document._repr_html_ = _as_html  # type: ignore[attr-defined]


def __getattr__(name: str) -> type:
    """Import `Linker` on first use, so that tagging starts sooner."""
    if name != "Linker":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from crfcoref.crossdoc.linker import Linker

    return Linker
