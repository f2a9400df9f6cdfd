"""Senses, whose names are up to three levels joined by dots."""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from crfcoref.arrays import Bools, Floats
from crfcoref.crf.labels import Labels


def to_level(senses: Labels, level: int) -> Labels:
    return senses.renamed(".".join(name.split(".")[:level]) for name in senses.names)


@lru_cache(maxsize=16)
def _kinship(names: tuple[str, ...], level: int) -> Bools:
    """Mark the senses that are the same down to a level, [sense, sense]."""
    classes = to_level(Labels(names, np.arange(len(names))), level).codes
    return classes[:, None] == classes


def choose_senses(names: tuple[str, ...], chances: Floats, *, from_level: int = 1) -> tuple[Labels, Floats]:
    """Choose the likeliest class at each level, within that of the level above. `chances` is [row, sense].

    Return the senses, and the probabilities of their second levels.
    """
    for level in range(from_level, 3):
        kin = _kinship(names, level)
        chances = chances * kin[(chances @ kin).argmax(1)]
    return Labels(names, chances.argmax(1)), chances.sum(1)
