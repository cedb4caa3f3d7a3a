"""Choosing a threshold on held-out scores."""

import numpy as np

from .._table import Array
from ..model import Scores, best_first, threshold_rule


def decide(scores: Array, threshold: float | str, keep_top: bool = False) -> Array:
    return threshold_rule(threshold, keep_top).decide(Scores(scores))


def jaccard(shared: Array, either: Array) -> Array:
    """The paper's accuracy for each row. Two empty sets agree."""
    return np.where(either > 0, shared / np.maximum(either, 1), 1.0)


def learn_threshold(
    rule: str, scores: Array, Y: Array, cardinality: float, keep_top: bool
) -> float:
    """The best threshold on held-out scores, found by lowering it past one score at a time."""
    order = best_first(scores)
    ranked = np.take_along_axis(scores, order, axis=1)
    hits = np.pad(np.take_along_axis(Y, order, axis=1).cumsum(axis=1), ((0, 0), (1, 0)))
    accuracy = jaccard(hits, hits[:, -1:] + np.arange(hits.shape[1]) - hits)
    in_play = ranked > 0
    in_play[:, 0] &= not keep_top
    levels, level_of = np.unique(-ranked[in_play], return_inverse=True)
    if rule == "auto":
        gains = np.bincount(level_of, np.diff(accuracy, axis=1)[in_play], len(levels))
        merit = np.append(0, gains.cumsum()).round(9)
    else:
        predicted = np.append(0, np.bincount(level_of, minlength=len(levels)).cumsum())
        merit = -abs(predicted / len(Y) + keep_top - cardinality)
    edges = np.concatenate([[1], -levels, [0]])
    best = merit.argmax()
    return float(edges[best] + edges[best + 1]) / 2
