"""Rules that need one score for each label. Ties go to the lowest label."""

from dataclasses import dataclass

import numpy as np

from .._settings import top_count
from .._table import Array
from ._parts import Rule, Scores


@dataclass(frozen=True)
class Threshold(Rule, tag="threshold"):
    value: float
    keep_top: bool = False  # The best label is predicted whatever its score.

    @property
    def setting(self) -> float:
        return self.value

    def decide(self, scores: Scores) -> Array:
        chosen = scores.labels > self.value
        if self.keep_top:
            chosen[np.arange(len(chosen)), scores.labels.argmax(axis=1)] = True
        return chosen


@dataclass(frozen=True)
class TopLabels(Rule, tag="top_labels"):
    count: int

    @property
    def setting(self) -> str:
        return f"top-{self.count}"

    def decide(self, scores: Scores) -> Array:
        chosen = np.zeros(scores.labels.shape, dtype=bool)
        np.put_along_axis(chosen, best_first(scores.labels)[:, : self.count], True, axis=1)
        return chosen


def threshold_rule(setting: float | str, keep_top: bool = False) -> Threshold | TopLabels:
    """The rule for a number, or for "top-K"."""
    count = top_count(setting)
    return TopLabels(count) if count else Threshold(float(setting), keep_top)


def best_first(scores: Array) -> Array:
    return np.argsort(-scores, axis=1, kind="stable")
