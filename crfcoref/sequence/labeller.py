"""One CRF over rows of strings, whose columns the templates know by number."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import chain, count, pairwise
from pathlib import Path
from typing import Any

import numpy as np

from crfcoref.arrays import Ints, counts_before
from crfcoref.crf.crf import Crf
from crfcoref.crf.crfsuite import Regime, train_crf
from crfcoref.crf.examples import Examples
from crfcoref.crf.labels import codes
from crfcoref.crf.table import Table, column, lazy
from crfcoref.crf.templates import Templates
from crfcoref.errors import InputError, ModelError, TemplateError, TrainingError
from crfcoref.languages.language import Language
from crfcoref.model import Model, find_model, read_card

Row = Sequence[str]
Rows = Sequence[Row]
"""One sequence: for each token, its cells."""

STAGE = "sequence"
MOST_LABELS = 500
"""Training time grows with the square of the labels. More than these are most likely words, by mistake."""
_WIDTH = "columns"


class Cells(Table):
    """One row a token. `cells_table` adds the columns."""

    def __init__(self, sequences: Sequence[Rows]) -> None:
        self.rows = list(chain.from_iterable(sequences))
        super().__init__(len(self.rows), np.fromiter(filter(None, map(len, sequences)), np.int64))

    @lazy
    def codes(self) -> Ints:
        """[row, column]. Each distinct string is hashed once, and no Python code runs for a cell."""
        ids: dict[str, int] = defaultdict(count().__next__)
        cells = map(ids.__getitem__, chain.from_iterable(self.rows))
        try:
            places = np.fromiter(cells, np.int64, self.size * len(self.columns))
            return codes(ids)[places].reshape(self.size, -1)
        except (AttributeError, TypeError):
            odd = next(cell for row in self.rows for cell in row if not isinstance(cell, str))
            raise InputError(f"a cell must be a string, not {odd!r}.") from None


@cache
def cells_table(width: int) -> type[Cells]:
    def numbered(at: int) -> column[Ints]:
        return column(lambda table: table.codes[:, at])

    return type("Cells", (Cells,), {str(at): numbered(at) for at in range(width)})


def check_templates(templates: Templates, width: int) -> None:
    for template in templates.unigrams:
        for macro in template.macros:
            if macro.anchors or macro.column not in cells_table(width).columns:
                cause = f"is the label, as the data has {width + 1} columns"
                if macro.anchors or macro.column != str(width):
                    cause = "is not in the data"
                raise TemplateError(
                    f"{template.place}: {macro} {cause}. "
                    f"Give a row's offset and a column from 0 to {width - 1}."
                )


def is_labeller(model: str | Path) -> bool:
    return _WIDTH in read_card(find_model(model))


class Labeller:
    def __init__(self, crf: Crf, width: int, about: dict[str, Any] | None = None) -> None:
        """`width` is the number of columns before the label."""
        self.crf, self.width, self.about = crf, width, about or {}

    @classmethod
    def train(
        cls,
        sequences: Sequence[Rows],
        labels: Sequence[Sequence[str]],
        templates: Templates,
        regime: Regime | None = None,
        min_count: int = 1,
    ) -> Labeller:
        """The rows hold no label. Features that occur fewer than `min_count` times are left out."""
        if len(sequences) != len(labels):
            raise TrainingError(f"there are {len(sequences)} sequences, but labels for {len(labels)}.")
        for at, (rows, own) in enumerate(zip(sequences, labels, strict=True)):
            if len(rows) != len(own):
                raise TrainingError(f"sequence {at} has {len(rows)} rows, but {len(own)} labels.")
        flat = list(chain.from_iterable(labels))
        if not flat:
            raise TrainingError("no training data: there are no rows.")
        if not all(isinstance(label, str) for label in flat):
            raise TrainingError("labels must be strings.")
        if (kinds := len(set(flat))) > MOST_LABELS:
            raise TrainingError(
                f"there are {kinds:,} labels, over the limit of {MOST_LABELS}. Is the label last?"
            )
        width = len(next(chain.from_iterable(sequences)))
        table = _table(sequences, width)
        check_templates(templates, width)
        return cls(train_crf(Examples.of(templates, [table], min_count), flat, regime or Regime()), width)

    @classmethod
    def load(cls, folder: str | Path) -> Labeller:
        model = Model.load(folder)
        if not isinstance(width := model.about.pop(_WIDTH, None), int):
            raise ModelError(f"{folder}: this model is not a plain labeller. Load it with Tagger.")
        return cls(model[STAGE], width, model.about)

    @property
    def model(self) -> Model:
        return Model(Language("und", {}), stages={STAGE: self.crf}, about={_WIDTH: self.width, **self.about})

    def save(self, folder: str | Path) -> None:
        self.model.save(Path(folder))

    def tag(self, sequences: Sequence[Rows]) -> list[list[str]]:
        """Return each sequence's best labels. Many sequences in one call are far faster than one each."""
        table = _table(sequences, self.width)
        return _by_sequence(self.crf.best_path(table).tolist() if table.size else [], sequences)

    def marginals(self, sequences: Sequence[Rows]) -> list[list[dict[str, float]]]:
        """Return each label's probability at each row."""
        table = _table(sequences, self.width)
        rows = self.crf.marginals(table).tolist() if table.size else []
        return _by_sequence([dict(zip(self.crf.labels, row, strict=True)) for row in rows], sequences)

    def __reduce__(self) -> tuple[Any, ...]:
        """scikit-learn's workers pickle estimators, and compiled templates name a class with no home."""
        crf = self.crf
        bare = Crf(crf.templates, crf.labels, crf.index, crf.weights[1:], crf.transitions)
        return type(self), (bare, self.width, self.about)


def _table(sequences: Sequence[Rows], width: int) -> Cells:
    table = cells_table(width)(sequences)
    if any(issubclass(kind, str | dict) for kind in set(map(type, table.rows))):
        raise InputError(
            'a row must be a list of cells, such as ["cats", "NNS"], and a sequence a list of rows.'
        )
    if set(map(len, table.rows)) - {width}:
        at, row = next((at, row) for at, rows in enumerate(sequences) for row in rows if len(row) != width)
        raise InputError(
            f"sequence {at} has a row of {len(row)} columns, where {width} are expected: {row!r}"
        )
    return table


def _by_sequence(values: list[Any], sequences: Sequence[Rows]) -> list[list[Any]]:
    bounds = counts_before(np.fromiter(map(len, sequences), np.int64)).tolist()
    return [values[start:stop] for start, stop in pairwise(bounds)]
