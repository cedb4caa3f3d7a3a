"""The kernel experts: Weka's SMO for the labels and for Pruned Sets, and ridge regressions.

They hold the features of their training rows, so they never see the terms of a text.
"""

from dataclasses import replace

import numpy as np
from scipy import sparse

from .. import bridge
from .._table import Array, Csr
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
from ._fitting import FittedExpert, Workers, joined
from ._ridge import held_out_errors, inverse_factor
from ._training_set import TrainingSet

_RELEVANCE_POWER = 0.35
_SVM_GAMMA = 0.5
_LABEL_C, _PAIR_C = 3, 5
_TOLERANCE = 0.05  # SMO's default of 0.001 takes far longer, and gives the same accuracy.
_MOST_CLASSES = 120
_RIDGES = {"Wide ridge": (1.0, 0.5), "Narrow ridge": (2.5, 0.3)}  # Gamma and penalty.
_ROWS_AT_ONCE = 256
_LEAST_VARIANCE = 0.01
_SURE_OF_A_SET = 0.5


def fit_svms(training: TrainingSet, workers: Workers) -> FittedExpert:
    """An SVM for each label, and Pruned Sets. They learn from the validation rows alone.

    The features' weights come from the labels, so each fold has kernel values of its own.
    """
    training, scales = _without_text(training.validation())
    folds, n_labels = training.folds(), training.Y.shape[1]
    every = np.arange(len(training.Y))
    has_sets = all(_p_for(_whole_sets(training, rows)[1]) for rows, _ in [*folds, (every, None)])
    unit = bool(training.counted.any())
    opinions = []
    for rows, held_out in [*folds, (every, every[:0])]:
        emphasis = _relevance(training, rows)
        points = emphasised(training.features, emphasis, unit)
        gram = _rbf(_distances(points), _SVM_GAMMA)
        smo = bridge.GramSmo(gram, training.weights)
        heads: list[Linear | Pairs] = [_label_svms(smo, training, rows, workers.jobs)]
        if has_sets:
            heads.append(_pruned_sets(smo, training, rows, workers.jobs))
        for start in range(0, len(held_out), _ROWS_AT_ONCE):
            values = gram[held_out[start : start + _ROWS_AT_ONCE]]
            opinions.append([head.opinions(values, n_labels)[0] for head in heads])
        workers.advance(1 / (len(folds) + 1))
    gammas = np.full(len(heads), _SVM_GAMMA)
    expert = Kernel(Matrix.of(points), scales * emphasis, unit, gammas, (*heads,))
    by_head = map(joined, zip(*opinions, strict=True))
    return FittedExpert(expert, dict(zip(("Label SVMs", "Pruned Sets"), by_head, strict=False)))


def _without_text(training: TrainingSet) -> tuple[TrainingSet, Array]:
    """The rows without their terms, and the factor for each feature that makes them so.

    The other features shared their variance with the text, and now get all of it.
    """
    if not training.terms.any():
        return training, np.ones(len(training.terms))
    variance = _variances(training.features) @ ~training.terms
    scales = ~training.terms / np.sqrt(max(float(variance), _LEAST_VARIANCE))
    features = training.features @ sparse.diags(scales, format="csr")
    features.eliminate_zeros()
    counted = training.counted & ~training.terms
    return replace(training, features=features.sorted_indices(), counted=counted), scales


def _variances(X: Csr) -> Array:
    means, squares = (np.asarray(each.mean(axis=0)).ravel() for each in (X, X.power(2)))
    return np.maximum(squares - means**2, 0)


def _relevance(training: TrainingSet, rows: Array) -> Array:
    """A weight for each feature, which grows with how much of the labels' variance it explains.

    For a feature x it is (sum over labels y of cov(x, y)^2 / var(x)) ^ _RELEVANCE_POWER, scaled so
    that the weighted features keep their total variance.
    """
    X, Y = training.features[rows], training.expected_labels[rows]
    means, rates = (np.asarray(each.mean(axis=0)).ravel() for each in (X, Y))
    variances = _variances(X)
    # Squared covariances, summed over labels. Expanding the square keeps the product sparse.
    moments = (X.T @ Y).tocsr() / len(rows)
    squares = squared_lengths(moments) - 2 * means * (moments @ rates) + means**2 * (rates @ rates)
    emphasis = (np.maximum(squares, 0) / (variances + 1e-12)) ** _RELEVANCE_POWER
    before, after = variances.sum(), variances @ emphasis**2
    return emphasis * np.sqrt(before / after) if after > 1e-12 else np.ones(len(emphasis))


