"""An estimator from elsewhere: rows in the form that it takes, and its answers in ours."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import clone
from sklearn.utils import get_tags
from sklearn.utils.validation import has_fit_parameter

from .._errors import InputError, PywekaError, warn
from .._table import Array, Table
from ..data import (
    Answers,
    Dataset,
    Examples,
    as_array,
    read_examples,
    read_for_prediction,
    with_header,
)
from ..learning import MOST_WORDS, encoded
from ..methods import MultiLabelClassifier

_MOST_DENSE_CELLS = 250_000_000
_SURE = 1e9


class Foreign:
    """Wraps anything with ``fit(X, Y)`` and ``predict(X)``."""

    def __init__(self, estimator: Any) -> None:
        check_estimator(estimator)
        self.estimator = clone(estimator, safe=False)
        self._form = _form_for(estimator)

    def fit(self, data: Dataset, groups: Array | None = None) -> "Foreign":
        examples = read_examples(data, None, None)
        kinds = ("string", "date") if self._form == "numbers" else ()
        examples, self._encoders = encoded(examples, kinds, MOST_WORDS)
        self._columns, self._spread = examples.columns, _columns_to_spread(examples.table)
        self.label_names_ = [label.name for label in examples.columns.labels]
        self._ever_on: Any = examples.Y.any(axis=0)
        self._varies: Any = self._ever_on & ~examples.Y.all(axis=0)
        X, faults = self._features(examples.table), []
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

    def _ways(self) -> Iterator[tuple[Any, Array]]:
        """As it is; then without the labels that never vary; then with a copy for each label."""
        given, varying = self.estimator, np.flatnonzero(self._varies)
        yield given, np.arange(len(self._varies))
        if 0 < len(varying) < len(self._varies):
            yield given, varying
        # A search for each label would score its candidates by another measure.
        if len(varying) and not _searches(given) and hasattr(given, "__sklearn_tags__"):
            from sklearn.multiclass import OneVsRestClassifier

            yield OneVsRestClassifier(given), varying

    def _fit(self, X: Any, examples: Examples, labels: Array, groups: Array | None) -> None:
        # scikit-learn takes one column for another kind of problem, so a lone label goes twice.
        self._labels = np.resize(labels, max(len(labels), 2))
        name = None if examples.weights is None else _weight_parameter(self.estimator)
        extra: dict[str, Any] = {name: examples.weights} if name else {}
        if groups is not None and "Group" in type(getattr(self.estimator, "cv", None)).__name__:
            extra["groups"] = groups
        self.estimator.fit(X, examples.Y[:, self._labels].astype(int, order="C"), **extra)
        if np.isnan(getattr(self.estimator, "best_score_", 0)):
            raise InputError(f"{self._name} could score no candidate. Check its scoring.")
        if examples.weights is not None and name is None:
            warn(f"{self._name} takes no row weights, so it learns without.")

    def answers(self, X: Any) -> Answers:
        """Without scores of its own, an estimator's scores are its labels."""
        table = read_for_prediction(X, self._columns, self._name)
        for encoder in self._encoders:
            table = encoder.encode(table)
        X = self._features(table)
        with self._failing():
            labels = self._by_label(self.estimator.predict(X), table.n_rows)
            ask = "decision_function" if self.gives_margins else "predict_proba"
            scorer = getattr(self.estimator, ask, None)
            scores = self._by_label(scorer(X), table.n_rows) if scorer else labels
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
        is_wrapper = type(self.estimator).__name__ == "OneVsRestClassifier"
        estimator = self.estimator.estimator if is_wrapper else self.estimator
        return hasattr(estimator, "decision_function") and not hasattr(estimator, "predict_proba")

    @property
    def _name(self) -> str:
        return type(self.estimator).__name__

    def _features(self, table: Table) -> Any:
        form = self._form
        if form == "numbers":
            X = _one_hot(table, self._spread)
            if not sparse.issparse(X) or X.shape[0] * X.shape[1] > _MOST_DENSE_CELLS:
                return X
            stays = _input_tag(self.estimator, "sparse", False) and not np.isnan(X.data).any()
            return X if stays else X.toarray()
        if form == "texts":
            return self._texts(table)
        X = with_header(table.values, table.header)
        return X if form == "ours" else Dataset("", X, np.empty((0, 0))).to_frame(labels=False)

    def _texts(self, table: Table) -> list[str]:
        if [column.kind for column in table.header] != ["string"]:
            raise InputError(
                f"{self._name} takes one column of text, and the data has "
                f"{len(table.header)} column(s), from '{table.names[0]}'. Ignore all but the text, "
                "or start with a ColumnTransformer."
            )
        pool = table.header[0].values
        return [pool[int(code)] if code == code else "" for code in table.dense()[:, 0].tolist()]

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


