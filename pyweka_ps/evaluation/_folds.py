"""Training and testing any estimator on folds."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from sklearn.base import clone

from .._table import Array
from ..data import Answers, Dataset, has_all_labels, in_label_order, labelled
from ..methods import Method, MultiLabelClassifier, own_predictions
from ..model import WekaMember
from ._foreign import Foreign
from ._measures import measures
from ._splits import Split, cross_validation, holdout


@dataclass(frozen=True, eq=False)
class FoldResult:
    model: Any  # The fitted method; under tuning, the one with the chosen settings.
    tuning: Any  # The fitted TunedCV, or None.
    predicted: Array
    scores: Array
    metrics: dict[str, float]
    fit_seconds: float  # Tuning included.
    predict_seconds: float


def evaluate_fold(estimator: Any, train: Dataset, test: Dataset) -> FoldResult:
    """Fit a copy of an estimator, and measure it on the test rows.

    It may be ours, a ``MekaClassifier``, or anything else with ``fit(X, Y)`` and ``predict(X)``.
    """
    fitted, seconds = _fitted(estimator, train)
    answers, metrics, predict_seconds = _tested(fitted, test)
    model = fitted.estimator if isinstance(fitted, Foreign) else _chosen(fitted)
    search = None if isinstance(fitted, Foreign) or model is fitted else fitted
    return FoldResult(model, search, *answers[:2], metrics, seconds, predict_seconds)


def _fitted(estimator: Any, train: Dataset, groups: Array | None = None) -> tuple[Any, float]:
    started = time.perf_counter()
    is_ours = isinstance(estimator, MultiLabelClassifier)
    fitted = clone(estimator).fit(train) if is_ours else Foreign(estimator).fit(train, groups)
    return fitted, time.perf_counter() - started


def _chosen(fitted: Any) -> Any:
    return getattr(fitted, "best_estimator_", fitted)


def _tested(
    fitted: Any, test: Dataset, confidence: bool = False, n_more: int = 0
) -> tuple[Answers, dict[str, float], float]:
    started = time.perf_counter()
    method = _chosen(fitted)
    if isinstance(method, MultiLabelClassifier) and own_predictions(method):
        answers = Answers(method.predict(test.X).astype(int), method.predict_proba(test.X))
    elif isinstance(method, Method):
        answers = method.model_.answers(test.X, method.n_jobs, confidence)
    else:
        answers = method.answers(test.X)
    seconds = time.perf_counter() - started
    names = method.label_names_
    if n_more:
        labels, scores = (np.pad(each, ((0, 0), (0, n_more))) for each in answers[:2])
        answers, names = Answers(labels, scores, answers.confidence), test.label_names
    metrics = measures(in_label_order(test.Y, names), answers.labels, answers.scores)
    if _gives_margins(method):
        metrics.pop("log_loss", None)
    return answers, metrics, seconds


def _gives_margins(fitted: Any) -> bool:
    return isinstance(fitted, Foreign) and fitted.gives_margins


def outcome_of_fitted(fitted: Any, test: Dataset, confidence: bool) -> "Outcome":
    """The test set may have more labels, after the model's own. They count as missed."""
    n_more = test.Y.shape[1] - len(fitted.label_names_)
    return Outcome.of(fitted, 0, *_tested(fitted, test, confidence, n_more))


@dataclass(frozen=True, eq=False)
class Outcome:
    """What is kept of a fold. Its model is not, since that would share the heap with the next."""

    answers: Answers
    metrics: dict[str, float]
    fit_seconds: float  # Tuning included.
    predict_seconds: float
    build_seconds: float  # Of the final model alone.
    engine: str
    tuning: dict[str, Any] | None = None
    gives_margins: bool = False
    # Only our own methods have these.
    settings: dict[str, Any] = field(default_factory=dict)  # With the threshold that was used.
    rows_made: int | None = None
    classes: int | None = None

    @staticmethod
    def of(
        fitted: Any, fit_seconds: float, answers: Answers, metrics: dict[str, float], seconds: float
    ) -> "Outcome":
        measured, method = (answers, metrics, fit_seconds, seconds), _chosen(fitted)
        if isinstance(fitted, Foreign):
            inner = fitted.estimator
            chosen = getattr(inner, "best_params_", None)
            return Outcome(
                *(*measured, getattr(inner, "refit_time_", fit_seconds)),
                type(inner).__module__.partition(".")[0],
                chosen and {"chosen": {k: spelled(v) for k, v in chosen.items()}, "trials": []},
                fitted.gives_margins,
            )
        if not isinstance(method, Method):
            return Outcome(*measured, fit_seconds, method.engine_)
        settings = {k: spelled(v) for k, v in method.get_params().items() if k != "n_jobs"}
        members = [member for member in method.members_ if isinstance(member, WekaMember)]
        return Outcome(
            *(*measured, getattr(fitted, "refit_seconds_", fit_seconds), method.engine_),
            None if method is fitted else tuning_record(fitted),
            settings=settings
            | ({"threshold": method.threshold_} if "threshold" in settings else {}),
            rows_made=sum(member.n_rows for member in members),
            classes=max((member.n_classes for member in members), default=0),
        )


