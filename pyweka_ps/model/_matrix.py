"""Sparse matrices as parts."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from .._part import Part
from .._table import Array, Csr, Values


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
