"""Sparse matrices as parts.

Predictions multiply through SciPy's sparse products. BLAS would be faster, but its last bits depend
on the size of the batch.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from .._table import Array, Csr, Values
from ._parts import Part


@dataclass(frozen=True, eq=False)
class Matrix(Part, tag="matrix"):
    """Compressed rows. Single precision halves the file, and no estimate here is finer than it."""

    starts: Array
    columns: Array
    values: Array
    width: int

    @staticmethod
    def of(matrix: Values) -> "Matrix":
        rows = sparse.csr_matrix(matrix, dtype=np.float32).sorted_indices()
        return Matrix(rows.indptr, rows.indices, rows.data, rows.shape[1])

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.starts) - 1, self.width

    @cached_property
    def rows(self) -> Csr:
        stored = self.values.astype(float), self.columns.copy(), self.starts.copy()
        rows = sparse.csr_matrix(stored, self.shape)
        rows.check_format()  # SciPy's products trust the indices, and these may be from a file.
        return rows

    def check(self, height: int | None, width: int) -> None:
        if self.rows.shape != (self.shape[0] if height is None else height, width):
            raise ValueError("a matrix does not fit its model")


def product(left: Values, right: Values) -> Array:
    """A dense product of which one factor is sparse. Its rows are contiguous, so they sum alike."""
    result = left @ right
    return np.ascontiguousarray(result) if isinstance(result, np.ndarray) else result.toarray()


def with_values(matrix: Csr, values: Array) -> Csr:
    """A CSR matrix with other values in the same places."""
    return sparse.csr_matrix((values, matrix.indices, matrix.indptr), matrix.shape)


def squared_lengths(matrix: Csr) -> Array:
    return with_values(matrix, matrix.data**2) @ np.ones(matrix.shape[1])


def unit_rows(matrix: Csr) -> Csr:
    """A CSR matrix with its rows scaled to length 1."""
    lengths = np.sqrt(squared_lengths(matrix))
    divisors = np.repeat(np.where(lengths > 0, lengths, 1), np.diff(matrix.indptr))
    return with_values(matrix, matrix.data / divisors)
