"""Measures, splits, tuning and significance."""

from ._folds import (
    FoldResult,
    Folds as Folds,
    Outcome as Outcome,
    Split as Split,
    cross_validation,
    evaluate_fold,
    holdout,
    outcome_of_fitted as outcome_of_fitted,
    tuning_record as tuning_record,
)
from ._measures import LOSSES as LOSSES, TITLES as TITLES, accuracy, measures, per_label
from ._review import doubts as doubts
from ._significance import paired_t_test
from ._tuning import (
    SharingTunedCV as SharingTunedCV,
    Trial,
    TunedCV,
    check_tuning as check_tuning,
    tuned_settings as tuned_settings,
)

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
