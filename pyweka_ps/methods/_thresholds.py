"""From scores to label sets, and the choice of the threshold."""

import re
from numbers import Real
from typing import Any

import numpy as np

from .._errors import InputError
from .._table import Array

Threshold = float | str
LEARNED = ("auto", "cardinality")


def top_count(threshold: Any) -> int | None:
    """The k of "top-k"."""
    top = re.fullmatch(r"top-([1-9]\d{0,8})", threshold) if isinstance(threshold, str) else None
    return int(top[1]) if top else None


def check_threshold(threshold: Any) -> None:
    is_number = isinstance(threshold, Real) and 0 <= float(threshold) <= 1
    is_word = isinstance(threshold, str) and (threshold in LEARNED or top_count(threshold))
    if not (is_number or is_word):
        raise InputError(
            "threshold must be a number from 0 to 1, 'auto', 'cardinality' or a count such as "
            f"'top-3', not {threshold!r}."
        )


def decide(scores: Array, threshold: Threshold, keep_top: bool = False) -> Array:
    """Each row's labels, from that row's scores alone. Ties go to the lowest label."""
    if count := top_count(threshold):
        chosen = np.zeros(scores.shape, dtype=bool)
        np.put_along_axis(chosen, _best_first(scores)[:, :count], True, axis=1)
        return chosen
    chosen = scores > float(threshold)
    if keep_top:
        chosen[np.arange(len(scores)), scores.argmax(axis=1)] = True
    return chosen


def jaccard(shared: Array, either: Array) -> Array:
    """The paper's accuracy for each row. Two empty sets agree."""
    return np.where(either > 0, shared / np.maximum(either, 1), 1.0)


def learn_threshold(
    rule: str, scores: Array, Y: Array, cardinality: float, keep_top: bool
) -> float:
    """The best threshold on held-out scores, found by lowering it past one score at a time."""
    order = _best_first(scores)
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


def _best_first(scores: Array) -> Array:
    return np.argsort(-scores, axis=1, kind="stable")
