"""Training and testing any estimator on folds."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import clone

from .._settings import Seed
from .._table import Array
from ..data import Dataset, has_all_labels, labelled
from ..methods import MultiLabelClassifier
from ._estimator import Estimator
from ._foreign import Foreign
from ._outcome import Fitted, Outcome, chosen_method, outcome_of_fitted
from ._splits import Split, cross_validation, holdout
from ._tuning import TunedCV


@dataclass(frozen=True, eq=False)
class FoldResult:
    """What ``evaluate_fold`` gives: the fitted estimator, its answers and their measures."""

    model: Any  # Of the class that was given; under tuning, the method with the chosen settings.
    tuning: TunedCV | None
    predicted: Array
    scores: Array
    metrics: dict[str, float]
    fit_seconds: float  # Tuning included.
    predict_seconds: float


def evaluate_fold(estimator: object, train: Dataset, test: Dataset) -> FoldResult:
    """Fit a copy of an estimator, and measure it on the test rows.

    It may be ours, a ``MekaClassifier``, or anything else with ``fit(X, Y)`` and ``predict(X)``.
    """
    fitted, outcome = _fit_and_test(estimator, train, test)
    return FoldResult(
        model=fitted.estimator if isinstance(fitted, Foreign) else chosen_method(fitted),
        tuning=fitted if isinstance(fitted, TunedCV) else None,
        predicted=outcome.answers.labels,
        scores=outcome.answers.scores,
        metrics=outcome.metrics,
        fit_seconds=outcome.fit_seconds,
        predict_seconds=outcome.predict_seconds,
    )


def _fit_and_test(
    estimator: object,
    train: Dataset,
    test: Dataset,
    groups: Array | None = None,
    confidence: bool = False,
) -> tuple[Fitted, Outcome]:
    started = time.perf_counter()
    is_ours = isinstance(estimator, MultiLabelClassifier)
    fitted = clone(estimator).fit(train) if is_ours else Foreign(estimator).fit(train, groups)
    fit_seconds = time.perf_counter() - started
    return fitted, outcome_of_fitted(fitted, test, confidence, fit_seconds=fit_seconds)


@dataclass(frozen=True)
class Protocol:
    """A split, or else cross-validation, which is 5x2 by default."""

    split: float | None = None
    cv: int | str | None = None
    seed: Seed = 0
    stratify: bool = False

    def splits(self, Y: Array, groups: Array | None) -> Sequence[Split]:
        stratify = Y if self.stratify else None
        if self.split is not None:
            return holdout(len(Y), self.split, self.seed, stratify=stratify, groups=groups)
        cv = "5x2" if self.cv is None else self.cv
        return cross_validation(len(Y), cv, self.seed, stratify=stratify, groups=groups)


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
        self, estimator: Estimator, only: int | None = None, confidence: bool = False
    ) -> Iterator[Outcome]:
        """Train and test on each fold in turn, or on one."""
        for train, test in self.splits if only is None else [self.splits[only]]:
            yield self._outcome(estimator, train, test, confidence)

    def _outcome(
        self, estimator: Estimator, train: Array, test: Array, confidence: bool
    ) -> Outcome:
        groups = None if self.groups is None else self.groups[train]
        _, outcome = _fit_and_test(
            estimator, self.train.take(train), self.test.take(test), groups, confidence
        )
        return outcome
