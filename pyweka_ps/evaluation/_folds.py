"""Training and testing any estimator on folds."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from sklearn.base import clone

from .._table import Array
from ..data import Columns, Dataset, features_of, labelled, labels_of, read_for_prediction
from ..encoding import Copies
from ..methods import Method, MultiLabelClassifier, WekaFilter
from ..model import Estimator
from ._facts import Facts
from ._filtered import after_filters, filtered, filters_apart, fit_filters
from ._foreign import Foreign
from ._outcome import Fitted, Outcome, chosen_method, outcome_of_fitted
from ._protocol import Protocol
from ._splits import Split
from ._tuning import TunedCV


@dataclass(frozen=True, eq=False)
class FoldResult:
    """What ``evaluate_fold`` returns.

    Attributes
    ----------
    model : estimator
        The fitted copy. Under tuning, it is the method with the chosen settings.
    tuning : TunedCV or None
        The fitted search, if there was one.
    predicted, scores : arrays of shape (n_test_rows, n_labels)
        The predicted labels, and their scores.
    metrics : dict
        The measures by name, as from ``measures``.
    fit_seconds, predict_seconds : float
        The times. Fitting includes tuning.
    """

    model: Any
    tuning: TunedCV | None
    predicted: Array
    scores: Array
    metrics: dict[str, float]
    fit_seconds: float
    predict_seconds: float


def evaluate_fold(estimator: object, train: Dataset, test: Dataset) -> FoldResult:
    """Fit a copy of an estimator, and measure it on the test rows.

    Parameters
    ----------
    estimator : estimator
        One of ours, a ``MekaClassifier``, or anything else with ``fit(X, Y)`` and ``predict(X)``.
    train, test : Dataset
        The rows to train on and to measure on, such as ``data.take(rows)``.

    Returns
    -------
    FoldResult
        The fitted copy, its answers and their measures.
    """
    filters, fitted, outcome = _fit_and_test(estimator, train, test)
    last: Any = fitted.estimator if isinstance(fitted, Foreign) else chosen_method(fitted)
    return FoldResult(
        model=after_filters(filters, last),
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
) -> tuple[list[WekaFilter], Fitted, Outcome]:
    started = time.perf_counter()
    filters, estimator = filters_apart(estimator)
    filters = [clone(each) for each in filters]
    train = fit_filters(filters, train)
    is_ours = isinstance(estimator, MultiLabelClassifier)
    fitted = clone(estimator).fit(train) if is_ours else Foreign(estimator).fit(train, groups)
    fit_seconds = time.perf_counter() - started
    test = filtered(filters, test)
    return filters, fitted, outcome_of_fitted(fitted, test, confidence, fit_seconds=fit_seconds)


@dataclass(frozen=True, eq=False)
class Folds:
    """Labelled rows and their splits: what `evaluate` and a study run a method on."""

    train: Dataset
    test: Dataset  # The same object, unless there is a test set.
    splits: Sequence[Split]
    test_rows: Array  # Where each row of ``test`` stood before unlabelled rows were left out.
    protocol: Protocol = field(default_factory=Protocol)
    groups: Array | None = None  # The user's, of the rows of ``train``.
    n_copies: int = 0  # The rows that were kept in one fold with an earlier copy.

    @staticmethod
    def of(
        data: Dataset, test: Dataset | None, protocol: Protocol, groups: Array | None = None
    ) -> "Folds":
        """By the test set, if there is one."""
        train, protocol = labelled(data), protocol.settled_for(data)
        groups = None if groups is None else groups[labels_of(data).is_tagged]
        test_rows = np.flatnonzero(labels_of(test or data).is_tagged)
        if test:
            split = np.arange(len(train.Y)), np.arange(len(test_rows))
            return Folds(train, labelled(test), [split], test_rows, protocol, groups)
        splits, n_copies = protocol.splits(train, groups)
        return Folds(train, train, splits, test_rows, protocol, groups, n_copies)

    @staticmethod
    def of_test_set(data: Dataset) -> "Folds":
        """For a model that is trained already."""
        test, rows = labelled(data), np.flatnonzero(labels_of(data).is_tagged)
        return Folds(test, test, [(np.arange(0), np.arange(len(rows)))], rows)

    @cached_property
    def has_copies(self) -> bool:
        """Whether the training rows have any, however they are split."""
        return bool(Copies(features_of(self.train)).groups.max() + 1 < len(self.train.Y))

    def facts(self) -> Facts:
        has_test_set, n_in_training = self.test is not self.train, None
        if has_test_set:
            table = features_of(self.train)
            rows = read_for_prediction(self.test, Columns(table.header, (), True), "the method")
            n_in_training = Copies(table).count_in(rows)
        return Facts(
            test_rows=len(self.test.Y),
            label_cells=self.test.Y.size,
            known_cells=int(labels_of(self.test).known.sum()),
            copies=self.n_copies,
            test_rows_in_training=n_in_training,
        )

    def within(self, fold: int, cv: int | str, seed: int) -> "Folds":
        """Folds of one fold's training rows, stratified and grouped as these are."""
        rows = self.splits[fold][0]
        protocol = replace(self.protocol, split=None, cv=cv, seed=seed)
        groups = None if self.groups is None else self.groups[rows]
        return Folds.of(self.train.take(rows), None, protocol, groups)

    def evaluate(
        self, estimator: Estimator, only: int | None = None, confidence: bool = False
    ) -> Iterator[Outcome]:
        """Train and test on each fold in turn, or on one."""
        usable = np.arange(len(self.train.Y))
        if _needs_whole_sets(estimator):  # Here, so that it is said once and not for each fold.
            usable = labels_of(self.train).whole_rows(self.train.name)
        for train, test in self.splits if only is None else [self.splits[only]]:
            # A fold with no usable row is passed on as it is, for the method to refuse.
            kept = train[np.isin(train, usable)]
            yield self._outcome(estimator, kept if len(kept) else train, test, confidence)

    def _outcome(
        self, estimator: Estimator, train: Array, test: Array, confidence: bool
    ) -> Outcome:
        groups = None if self.groups is None else self.groups[train]
        *_, outcome = _fit_and_test(
            estimator, self.train.take(train), self.test.take(test), groups, confidence
        )
        return outcome


def _needs_whole_sets(estimator: Estimator) -> bool:
    last = filters_apart(estimator)[1]
    method = last.estimator if isinstance(last, TunedCV) else last
    return not isinstance(method, Method) or method.needs_whole_sets
