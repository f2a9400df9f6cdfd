"""What a model knows about words from outside its corpora, compiled to arrays."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from crfcoref.arrays import Array, Ints
from crfcoref.crf.store import read_arrays


@dataclass(frozen=True, eq=False)
class Lexicon:
    """Word codes, sorted, with named properties. Row 0 is for unknown words, and its values are 0."""

    words: Ints = field(default_factory=lambda: np.zeros(1, np.int64))
    properties: Mapping[str, Array] = field(default_factory=dict)

    @classmethod
    def load(cls, path: Path) -> Lexicon:
        arrays = read_arrays(path)
        return cls(arrays.pop("words"), arrays)

    def save(self, path: Path) -> None:
        np.savez_compressed(path, allow_pickle=False, words=self.words, **self.properties)

    def rows(self, words: Ints) -> Ints:
        rows = self.words.searchsorted(words, "right") - 1
        return rows * (self.words[rows] == words)

    def values(self, name: str, rows: Ints) -> Ints:
        """Return a property of the rows; 0 throughout if this lexicon lacks it."""
        return (
            self.properties[name][rows].astype(np.int64) if name in self.properties else np.zeros_like(rows)
        )
