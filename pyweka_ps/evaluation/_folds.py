"""Splitting rows into folds, and training and testing on one."""

import re
import time
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.model_selection import RepeatedKFold

from .._errors import InputError
from .._table import Array
from ..data import Dataset
from ..methods._checks import generator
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


def chosen_splits(n_rows: int, split: float | None, cv: int | str | None, seed: Any) -> list[Split]:
    """The splits that a command or a study asks for; 5x2 when it names none."""
    if split is not None:
        return holdout(n_rows, split, seed)
    return cross_validation(n_rows, "5x2" if cv is None else cv, seed)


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
    started = time.perf_counter()
    fitted = clone(estimator).fit(train)
    trained = time.perf_counter()
    model = getattr(fitted, "best_estimator_", fitted)
    scores = model.predict_proba(test.X)
    predicted = model._decide(scores).astype(int)
    seconds = trained - started, time.perf_counter() - trained
    tuning = None if model is fitted else fitted
    return FoldResult(
        model, tuning, predicted, scores, measures(test.Y, predicted, scores), *seconds
    )
