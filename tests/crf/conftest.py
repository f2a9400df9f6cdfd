import numpy as np
import pytest

from crfcoref.crf.labels import codes
from crfcoref.crf.table import Table, anchor, block, column


class Toy(Table):
    """Sequences of words, each with two real values and a link to the row two back."""

    def __init__(self, sequences):
        self._words = [word for sequence in sequences for word in sequence]
        super().__init__(len(self._words), np.array([len(sequence) for sequence in sequences]))

    @column
    def word(self):
        return codes(self._words)

    @column
    def initial(self):
        return codes(word[0] for word in self._words)

    @block
    def measures(self):
        return np.array([[len(word) / 4 - 1, -(word[-1] in "aeiou")] for word in self._words], np.float32)

    @anchor()
    def two_back(self):
        return np.where(self.rows_before >= 2, np.arange(self.size) - 2, -1)


@pytest.fixture
def toy():
    return Toy
