"""What Python users call."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from crfcoref.coref import linkers
from crfcoref.document import Document
from crfcoref.errors import InputError, suggestion
from crfcoref.formats.sentences import Sentence, document_of
from crfcoref.model import Model
from crfcoref.pipeline import Options, Pipeline

Item = str | Sequence[Sequence[str]] | Document
"""A text, its sentences as lists of tokens, or a document."""

GROUPS = ("syntax", "coref", "discourse")
BATCH_CHARACTERS = 300_000


class Tagger:
    def __init__(
        self, model: Model, *, stages: Iterable[str] | None = None, linker: str | None = None
    ) -> None:
        """`stages` are any of GROUPS; by default, all that the model has. Syntax always runs."""
        self.model = model
        groups = _groups(model, stages)
        chosen = linkers.linker_named(linker or model.about.get("linker", linkers.DEFAULT))
        self.pipeline = Pipeline(model, chosen if "coref" in groups else None, "discourse" in groups)

    @classmethod
    def load(
        cls, model: str | Path = "en", *, stages: Iterable[str] | None = None, linker: str | None = None
    ) -> Tagger:
        """Load a shipped model by its name, or a model folder."""
        return cls(Model.load(model), stages=stages, linker=linker)

    def __call__(self, item: Item, **options: Any) -> Document:
        return self.pipeline.run([_document(item)], Options(**options))[0]

    def pipe(self, items: Iterable[Item], **options: Any) -> Iterator[Document]:
        """Yield a document for each item, in order. Working in batches makes this many times faster."""
        if isinstance(items, str):
            raise InputError("pipe takes many texts. For one, call the tagger itself.")
        settings = Options(**options)
        return (
            result
            for batch in _batches(map(_document, items))
            for result in self.pipeline.run(batch, settings)
        )


def _groups(model: Model, stages: Iterable[str] | None) -> list[str]:
    if stages is None:
        trained = {
            "coref": "mentions" in model.stages or "linker" in model.about,
            "discourse": "connective" in model.stages,
        }
        return [group for group in GROUPS if trained.get(group, True)]
    groups = stages.replace(",", " ").split() if isinstance(stages, str) else list(stages)
    for group in groups:
        if group not in GROUPS:
            raise InputError(
                f'no stage named "{group}".{suggestion(group, GROUPS)} There are: {", ".join(GROUPS)}.'
            )
    return groups


def _document(item: Item) -> Document:
    if isinstance(item, Document):
        return item
    if isinstance(item, str):
        return Document(item)
    if not isinstance(item, list | tuple) or not all(
        isinstance(words, list | tuple) and all(isinstance(word, str) and word for word in words)
        for words in item
    ):
        raise InputError("expected a string, a Document, or a list of sentences that are lists of tokens.")
    return document_of([Sentence(list(words)) for words in item if words], "")


def _batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    batch: list[Document] = []
    size = 0
    for document in documents:
        if batch and (document.tokens is None) != (batch[0].tokens is None):
            yield batch
            batch, size = [], 0
        batch.append(document)
        size += len(document.text) + 20
        if size >= BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
