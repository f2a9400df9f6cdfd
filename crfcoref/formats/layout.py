"""What a reader remembers of a document's file, so that a writer or a message can use it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TypeVar

from crfcoref.document import Chain, Document
from crfcoref.formats.source import Source

L = TypeVar("L", bound="Layout")


@dataclass(slots=True, eq=False)
class Layout:
    source: Source
    line: int = 1
    token_lines: list[int] = field(default_factory=list)
    _chains: list[Chain] | None = None
    _summary: object = None

    def attach(self, document: Document) -> Document:
        document.layout = self
        self._chains, self._summary = document.chains, _summary(document)
        return document

    @classmethod
    def unchanged(cls: type[L], document: Document) -> L | None:
        """Return the document's layout if it is of this class, and the annotations are still those read.

        Only then may a writer copy the file's answers. Equality would not do: a tagger's output
        must not inherit gold attributes because its chains happen to be right.
        """
        layout = document.layout
        if (
            isinstance(layout, cls)
            and document.chains is layout._chains
            and _summary(document) == layout._summary
        ):
            return layout
        return None


def _summary(document: Document) -> object:
    chains = [(c.type, c.entity, [(m.start, m.end) for m in c.mentions]) for c in document.chains]
    return chains, repr(document.relations), [(e.start, e.end, e.type) for e in document.entities]


def locate(document: Document, token: int | None = None) -> str:
    """Return "file:line" for a document or one of its tokens; its id if it came from no file."""
    layout = document.layout
    if not isinstance(layout, Layout):
        return f'document "{document.id}"'
    if token is None or not layout.token_lines:
        return f"{layout.source}:{layout.line}"
    return f"{layout.source}:{layout.token_lines[min(token, len(layout.token_lines) - 1)]}"


def is_named_after_file(document: Document) -> bool:
    """Tell whether the document's id is only its file's name, as it is where a format holds no id."""
    layout = document.layout
    return isinstance(layout, Layout) and document.id in (layout.source.name, layout.source.stem)
