"""The kernel experts: Weka's SMO for the labels and for Pruned Sets, and ridge regressions."""

from typing import Any

import numpy as np
from scipy import linalg, sparse

from .. import bridge
from .._table import Array
from ..learning import count_label_sets, pruned_sets
from ..model import (
    Kernel,
    Linear,
    Matrix,
    Opinion,
    Pairs,
    common_columns,
    emphasised,
    squared_lengths,
)
from ._lesson import Learned, Lesson, joined

_RELEVANCE_POWER = 0.35
_SVM_GAMMA = 0.5
_LABEL_C, _PAIR_C = 3, 5
_TOLERANCE = 0.05  # SMO's default of 0.001 takes far longer, and gives the same accuracy.
_MOST_CLASSES = 120
_RIDGES = {"Wide ridge": (1.0, 0.5), "Narrow ridge": (2.5, 0.3)}  # Gamma and penalty.
_ROWS_AT_ONCE = 256


def learn_svms(lesson: Lesson) -> Learned:
    """Relevance comes from the labels, so each fold has kernel values of its own."""
    lesson = lesson.judged()
    folds, n_labels = lesson.folds(), lesson.Y.shape[1]
    every = np.arange(len(lesson.Y))
    has_sets = all(_p_for(lesson.Y[rows]) for rows, _ in [*folds, (every, None)])
    unit = bool(lesson.counted.any())
    opinions = []
    for rows, held_out in [*folds, (every, every[:0])]:
        emphasis = _relevance(lesson, rows)
        points = emphasised(lesson.features, emphasis, unit)
        gram = _rbf(_distances(points), _SVM_GAMMA)
        smo = bridge.GramSmo(gram, lesson.weights)
        heads: list[Any] = [_label_svms(smo, lesson, rows)]
        if has_sets:
            heads.append(_pruned_sets(smo, lesson, rows))
        for start in range(0, len(held_out), _ROWS_AT_ONCE):
            values = gram[held_out[start : start + _ROWS_AT_ONCE]]
            opinions.append([head.opinions(values, n_labels)[0] for head in heads])
        lesson.advance(1 / (len(folds) + 1))
    expert = Kernel(Matrix.of(points), emphasis, unit, np.full(len(heads), _SVM_GAMMA), (*heads,))
    by_head = map(joined, zip(*opinions, strict=True))
    return Learned(expert, dict(zip(("Label SVMs", "Pruned Sets"), by_head, strict=False)))


def _relevance(lesson: Lesson, rows: Array) -> Array:
    """A weight for each feature, which grows with the share of the labels' variance it explains."""
    X, Y = lesson.features[rows], sparse.csr_matrix(lesson.Y[rows], dtype=float)
    means, rates = (np.asarray(each.mean(axis=0)).ravel() for each in (X, Y))
    variances = np.maximum(np.asarray(X.power(2).mean(axis=0)).ravel() - means**2, 0)
    # Squared covariances, summed over labels. Expanding the square keeps the product sparse.
    moments = (X.T @ Y).tocsr() / len(rows)
    squares = squared_lengths(moments) - 2 * means * (moments @ rates) + means**2 * (rates @ rates)
    emphasis = (np.maximum(squares, 0) / (variances + 1e-12)) ** _RELEVANCE_POWER
    before, after = variances.sum(), variances @ emphasis**2
    return emphasis * np.sqrt(before / after) if after > 1e-12 else np.ones(len(emphasis))


def _distances(points: Any) -> Array:
    """Squared, between all rows."""
    common = common_columns(points)
    dense, rest = (points[:, each].astype(np.float32) for each in (common, ~common))
    dense, by_feature = dense.toarray(), rest.T.tocsr()
    dots = dense @ dense.T
    for start in range(0, len(dots) if rest.nnz else 0, _ROWS_AT_ONCE):
        some = slice(start, start + _ROWS_AT_ONCE)
        dots[some] += (rest[some] @ by_feature).toarray()
    lengths = dots.diagonal().copy()
    dots *= -2
    dots += np.add.outer(lengths, lengths)
    return np.maximum(dots, 0, out=dots)