def _distances(points: Csr) -> Array:
    """The squared distances between all rows."""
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


def _label_svms(smo: bridge.GramSmo, training: TrainingSet, rows: Array, jobs: int) -> Linear:
    Y, known = training.Y[rows], training.known[rows]
    has_on, has_off = Y.any(axis=0), (known & ~Y).any(axis=0)
    weights, biases = np.zeros(training.Y.T.shape), np.where(has_on, 1.0, -1.0)
    varying = np.flatnonzero(has_on & has_off)
    problems = [(rows[known[:, j]], Y[known[:, j], j].astype(int), 2) for j in varying]
    answers = smo.train(problems, _LABEL_C, _TOLERANCE, jobs)
    for label, (multipliers, pair_biases) in zip(varying, answers, strict=True):
        weights[label, rows[known[:, label]]] = multipliers[:, 0] - multipliers[:, 1]
        biases[label] = pair_biases[1, 0]
    return Linear(Matrix.of(weights), biases)


def _whole_sets(training: TrainingSet, rows: Array) -> tuple[Array, Array]:
    """Those of the rows whose label set is known or nearly so, and their sets."""
    memberships, is_whole = (
        training.memberships[rows].toarray(),
        np.all(training.known[rows], axis=1),
    )
    likeliest = training.sets[memberships.argmax(axis=1)]
    Y = np.where(np.c_[is_whole], training.Y[rows], likeliest)
    usable = is_whole | (memberships.max(axis=1) >= _SURE_OF_A_SET)
    return rows[usable], Y[usable]


def _p_for(Y: Array) -> int:
    """The least p that keeps few enough sets, or 0 if that leaves no pair of them."""
    counts = np.sort(count_label_sets(Y).counts)[::-1]
    p = counts[_MOST_CLASSES:].max(initial=1)
    return int(p) if (counts > p).sum() > 1 else 0


def _pruned_sets(smo: bridge.GramSmo, training: TrainingSet, rows: Array, jobs: int) -> Pairs:
    rows, Y = _whole_sets(training, rows)
    problem = pruned_sets(Y, _p_for(Y), "A", 2).on(rows)
    n_classes = len(problem.table)
    ((multipliers, biases),) = smo.train(
        [(problem.rows, problem.classes, n_classes)], _PAIR_C, _TOLERANCE, jobs
    )
    first, second = np.triu_indices(n_classes, 1)
    pair_of = np.zeros((n_classes, n_classes), dtype=int)
    pair_of[first, second] = pair_of[second, first] = np.arange(len(first))
    example, opponent = np.nonzero(multipliers)
    own = problem.classes[example]
    signed = multipliers[example, opponent] * np.sign(opponent - own)
    places = pair_of[own, opponent], problem.rows[example]
    weights = sparse.csr_matrix((signed, places), (len(first), len(training.Y)))
    shares = training.shares(problem.classes, problem.rows, n_classes)
    return Pairs(Linear(Matrix.of(weights), biases[first, second]), Matrix.of(shares))


def fit_ridges(training: TrainingSet, workers: Workers) -> FittedExpert:
    """Kernel ridge regressions. One factorisation serves all labels."""
    training, scales = _without_text(training.validation())
    distances, targets = _distances(training.features), 2 * training.expected_labels.toarray()
    heads, held_out = [], {}
    for name, (gamma, penalty) in _RIDGES.items():
        inverse = inverse_factor(_rbf(distances, gamma, np.float64), penalty, training.weights)
        weights = inverse @ (inverse.T @ targets)
        heads.append(Linear(Matrix.of(weights.T), weights.sum(axis=0) - 1))
        held_out[name] = Opinion(targets - 1 - held_out_errors(inverse, weights, training.groups))
        workers.advance(1 / len(_RIDGES))
    gammas = np.array([gamma for gamma, _ in _RIDGES.values()])
    return FittedExpert(
        Kernel(Matrix.of(training.features), scales, False, gammas, (*heads,)), held_out
    )
