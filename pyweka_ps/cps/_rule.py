"""Fitting the rule that turns the mixture's probabilities into labels."""

import math

import numpy as np

from .._table import Array
from ..model import CUTS, BestExpected, TagRules, precision_bounds
from ._held_out import HeldOut
from ._training_set import TrainingSet

_LEAST_THRESHOLD = 0.05  # Below it, the best F1 of a hopeless label comes from always giving it.


def fit_rule(
    training: TrainingSet, rows: HeldOut, objective: str, tag_rules: TagRules | None = None
) -> BestExpected:
    chances = rows.chances
    for_cut = tag_rules.for_cut(chances) if tag_rules else chances
    return BestExpected(
        objective,
        most_labels=math.ceil(training.expected_labels.sum(axis=1).max()),
        micro_threshold=_f1_threshold(chances.ravel()),
        macro_thresholds=np.array([_f1_threshold(each) for each in chances.T]),
        cuts=CUTS,
        precisions=precision_bounds(for_cut, rows.labels, rows.weights),
    )


def _f1_threshold(chances: Array) -> float:
    """Half the best F1 that these probabilities promise (Lipton, Elkan and Naryanaswamy 2014)."""
    hits = np.sort(chances)[::-1].cumsum()
    return max(float((hits / (np.arange(len(hits)) + 1 + hits[-1])).max()), _LEAST_THRESHOLD)
