"""scikit-learn's habits, for the methods and for what wraps them."""

from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.metrics import accuracy_score
from sklearn.utils.validation import check_is_fitted

from .. import bridge
from ..data import in_label_order, labelled_rows


def _is_weka_object(value: object) -> bool:
    return hasattr(value, "to_commandline")


class MultiLabelClassifier(ClassifierMixin, BaseEstimator):
    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of rows predicted exactly, as everywhere in scikit-learn.

        The paper's accuracy is ``pyweka_ps.evaluation.accuracy``.
        """
        check_is_fitted(self)
        if np.ndim(y) == 1:
            return super().score(X, y, sample_weight)
        truth = in_label_order(y, self.label_names_)
        rows = labelled_rows(truth, "the test data")
        weights = None if sample_weight is None else np.asarray(sample_weight)[rows]
        predicted = self.predict(X)[rows]
        return float(accuracy_score(truth[rows] == 1, predicted == 1, sample_weight=weights))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.allow_nan = True
        tags.target_tags.multi_output = tags.classifier_tags.multi_label = True
        tags.classifier_tags.multi_class = False
        return tags

    # A python-weka-wrapper3 Classifier cannot be copied, pickled or shown; its command line can.

    def __getstate__(self) -> dict[str, Any]:
        return {
            name: bridge.command_line(value) if _is_weka_object(value) else value
            for name, value in super().__getstate__().items()
        }

    def __sklearn_clone__(self) -> Any:
        spelled = object.__new__(type(self))
        spelled.__dict__.update(MultiLabelClassifier.__getstate__(self))
        return BaseEstimator.__sklearn_clone__(spelled)

    def __repr__(self, N_CHAR_MAX: int = 700) -> str:
        shown = clone(self) if any(map(_is_weka_object, self.get_params().values())) else self
        return BaseEstimator.__repr__(shown, N_CHAR_MAX)
