"""A CRF some of whose templates read sources. A small learned projection turns those into real features."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from crfcoref.arrays import Array, Floats, slices
from crfcoref.crf.crf import Crf
from crfcoref.crf.table import Table

_ROWS_PER_CHUNK = 8192

_MOST_KEYS = 100_000


class Projection(NamedTuple):
    inward: Floats
    """[value of all inputs, unit]"""
    bias: Floats
    outward: Floats
    """The weights of the units, which are cut off at 0: [unit, label]."""


def in_steps(inward: Floats) -> tuple[Array, Floats]:
    """Return each row as bytes, and the size of its steps. These weights are most of such a stage."""
    steps = np.maximum(np.abs(inward).max(1, keepdims=True, initial=0), 1e-12).astype(np.float32) / 127
    return np.rint(inward / steps).astype(np.int8), steps


class ProjectedCrf(Crf):
    def __init__(self, crf: Crf, projection: Projection) -> None:
        super().__init__(crf.templates, crf.labels, crf.index, crf.weights[1:], crf.transitions)
        self.projection = Projection(*(part.astype(np.float32) for part in projection))

    def scores(self, table: Table) -> Floats:
        scores = super().scores(table)
        return scores + self.projected_scores(table) if self.features(type(table)).projected else scores

    def projected_scores(self, table: Table) -> Floats:
        """Return the part of the scores that comes from the sources, [row, label]."""
        inward, bias, outward = self.projection
        scores = np.empty((table.size, len(self.labels)), np.float32)
        chunks = list(slices(table.size, _ROWS_PER_CHUNK))
        for chunk, inputs in zip(chunks, self.features(type(table)).inputs(table, chunks), strict=True):
            units, done = bias, 0
            for part in inputs:
                weights = inward[done : (done := done + part.values.shape[1])]
                units = units + (part.values.astype(np.float32) @ weights)[part.places]
            scores[chunk] = np.maximum(units, 0) @ outward
        return scores

    def trimmed(self) -> Crf:
        """Descent drives no weight to 0, so the keys are capped as well."""
        crf = super().trimmed()
        return crf.pruned(_MOST_KEYS) if len(crf.index.keys) > _MOST_KEYS else crf

    def pruned(self, most: int) -> Crf:
        return ProjectedCrf(super().pruned(most), self.projection)
