"""A model that shows each table that its stages score. Explanations come from the real run, not a replay."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from crfcoref.arrays import Floats
from crfcoref.crf.crf import Crf
from crfcoref.crf.table import Table
from crfcoref.crf.templates import Template
from crfcoref.model import Model


class Watched(Crf):
    def __init__(self, crf: Crf, watcher: Callable[[Table], None]) -> None:
        vars(self).update(vars(crf))
        self._crf, self._watcher = crf, watcher

    def scores(self, table: Table) -> Floats:
        if table.size:
            self._watcher(table)
        return self._crf.scores(table)

    def divided(self, first: Callable[[Template], bool]) -> tuple[Crf, Crf]:
        """The second part's table is the one that all the lines can read."""
        ours, others = self._crf.divided(first)
        return ours, Watched(others, self._watcher)


def watched(model: Model, watcher: Callable[[str, Table], None]) -> Model:
    """The watcher gets the stage's name and its table."""
    return replace(
        model, stages={name: Watched(crf, partial(watcher, name)) for name, crf in model.stages.items()}
    )
