"""Experts made of trees, for the thresholds and interactions that kernels blur."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse
from scipy.special import expit
from sklearn.tree import DecisionTreeRegressor, ExtraTreeRegressor

from .._table import Array, Csr
from ..model import LOGITS_PER_MARGIN, Matrix, Opinion, Trees
from ._fitting import FittedExpert, Workers
from ._training_set import FOLDS, TrainingSet

if TYPE_CHECKING:
    from sklearn.tree._tree import Tree

_MOST_CELLS = 50_000_000
_MOST_FEATURES = 5000

_FOREST_ROUNDS = 30  # Of one tree for each fold.
_MOST_OUTPUTS = 16
_ROWS_PER_LEAF_ROW = 4000  # Leaves grow with the rows, so that the model does not.

_ROUNDS_PER_LABEL, _FEWEST_ROUNDS, _MOST_ROUNDS = 6, 80, 150
_LEAVES, _FEATURES_TRIED, _ROWS_TRIED = 10, 40, 2000
_STEP = 0.5
_DOUBT = 4  # A step of two standard errors is halved.


def fit_forest(training: TrainingSet, workers: Workers) -> FittedExpert:
    """Extremely randomised trees over all labels, which vote for whole sets."""
    n_rows, n_labels = training.Y.shape
    features, X = _dense(training, ~training.terms)
    n_trees, n_groups = _FOREST_ROUNDS * FOLDS, training.n_groups
    labels = training.expected_labels.toarray()

    def grow(number: int) -> tuple[Array, Csr, Array, sparse.coo_matrix]:
        """A tree, its leaves' shares, the validation rows that it did not see, and their shares."""
        dealt = np.random.default_rng([training.seed, number // FOLDS]).permutation(n_groups)
        fold_of = dealt[training.groups] % FOLDS
        is_seen = (fold_of != number % FOLDS) | (n_groups == 1)
        random = np.random.RandomState([training.seed, number])
        outputs = labels
        if n_labels > _MOST_OUTPUTS:  # Random projections, after Joly, Geurts and Wehenkel (2014).
            outputs = outputs @ random.randn(n_labels, _MOST_OUTPUTS)
        least = 1 + n_rows // _ROWS_PER_LEAF_ROW
        grower = ExtraTreeRegressor(
            max_features="sqrt", min_samples_leaf=least, random_state=random
        )
        tree = grower.fit(X, outputs, training.weights * is_seen, check_input=False).tree_
        leaves, seen = tree.apply(X), np.flatnonzero(is_seen)
        shares = training.shares(leaves[seen], seen, tree.node_count)
        unseen = np.flatnonzero(fold_of[: training.n_validation] == number % FOLDS)
        return _nodes(tree), shares / n_trees, unseen, shares[leaves[unseen]].tocoo()

    trees = []
    held_out = np.zeros((training.n_validation, training.targets.shape[1]))
    for nodes, shares, unseen, votes in workers.map(grow, range(n_trees)):
        trees.append((nodes, shares))
        held_out[unseen[votes.row], votes.col] += votes.data / _FOREST_ROUNDS
        workers.advance(1 / n_trees)
    opinion = Opinion.of_shares(held_out, n_labels)
    return FittedExpert(_joined(trees, features, votes=True), {"Forest": opinion})


def fit_boosting(training: TrainingSet, workers: Workers) -> FittedExpert:
    """Each fold has its own sequence of trees, and a new row gets their mean."""
    features, X = _dense(training, ~training.counted)
    folds = training.folds()
    boosters = [_Booster(training, X, rows, number) for number, (rows, _) in enumerate(folds)]
    rounds = min(max(_ROUNDS_PER_LABEL * training.Y.shape[1], _FEWEST_ROUNDS), _MOST_ROUNDS)
    trees = []
    for _ in range(rounds):
        for nodes, steps in workers.map(_Booster.grow, boosters):
            trees.append((nodes, sparse.csr_matrix(steps / LOGITS_PER_MARGIN / len(folds))))
        workers.advance(1 / rounds)
    held_out = np.vstack([b.log_odds[rows] for b, (_, rows) in zip(boosters, folds, strict=True)])
    opinion = Opinion(held_out / LOGITS_PER_MARGIN)
    return FittedExpert(_joined(trees, features, votes=False), {"Boosted trees": opinion})


class _Booster:
    """Each tree is grown for one label's errors. All labels take Newton steps in its leaves.

    With a leaf's summed errors g and curvatures h, Newton's step is g / h. It is shrunk by
    z^2 / (z^2 + _DOUBT), where z^2 = g^2 / h is the square of its size in standard errors.
    """

    def __init__(self, training: TrainingSet, X: Array, rows: Array, number: int) -> None:
        self._X, self._rows = X, rows
        self._Y, self._weights = training.Y[rows], training.weights[rows]
        self._known = training.known[rows]
        self._random = np.random.RandomState([training.seed, number, 0])
        self._start = training.base_log_odds(rows)
        self.log_odds = np.zeros(training.Y.shape, dtype=np.float32)

    def grow(self) -> tuple[Array, Array]:
        """The next tree, and what each of its nodes adds to the log odds."""
        chances = expit(self.log_odds[self._rows] + self._start)
        errors = (self._Y - chances) * self._known
        losses = np.einsum("ij,ij->j", errors, errors) + 1e-12
        label = self._random.choice(len(losses), p=losses / losses.sum())
        order = self._random.permutation(len(errors))
        is_known = self._known[order, label]
        tried = (order[is_known] if is_known.any() else order)[:_ROWS_TRIED]
        grower = DecisionTreeRegressor(
            max_features=min(self._X.shape[1], _FEATURES_TRIED),
            max_leaf_nodes=_LEAVES,
            min_samples_leaf=3,
            random_state=self._random,
        )
        sample = self._X[self._rows[tried]], errors[tried, label], self._weights[tried]
        tree = grower.fit(*sample, check_input=False).tree_
        leaves = tree.apply(self._X)
        places = leaves[self._rows], np.arange(len(errors))
        within = sparse.csr_matrix((self._weights, places), (tree.node_count, len(errors)))
        slopes, curvatures = within @ errors, within @ (chances * (1 - chances) * self._known) + 1
        steps = _STEP * slopes**3 / curvatures / (slopes**2 + _DOUBT * curvatures) + self._start
        self.log_odds += steps[leaves]
        self._start = np.zeros_like(self._start)  # The first tree holds it.
        return _nodes(tree), steps


def _dense(training: TrainingSet, usable: Array) -> tuple[Array, Array]:
    """The usable features that are most often filled, and their values."""
    filled = training.features.getnnz(axis=0) * usable
    most = min(np.count_nonzero(filled), _MOST_FEATURES, _MOST_CELLS // len(training.Y))
    features = np.sort(np.argsort(-filled, kind="stable")[: max(most, 1)])
    return features, training.features[:, features].astype(np.float32).toarray(order="F")


def _nodes(tree: "Tree") -> Array:
    return np.c_[tree.feature, tree.threshold, tree.children_left, tree.children_right]


def _joined(trees: Sequence[tuple[Array, Csr]], features: Array, votes: bool) -> Trees:
    nodes, values = zip(*trees, strict=True)
    sizes = np.array([len(each) for each in nodes])
    roots = sizes.cumsum() - sizes
    splits, thresholds, *children = np.vstack(nodes).T
    lower, higher = (
        np.where(c < 0, -1, c + roots.repeat(sizes)).astype(np.int32) for c in children
    )
    by_node = splits.astype(np.int32), thresholds.copy(), lower, higher
    return Trees(*by_node, Matrix.of(sparse.vstack(values)), roots, features, votes)
