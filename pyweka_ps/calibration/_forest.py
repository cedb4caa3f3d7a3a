"""Extremely randomised trees over all labels, for thresholds and interactions that kernels blur."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.tree import ExtraTreeRegressor

from .._table import Array
from ..model import Forest, Matrix, Opinion
from ._lesson import FOLDS, Learned, Lesson

_ROUNDS = 30  # Of one tree for each fold.
_MOST_OUTPUTS = 16
_MOST_CELLS = 50_000_000
_MOST_FEATURES = 5000
_ROWS_PER_LEAF_ROW = 4000  # Leaves grow with the rows, so that the model does not.


def learn_forest(lesson: Lesson) -> Learned:
    n_rows, n_labels = lesson.Y.shape
    filled = lesson.features.getnnz(axis=0) * ~lesson.terms
    most = min(np.count_nonzero(filled), _MOST_FEATURES, _MOST_CELLS // n_rows)
    features = np.sort(np.argsort(-filled, kind="stable")[: max(most, 1)])
    X = lesson.features[:, features].astype(np.float32).toarray(order="F")

    def grow(number: int) -> tuple[Any, Any, Array, Any]:
        """A tree, its leaves' shares, the judged rows that it did not see, and their shares."""
        fold_of = np.random.default_rng([lesson.seed, number // FOLDS]).permutation(n_rows) % FOLDS
        is_seen = (fold_of != number % FOLDS) | (n_rows == 1)
        random = np.random.RandomState([lesson.seed, number])
        outputs = lesson.Y.astype(float)
        if n_labels > _MOST_OUTPUTS:  # Random projections, after Joly, Geurts and Wehenkel (2014).
            outputs = outputs @ random.randn(n_labels, _MOST_OUTPUTS)
        tree = (
            ExtraTreeRegressor(
                max_features="sqrt",
                min_samples_leaf=1 + n_rows // _ROWS_PER_LEAF_ROW,
                random_state=random,
            )
            .fit(X, outputs, lesson.weights * is_seen, check_input=False)
            .tree_
        )
        leaves, seen = tree.apply(X), np.flatnonzero(is_seen)
        shares = lesson.shares(leaves[seen], seen, tree.node_count)
        unseen = np.flatnonzero(fold_of[: lesson.n_judged] == number % FOLDS)
        nodes = np.c_[tree.feature, tree.threshold, tree.children_left, tree.children_right]
        return nodes, shares, unseen, shares[leaves[unseen]].tocoo()

    trees, leaf_shares = [], []
    held_out = np.zeros((lesson.n_judged, lesson.targets.shape[1]))
    for nodes, shares, unseen, votes in lesson.on_threads(grow, range(_ROUNDS * FOLDS)):
        trees.append(nodes)
        leaf_shares.append(shares)
        held_out[unseen[votes.row], votes.col] += votes.data / _ROUNDS
        lesson.advance(1 / (_ROUNDS * FOLDS))
    sizes = np.array([len(nodes) for nodes in trees])
    roots = sizes.cumsum() - sizes
    splits, thresholds, *children = np.vstack(trees).T
    lower, higher = (
        np.where(c < 0, -1, c + roots.repeat(sizes)).astype(np.int32) for c in children
    )
    forest = Forest(
        *(splits.astype(np.int32), thresholds.copy(), lower, higher),
        *(Matrix.of(sparse.vstack(leaf_shares)), roots, features),
    )
    return Learned(forest, {"Forest": Opinion.of_shares(held_out, n_labels)})
