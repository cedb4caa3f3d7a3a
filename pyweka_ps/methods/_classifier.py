"""scikit-learn's habits, for the methods and for what wraps them."""

from typing import TYPE_CHECKING

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from .. import bridge
from .._progress import progress_bar
from .._settings import Count
from ..data import Columns, MatrixLike, Rows, as_array, in_label_order
from ..labels import read_tag_lists
from ..model import Explanation, explanations

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


def _is_weka_object(value: object) -> bool:
    return hasattr(value, "to_commandline")


class SpellsWekaObjects(BaseEstimator):
    """A python-weka-wrapper3 object cannot be copied, pickled or shown; its command line can."""

    def __getstate__(self) -> dict[str, object]:
        return {
            name: bridge.command_line(value) if _is_weka_object(value) else value
            for name, value in super().__getstate__().items()
        }

    def __sklearn_clone__(self) -> BaseEstimator:
        spelled = object.__new__(type(self))
        spelled.__dict__.update(SpellsWekaObjects.__getstate__(self))
        return BaseEstimator.__sklearn_clone__(spelled)

    def __repr__(self, N_CHAR_MAX: int = 700) -> str:
        shown = clone(self) if any(map(_is_weka_object, self.get_params().values())) else self
        return BaseEstimator.__repr__(shown, N_CHAR_MAX)


def remember_features(estimator: BaseEstimator, columns: Columns) -> None:
    """Sets the attributes by which scikit-learn knows what an estimator was fitted on."""
    estimator.n_features_in_ = len(columns.features)
    estimator.__dict__.pop("feature_names_in_", None)
    if columns.named:
        estimator.feature_names_in_ = np.array([c.name for c in columns.features], dtype=object)


class MultiLabelClassifier(ClassifierMixin, SpellsWekaObjects):
    def _remember(self, columns: Columns) -> None:
        self.label_names_ = [label.name for label in columns.labels]
        binary = columns.binary_classes
        self.classes_ = np.tile([0, 1], (len(columns.labels), 1)) if binary is None else binary
        remember_features(self, columns)

    def _columns(self) -> Columns:
        return self.model_.columns

    def score(self, X: Rows, y: MatrixLike, sample_weight: "ArrayLike | None" = None) -> float:
        """The share of rows predicted exactly, as everywhere in scikit-learn.

        Only the known cells count. The paper's accuracy is ``pyweka_ps.evaluation.accuracy``.
        """
        check_is_fitted(self)
        if read_tag_lists(y, self.label_names_) is None and as_array(y).ndim == 1:
            return super().score(X, y, sample_weight)
        truth = in_label_order(y, self.label_names_)
        rows = truth.tagged_rows("the test data")
        weights = None if sample_weight is None else np.asarray(sample_weight)[rows]
        predicted = np.pad(
            self.predict(X), [(0, 0), (0, len(truth.header) - len(self.label_names_))]
        )
        is_right = (predicted == truth.on) | ~truth.known
        return float(np.average(is_right[rows].all(axis=1), weights=weights))

    def predict_tags(self, X: Rows, **options: float | None) -> list[list[str]]:
        """The names of each row's predicted labels. ``options`` are those of ``predict``."""
        chosen = np.asarray(self.predict(X, **options))
        if chosen.ndim == 1:
            return [[str(value)] for value in chosen]
        return [[self.label_names_[label] for label in np.flatnonzero(row)] for row in chosen]

    def explain(self, X: Rows, top: int = 5) -> list[dict[str, Explanation]]:
        """For each row and each tag predicted for it, what speaks most for and against that tag.

        An effect is a sampled Shapley value: what a word or a feature adds to the tag's score, on
        average over several orders of putting the row together. It is not a weight of the model.

        Returns
        -------
        list of dict
            For each row, an ``Explanation`` by tag. It has up to ``top`` reasons on each side.
        """
        Count("top", least=1).check(top)
        method: BaseEstimator = getattr(self, "best_estimator_", self)
        with progress_bar("Explaining", or_lines=True) as show:
            return list(explanations(self.model_, X, int(top), method.n_jobs, show))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.allow_nan = True
        tags.target_tags.multi_output = tags.classifier_tags.multi_label = True
        tags.classifier_tags.multi_class = False
        return tags
