"""The linear experts, trained by LIBLINEAR on any number of rows.

Its primal solvers draw no random numbers. The dual ones share one generator between threads.
"""

import warnings
from collections.abc import Callable
from functools import partial

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from .._table import Array, Csr
from ..model import LOGITS_PER_MARGIN, Linear, Matrix, with_values
from ._fitting import FittedExpert, Workers, joined
from ._training_set import TrainingSet

_PLAIN_C, _WORDS_C = 10, 3
_SOFT_C, _HARD_C = 0.25, 2
_TOLERANCE = 0.01
_MOST_WEIGHTS = 60_000  # For one label. The rest are next to 0.

Solve = Callable[[Csr, Array, Array], tuple[Array, float]]


def fit_logistic(training: TrainingSet, workers: Workers) -> FittedExpert:
    return _cross_fitted(training, workers, "Logistic", partial(_logistic, training.counted))


def fit_soft_svms(training: TrainingSet, workers: Workers) -> FittedExpert:
    return _cross_fitted(training, workers, "Soft linear SVMs", partial(_svm, _SOFT_C))


def fit_hard_svms(training: TrainingSet, workers: Workers) -> FittedExpert:
    return _cross_fitted(training, workers, "Hard linear SVMs", partial(_svm, _HARD_C))


def _logistic(counted: Array, X: Csr, y: Array, weights: Array) -> tuple[Array, float]:
    """Words are first scaled by their naive Bayes log ratios, after Wang and Manning (2012)."""
    ratios, c = np.ones(X.shape[1]), _WORDS_C if counted.any() else _PLAIN_C
    if counted.any():
        rows_with = (np.bincount(rows.indices, minlength=X.shape[1]) for rows in (X[y], X[~y]))
        on, off = (1 + each[counted] for each in rows_with)
        ratios[counted] = np.log(on / on.sum() / (off / off.sum()))
    solver = LogisticRegression(C=c, solver="liblinear", tol=_TOLERANCE, random_state=0)
    solver.fit(with_values(X, X.data * ratios[X.indices]), y, weights)
    return solver.coef_[0] * ratios / LOGITS_PER_MARGIN, solver.intercept_[0] / LOGITS_PER_MARGIN


def _svm(c: float, X: Csr, y: Array, weights: Array) -> tuple[Array, float]:
    solver = LinearSVC(C=c, dual=False, tol=_TOLERANCE, random_state=0).fit(X, y, weights)
    return solver.coef_[0], solver.intercept_[0]


def _cross_fitted(training: TrainingSet, workers: Workers, name: str, solve: Solve) -> FittedExpert:
    folds, n_labels = training.folds(), training.Y.shape[1]

    def fit(rows: Array) -> Linear:
        one_label = partial(_one_label, solve, training.features[rows], training.weights[rows])
        weights, biases = [], []
        labels = zip(training.Y[rows].T, training.known[rows].T, strict=True)
        for row, bias in workers.map(one_label, labels):
            weights.append(row)
            biases.append(bias)
            workers.advance(1 / n_labels / (len(folds) + 1))
        return Linear(Matrix.of(sparse.vstack(weights)), np.array(biases))

    with warnings.catch_warnings():
        # A solver that stops early still gives usable margins.
        warnings.simplefilter("ignore", ConvergenceWarning)
        held_out = [
            fit(rows).opinions(training.features[others], n_labels)[0] for rows, others in folds
        ]
        return FittedExpert(fit(np.arange(len(training.Y))), {name: joined(held_out)})


def _one_label(
    solve: Solve, X: Csr, row_weights: Array, label: tuple[Array, Array]
) -> tuple[Csr, float]:
    """``label`` is its cells, and which of them are known."""
    y, known = label
    if not known.all():
        X, y, row_weights = X[known], y[known], row_weights[known]
    if y.all() or not y.any() or not X.nnz:
        odds = (y.sum() + 0.5) / ((~y).sum() + 0.5)
        return sparse.csr_matrix((1, X.shape[1])), np.log(odds) / LOGITS_PER_MARGIN
    weights, bias = solve(X, y, row_weights)
    if len(weights) > _MOST_WEIGHTS:
        weights[np.argpartition(-abs(weights), _MOST_WEIGHTS)[_MOST_WEIGHTS:]] = 0
    return sparse.csr_matrix(weights, dtype=np.float32), bias
