"""The rows whose given tags the held-out answers doubt."""

from typing import NamedTuple

import numpy as np

from .._table import Array

_LEAST_DOUBT = 0.5


class Doubts(NamedTuple):
    """From the most doubted row."""

    rows: Array
    doubt: Array  # The highest score against any one of the row's known labels, on or off.
    missing: Array  # The labels that seem to be missing,
    wrong: Array  # and those that seem to be given wrongly.


def doubts(Y: Array, tested: Array, scores: Array) -> Doubts:
    """``scores`` are of the rows ``tested``. A row tested several times gets its mean."""
    rows, which, counts = np.unique(tested, return_inverse=True, return_counts=True)
    mean = np.zeros((len(rows), scores.shape[1]))
    np.add.at(mean, which, scores)
    given = np.asarray(Y)[rows] == 1
    against = np.nan_to_num(np.abs(np.asarray(Y)[rows] - mean / counts[:, np.newaxis]))
    doubt, doubted = against.max(axis=1), against > _LEAST_DOUBT
    order = np.lexsort((-against.sum(axis=1), -doubt))[: doubted.any(axis=1).sum()]
    return Doubts(rows[order], doubt[order], (doubted & ~given)[order], (doubted & given)[order])
