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
from ..data import Answers, Dataset, as_array, read_examples, read_for_prediction, with_header
from ..learning import MOST_WORDS, encoded
from ..methods import MultiLabelClassifier

_MOST_DENSE_CELLS = 250_000_000


class Foreign:
    """Wraps anything with ``fit(X, Y)`` and ``predict(X)``."""

    def __init__(self, estimator: Any) -> None:
        check_estimator(estimator)
        self.estimator = clone(estimator, safe=False)
        self._first = _first_step(estimator)

    def fit(self, data: Dataset) -> "Foreign":
        examples = read_examples(data, None, None)
        kinds = ("string", "date") if self._form() == "numbers" else ()
        examples, self._encoders = encoded(examples, kinds, MOST_WORDS)
        self._columns, self._spread = examples.columns, _columns_to_spread(examples.table)
        self.label_names_ = [label.name for label in examples.columns.labels]
        # scikit-learn takes one column for another kind of problem, so a lone label goes twice.
        Y = np.tile(examples.Y, 2 if examples.Y.shape[1] == 1 else 1).astype(int)
        self._ever_on: Any = Y.any(axis=0)
        X = self._features(examples.table)
        with self._failing():
            try:
                self._fit(X, Y, examples.weights)
            except ValueError as fault:
                if "y should be a 1d array" not in str(fault):
                    raise
                from sklearn.multiclass import OneVsRestClassifier

                self.estimator = OneVsRestClassifier(self.estimator)
                self._fit(X, Y, examples.weights)
        return self

    def _fit(self, X: Any, Y: Array, weights: Array | None) -> None:
        name = None if weights is None else _weight_parameter(self.estimator)
        if weights is not None and name is None:
            warn(f"{type(self.estimator).__name__} takes no row weights, so it learns without.")
        self.estimator.fit(X, Y, **({name: weights} if name else {}))

    def answers(self, X: Any) -> Answers:
        """Without scores of its own, an estimator's scores are its labels."""
        table = read_for_prediction(X, self._columns, type(self.estimator).__name__)
        for encoder in self._encoders:
            table = encoder.encode(table)
        X = self._features(table)
        with self._failing():
            labels = self._by_label(self.estimator.predict(X), table.n_rows)
            ask = getattr(self.estimator, "predict_proba", None)
            ask = ask or getattr(self.estimator, "decision_function", None)
            scores = self._by_label(ask(X), table.n_rows) if ask else labels
        if not (np.isin(labels, (0, 1)).all() or np.isin(labels, (-1, 1)).all()):
            raise InputError(f"{self._name}.predict gives more than 0 and 1. Use a classifier.")
        return Answers((labels == 1).astype(int), scores.astype(float))

    @property
    def gives_margins(self) -> bool:
        """Whether its scores are on no scale from 0 to 1."""
        estimator = self.estimator
        return hasattr(estimator, "decision_function") and not hasattr(estimator, "predict_proba")

    @property
    def _name(self) -> str:
        return type(self.estimator).__name__

    def _form(self) -> str:
        from sklearn.compose import ColumnTransformer

        if isinstance(self._first, MultiLabelClassifier):
            return "ours"
        if isinstance(self._first, ColumnTransformer):
            return "frame"
        return "numbers" if _input_tag(self._first, "two_d_array", True) else "texts"

    def _features(self, table: Table) -> Any:
        form = self._form()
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
                f"{type(self._first).__name__} takes one column of text, and the data has "
                f"{len(table.header)} column(s), from '{table.names[0]}'. Ignore all but the text, "
                "or start with a ColumnTransformer."
            )
        pool = table.header[0].values
        return [pool[int(code)] if code == code else "" for code in table.dense()[:, 0].tolist()]

    def _by_label(self, given: Any, n_rows: int) -> Array:
        """Forests and the like give each label an array, with a column for each class they saw."""
        n_labels = len(self._ever_on)
        is_listed = isinstance(given, list) and given and np.ndim(given[0]) == 2
        if is_listed or (np.ndim(given) == 3 and np.shape(given)[:2] == (n_labels, n_rows)):
            given = np.column_stack(
                [
                    np.asarray(each)[:, -1] * on
                    for each, on in zip(given, self._ever_on, strict=True)
                ]
            )
        answers = as_array(given)
        answers = answers[:, :, -1] if answers.ndim == 3 else answers
        if answers.shape != (n_rows, n_labels):
            raise InputError(
                f"{self._name} answers in the shape {answers.shape} for {n_rows} rows and "
                f"{n_labels} labels. It must give each row a column for each label."
            )
        return answers[:, : len(self.label_names_)]

    @contextmanager
    def _failing(self) -> Iterator[None]:
        try:
            yield
        except (PywekaError, MemoryError, Warning):
            raise
        except Exception as fault:
            said = " ".join(str(fault).split())
            raise InputError(f"{self._name} stopped with {type(fault).__name__}: {said}") from fault


def check_estimator(estimator: Any) -> None:
    if isinstance(estimator, type):
        raise InputError(f"{estimator.__name__} is a class. Give {estimator.__name__}() instead.")
    if not (hasattr(estimator, "fit") and hasattr(type(estimator), "predict")):
        raise InputError(
            f"A {type(estimator).__name__} is no classifier. Give one with fit and predict."
        )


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
    if hasattr(estimator, "refit"):  # A search passes it on.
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
