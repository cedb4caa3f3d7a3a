"""Extremely randomised trees over all labels, which vote for whole sets."""

from functools import partial, reduce
from operator import add
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.tree import ExtraTreeRegressor

from .._table import Array, Csr
from ..model import Matrix, Opinion, Trees
from ._fitting import FittedExpert, Plan
from ._training_set import FOLDS, TrainingSet

_MOST_ROUNDS, _FEWEST_ROUNDS = 30, 10  # Of one tree for each fold.
_ROWS_TIMES_ROUNDS = 30_000  # With more rows, each tree says more.
_LABELS_PER_ROUND = 40  # With more labels, it says less of each.
_MOST_OUTPUTS = 16
_ROWS_PER_LEAF_ROW = 4000  # Leaves grow with the rows, so that the model does not.


class _Round(NamedTuple):
    """Its trees' nodes are numbered through."""

    nodes: Array  # Each one's feature, threshold and two children.
    sizes: Array  # Each tree's number of nodes.
    shares: Csr  # Of the known sets and the labels, in each leaf.
    held_out: Array  # Each validation row's leaf in the tree that did not see it.


def plan_forest(training: TrainingSet) -> Plan[_Round]:
    (n_rows, n_labels), n_groups = training.Y.shape, training.n_groups
    features, X = training.dense(~training.terms)
    labels = training.expected_labels
    wanted = max(_ROWS_TIMES_ROUNDS // n_rows, n_labels // _LABELS_PER_ROUND, _FEWEST_ROUNDS)
    n_rounds = min(wanted, _MOST_ROUNDS)

    def grow(number: int) -> _Round:
        random = np.random.RandomState([training.seed, number])
        fold_of = random.permutation(n_groups)[training.groups] % FOLDS
        grower = ExtraTreeRegressor(
            max_features="sqrt",
            min_samples_leaf=1 + n_rows // _ROWS_PER_LEAF_ROW,
            random_state=random,
        )
        is_seen, trees = (fold_of != np.c_[:FOLDS]) | (n_groups == 1), []
        for seen in is_seen:
            # Random projections, after Joly, Geurts and Wehenkel (2014).
            few = n_labels <= _MOST_OUTPUTS
            outputs = labels @ (np.eye(n_labels) if few else random.randn(n_labels, _MOST_OUTPUTS))
            trees.append(grower.fit(X, outputs, training.weights * seen, check_input=False).tree_)
        sizes = np.array([tree.node_count for tree in trees])
        leaves = np.array([tree.apply(X) for tree in trees]) + np.c_[sizes.cumsum() - sizes]
        nodes = [np.c_[t.feature, t.threshold, t.children_left, t.children_right] for t in trees]
        shares = training.shares(leaves[is_seen], np.nonzero(is_seen)[1], sizes.sum())
        held_out = leaves[fold_of, np.arange(n_rows)][: training.n_validation]
        return _Round(np.vstack(nodes), sizes, shares.astype(np.float32), held_out)

    def finish(rounds: list[_Round]) -> FittedExpert:
        votes = reduce(add, (each.shares[each.held_out] for each in rounds)).toarray() / n_rounds
        return FittedExpert(
            _joined(rounds, features), {"Forest": Opinion.of_shares(votes, n_labels)}
        )

    return Plan([partial(grow, number) for number in range(n_rounds)], finish)


def _joined(rounds: list[_Round], features: Array) -> Trees:
    sizes = np.concatenate([each.sizes for each in rounds])
    roots = sizes.cumsum() - sizes
    splits, thresholds, *children = np.vstack([each.nodes for each in rounds]).T
    lower, higher = (
        np.where(c < 0, -1, c + roots.repeat(sizes)).astype(np.int32) for c in children
    )
    values = sparse.vstack([each.shares for each in rounds])
    values.data /= len(sizes)
    by_node = splits.astype(np.int32), thresholds.copy(), lower, higher
    return Trees(*by_node, Matrix.of(values), roots, features, votes=True)
