"""Fitting the rule that turns the mixture's probabilities into labels."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from .._table import Array
from ..model import CUTS, BestExpected, Mixture, Opinion, precision_bounds
from ._held_out import HeldOut
from ._training_set import TrainingSet

_LEAST_THRESHOLD = 0.05  # Below it, the best F1 of a hopeless label comes from always giving it.


def fit_rule(
    training: TrainingSet, mixture: Mixture, opinions: Sequence[Opinion], objective: str
) -> BestExpected:
    chances = mixture.weigh(opinions).labels
    by_label = np.array([_f1_threshold(each) for each in chances.T])
    most_labels = math.ceil(training.expected_labels.sum(axis=1).max())
    return BestExpected(objective, most_labels, _f1_threshold(chances.ravel()), by_label)


def with_precisions(rule: BestExpected, rows: HeldOut) -> BestExpected:
    return replace(rule, cuts=CUTS, precisions=precision_bounds(rows.chances, rows.Y, rows.weights))


def _f1_threshold(chances: Array) -> float:
    """Half the best F1 that these probabilities promise (Lipton, Elkan and Naryanaswamy 2014)."""
    hits = np.sort(chances)[::-1].cumsum()
    return max(float((hits / (np.arange(len(hits)) + 1 + hits[-1])).max()), _LEAST_THRESHOLD)
