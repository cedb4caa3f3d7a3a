"""Boosted trees, for the thresholds and interactions that kernels blur.

Each tree is grown for one label's errors, and all labels take Newton steps in its leaves. With a
leaf's summed errors g and curvatures h, Newton's step is g / h. It is shrunk by
z^2 / (z^2 + _DOUBT), where z^2 = g^2 / h is the square of its size in standard errors.

Each fold has its own sequence of trees, and a new row gets their mean. In a round, the folds' trees
choose among the same random splits, so one matrix product rates every split for all of them.
"""

from functools import partial
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from .._table import Array
from ..model import LOGITS_PER_MARGIN, MOST_LOG_ODDS, Matrix, Opinion, Trees
from ._fitting import FittedExpert, Plan
from ._training_set import TrainingSet

_ROUNDS = 150
_DEPTH = 3
_SPLITS_OF_A_FEATURE = 64
_SPLITS_TRIED, _ROWS_TRIED = 700, 2000
_SPLIT_PENALTY = 3  # In rows. It keeps a split from cutting off very few.
_STEP = 0.5
_DOUBT = 4  # A step of two standard errors is halved.


class _Round(NamedTuple):
    """A full tree for each fold. Node n has the children 2n + 1 and 2n + 2."""

    features: Array  # Of shape (n_folds, n_inner_nodes).
    thresholds: Array
    steps: Array  # What each leaf adds to the log odds, of shape (n_folds, n_leaves, n_labels).


def plan_boosting(training: TrainingSet) -> Plan[FittedExpert]:
    return Plan([partial(_boost, training)], itemgetter(0))


def _boost(training: TrainingSet) -> FittedExpert:
    features, X = training.dense(~training.counted)
    folds, random = training.folds(), np.random.default_rng([training.seed, 0, 0])
    weights = np.zeros((len(folds), len(X), 1), np.float32)
    for fold, (rows, _) in enumerate(folds):
        weights[fold, rows, 0] = training.weights[rows]
    weights, Y = weights * training.known, training.Y.astype(np.float32)
    start = np.array([[training.base_log_odds(rows)] for rows, _ in folds], np.float32)
    log_odds, thresholds = start.repeat(len(X), axis=1), np.array([_thresholds(x) for x in X.T])
    each_fold, rounds = np.arange(len(folds))[:, np.newaxis], list[_Round]()
    for _ in range(_ROUNDS):
        chances = 1 / (1 + np.exp(-log_odds.clip(-MOST_LOG_ODDS, MOST_LOG_ODDS)))
        errors = (Y - chances) * weights
        # Each fold draws a label, in proportion to its squared errors.
        losses = np.einsum("fij,fij->fj", errors, errors).cumsum(axis=1)
        labels = (losses < random.random((len(folds), 1)) * losses[:, -1:]).sum(axis=1)
        tried = random.permutation(len(X))[:_ROWS_TRIED]
        cells = each_fold, tried, labels[:, np.newaxis]
        splits = np.unique(random.integers(thresholds.size, size=_SPLITS_TRIED))
        columns, cuts = splits // _SPLITS_OF_A_FEATURE, thresholds.flat[splits]
        is_higher = X.T[columns][:, tried] > cuts[:, np.newaxis]
        chosen = _best_splits(is_higher, errors[cells], weights[cells])
        leaves = _leaves(X, columns[chosen], cuts[chosen])
        within = _by_node(leaves, 2**_DEPTH)
        slopes, curvatures = within @ errors, within @ (chances * (1 - chances) * weights) + 1
        steps = _STEP * slopes / curvatures * slopes**2 / (slopes**2 + _DOUBT * curvatures)
        log_odds += within.swapaxes(1, 2) @ steps
        rounds.append(_Round(columns[chosen], cuts[chosen], steps if rounds else steps + start))
    held_out = np.vstack([log_odds[fold, rows] for fold, (_, rows) in enumerate(folds)])
    opinion = Opinion(held_out / LOGITS_PER_MARGIN)
    return FittedExpert(_as_trees(rounds, features), {"Boosted trees": opinion})


def _thresholds(values: Array) -> Array:
    """Halfway between neighbouring values, at evenly spaced quantiles."""
    ordered, distinct = np.sort(values), np.unique(values)
    quantiles = ordered[np.linspace(0, len(values) - 1, _SPLITS_OF_A_FEATURE).astype(int)]
    above = np.searchsorted(distinct, quantiles, side="right").clip(max=len(distinct) - 1)
    return (distinct[above - 1] + distinct[above]) / 2


def _best_splits(is_higher: Array, errors: Array, weights: Array) -> Array:
    """Each fold's split for each inner node, by least squares, a level at a time.

    ``is_higher`` has a row for each split, and the others a row for each fold.
    """
    sides, nodes, chosen = is_higher.astype(np.float32).T, np.zeros(errors.shape, int), []
    summed = np.stack([errors, weights])[:, :, np.newaxis]
    for level in range(_DEPTH):
        by_node = summed * _by_node(nodes, 2**level)
        higher = (by_node.reshape(-1, len(sides)) @ sides).reshape(*by_node.shape[:3], -1)
        lower = by_node.sum(axis=3, keepdims=True) - higher
        gains = sum(error**2 / (size + _SPLIT_PENALTY) for error, size in (lower, higher))
        chosen.append(np.argmax(gains, axis=2))
        splits = np.take_along_axis(chosen[-1], nodes, axis=1)
        nodes = 2 * nodes + is_higher[splits, np.arange(len(sides))]
    return np.hstack(chosen)


def _leaves(X: Array, features: Array, thresholds: Array) -> Array:
    """Each row's leaf in each fold's tree."""
    nodes, each_fold = np.zeros((len(features), len(X)), int), np.c_[: len(features)]
    for _ in range(_DEPTH):
        values = X[np.arange(len(X)), features[each_fold, nodes]]
        nodes = 2 * nodes + 1 + (values > thresholds[each_fold, nodes])
    return nodes - features.shape[1]


def _by_node(nodes: Array, n_nodes: int) -> Array:
    """Indicators, of shape (n_folds, n_nodes, n_rows)."""
    return (nodes[:, np.newaxis] == np.c_[:n_nodes]).astype(np.float32)


def _as_trees(rounds: list[_Round], features: Array) -> Trees:
    splits, thresholds, steps = map(np.concatenate, zip(*rounds, strict=True))
    (n_trees, n_leaves, n_labels), n_inner = steps.shape, splits.shape[1]
    roots = np.arange(n_trees) * (n_inner + n_leaves)
    lower = roots[:, np.newaxis] + 2 * np.arange(n_inner) + 1

    def by_node(inner: Array, dtype: type) -> Array:
        return np.pad(inner, ((0, 0), (0, n_leaves)), constant_values=-1).ravel().astype(dtype)

    margins = steps / LOGITS_PER_MARGIN / len(rounds[0].steps)
    return Trees(
        splits=by_node(splits, np.int32),
        thresholds=by_node(thresholds, float),
        lower=by_node(lower, np.int32),
        higher=by_node(lower + 1, np.int32),
        values=Matrix.of(np.pad(margins, ((0, 0), (n_inner, 0), (0, 0))).reshape(-1, n_labels)),
        roots=roots,
        features=features,
        votes=False,
    )
