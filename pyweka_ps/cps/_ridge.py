"""Kernel ridge regression, whose held-out errors come from its one factorisation.

With A = K + 1 + diag(penalty / row weight) and the targets t, the weights are a = inv(A) t. The 1
gives the regression a bias.
"""

import numpy as np
from scipy import linalg

from .._table import Array


def inverse_factor(gram: Array, penalty: float, row_weights: Array) -> Array:
    """Times its transpose, it is inv(A). ``gram`` is K, and is overwritten."""
    gram += 1
    gram[np.diag_indices(len(gram))] += penalty / row_weights.clip(0.01, 100)
    factor = linalg.cholesky(gram.T, overwrite_a=True, check_finite=False)
    return linalg.get_lapack_funcs("trtri", [factor])(factor, overwrite_c=True)[0]


def held_out_errors(factor: Array, weights: Array, groups: Array) -> Array:
    """Each row's error if its group g is left out: inv(inv(A)_gg) a_g (Rifkin and Lippert 2007)."""
    errors = weights / np.einsum("ij,ij->i", factor, factor)[:, np.newaxis]
    for group in np.flatnonzero(np.bincount(groups) > 1):
        rows = np.flatnonzero(groups == group)
        errors[rows] = np.linalg.solve(factor[rows] @ factor[rows].T, weights[rows])
    return errors
