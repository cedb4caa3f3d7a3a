"""An estimator from elsewhere: fitting it, and its answers in our form."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.utils.validation import has_fit_parameter

from .._errors import InputError, PywekaError, warn
from .._table import Array, Values
from ..data import (
    Answers,
    Dataset,
    Examples,
    as_array,
    read_examples,
)
from ._estimator import Estimator
from ._foreign_rows import ForeignRows, ForeignX, parts_of

_SURE = 1e9


class Foreign:
    """Wraps anything with ``fit(X, Y)`` and ``predict(X)``."""

    def __init__(self, estimator: object) -> None:
        check_estimator(estimator)
        self.estimator: Estimator = clone(estimator, safe=False)

    def fit(self, data: Dataset, groups: Array | None = None) -> "Foreign":
        examples = read_examples(data, None, None)
        self._rows = ForeignRows(self.estimator, examples)
        self.label_names_ = [label.name for label in examples.columns.labels]
        self._ever_on = np.asarray(examples.Y.any(axis=0))
        self._varies = self._ever_on & ~examples.Y.all(axis=0)
        X, faults = self._rows.training, []
        with self._failing():
            for estimator, labels in self._ways():
                self.estimator = estimator
                try:
                    self._fit(X, examples, labels, groups)
                    return self
                except (ValueError, NotImplementedError, TypeError) as fault:
                    faults.append((estimator, fault))
            self.estimator = faults[0][0]
            raise faults[0][1]

    def _ways(self) -> Iterator[tuple[Estimator, Array]]:
        """The estimators and labels to try in turn.

        First the given estimator gets all labels. Then constant labels are left out of its
        training. Last, a copy of it is trained for each label.
        """
        given, varying = self.estimator, np.flatnonzero(self._varies)
        yield given, np.arange(len(self._varies))
        if 0 < len(varying) < len(self._varies):
            yield given, varying
        # A search for each label would score its candidates by another measure.
        if len(varying) and not _searches(given) and hasattr(given, "__sklearn_tags__"):
            from sklearn.multiclass import OneVsRestClassifier

            yield OneVsRestClassifier(given), varying

    def _fit(self, X: ForeignX, examples: Examples, labels: Array, groups: Array | None) -> None:
        # scikit-learn takes one column for another kind of problem, so a single label is passed
        # as two equal columns.
        self._labels = np.resize(labels, max(len(labels), 2))
        name = None if examples.weights is None else _weight_parameter(self.estimator)
        extra: dict[str, Array | None] = {name: examples.weights} if name else {}
        if groups is not None and "Group" in type(getattr(self.estimator, "cv", None)).__name__:
            extra["groups"] = groups
        self.estimator.fit(X, examples.Y[:, self._labels].astype(int, order="C"), **extra)
        if np.isnan(getattr(self.estimator, "best_score_", 0)):
            raise InputError(f"{self._name} could score no candidate. Check its scoring.")
        if examples.weights is not None and name is None:
            warn(f"{self._name} takes no row weights, so it learns without.")

    def answers(self, X: Values) -> Answers:
        """Without scores of its own, an estimator's scores are its labels."""
        n_rows, rows = X.shape[0], self._rows.of(X)
        with self._failing():
            labels = self._by_label(self.estimator.predict(rows), n_rows)
            ask = "decision_function" if self.gives_margins else "predict_proba"
            scorer = getattr(self.estimator, ask, None)
            scores = self._by_label(scorer(rows), n_rows) if scorer else labels
        if not np.isin(labels, (-1, 0, 1)).all():
            raise InputError(f"{self._name}.predict gives more than 0 and 1. Use a classifier.")
        if self.gives_margins:  # A label that never varied has its value, which is no margin.
            is_fixed = ~self._varies & (scores == self._ever_on).all(axis=0)
            scores = np.where(is_fixed, np.where(self._ever_on, _SURE, -_SURE), scores)
        return Answers((labels == 1).astype(int), scores)

    @property
    def gives_margins(self) -> bool:
        """Whether its scores are on no scale from 0 to 1."""
        # OneVsRestClassifier shows the methods of its first label's copy, which may be a constant.
        estimator = self.estimator
        if type(estimator).__name__ == "OneVsRestClassifier" and hasattr(estimator, "estimator"):
            estimator = estimator.estimator
        return hasattr(estimator, "decision_function") and not hasattr(estimator, "predict_proba")

    @property
    def engine_(self) -> str:
        """The library that the estimator comes from."""
        return type(self.estimator).__module__.partition(".")[0]

    @property
    def _name(self) -> str:
        return type(self.estimator).__name__

    def _by_label(self, given: Any, n_rows: int) -> Array:
        """Forests and the like give each label an array, with a column for each class they saw."""
        n_labels, ever_on = len(self._labels), self._ever_on[self._labels]
        is_listed = isinstance(given, list) and given and np.ndim(given[0]) == 2
        if is_listed or (np.ndim(given) == 3 and np.shape(given)[:2] == (n_labels, n_rows)):
            given = np.column_stack(
                [np.asarray(each)[:, -1] * on for each, on in zip(given, ever_on, strict=True)]
            )
        answers = as_array(given)
        answers = answers[:, :, -1] if answers.ndim == 3 else answers
        if answers.shape != (n_rows, n_labels):
            raise InputError(
                f"{self._name} answers in the shape {answers.shape} for {n_rows} rows and "
                f"{n_labels} labels. It must give each row a column for each label."
            )
        every = np.tile(self._ever_on.astype(float), (n_rows, 1))
        every[:, self._labels[::-1]] = answers[:, ::-1]  # Of a doubled label, the first counts.
        return every

    @contextmanager
    def _failing(self) -> Iterator[None]:
        try:
            yield
        except (PywekaError, MemoryError, Warning):
            raise
        except Exception as fault:
            # A search quotes each candidate's traceback.
            said = " ".join(str(fault).rpartition("\nValueError: ")[2].split())
            if _searches(self.estimator) and "1d array" in said:
                said += " Wrap what it searches in OneVsRestClassifier, or give the study a grid."
            raise InputError(f"{self._name} stopped with {type(fault).__name__}: {said}") from fault


def check_estimator(estimator: object) -> None:
    if isinstance(estimator, type):
        raise InputError(f"{estimator.__name__} is a class. Give {estimator.__name__}() instead.")
    if not (hasattr(estimator, "fit") and hasattr(_last_step(estimator), "predict")):
        raise InputError(
            f"This {type(estimator).__name__} is no classifier. Give one with fit and predict."
        )
    try:
        clone(estimator, safe=False)
    except Exception as fault:
        raise InputError(
            f"{type(estimator).__name__} cannot be copied ({fault}). Its __init__ must store each "
            "parameter unchanged, under its own name."
        ) from fault


def _searches(estimator: object) -> bool:
    grids = "param_grid", "param_distributions"
    return any(hasattr(part, name) for part in parts_of(estimator) for name in grids)


def _last_step(estimator: object) -> type | None:
    """Its class, since a wrapper may show its methods only once it is fitted."""
    steps = getattr(estimator, "steps", None)
    if steps is None:
        return type(estimator)
    return _last_step(steps[-1][1]) if steps else None


def _weight_parameter(estimator: object) -> str | None:
    if hasattr(estimator, "steps"):
        step, last = estimator.steps[-1]
        return (name := _weight_parameter(last)) and f"{step}__{name}"
    if hasattr(estimator, "refit") and hasattr(estimator, "estimator"):  # A search passes it on.
        return _weight_parameter(estimator.estimator)
    return "sample_weight" if has_fit_parameter(estimator, "sample_weight") else None
