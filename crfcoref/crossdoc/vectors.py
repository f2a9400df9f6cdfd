"""Sparse matrices with one row for each reference or entity."""

from __future__ import annotations

from array import array
from collections.abc import Iterable

import numpy as np
from scipy.sparse import csr_array

from crfcoref.arrays import Floats, Ints, rank_in_run, slices

_ROWS_AT_ONCE = 1 << 14


class Bags:
    """Rows of column numbers, gathered one at a time in little memory."""

    def __init__(self) -> None:
        self._columns, self._bounds = array("i"), array("i", [0])

    def __len__(self) -> int:
        return len(self._bounds) - 1

    def add(self, columns: Iterable[int]) -> None:
        self._columns.extend(columns)
        self._bounds.append(len(self._columns))

    def counts(self, width: int) -> csr_array:
        columns, bounds = np.array(self._columns), np.array(self._bounds)
        matrix = csr_array((np.ones(len(columns), np.float32), columns, bounds), (len(self), width))
        matrix.sum_duplicates()
        return matrix


def indicators(columns: Ints, width: int) -> csr_array:
    """Return a matrix with a single 1 in each row."""
    size = len(columns)
    places = columns.astype(np.int32), np.arange(size + 1, dtype=np.int32)
    return csr_array((np.ones(size, np.float32), *places), (size, width))


def rows_of(matrix: csr_array) -> Ints:
    """Return the row of each stored value."""
    return np.arange(matrix.shape[0]).repeat(np.diff(matrix.indptr))


def with_values(matrix: csr_array, values: Floats) -> csr_array:
    result = csr_array((values.astype(np.float32), matrix.indices.copy(), matrix.indptr.copy()), matrix.shape)
    result.eliminate_zeros()
    return result


def strongest(matrix: csr_array, most: int) -> csr_array:
    """Keep the largest values of each row, which bounds the cost of comparing two. All are positive."""
    lengths = np.diff(matrix.indptr)
    crowded = (lengths > most).repeat(lengths).nonzero()[0]
    rows, values = (lengths > most).nonzero()[0].repeat(lengths[lengths > most]), matrix.data.copy()
    # The bits of a positive float rise with it, so that one sort orders rows and the values within them.
    order = ((rows << 32) - values[crowded].view(np.int32)).argsort(kind="stable")
    values[crowded[order[rank_in_run(rows) >= most]]] = 0
    result = with_values(matrix, values)
    result.sort_indices()
    return result


def unit(matrix: csr_array) -> csr_array:
    norms = np.sqrt(matrix.power(2).sum(1))
    return with_values(matrix, matrix.data / norms.repeat(np.diff(matrix.indptr)))


def dots(matrix: csr_array, left: Ints, right: Ints) -> Floats:
    """Return the dot product of each pair of rows."""
    products = np.zeros(len(left), np.float32)
    for part in slices(len(left), _ROWS_AT_ONCE):
        products[part] = matrix[left[part]].multiply(matrix[right[part]]).sum(1)
    return products