def check_estimator(estimator: Any) -> None:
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


def _form_for(estimator: Any) -> str:
    from sklearn.compose import ColumnTransformer

    if isinstance(_first_step(estimator), MultiLabelClassifier):
        return "ours"
    parts = _parts(estimator)
    if any(isinstance(part, ColumnTransformer) for part in parts):
        return "frame"
    return "numbers" if all(_input_tag(part, "two_d_array", True) for part in parts) else "texts"


def _parts(estimator: Any) -> list[Any]:
    nested = estimator.get_params().values() if hasattr(estimator, "get_params") else ()
    return [
        estimator,
        *(each for each in nested if hasattr(each, "fit") and not isinstance(each, type)),
    ]


def _searches(estimator: Any) -> bool:
    grids = "param_grid", "param_distributions"
    return any(hasattr(part, name) for part in _parts(estimator) for name in grids)


def _last_step(estimator: Any) -> Any:
    """Its class, since a wrapper may show its methods only once it is fitted."""
    steps = getattr(estimator, "steps", None)
    return _last_step(steps[-1][1]) if steps else type(estimator) if steps is None else None


def _first_step(estimator: Any) -> Any:
    """What sees the rows first, inside pipelines, searches and other wrappers."""
    inner = estimator.steps[0][1] if hasattr(estimator, "steps") else None
    inner = getattr(estimator, "estimator", inner)
    return _first_step(inner) if hasattr(inner, "fit") else estimator


def _input_tag(estimator: Any, name: str, default: bool) -> bool:
    with suppress(AttributeError):  # It, or something in it, has no tags.
        estimator.__sklearn_tags__()
        return getattr(get_tags(estimator).input_tags, name)
    return default


def _weight_parameter(estimator: Any) -> str | None:
    if hasattr(estimator, "steps"):
        step, last = estimator.steps[-1]
        return (name := _weight_parameter(last)) and f"{step}__{name}"
    if hasattr(estimator, "refit") and hasattr(estimator, "estimator"):  # A search passes it on.
        return _weight_parameter(estimator.estimator)
    return "sample_weight" if has_fit_parameter(estimator, "sample_weight") else None


def _columns_to_spread(table: Table) -> list[int]:
    """A category of two values is one number already, unless some are missing."""
    gaps = np.isnan(np.asarray(table.values.sum(axis=0)).ravel())
    return [
        index
        for index, column in enumerate(table.header)
        if column.kind == "nominal" and (len(column.values) > 2 or gaps[index])
    ]


def _one_hot(table: Table, spread: list[int]) -> Any:
    """The indicators come last. A missing category has none."""
    numbers = table.select(np.delete(np.arange(len(table.header)), spread).tolist())
    values = numbers.values.copy()
    two_valued = np.array([column.kind == "nominal" for column in numbers.header], dtype=bool)
    if sparse.issparse(values):
        values.data[np.isnan(values.data) & two_valued[values.indices]] = 0
    else:
        values[np.isnan(values) & two_valued] = 0
    joined = replace(numbers, values=values)
    for index in spread:
        codes, count = table.select([index]).dense(), len(table.header[index].values)
        joined = joined.beside(Table(codes == np.arange(count), ()))
    return joined.values
