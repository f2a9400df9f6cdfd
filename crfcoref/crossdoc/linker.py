"""What Python users call to link entities across documents."""

from __future__ import annotations

import pickle
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import groupby, islice
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from crfcoref.crf.labels import code
from crfcoref.crossdoc.formats.linked import ace_type, with_distinct_ids
from crfcoref.document import Document
from crfcoref.errors import InputError, ModelError, suggestion
from crfcoref.formats.layout import Layout, locate
from crfcoref.model import Model
from crfcoref.outputs.drafts import spool
from crfcoref.tagger import Tagger

if TYPE_CHECKING:
    from concurrent.futures import Executor

METHODS = ("learned", "exact", "tfidf")
_LOOKAHEAD = 200


class Linker:
    def __init__(
        self,
        tagger: Tagger | str | Path = "en",
        *,
        method: str = "learned",
        weights: str | Path = "crossdoc",
        threshold: float | None = None,
        every_mention: bool = False,
    ) -> None:
        """`tagger` is loaded only if there is raw text. `weights` is the linker's own model.

        With `every_mention`, descriptions and pronouns are linked too, and chains are formed anew.
        """
        from crfcoref.crossdoc.linking import Method  # scipy takes a moment, which tagging must not wait for
        from crfcoref.crossdoc.methods import NAMES_STAGE

        if method not in METHODS:
            raise InputError(
                f'no method named "{method}".{suggestion(method, METHODS)} There are: {", ".join(METHODS)}.'
            )
        if threshold is not None and not 0 < threshold <= 1:
            raise InputError(f"the threshold should be above 0 and at most 1, not {threshold}.")
        model = Model.load(weights)
        if NAMES_STAGE not in model.stages:
            raise ModelError(f"{weights} is not a linker. Train one: crfcoref train crossdoc CORPUS -o DIR")
        self._tagger, self._method = tagger, Method(method, model, threshold, every_mention)

    @cached_property
    def tagger(self) -> Tagger:
        given = self._tagger
        return given if isinstance(given, Tagger) else Tagger.load(given, stages=["coref"])

    def __call__(self, items: Iterable[str | Document], earlier: Iterable[Document] = ()) -> list[Document]:
        return list(self.pipe(items, earlier))

    def pipe(
        self,
        items: Iterable[str | Document],
        earlier: Iterable[Document] = (),
        *,
        executor: Executor | None = None,
    ) -> Iterator[Document]:
        """Yield the `earlier` result as it is, and then the items with an `entity` on each named chain.

        Nothing comes until all are read. They wait in a temporary file, so a large corpus fits in memory.
        An `executor` does the tagging.
        """
        from crfcoref.crossdoc.linking import Linking

        if isinstance(items, str | Document):
            raise InputError("linking takes a list of texts or documents.")
        linking, texts = Linking(self._method), {}
        with spool() as waiting:
            for document in with_distinct_ids(earlier):
                linking.keep(document)
                texts[document.id] = code(document.text)
                pickle.dump(document, waiting)
            fresh = _unseen(with_distinct_ids(_documents(items, len(texts))), texts)
            for document in self._annotated(fresh, executor):
                pickle.dump(linking.add(document), waiting)
            waiting.seek(0)
            for entities in linking.entities():
                yield linking.labelled(pickle.load(waiting), entities)

    def _annotated(self, documents: Iterator[Document], executor: Executor | None) -> Iterator[Document]:
        for raw, run in groupby(_marked_raw(documents), lambda item: item[0]):
            alike = (document for _, document in run)
            if not raw:
                yield from alike
                continue
            pairs = ((document, document.entities) for document in alike)
            for tagged, own in self.tagger.pipe(pairs, as_tuples=True, executor=executor):
                marked = {at for entity in own for at in range(entity.start, entity.end)}
                found = [e for e in tagged.entities if marked.isdisjoint(range(e.start, e.end))]
                tagged.entities = sorted(own + found, key=lambda entity: entity.start)
                yield tagged


def _documents(items: Iterable[str | Document], before: int) -> Iterator[Document]:
    """A text without an id is known by its number."""
    for number, item in enumerate(items, before + 1):
        if not isinstance(item, str | Document):
            raise InputError(f"expected a string or a Document, not {type(item).__name__}.")
        document = Document(item) if isinstance(item, str) else item
        yield document if document.id else replace(document, id=str(number))


def _unseen(documents: Iterable[Document], texts: dict[str, int]) -> Iterator[Document]:
    """Leave out those of the earlier result, so that a growing folder can be given whole."""
    ids: dict[tuple[int, str], list[str]] = {}
    for id, text in texts.items():
        ids.setdefault((text, PurePosixPath(id).name), []).append(id)
    for document in documents:
        twins = ids.get((code(document.text), PurePosixPath(document.id).name), ()) if ids else ()
        if any(id == document.id or _is_same_file(document, id) for id in twins):
            continue
        if document.id in texts:
            raise InputError(
                f'{locate(document)}: the earlier result has another text under the id "{document.id}". '
                "Give this one a new id."
            )
        yield document


def _is_same_file(document: Document, id: str) -> bool:
    """Tell whether `id` is the document's own under another path: "a.txt" in a folder is "news/a.txt"."""
    if not isinstance(document.layout, Layout) or not document.id.startswith(document.layout.source.name):
        return False
    source = document.layout.source
    full = source.path.resolve().as_posix() + document.id.removeprefix(source.name)
    return full.endswith("/" + "/".join(part for part in id.split("/") if part.strip(".")))


def _marked_raw(documents: Iterator[Document]) -> Iterator[tuple[bool, Document]]:
    """Tell which documents need tagging. One that came as tokens, in an annotated file, just has no names."""
    annotated: set[Path] = set()
    while batch := list(islice(documents, _LOOKAHEAD)):
        files = [item.layout.source.path if isinstance(item.layout, Layout) else None for item in batch]
        annotated.update(
            file for file, item in zip(files, batch, strict=True) if file and _is_annotated(item)
        )
        for file, item in zip(files, batch, strict=True):
            yield not (_is_annotated(item) or (item.tokens is not None and file in annotated)), item


def _is_annotated(document: Document) -> bool:
    """Entities of the user's own, such as hashtags, do not say that the names were sought."""
    return bool(document.chains) or any(
        document.tokens is not None or ace_type(entity.type) != "OTHER" for entity in document.entities
    )
