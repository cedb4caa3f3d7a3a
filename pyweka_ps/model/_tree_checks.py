"""scikit-learn follows the indices of trees and sparse rows unchecked, so a file's are checked."""

from collections.abc import Callable, Iterable, Mapping
from types import ModuleType
from typing import TYPE_CHECKING

import numpy as np

from .._table import Array, Csr

if TYPE_CHECKING:
    from sklearn.ensemble._hist_gradient_boosting.predictor import TreePredictor
    from sklearn.neighbors import BallTree, KDTree
    from sklearn.tree._tree import Tree


def _are_within(indices: Array, end: int) -> bool:
    return bool(((indices >= 0) & (indices < end)).all())


def _lead_down(is_split: Array, left: Array, right: Array) -> bool:
    """Children come after their parent, so every path ends."""
    splits = np.flatnonzero(is_split)
    children = np.stack([left[splits], right[splits]])
    are_later = bool((children > splits).all())
    return len(is_split) > 0 and are_later and _are_within(children, len(is_split))


def _is_sound_tree(tree: "Tree", n_features: int) -> bool:
    if tree.node_count > tree.capacity:
        return False
    is_split = tree.children_left != -1
    return _lead_down(is_split, tree.children_left, tree.children_right) and _are_within(
        tree.feature[is_split], n_features
    )


def _is_sound_boosted_tree(tree: "TreePredictor", n_features: int) -> bool:
    nodes = tree.nodes
    splits = nodes[nodes["is_leaf"] == 0]
    bitsets = splits["bitset_idx"][splits["is_categorical"] != 0]
    return (
        _lead_down(nodes["is_leaf"] == 0, nodes["left"], nodes["right"])
        and _are_within(splits["feature_idx"], n_features)
        and _are_within(bitsets, len(tree.raw_left_cat_bitsets))
    )


def _is_sound_index(tree: "KDTree | BallTree", n_features: int) -> bool:
    """The children of node i are 2i + 1 and 2i + 2."""
    points, order, nodes, bounds = map(np.asarray, tree.get_arrays())
    ends = np.concatenate([nodes["idx_start"], nodes["idx_end"]])
    return (
        bounds.shape[1:] == (len(nodes), points.shape[1])
        and len(nodes) > 0
        and _are_within(order, len(points))
        and _are_within(ends, len(order) + 1)
        and _are_within(2 * np.flatnonzero(nodes["is_leaf"] == 0) + 2, len(nodes))
    )


def _is_sound_matrix(matrix: Csr, n_features: int) -> bool:
    matrix.check_format()  # It raises ValueError.
    return True


CHECKED_TYPES: Mapping[str, Callable[..., bool]] = {
    "scipy.sparse._csr.csr_matrix": _is_sound_matrix,
    "scipy.sparse._csr.csr_array": _is_sound_matrix,
    "sklearn.tree._tree.Tree": _is_sound_tree,
    "sklearn.ensemble._hist_gradient_boosting.predictor.TreePredictor": _is_sound_boosted_tree,
    "sklearn.neighbors._kd_tree.KDTree": _is_sound_index,
    "sklearn.neighbors._ball_tree.BallTree": _is_sound_index,
}


def check_trees(estimator: object) -> None:
    """Raises ValueError for a tree anywhere inside it that points outside itself or its rows."""
    pending, seen = [(estimator, 0)], set()
    while pending:
        part, n_features = pending.pop()
        if (id(part), n_features) in seen:
            continue
        seen.add((id(part), n_features))
        is_sound = CHECKED_TYPES.get(f"{type(part).__module__}.{type(part).__name__}")
        if is_sound and not is_sound(part, n_features):
            raise ValueError("a tree's nodes do not fit together")
        own = getattr(part, "__dict__", {}).get("n_features_in_")
        if own is not None:
            # An ensemble checks a row's length for its trees, which then do not.
            n_features = min(own, n_features) if hasattr(part, "tree_") and n_features else own
        elif hasattr(part, "steps"):
            n_features = 0  # A pipeline's steps change it.
        pending += [(each, n_features) for each in _inside(part)]


def _inside(part: object) -> Iterable[object]:
    if isinstance(part, Mapping):
        return part.values()
    if isinstance(part, list | tuple | set):
        return part
    if isinstance(part, np.ndarray):
        return part.ravel() if part.dtype == object else ()
    return () if isinstance(part, type | ModuleType) else getattr(part, "__dict__", {}).values()