def spelled(value: Any) -> Any:
    """A parameter's value as JSON and a CSV cell can hold it."""
    value = value.item() if isinstance(value, np.generic) else value
    return value if isinstance(value, str | int | float | None) else " ".join(repr(value).split())


def tuning_record(search: Any) -> dict[str, Any]:
    return {"chosen": search.best_params_, "trials": [vars(trial) for trial in search.trials_]}


@dataclass(frozen=True)
class Protocol:
    """A split, or else cross-validation, which is 5x2 by default."""

    split: float | None = None
    cv: int | str | None = None
    seed: Any = 0
    stratify: bool = False

    def splits(self, Y: Array, groups: Array | None) -> Sequence[Split]:
        keep = {"stratify": Y if self.stratify else None, "groups": groups}
        if self.split is not None:
            return holdout(len(Y), self.split, self.seed, **keep)
        return cross_validation(len(Y), "5x2" if self.cv is None else self.cv, self.seed, **keep)


@dataclass(frozen=True, eq=False)
class Folds:
    """Labelled rows and their splits: what `evaluate` and a study run a method on."""

    train: Dataset
    test: Dataset  # The same object, unless there is a test set.
    splits: Sequence[Split]
    test_rows: Array  # Where each row of ``test`` stood before unlabelled rows were left out.
    stratify: bool = False
    groups: Array | None = None  # Of the rows of ``train``.

    @staticmethod
    def of(
        data: Dataset, test: Dataset | None, protocol: Protocol, groups: Array | None = None
    ) -> "Folds":
        """By the test set, if there is one."""
        train = labelled(data)
        groups = None if groups is None else groups[has_all_labels(data.Y)]
        test_rows = np.flatnonzero(has_all_labels((test or data).Y))
        splits: Sequence[Split]
        if test:
            splits = [(np.arange(len(train.Y)), np.arange(len(test_rows)))]
        else:
            splits = protocol.splits(train.Y, groups)
        tested = labelled(test) if test else train
        return Folds(train, tested, splits, test_rows, protocol.stratify, groups)

    @staticmethod
    def of_test_set(data: Dataset) -> "Folds":
        """For a model that is trained already."""
        test, rows = labelled(data), np.flatnonzero(has_all_labels(data.Y))
        return Folds(test, test, [(np.arange(0), np.arange(len(rows)))], rows)

    def within(self, fold: int, cv: int | str, seed: int) -> "Folds":
        """Folds of one fold's training rows, stratified and grouped as these are."""
        rows = self.splits[fold][0]
        protocol = Protocol(None, cv, seed, self.stratify)
        groups = None if self.groups is None else self.groups[rows]
        return Folds.of(self.train.take(rows), None, protocol, groups)

    def evaluate(
        self, estimator: Any, only: int | None = None, confidence: bool = False
    ) -> Iterator[Outcome]:
        """Train and test on each fold in turn, or on one."""
        for train, test in self.splits if only is None else [self.splits[only]]:
            yield self._outcome(estimator, train, test, confidence)

    def _outcome(self, estimator: Any, train: Array, test: Array, confidence: bool) -> Outcome:
        groups = None if self.groups is None else self.groups[train]
        fitted, seconds = _fitted(estimator, self.train.take(train), groups)
        return Outcome.of(fitted, seconds, *_tested(fitted, self.test.take(test), confidence))
