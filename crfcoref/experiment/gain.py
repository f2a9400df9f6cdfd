"""How much each template, on its own, tells about a stage's answers."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from crfcoref.arrays import Array, Floats, Ints
from crfcoref.crf.examples import Examples
from crfcoref.crf.features import Features
from crfcoref.crf.table import Table
from crfcoref.crf.templates import Templates
from crfcoref.crf.tuning import observing
from crfcoref.errors import TrainingError

_BINS = 10


@dataclass(frozen=True)
class Gain:
    template: int
    """Its place among the stage's templates."""
    gain: float
    """In bits."""
    ratio: float
    """The gain over the template's own entropy, which does not favour templates with many values."""
    values: int


class _Seen(Exception):
    """Stops the training, whose examples were all that was wanted."""


def gains(stage: str, table: type[Table], templates: Templates, train: Callable[[], object]) -> list[Gain]:
    """Measure the templates on the examples that `train` is about to fit them to."""
    found: list[Gain] = []

    def look(examples: Examples, answers: Sequence[str] | Array) -> None:
        if examples.templates is templates:
            found.extend(_gains(examples, Features(templates, table), _numbered(np.asarray(answers))))
            raise _Seen

    with observing(look), suppress(_Seen):
        train()
    if not found:
        raise TrainingError(f"{stage}: there is no fixed set of examples on which to rank its templates.")
    return found


def _gains(examples: Examples, features: Features, answers: Ints) -> list[Gain]:
    place = examples.templates.unigrams.index
    found = [
        _gain(place(template), column, answers)
        for template, column in zip(features.categorical, examples.numbers.T, strict=True)
    ]
    # A block of real values counts as its most telling one.
    for template, block in zip(features.real, _blocks(examples, features), strict=True):
        options = (_gain(place(template), _binned(values), answers) for values in block.T)
        found.append(max(options, key=lambda option: option.gain))
    return sorted(found, key=lambda gain: gain.template)


def _blocks(examples: Examples, features: Features) -> list[Floats]:
    """Split the real values by template. A table of empty columns tells each block's first key."""
    empty = Table(0)
    vars(empty).update({template.macros[0].column: np.zeros(0) for template in features.real})
    opens = np.isin(examples.real_keys, features.reals(empty)[0]).nonzero()[0]
    return np.split(examples.reals, opens, axis=1)[1:]


def _gain(template: int, column: Array, answers: Ints) -> Gain:
    values = _numbered(column)
    own = _entropy(values)
    gain = max(_entropy(answers) + own - _entropy(values * (answers.max() + 1) + answers), 0)
    return Gain(template, gain, gain / own if own else 0, int(values.max()) + 1)


def _entropy(values: Ints) -> float:
    shares = np.unique(values, return_counts=True)[1] / len(values)
    return float(-(shares * np.log2(shares)).sum())


def _numbered(values: Array) -> Ints:
    return np.unique(values, return_inverse=True)[1].astype(np.int64)


def _binned(values: Floats) -> Ints:
    return np.quantile(values, np.arange(1, _BINS) / _BINS).searchsorted(values)
