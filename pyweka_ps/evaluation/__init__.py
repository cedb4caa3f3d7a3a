"""Measures, splits, tuning and significance."""

from ._folds import FoldResult, cross_validation, evaluate_fold, holdout
from ._measures import accuracy, measures, per_label
from ._significance import paired_t_test
from ._tuning import Trial, TunedCV

__all__ = [
    "FoldResult",
    "Trial",
    "TunedCV",
    "accuracy",
    "cross_validation",
    "evaluate_fold",
    "holdout",
    "measures",
    "paired_t_test",
    "per_label",
]
