"""Arithmetic on sparse rows.

Predictions multiply through SciPy's sparse products. BLAS would be faster, but its last bits depend
on the size of the batch.
"""

import numpy as np
from scipy import sparse

from ._table import Array, Csr, Values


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
