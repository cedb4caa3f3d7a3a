"""Measures, splits, tuning and significance."""

from ..model import Estimator as Estimator
from ._building import (
    build_estimator as build_estimator,
    changed_parameters as changed_parameters,
    imported as imported,
    named_parameters as named_parameters,
    parameters_of as parameters_of,
    with_learner_built as with_learner_built,
)
from ._compared import compared as compared
from ._facts import Facts as Facts, sentences_of as sentences_of
from ._filtered import (
    after_filters as after_filters,
    filters_apart as filters_apart,
    filters_like as filters_like,
    learns_from_labels as learns_from_labels,
)
from ._fitted_models import model_of_fitted as model_of_fitted
from ._folds import (
    FoldResult,
    Folds as Folds,
    evaluate_fold,
)
from ._foreign import trained_model as trained_model
from ._friedman import Ranking, friedman_test
from ._grid import Candidate as Candidate, Grid as Grid
from ._measure_names import (
    LOSSES as LOSSES,
    PRINTED_MEASURES as PRINTED_MEASURES,
    TITLES as TITLES,
    USUAL_MEASURES as USUAL_MEASURES,
    depths_of as depths_of,
    is_of_scores as is_of_scores,
    title_of as title_of,
)
from ._measures import (
    accuracy,
    measures,
    measures_of as measures_of,
    per_label,
    per_label_of as per_label_of,
)
from ._outcome import (
    Outcome as Outcome,
    TuningRecord as TuningRecord,
    outcome_of_fitted as outcome_of_fitted,
    spelled as spelled,
    tuning_record as tuning_record,
)
from ._protocol import Protocol as Protocol
from ._review import doubts as doubts
from ._significance import holm_corrected as holm_corrected, paired_t_test, wilcoxon_test
from ._splits import Split as Split, cross_validation, holdout
from ._tuning import (
    SharingTunedCV as SharingTunedCV,
    Trial,
    TunedCV,
    check_tuning as check_tuning,
    tuned_settings as tuned_settings,
)

__all__ = [
    "FoldResult",
    "Ranking",
    "Trial",
    "TunedCV",
    "accuracy",
    "cross_validation",
    "evaluate_fold",
    "friedman_test",
    "holdout",
    "measures",
    "paired_t_test",
    "per_label",
    "wilcoxon_test",
]
