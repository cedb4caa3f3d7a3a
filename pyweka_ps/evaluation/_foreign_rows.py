"""Rows in the form that an estimator from elsewhere takes."""

from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Literal, TypeAlias

import numpy as np
from sklearn.utils import get_tags

from .._errors import InputError
from .._table import Table, Values
from ..data import Dataset, Examples, Rows, read_for_prediction, with_header
from ..learning import MOST_WORDS, encoded
from ..methods import MultiLabelClassifier

if TYPE_CHECKING:
    from pandas import DataFrame

ForeignX: TypeAlias = "Values | DataFrame | list[str]"

_MOST_DENSE_CELLS = 250_000_000


class ForeignRows:
    """Learns its encoding from the training rows, which it keeps as ``training``."""

    def __init__(self, estimator: object, examples: Examples) -> None:
        self._estimator, self._name = estimator, type(estimator).__name__
        self._form = _form_for(estimator)
        kinds = ("string", "date") if self._form == "numbers" else ()
        examples, self._encoders = encoded(examples, kinds, MOST_WORDS)
        self._columns, self._spread = examples.columns, _columns_to_spread(examples.table)
        self.training = self._features(examples.table)

    def of(self, X: Rows) -> ForeignX:
        table = read_for_prediction(X, self._columns, self._name)
        for encoder in self._encoders:
            table = encoder.encode(table)
        return self._features(table)

    def _features(self, table: Table) -> ForeignX:
        form = self._form
        if form == "numbers":
            X = _one_hot(table, self._spread)
            if isinstance(X, np.ndarray) or X.shape[0] * X.shape[1] > _MOST_DENSE_CELLS:
                return X
            stays = _input_tag(self._estimator, "sparse", False) and not np.isnan(X.data).any()
            return X if stays else X.toarray()
        if form == "texts":
            return self._texts(table)
        X = with_header(table.values, table.header)
        if form == "ours":
            return X
        # scikit-learn's vectorisers take an empty text, and no missing one.
        blanks = {column.name: "" for column in table.header if column.kind == "string"}
        return Dataset("", X, np.empty((0, 0))).to_frame(labels=False).fillna(blanks)

    def _texts(self, table: Table) -> list[str]:
        if [column.kind for column in table.header] != ["string"]:
            raise InputError(
                f"{self._name} takes one column of text, and the data has "
                f"{len(table.header)} column(s), from '{table.names[0]}'. Ignore all but the text, "
                "or start with a ColumnTransformer."
            )
        return table.texts(0)


def _form_for(estimator: object) -> Literal["ours", "frame", "numbers", "texts"]:
    from sklearn.compose import ColumnTransformer

    if isinstance(_first_step(estimator), MultiLabelClassifier):
        return "ours"
    parts = parts_of(estimator)
    if any(isinstance(part, ColumnTransformer) for part in parts):
        return "frame"
    return "numbers" if all(_input_tag(part, "two_d_array", True) for part in parts) else "texts"


def parts_of(estimator: object) -> list[object]:
    nested = estimator.get_params().values() if hasattr(estimator, "get_params") else ()
    return [
        estimator,
        *(each for each in nested if hasattr(each, "fit") and not isinstance(each, type)),
    ]


def _first_step(estimator: object) -> object:
    """What sees the rows first, inside pipelines, searches and other wrappers."""
    inner = estimator.steps[0][1] if hasattr(estimator, "steps") else None
    inner = getattr(estimator, "estimator", inner)
    return _first_step(inner) if hasattr(inner, "fit") else estimator


def _input_tag(estimator: object, name: str, default: bool) -> bool:
    with suppress(AttributeError):  # Something in it has no tags.
        if hasattr(estimator, "__sklearn_tags__"):
            estimator.__sklearn_tags__()  # Where this raises, get_tags may only warn.
            return getattr(get_tags(estimator).input_tags, name)
    return default


def _columns_to_spread(table: Table) -> list[int]:
    """A category of two values is one number already, unless some are missing."""
    gaps = np.isnan(np.asarray(table.values.sum(axis=0)).ravel())
    return [
        index
        for index, column in enumerate(table.header)
        if column.kind == "nominal" and (len(column.values) > 2 or gaps[index])
    ]


def _one_hot(table: Table, spread: list[int]) -> Values:
    """The indicators come last. A missing category has none."""
    numbers = table.select(np.delete(np.arange(len(table.header)), spread).tolist())
    values = numbers.values.copy()
    two_valued = np.array([column.kind == "nominal" for column in numbers.header], dtype=bool)
    if isinstance(values, np.ndarray):
        values[np.isnan(values) & two_valued] = 0
    else:
        values.data[np.isnan(values.data) & two_valued[values.indices]] = 0
    joined = replace(numbers, values=values)
    for index in spread:
        codes, count = table.select([index]).dense(), len(table.header[index].values)
        joined = joined.beside(Table(codes == np.arange(count), ()))
    return joined.values
