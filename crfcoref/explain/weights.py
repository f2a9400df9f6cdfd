"""A stage's heaviest features. A model keeps only their keys, so they are looked for in a text."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from crfcoref.arrays import Floats, Ints
from crfcoref.crf.crf import Crf
from crfcoref.crf.table import Table
from crfcoref.explain.features import Evidence, Feature
from crfcoref.explain.watching import Watched, watched
from crfcoref.model import Model
from crfcoref.sequence.labeller import Labeller, Rows
from crfcoref.tagger import Item, Tagger


@dataclass(frozen=True)
class Weighted:
    feature: Feature
    label: str
    """The label that it speaks most for. A ranker's first, which it may also speak against."""
    weight: float
    """How far that label's weight is above the mean of the other labels'."""


class Heaviest:
    """Keeps the `count` heaviest features of the tables that it is shown."""

    def __init__(self, crf: Crf, count: int) -> None:
        self._crf, self._count = crf, count
        self._label, self._weight = _leanings(crf.weights[:0], ranks=True)
        self._seen = np.zeros(len(crf.weights), bool)
        self._found: dict[int, Feature] = {}

    def look_at(self, table: Table) -> None:
        evidence = Evidence(self._crf, table)
        if not len(self._weight):
            self._label, self._weight = _leanings(self._crf.weights, evidence.ranks)
        width = evidence.places.shape[1]
        places, cells = np.unique(evidence.places, return_index=True)
        sites = dict(zip(places.tolist(), (divmod(cell, width) for cell in cells.tolist()), strict=True))
        for at, (block, _) in enumerate(evidence.reals, width):
            self._seen[block] = True
            sites[int(block[np.abs(self._weight[block]).argmax()])] = 0, at
        sites.pop(0, None)
        self._seen[places] = True
        kept = sorted({*self._found, *sites}, key=lambda place: (-abs(self._weight[place]), place))
        self._found = {
            place: self._found.get(place) or evidence.feature(*sites[place]) for place in kept[: self._count]
        }

    @property
    def features(self) -> list[Weighted]:
        return [
            Weighted(feature, self._crf.labels[self._label[place]], float(self._weight[place]))
            for place, feature in self._found.items()
        ]

    @property
    def seen(self) -> int:
        """How many of the stage's features have occurred."""
        return int(self._seen[1:].sum())

    @property
    def total(self) -> int:
        return len(self._seen) - 1


def _leanings(weights: Floats, ranks: bool) -> tuple[Ints, Floats]:
    """Return each feature's label and weight, as `Weighted` has them."""
    if ranks or weights.shape[1] == 1:
        return np.zeros(len(weights), np.int64), weights[:, 0]
    leads = weights - (weights.sum(1, keepdims=True) - weights) / (weights.shape[1] - 1)
    return leads.argmax(1), leads.max(1)


def heaviest_features(
    model: Model, stage: str, texts: Iterable[Item], count: int = 20, linker: str | None = None
) -> Heaviest:
    """Tag the texts, and find the stage's heaviest features among those that occur."""
    heaviest = Heaviest(model[stage], count)
    model = watched(model, lambda name, table: heaviest.look_at(table) if name == stage else None)
    deque(Tagger(model, stages="all", linker=linker).pipe(texts), maxlen=0)
    return heaviest


def heaviest_in_columns(labeller: Labeller, sequences: Sequence[Rows], count: int = 20) -> Heaviest:
    heaviest = Heaviest(labeller.crf, count)
    Labeller(Watched(labeller.crf, heaviest.look_at), labeller.width).tag(sequences)
    return heaviest
