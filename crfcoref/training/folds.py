"""Cross-validation by document, so that each stage learns from input as faulty as it will get in use."""

from __future__ import annotations

import logging
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from crfcoref.crf.crf import Crf
from crfcoref.crf.labels import code
from crfcoref.crf.table import lazy
from crfcoref.crf.templates import Templates
from crfcoref.document import Document
from crfcoref.model import Model, own_files
from crfcoref.syntax.pipeline import annotate, given_syntax, parse, segment
from crfcoref.syntax.trees import Parsed

log = logging.getLogger(__name__)

FOLDS = 3
_BATCH_CHARACTERS = 500_000
_STANDS_FOR = "stands_for"

Dealer = Callable[[Document], int]
"""Gives a document its fold."""


class Fold:
    """Some documents with their labels, and a model that has not seen them."""

    def __init__(
        self, documents: Sequence[Document], model: Model, templates: Mapping[str, Templates] | None = None
    ) -> None:
        """`templates` are those of the stages that are being trained."""
        self.documents, self.model, self.templates = documents, model, templates or {}

    @lazy
    def tokens(self) -> Parsed:
        return given_syntax(self.documents, self.model, entities=True)


def fold_of(document: Document) -> int:
    """Return a document's fold, which is the same in every corpus that has its text."""
    return code("".join(document.text[:400].split())[:100]) % FOLDS


def fold_batches(
    documents: Sequence[Document], *, bounded: bool = True, fold_of: Dealer = fold_of
) -> Iterator[tuple[int, list[int]]]:
    """Yield folds with the places of their documents. Those with tokens of their own come apart."""
    batches: dict[tuple[int, bool, int], list[int]] = {}
    sizes = [0] * FOLDS
    for at, document in enumerate(documents):
        fold = fold_of(document)
        batches.setdefault((fold, document.tokens is None, sizes[fold] // _BATCH_CHARACTERS), []).append(at)
        sizes[fold] += len(document.text) * bounded
    return ((key[0], batches[key]) for key in sorted(batches))


def with_predicted_syntax(
    documents: Sequence[Document],
    twins: Sequence[Model],
    *,
    own_trees: bool = False,
    fold_of: Dealer = fold_of,
) -> list[Document]:
    """Return the documents with the tags, trees and named entities that their folds' models give them."""
    result = list(documents)
    for fold, places in fold_batches(documents, fold_of=fold_of):
        part, model = [documents[at] for at in places], twins[fold]
        table = given_syntax(part, model) if own_trees else parse(segment(part, model), model)
        for at, parsed in zip(places, annotate(part, table), strict=True):
            result[at] = replace(documents[at], tokens=parsed.tokens, entities=parsed.entities)
    return result


def copied(model: Model) -> Model:
    return replace(model, stages=dict(model.stages), about=dict(model.about))


def fingerprint(crf: Crf) -> int:
    """Return a number that tells a stage's weights from others, and is the same once they are saved."""
    return zlib.crc32(crf.weights.astype(np.float16).tobytes(), zlib.crc32(crf.index.keys.tobytes()))


def load_folds(base: Model, folder: Path | None) -> list[Model]:
    """Return each fold's model: `base`, with the held-out twins of its stages that `folder` has."""
    models, strangers = [copied(base) for _ in range(FOLDS)], set()
    for at, model in enumerate(models):
        if folder is None:
            break
        own_files(folder / str(at))
        if not (folder / str(at)).exists():
            continue
        kept = Model.load(folder / str(at))
        for stage in kept.stages.keys() & base.stages.keys():
            ours = fingerprint(base[stage])
            if kept.about.get(_STANDS_FOR, {}).get(stage, ours) == ours:
                model.stages[stage] = kept[stage]
            else:
                strangers.add(stage)
    if strangers:
        log.warning(
            "%s: left out the stages that belong to another model: %s", folder, ", ".join(sorted(strangers))
        )
    return models


def save_folds(model: Model, twins: Sequence[Model], folder: Path) -> None:
    prints = {stage: fingerprint(crf) for stage, crf in model.stages.items()}
    for at, twin in enumerate(twins):
        replace(twin, about=model.about | {_STANDS_FOR: prints}).save(folder / str(at))
