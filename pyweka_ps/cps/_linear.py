"""The linear experts, which learn from any number of rows.

A task solves several labels in every fold at once, so that they share each pass over the features.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import sparse

from .._sparse import with_values
from .._table import Array, Csr
from ..model import Linear, Matrix, Opinion
from ._fitting import FittedExpert, Plan
from ._solver import LOGISTIC, SQUARED_HINGE, Loss, solve
from ._training_set import TrainingSet

_PLAIN_C, _WORDS_C = 10, 3
_SOFT_C, _HARD_C = 0.25, 2
_PROBLEMS_AT_ONCE = 96
_MOST_CELLS_AT_ONCE = 3_000_000
_DENSE_FROM = 0.15  # With this share of cells filled, BLAS is faster than a sparse product.
_MOST_WEIGHTS_OF_A_LABEL = 60_000  # The rest are next to 0.
_MOST_WEIGHTS = 4_000_000


class _Part(NamedTuple):
    """What a task learns of its labels."""

    weights: Csr
    biases: Array
    held_out: Array  # Of shape (n_labels, n_validation).


def plan_logistic(training: TrainingSet) -> Plan[_Part]:
    c = _WORDS_C if training.counted.any() else _PLAIN_C
    return _plan(training, "Logistic", LOGISTIC, c, by_ratios=bool(training.counted.any()))


def plan_soft_svms(training: TrainingSet) -> Plan[_Part]:
    return _plan(training, "Soft linear SVMs", SQUARED_HINGE, _SOFT_C, by_ratios=False)


def plan_hard_svms(training: TrainingSet) -> Plan[_Part]:
    return _plan(training, "Hard linear SVMs", SQUARED_HINGE, _HARD_C, by_ratios=False)


def _plan(training: TrainingSet, name: str, loss: Loss, c: float, by_ratios: bool) -> Plan[_Part]:
    (n_rows, n_labels), folds = training.Y.shape, training.folds()
    features = training.single_features
    is_dense = features.nnz > _DENSE_FROM * n_rows * features.shape[1]
    # Stored along its longer side, a product jumps about only in the smaller of its other arrays.
    by_longer_side = features.tocsc() if features.shape[1] > n_rows else features
    X = features.toarray() if is_dense else by_longer_side
    costs = np.zeros((n_rows, len(folds) + 1, 1), np.float32)
    for fit, rows in enumerate([*(rows for rows, _ in folds), np.arange(n_rows)]):
        costs[rows, fit, 0] = c * training.weights[rows]
    fold_of = np.repeat(np.arange(len(folds)), [len(held_out) for _, held_out in folds])
    means = features.T @ (training.weights / training.weights.sum())
    most_weights = min(_MOST_WEIGHTS_OF_A_LABEL, _MOST_WEIGHTS // n_labels)

    def learn(labels: Array) -> _Part:
        """A problem for each label in each fold, and lastly for each label in all rows."""
        Y = np.tile(training.Y[:, labels], len(folds) + 1)
        own_costs = (costs * training.known[:, np.newaxis, labels]).reshape(Y.shape)
        scales = _squared_ratios(training, Y, own_costs > 0) if by_ratios else None

        def weights_for(coefficients: Array, problems: Array) -> Array:
            weights = X.T @ coefficients
            if scales is not None:
                weights *= scales if scales.shape == weights.shape else scales.take(problems, 1)
            return weights

        found = solve(lambda *some: X @ weights_for(*some), Y, own_costs, loss)
        last = np.arange(Y.shape[1])[-len(labels) :]
        weights = weights_for(found.coefficients[:, last], last).T
        kept = _largest(weights, most_weights)
        # The bias takes on what the dropped weights add to an average row.
        biases = found.biases[-len(labels) :] + (weights - kept) @ means
        margins = found.margins.reshape(n_rows, -1, len(labels))
        return _Part(sparse.csr_matrix(kept), biases, margins[np.arange(len(fold_of)), fold_of].T)

    # Labels that are about as frequent need about as many steps.
    by_frequency = np.argsort(-training.Y.sum(axis=0), kind="stable")
    at_once = min(_PROBLEMS_AT_ONCE, _MOST_CELLS_AT_ONCE // max(features.shape))
    n_tasks = -(-n_labels // max(at_once // (len(folds) + 1), 1))

    def finish(parts: list[_Part]) -> FittedExpert:
        weights, biases, held_out = zip(*parts, strict=True)
        order = np.argsort(by_frequency)
        expert = Linear(Matrix.of(sparse.vstack(weights)[order]), np.concatenate(biases)[order])
        return FittedExpert(expert, {name: Opinion(np.vstack(held_out)[order].T.copy())})

    return Plan([partial(learn, some) for some in np.array_split(by_frequency, n_tasks)], finish)


def _squared_ratios(training: TrainingSet, Y: Array, is_used: Array) -> Array:
    """Words are scaled by their naive Bayes log ratios, after Wang and Manning (2012)."""
    features, counted = training.single_features, training.counted.astype(np.float32)
    present = with_values(features, np.ones_like(features.data))
    on, off = (1 + present.T @ (is_used & side).astype(np.float32) for side in (Y, ~Y))
    squares = np.log(on / off * ((counted @ off) / (counted @ on))) ** 2
    squares[~training.counted] = 1
    return squares


def _largest(weights: Array, count: int) -> Array:
    """Each row with only about so many of its weights."""
    if weights.shape[1] <= count:
        return weights
    sizes = abs(np.ascontiguousarray(weights))
    return weights * (sizes >= np.partition(sizes, -count, axis=1)[:, [-count]])
