"""The multi-label methods, as scikit-learn estimators, and what a new one is written with."""

from .._settings import Choice, Count, Number
from ..learning import Problem
from ._base import (
    BY_SHORT_NAME as BY_SHORT_NAME,
    Method,
    check_settings as check_settings,
    fit_with as fit_with,
    own_predictions as own_predictions,
    problems_on as problems_on,
    trainer_for as trainer_for,
    whole_model as whole_model,
)
from ._binary_relevance import BinaryRelevance
from ._calibrated_pruned_sets import CalibratedPrunedSets, fit_holding_out as fit_holding_out
from ._classifier import MultiLabelClassifier as MultiLabelClassifier
from ._classifier_chain import ClassifierChain
from ._ensemble_classifier_chains import EnsembleClassifierChains
from ._ensemble_pruned_sets import EnsemblePrunedSets
from ._label_clustering import LabelClustering
from ._label_powerset import LabelPowerset
from ._label_ranking import LabelRanking
from ._pruned_sets import PrunedSets
from ._rakel import RAkEL
from ._registry import (
    LoadedModel as LoadedModel,
    estimator_of as estimator_of,
    load_model,
    make_method as make_method,
)
from ._weka_filter import WekaFilter

__all__ = [
    "BinaryRelevance",
    "CalibratedPrunedSets",
    "Choice",
    "ClassifierChain",
    "Count",
    "EnsembleClassifierChains",
    "EnsemblePrunedSets",
    "LabelClustering",
    "LabelPowerset",
    "LabelRanking",
    "Method",
    "Number",
    "Problem",
    "PrunedSets",
    "RAkEL",
    "WekaFilter",
    "load_model",
]
