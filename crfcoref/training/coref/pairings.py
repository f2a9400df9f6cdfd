"""The ways of making training pairs.

Each marks the pairs to learn from. They come in runs of `anaphors`, with the nearest candidate first.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import numpy as np

from crfcoref.arrays import Bools, Ints, changes, counts_before


def _right_ones(anaphors: Ints, right: Bools) -> tuple[Ints, Ints]:
    """Count the anaphor's right candidates that are nearer than each, and those that are not."""
    opens, counts = changes(anaphors), counts_before(right)
    bounds, run = counts[np.append(opens, True)], opens.cumsum() - 1
    return counts[:-1] - bounds[run], bounds[run + 1] - counts[:-1]


def soon(anaphors: Ints, right: Bools) -> Bools:
    """The nearest antecedent, and the candidates between."""
    nearer, further = _right_ones(anaphors, right)
    return (nearer == 0) & (further > 0)


def martschat(anaphors: Ints, right: Bools) -> Bools:
    """Every antecedent, and the candidates between."""
    return _right_ones(anaphors, right)[1] > 0


def fonseca(ratio: int, anaphors: Ints, right: Bools) -> Bools:
    """Every antecedent, and `ratio` times as many of all other pairs, drawn at random."""
    chosen = right.copy()
    chosen[np.random.default_rng(0).permutation((~right).nonzero()[0])[: ratio * right.sum()]] = True
    return chosen


PAIRINGS: dict[str, Callable[[Ints, Bools], Bools]] = {
    "soon": soon,
    "martschat": martschat,
    "fonseca1": partial(fonseca, 1),
    "fonseca2": partial(fonseca, 2),
}