def _rbf(distances: Array, gamma: float, dtype: type = np.float32) -> Array:
    values: Array = np.multiply(distances, -gamma, dtype=dtype)
    return np.exp(values, out=values)


def _label_svms(smo: bridge.GramSmo, lesson: Lesson, rows: Array) -> Linear:
    Y = lesson.Y[rows]
    weights, biases = np.zeros(lesson.Y.T.shape), np.where(Y[0], 1.0, -1.0)
    varying = np.flatnonzero(Y.any(axis=0) & ~Y.all(axis=0))
    problems = [(rows, Y[:, label].astype(int), 2) for label in varying]
    answers = smo.train(problems, _LABEL_C, _TOLERANCE, lesson.jobs)
    for label, (multipliers, pair_biases) in zip(varying, answers, strict=True):
        weights[label, rows] = multipliers[:, 0] - multipliers[:, 1]
        biases[label] = pair_biases[1, 0]
    return Linear(Matrix.of(weights), biases)


def _p_for(Y: Array) -> int:
    """The least p that keeps few enough sets, or 0 if that leaves no pair of them."""
    counts = np.sort(count_label_sets(Y).counts)[::-1]
    p = counts[_MOST_CLASSES:].max(initial=1)
    return int(p) if (counts > p).sum() > 1 else 0


def _pruned_sets(smo: bridge.GramSmo, lesson: Lesson, rows: Array) -> Pairs:
    problem = pruned_sets(lesson.Y[rows], _p_for(lesson.Y[rows]), "A", 2).on(rows)
    n_classes = len(problem.table)
    ((multipliers, biases),) = smo.train(
        [(problem.rows, problem.classes, n_classes)], _PAIR_C, _TOLERANCE, lesson.jobs
    )
    first, second = np.triu_indices(n_classes, 1)
    pair_of = np.zeros((n_classes, n_classes), dtype=int)
    pair_of[first, second] = pair_of[second, first] = np.arange(len(first))
    example, opponent = np.nonzero(multipliers)
    own = problem.classes[example]
    signed = multipliers[example, opponent] * np.sign(opponent - own)
    places = pair_of[own, opponent], problem.rows[example]
    weights = sparse.csr_matrix((signed, places), (len(first), len(lesson.Y)))
    shares = lesson.shares(problem.classes, problem.rows, n_classes)
    return Pairs(Linear(Matrix.of(weights), biases[first, second]), Matrix.of(shares))


def learn_ridges(lesson: Lesson) -> Learned:
    """One factorisation serves all labels, and gives each row's leave-one-out value exactly."""
    lesson = lesson.judged()
    distances, targets = _distances(lesson.features), 2.0 * lesson.Y
    heads, held_out = [], {}
    for name, (gamma, penalty) in _RIDGES.items():
        system = _rbf(distances, gamma, np.float64)
        system += 1  # For a bias.
        system[np.diag_indices(len(system))] += penalty / lesson.weights.clip(0.01, 100)
        factor = linalg.cholesky(system.T, overwrite_a=True, check_finite=False)
        inverse = linalg.lapack.dtrtri(factor, overwrite_c=True)[0]
        weights = inverse @ (inverse.T @ targets)
        diagonal = np.einsum("ij,ij->i", inverse, inverse)[:, np.newaxis]
        heads.append(Linear(Matrix.of(weights.T), weights.sum(axis=0) - 1))
        held_out[name] = Opinion(targets - 1 - weights / diagonal)
        lesson.advance(1 / len(_RIDGES))
    gammas, even = np.array([gamma for gamma, _ in _RIDGES.values()]), np.ones(len(lesson.terms))
    return Learned(Kernel(Matrix.of(lesson.features), even, False, gammas, (*heads,)), held_out)
