"""Telling a single-label classifier, which needs a copy for each label, from other estimators."""

import re
import warnings
from typing import Any

import numpy as np
from sklearn.base import ClassifierMixin, clone

from .._table import Array
from ..learning import parts_of
from ..methods import MultiLabelClassifier
from ..model import Estimator

# How scikit-learn's checks of y, which other libraries call too, refuse several labels.
ONE_LABEL_ONLY = re.compile(
    r"(?i)should be a 1d array|multilabel and multi-output .* not supported"
)


def copy_for_each_label(estimator: Estimator) -> Estimator | None:
    """The wrapper that a single-label classifier needs, or None for any other estimator."""
    from sklearn.multiclass import OneVsRestClassifier
    from sklearn.multioutput import MultiOutputClassifier

    # A search for each label would score its candidates by another measure.
    if has_search(estimator):
        return None
    holds_a_method = any(isinstance(part, MultiLabelClassifier) for part in parts_of(estimator))
    if holds_a_method or not _is_single_label(last_step(estimator)):
        return None
    has_scores = hasattr(estimator, "predict_proba") or hasattr(estimator, "decision_function")
    return (OneVsRestClassifier if has_scores else MultiOutputClassifier)(estimator)


def last_step(estimator: Any) -> object:
    steps = getattr(estimator, "steps", None)
    return last_step(steps[-1][1]) if steps else estimator


def has_search(estimator: object) -> bool:
    grids = "param_grid", "param_distributions"
    return any(hasattr(part, name) for part in parts_of(estimator) for name in grids)


def _is_single_label(classifier: Any) -> bool:
    """Whether it refuses several labels as such, and learns one.

    A class that declares nothing has the tags of a single-label classifier, whatever it is. So
    tags only rule one out, and a toy problem decides the rest.
    """
    if not (isinstance(classifier, ClassifierMixin) and hasattr(classifier, "get_params")):
        return False
    tags = classifier.__sklearn_tags__()
    if tags.target_tags.multi_output or getattr(tags.classifier_tags, "multi_label", False):
        return False
    X = np.random.RandomState(0).rand(60, 4)
    Y = (X[:, :2] > 0.5).astype(int)
    refuses_several = ONE_LABEL_ONLY.search(_fault_in_fit(classifier, X, Y))
    return bool(refuses_several) and not _fault_in_fit(classifier, X, Y[:, 0])


def _fault_in_fit(classifier: Any, X: Array, y: Array) -> str:
    """Any fault that makes it no single-label classifier is raised again by the real fit."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            clone(classifier, safe=False).fit(X, y)
    except Exception as fault:
        return f"{type(fault).__name__}: {fault}"
    return ""
