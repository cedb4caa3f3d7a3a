"""The kernel experts: an SVM for each label, Pruned Sets on Weka's SMO, and ridge regressions.

They hold the features of their training rows, so they never see the terms of a text.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import sparse

from .. import bridge
from .._sparse import squared_lengths
from .._table import Array, Csr
from ..learning import count_label_sets, pruned_sets
from ..model import Kernel, Linear, Matrix, Opinion, Pairs, emphasised
from ._fitting import FittedExpert, Plan, joined
from ._ridge import held_out_errors, inverse_factor
from ._solver import SQUARED_HINGE, solve
from ._training_set import TrainingSet

_RELEVANCE_POWER = 0.35
_SVM_GAMMA = 0.5
_LABEL_C, _PAIR_C = 1, 5
_MOST_LABEL_SVMS = 256  # More take most of the time, and add nothing to the ridges.
_TOLERANCE = 0.05  # SMO's default of 0.001 takes far longer, and gives the same accuracy.
_MOST_CLASSES, _MOST_CLASSES_TIMES_ROWS = 120, 300_000  # SMO's work grows as that product.
_ROWS_PER_ENTRY = 24  # BLAS is quicker here than prediction's product, so it takes more columns.
_WIDE, _NARROW = {"Wide ridge": (1.0, 0.5)}, {"Narrow ridge": (2.5, 0.3)}  # Gamma and penalty.
_ROWS_AT_ONCE = 256
_LEAST_EXPONENT = -30  # Arithmetic on numbers near underflow is very slow.
_LEAST_VARIANCE = 0.01
_SURE_OF_A_SET = 0.5


class _Fold(NamedTuple):
    emphasis: Array
    heads: list[Linear | Pairs]
    held_out: list[list[Opinion]]  # For each batch of its held-out rows, each head's opinion.


def svm_names(training: TrainingSet) -> list[str]:
    """Those of the two kinds of SVM that suit the data."""
    training = training.validation()
    fits = [training, *(training.take(rows) for rows, _ in training.folds())]
    suits = {
        "Label SVMs": training.Y.shape[1] <= _MOST_LABEL_SVMS,
        "Pruned Sets": all(_p_for(_whole_sets(seen)[1]) for seen in fits),
    }
    return [name for name in suits if suits[name]]


def plan_svms(names: list[str], training: TrainingSet) -> Plan[_Fold]:
    """An SVM for each label, and Pruned Sets. They learn from the validation rows alone.

    The features' weights come from the labels, so each fold has kernel values of its own.
    """
    training, scales = _without_text(training.validation())
    every, n_labels = np.arange(len(training.Y)), training.Y.shape[1]
    fits = [(every, every[:0]), *training.folds()]
    learners: dict[str, Callable[[Array, TrainingSet], Linear | Pairs]]
    learners = {"Label SVMs": _label_svms, "Pruned Sets": _pruned_sets}
    unit = bool(training.counted.any())

    def learn(rows: Array, held_out: Array) -> _Fold:
        seen, n_seen = training.take(rows), len(rows)
        emphasis = _relevance(seen)
        points = emphasised(training.features[np.r_[rows, held_out]], emphasis, unit)
        gram, others = np.split(_rbf(points, _SVM_GAMMA)[:, :n_seen], [n_seen])
        heads = [learners[name](gram, seen) for name in names]
        batches = (others[at : at + _ROWS_AT_ONCE] for at in range(0, len(others), _ROWS_AT_ONCE))
        opinions = [[head.opinions(each, n_labels)[0] for head in heads] for each in batches]
        return _Fold(emphasis, [] if len(held_out) else heads, opinions)

    def finish(results: list[_Fold]) -> FittedExpert:
        (emphasis, heads, _), *folds = results
        points = Matrix.of(emphasised(training.features, emphasis, unit))
        expert = Kernel(points, scales * emphasis, unit, np.full(len(heads), _SVM_GAMMA), (*heads,))
        by_head = map(joined, zip(*(each for fold in folds for each in fold.held_out), strict=True))
        return FittedExpert(expert, dict(zip(names, by_head, strict=True)))

    return Plan([partial(learn, *fit) for fit in fits], finish)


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


def _relevance(training: TrainingSet) -> Array:
    """A weight for each feature, which grows with how much of the labels' variance it explains.

    For a feature x it is (sum over labels y of cov(x, y)^2 / var(x)) ^ _RELEVANCE_POWER, scaled so
    that the weighted features keep their total variance.
    """
    X, Y = training.features, training.expected_labels
    means, rates = (np.asarray(each.mean(axis=0)).ravel() for each in (X, Y))
    variances = _variances(X)
    # Squared covariances, summed over labels. Expanding the square keeps the product sparse.
    moments = (X.T @ Y).tocsr() / len(training.Y)
    squares = squared_lengths(moments) - 2 * means * (moments @ rates) + means**2 * (rates @ rates)
    emphasis = (np.maximum(squares, 0) / (variances + 1e-12)) ** _RELEVANCE_POWER
    before, after = variances.sum(), variances @ emphasis**2
    return emphasis * np.sqrt(before / after) if after > 1e-12 else np.ones(len(emphasis))


def _rbf(points: Csr, gamma: float) -> Array:
    """exp(-gamma |x - y|^2) for all rows x and y, in single precision."""
    common = points.getnnz(axis=0) * _ROWS_PER_ENTRY > points.shape[0]
    dense, rest = (points[:, each].astype(np.float32) for each in (common, ~common))
    dense, by_feature = dense.toarray(), rest.T.tocsr()
    dots = dense @ dense.T
    for start in range(0, len(dots) if rest.nnz else 0, _ROWS_AT_ONCE):
        some = slice(start, start + _ROWS_AT_ONCE)
        dots[some] += (rest[some] @ by_feature).toarray()
    lengths = dots.diagonal().copy()
    dots *= 2
    dots -= lengths
    dots -= lengths[:, np.newaxis]
    dots *= gamma
    return np.exp(dots.clip(_LEAST_EXPONENT, 0, out=dots), out=dots)


def _label_svms(gram: Array, training: TrainingSet) -> Linear:
    costs = _LABEL_C * training.weights[:, np.newaxis].astype(np.float32) * training.known
    found = solve(lambda columns, _: gram @ columns, training.Y, costs, SQUARED_HINGE)
    return Linear(Matrix.of(found.coefficients.T), found.biases.astype(float))


def _whole_sets(training: TrainingSet) -> tuple[Array, Array]:
    """The rows whose label set is known or nearly so, and their sets."""
    memberships, is_whole = training.memberships.toarray(), np.all(training.known, axis=1)
    likeliest = training.sets[memberships.argmax(axis=1)]
    Y = np.where(np.c_[is_whole], training.Y, likeliest)
    usable = is_whole | (memberships.max(axis=1) >= _SURE_OF_A_SET)
    return np.flatnonzero(usable), Y[usable]


def _p_for(Y: Array) -> int:
    """The least p that keeps few enough sets, or 0 if that leaves no pair of them."""
    counts = np.sort(count_label_sets(Y).counts)[::-1]
    p = counts[min(_MOST_CLASSES, _MOST_CLASSES_TIMES_ROWS // max(len(Y), 1)) :].max(initial=1)
    return int(p) if (counts > p).sum() > 1 else 0


def _pruned_sets(gram: Array, training: TrainingSet) -> Pairs:
    rows, Y = _whole_sets(training)
    problem = pruned_sets(Y, _p_for(Y), "A", 2).on(rows)
    n_classes = len(problem.table)
    multipliers, biases = bridge.smo_on_gram(
        gram, training.weights, (problem.rows, problem.classes, n_classes), _PAIR_C, _TOLERANCE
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


def plan_ridges(training: TrainingSet) -> Plan[tuple[Linear, Opinion]]:
    """Kernel ridge regressions. One factorisation serves all labels."""
    training, scales = _without_text(training.validation())
    ridges = _NARROW if training.counted.all() else _WIDE | _NARROW

    def learn(gamma: float, penalty: float) -> tuple[Linear, Opinion]:
        targets = 2 * training.expected_labels.astype(np.float32).toarray()
        inverse = inverse_factor(_rbf(training.features, gamma), penalty, training.weights)
        weights = inverse @ (inverse.T @ targets)
        head = Linear(Matrix.of(weights.T), weights.sum(axis=0, dtype=float) - 1)
        return head, Opinion(targets - 1 - held_out_errors(inverse, weights, training.groups))

    def finish(results: list[tuple[Linear, Opinion]]) -> FittedExpert:
        heads, held_out = zip(*results, strict=True)
        gammas = np.array([gamma for gamma, _ in ridges.values()])
        expert = Kernel(Matrix.of(training.features), scales, False, gammas, heads)
        return FittedExpert(expert, dict(zip(ridges, held_out, strict=True)))

    return Plan([partial(learn, *settings) for settings in ridges.values()], finish)
