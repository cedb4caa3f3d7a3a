"""Splitting rows into folds, and training and testing on them."""

import re
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.model_selection import RepeatedKFold

from .._errors import InputError
from .._settings import generator
from .._table import Array
from ..data import Answers, Dataset, has_all_labels, in_label_order, labelled
from ..methods import own_predictions
from ..model import WekaMember
from ._measures import measures

Split = tuple[Array, Array]


def cross_validation(n_rows: int, cv: int | str = "5x2", seed: Any = 0) -> list[Split]:
    """Shuffled (train, test) rows: ``10`` for ten folds, ``"5x2"`` for five rounds of two."""
    form = re.fullmatch(r"(?:([1-9]\d{0,3})x)?(\d+)", str(cv).lower())
    if not form or int(form[2]) < 2:
        raise InputError(f"cv is '{cv}'. Give 2 or more folds, such as 10, or rounds, such as 5x2.")
    if n_rows < int(form[2]):
        raise InputError(f"{n_rows} rows are too few for {form[2]} folds. Use fewer folds.")
    rounds = int(form[1] or 1)
    folds = RepeatedKFold(n_splits=int(form[2]), n_repeats=rounds, random_state=generator(seed))
    return list(folds.split(np.arange(n_rows)))


def holdout(n_rows: int, train_share: float = 0.5, seed: Any = 0) -> list[Split]:
    """One shuffled (train, test) split. Both parts keep the rows' order."""
    if not 0 < train_share < 1 or not 0 < (size := round(n_rows * train_share)) < n_rows:
        raise InputError(
            f"A split of {train_share} leaves one part of the {n_rows} rows empty. "
            "Give the training share, between 0 and 1."
        )
    order = generator(seed).permutation(n_rows)
    return [(np.sort(order[:size]), np.sort(order[size:]))]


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
    """Fit a copy of one of this package's estimators, and measure it on the test rows."""
    return _tested(*_fitted(estimator, train), test)[0]


def outcome_of_fitted(fitted: Any, test: Dataset, confidence: bool) -> "Outcome":
    """The test set may have more labels, after the model's own. They count as missed."""
    n_more = test.Y.shape[1] - len(fitted.label_names_)
    return Outcome.of(*_tested(fitted, 0, test, confidence, n_more))


def _fitted(estimator: Any, train: Dataset) -> tuple[Any, float]:
    started = time.perf_counter()
    return clone(estimator).fit(train), time.perf_counter() - started


def _tested(
    fitted: Any, fit_seconds: float, test: Dataset, confidence: bool = False, n_more: int = 0
) -> tuple[FoldResult, Answers]:
    started = time.perf_counter()
    method = getattr(fitted, "best_estimator_", fitted)
    if own_predictions(method):
        answers = Answers(method.predict(test.X).astype(int), method.predict_proba(test.X))
    else:
        answers = method.model_.answers(test.X, method.n_jobs, confidence)
    seconds = fit_seconds, time.perf_counter() - started
    names = method.label_names_
    if n_more:
        labels, scores = (np.pad(each, ((0, 0), (0, n_more))) for each in answers[:2])
        answers, names = Answers(labels, scores, answers.confidence), test.label_names
    metrics = measures(in_label_order(test.Y, names), answers.labels, answers.scores)
    search = None if method is fitted else fitted
    return FoldResult(method, search, answers.labels, answers.scores, metrics, *seconds), answers


@dataclass(frozen=True, eq=False)
class Outcome:
    """What is kept of a fold. Its model is not, since that would share the heap with the next."""

    answers: Answers
    metrics: dict[str, float]
    engine: str
    settings: dict[str, Any]  # With the threshold that was used.
    tuning: dict[str, Any] | None
    rows_made: int
    classes: int
    fit_seconds: float  # Tuning included.
    build_seconds: float  # Of the final model alone.
    predict_seconds: float

    @staticmethod
    def of(fold: FoldResult, answers: Answers) -> "Outcome":
        method, search = fold.model, fold.tuning
        settings = {key: value for key, value in method.get_params().items() if key != "n_jobs"}
        members = [member for member in method.members_ if isinstance(member, WekaMember)]
        return Outcome(
            *(answers, fold.metrics, method.engine_),
            settings | ({"threshold": method.threshold_} if "threshold" in settings else {}),
            search and tuning_record(search),
            sum(member.n_rows for member in members),
            max((member.n_classes for member in members), default=0),
            fold.fit_seconds,
            search.refit_seconds_ if search else fold.fit_seconds,
            fold.predict_seconds,
        )


def tuning_record(search: Any) -> dict[str, Any]:
    return {"chosen": search.best_params_, "trials": [vars(trial) for trial in search.trials_]}


@dataclass(frozen=True, eq=False)
class Folds:
    """Labelled rows and their splits: what `evaluate` and a study run a method on."""

    train: Dataset
    test: Dataset  # The same object, unless there is a test set.
    splits: list[Split]
    test_rows: Array  # Where each row of ``test`` stood before unlabelled rows were left out.

    @staticmethod
    def of(
        data: Dataset, test: Dataset | None, split: float | None, cv: int | str | None, seed: Any
    ) -> "Folds":
        """By a test set, or else a split, or else cross-validation, which is 5x2 by default."""
        train = labelled(data)
        test_rows = np.flatnonzero(has_all_labels((test or data).Y))
        if test:
            splits = [(np.arange(len(train.Y)), np.arange(len(test_rows)))]
        elif split is not None:
            splits = holdout(len(train.Y), split, seed)
        else:
            splits = cross_validation(len(train.Y), "5x2" if cv is None else cv, seed)
        return Folds(train, labelled(test) if test else train, splits, test_rows)

    @staticmethod
    def of_test_set(data: Dataset) -> "Folds":
        """For a model that is trained already."""
        test, rows = labelled(data), np.flatnonzero(has_all_labels(data.Y))
        return Folds(test, test, [(np.arange(0), np.arange(len(rows)))], rows)

    def evaluate(
        self, estimator: Any, only: int | None = None, confidence: bool = False
    ) -> Iterator[Outcome]:
        """Train and test on each fold in turn, or on one."""
        for train, test in self.splits if only is None else [self.splits[only]]:
            parts = self.train.take(train), self.test.take(test)
            yield Outcome.of(*_tested(*_fitted(estimator, parts[0]), parts[1], confidence))
