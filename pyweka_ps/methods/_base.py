"""What all methods share: transform, learn, vote, threshold."""

from collections.abc import Iterator
from typing import Any, ClassVar, TypeVar

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.metrics import accuracy_score
from sklearn.model_selection import KFold
from sklearn.utils.validation import check_is_fitted

from .. import bridge
from .._errors import UnusableSettingError
from .._files import PathLike
from .._table import Array
from ..data._dataset import labelled_rows
from ._checks import generator, thread_count
from ._inputs import Schema, in_label_order, read_examples, read_for_prediction
from ._model_file import StoredModel, write_model
from ._problem import Problem
from ._thresholds import LEARNED, Threshold, check_threshold, decide, learn_threshold
from ._training import Trainer, check_engine
from ._voting import Member, Vote

SMO = "weka.classifiers.functions.SMO"
_THRESHOLD_FOLDS = 3
_CELLS_PER_BATCH = 2_000_000

M = TypeVar("M", bound="Method")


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


class Method(MultiLabelClassifier):
    """A subclass stores its settings, says how members vote, and makes the problems."""

    _name: ClassVar[str]
    _vote: ClassVar[Vote] = Vote()

    learner: Any
    engine: str
    n_jobs: int | None
    random_state: Any

    def _problems(self, Y: Array, random: np.random.RandomState) -> list[Problem]:
        raise NotImplementedError

    def _check_settings(self) -> None:
        check_engine(self.engine)
        thread_count(self.n_jobs)
        generator(self.random_state)
        check_threshold(self._threshold_setting())

    def _threshold_setting(self) -> Threshold:
        return getattr(self, "threshold", 0.5)

    def fit(self: M, X: Any, y: Any = None, sample_weight: Any = None) -> M:
        """Train the model.

        Parameters
        ----------
        X : array, sparse matrix, DataFrame, Dataset or Instances of shape (n_rows, n_features)
            NaN is a missing value. Categorical columns are nominal.
        y : array, sparse matrix or DataFrame of shape (n_rows, n_labels)
            0 and 1. Rows with NaN are left out. Optional when X holds the labels.
        sample_weight : array of shape (n_rows,), optional
            Weka's row weights. Rows of weight 0 are left out.
        """
        self._check_settings()
        return self._fit(self._trainer(X, y, sample_weight))

    def _trainer(self, X: Any, y: Any, sample_weight: Any) -> Trainer:
        return Trainer(read_examples(X, y, sample_weight), self.learner, self.engine, self.n_jobs)

    def _fit(self: M, trainer: Trainer) -> M:
        problems = self._problems(trainer.Y, generator(self.random_state))
        members = trainer.learn(problems)
        threshold = self._threshold_setting()
        if threshold in LEARNED:
            rows, scores = self._held_out_scores(trainer, problems, members)
            cardinality = trainer.Y.sum(axis=1).mean()
            threshold = learn_threshold(
                str(threshold), scores, trainer.Y[rows], cardinality, self._vote.keep_top
            )
        return self._set_fitted(trainer.schema, members, threshold)

    def _held_out_scores(
        self, trainer: Trainer, problems: list[Problem], members: list[Member]
    ) -> tuple[Array, Array]:
        """Training rows, and their scores from members that did not learn from them."""
        rows = np.arange(len(trainer.Y))
        if len(rows) >= _THRESHOLD_FOLDS:
            folds = KFold(_THRESHOLD_FOLDS, shuffle=True, random_state=generator(self.random_state))
            scores = np.zeros(trainer.Y.shape)
            try:
                for train, test in folds.split(rows):
                    learned = trainer.learn(self._problems_on(trainer.Y, train))
                    scores[test] = trainer.scores(self._vote, learned, test)
                return rows, scores
            except UnusableSettingError:
                pass
        return rows, trainer.scores(self._vote, members, rows)  # Too few rows to hold any out.

    def _problems_on(self, Y: Array, rows: Array) -> list[Problem]:
        return [each.on(rows) for each in self._problems(Y[rows], generator(self.random_state))]

    def _set_fitted(self: M, schema: Schema, members: list[Member], threshold: Threshold) -> M:
        self._schema = schema
        self.members_ = members
        self.threshold_ = threshold if isinstance(threshold, str) else float(threshold)
        self.engine_ = max((m._trained.engine for m in members), key=lambda e: e != "constant")
        self.label_names_ = [label.name for label in schema.labels]
        binary = schema.binary_classes
        self.classes_ = np.tile([0, 1], (len(schema.labels), 1)) if binary is None else binary
        self.n_features_in_ = len(schema.features)
        self.__dict__.pop("feature_names_in_", None)
        if schema.named:
            self.feature_names_in_ = np.array([c.name for c in schema.features], dtype=object)
        return self

    def _score_batches(self, X: Any) -> Iterator[Array]:
        check_is_fitted(self)
        table = read_for_prediction(X, self._schema, type(self).__name__)
        n_labels = len(self._schema.labels)
        cells_per_row = table.values.size // table.n_rows + n_labels + len(self.members_)
        step = max(1, _CELLS_PER_BATCH // cells_per_row)
        jobs = thread_count(self.n_jobs)
        for start in range(0, table.n_rows, step):
            batch = bridge.JavaTable(table.take(slice(start, start + step)))
            yield self._vote.scores(self.members_, batch, np.arange(batch.n_rows), n_labels, jobs)

    def _scores(self, X: Any) -> Array:
        return np.concatenate(list(self._score_batches(X)))

    def _decide(self, scores: Array) -> Array:
        return decide(scores, self.threshold_, self._vote.keep_top)

    def predict_proba(self, X: Any) -> Array:
        """Scores from 0 to 1, of shape (n_rows, n_labels). They are votes, not probabilities."""
        scores = self._scores(X)
        if self._schema.binary_classes is None:
            return scores
        return np.hstack([1 - scores, scores])[:, : len(self.classes_)]

    def predict(self, X: Any) -> Array:
        """The predicted labels: 0 and 1, of shape (n_rows, n_labels)."""
        chosen = np.concatenate([self._decide(scores) for scores in self._score_batches(X)])
        if self._schema.binary_classes is None:
            return chosen.astype(self._schema.dtype)
        return self._schema.binary_classes.take(chosen[:, 0].astype(int), mode="clip")

    def save(self, path: PathLike) -> None:
        """Write a model file for ``load_model``."""
        check_is_fitted(self)
        stored = StoredModel(
            self._name, self._plain_settings(), self._schema, self.members_, self.threshold_
        )
        write_model(path, stored)

    def _plain_settings(self) -> dict[str, Any]:
        return self.get_params(deep=False) | {"learner": bridge.command_line(self.learner)}

    # A python-weka-wrapper3 Classifier can be neither copied nor pickled; its command line can.

    def __sklearn_clone__(self: M) -> M:
        if not hasattr(self.learner, "to_commandline"):
            return super().__sklearn_clone__()
        return clone(type(self)(**self._plain_settings()))

    def __getstate__(self) -> dict[str, Any]:
        state = super().__getstate__()
        if hasattr(self.learner, "to_commandline"):
            return state | {"learner": bridge.command_line(self.learner)}
        return state
