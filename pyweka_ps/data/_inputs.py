"""What users pass as X, Y and sample_weight, checked and brought to one form."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from .. import bridge
from .._errors import InputError, listed, warn
from .._table import Array, Header, Table, binary_column
from ..columns import IF_A_FRACTION, are_iso_dates, is_fraction, label_order, recode
from ..labels import read_tag_lists
from ._arrays import as_array, column_names, header_of
from ._dataset import Dataset, make_dataset
from ._features import features_as_trained, read_features
from ._in_memory import table_with_columns
from ._instances import from_instances, relation_hint
from ._types import MatrixLike
from ._unknown_labels import has_all_labels, labelled_rows, whole_rows

if TYPE_CHECKING:
    from numpy.typing import ArrayLike
    from weka.core.dataset import Instances

Rows: TypeAlias = "MatrixLike | Dataset | Instances"


@dataclass(frozen=True, eq=False)
class Columns:
    """What a model remembers of its training data's shape."""

    features: Header
    labels: Header
    named: bool  # Whether the features' names are the user's own.
    dtype: str = "int64"
    binary_classes: Array | None = None  # The two values of a one-dimensional y.

    def as_given(self, chosen: Array) -> Array:
        """Predicted labels in the form that the training labels had."""
        if self.binary_classes is None:
            return chosen.astype(self.dtype)
        return self.binary_classes.take(chosen[:, 0].astype(int), mode="clip")

    def by_class(self, scores: Array) -> Array:
        """A one-dimensional y gets a score for each of its values."""
        if self.binary_classes is None:
            return scores
        return np.hstack([1 - scores, scores])[:, : len(self.binary_classes)]


@dataclass(frozen=True, eq=False)
class Examples:
    table: Table
    Y: Array  # Boolean. An unknown cell is False.
    weights: Array | None
    columns: Columns
    known: Array | None = None  # Which cells of Y are known, unless all are.

    def take(self, rows: Array) -> "Examples":
        weights, known = (
            None if each is None else each[rows] for each in (self.weights, self.known)
        )
        return Examples(self.table.take(rows), self.Y[rows], weights, self.columns, known)

    def labels_of(self, rows: Array) -> Array:
        """With NaN where they are unknown."""
        return (
            self.Y[rows] if self.known is None else np.where(self.known[rows], self.Y[rows], np.nan)
        )


def read_examples(
    X: Rows, y: "MatrixLike | None", sample_weight: "ArrayLike | None", whole_sets: bool = True
) -> Examples:
    """The rows that can be learned from. They have some weight, and all their labels or any."""
    if bridge.is_instances(X):
        X = _data_of_instances(X, has_y=y is not None)
    if isinstance(X, Dataset):
        sample_weight = X.weights if sample_weight is None else sample_weight
        X, y = X.X, X.Y if y is None else y
    if y is None:
        raise InputError("This estimator requires y to be passed, but the target y is None.")
    table, named = read_features(X)
    Y, labels, dtype, binary_classes = _read_labels(y)
    if len(Y) != table.n_rows:
        raise InputError(f"X has {table.n_rows} rows and Y has {len(Y)}. Give each row its labels.")
    if column_names(y) and set(table.names) >= {label.name for label in labels}:
        warn(f"X has the label columns too, such as '{labels[0].name}'. Drop them from X.")
    weights = _read_weights(sample_weight, len(Y))
    rows = labelled_rows(Y, "the training data")
    if weights is not None:
        rows = rows[weights[rows] > 0]
        if not len(rows):
            raise InputError("Every sample weight is zero. Give some rows a weight above zero.")
    if whole_sets:
        rows = rows[whole_rows(Y[rows], [label.name for label in labels], "the training data")]
    features = tuple(c._replace(values=()) if c.kind == "string" else c for c in table.header)
    columns = Columns(features, labels, named, dtype, binary_classes)
    known = None if has_all_labels(Y)[rows].all() else ~np.isnan(Y)
    if known is not None and len(unseen := np.flatnonzero(~known[rows].any(axis=0))):
        names = listed(labels[label].name for label in unseen)
        warn(f"No training row says whether it has {names}, so that is learned as never on.")
        known[:, unseen] = True
    examples = Examples(table, Y == 1, weights, columns, known)
    return examples if len(rows) == len(Y) else examples.take(rows)


def _data_of_instances(instances: "Instances", has_y: bool) -> Dataset:
    has_labels = not has_y or relation_hint(instances.relationname)
    return from_instances(instances, None if has_labels else 0)


def with_iso_dates_read(examples: Examples) -> Examples:
    """Some writers of ARFF have no type for dates, and declare them as strings."""
    table, columns = examples.table, examples.columns
    features = tuple(
        trained._replace(kind="date")
        if own.kind == "string" and are_iso_dates(own.values)
        else trained
        for own, trained in zip(table.header, columns.features, strict=True)
    )
    if features == columns.features:
        return examples
    return replace(
        examples, table=recode(table, features), columns=replace(columns, features=features)
    )


def with_columns(data: Dataset) -> Dataset:
    """A data set of arrays or DataFrames, as the loaders would give it."""
    if header_of(data.X) is not None and header_of(data.Y) is not None:
        return data
    table, (Y, labels, _, _) = read_features(data.X)[0], _read_labels(data.Y)
    if len(Y) != table.n_rows:
        raise InputError(f"X has {table.n_rows} rows and Y has {len(Y)}. Give each row its labels.")
    return make_dataset(data.name, table, Y, labels, _read_weights(data.weights, len(Y)))


def read_for_prediction(X: Rows, columns: Columns, estimator_name: str) -> Table:
    if bridge.is_instances(X):
        X = from_instances(X, 0)
    X = X.X if isinstance(X, Dataset) else X
    return features_as_trained(X, columns.features, columns.named, estimator_name)


def in_label_order(y: MatrixLike, names: list[str]) -> Array:
    """y as an array, by name if it has names. Tags that are not among those come last."""
    if tags := read_tag_lists(y, names):
        return tags[0]
    return _read_labels(y)[0][:, label_order(column_names(y), names)]


def _read_labels(y: MatrixLike) -> tuple[Array, Header, str, Array | None]:
    if tags := read_tag_lists(y):
        return tags[0].astype(np.float32), tags[1], "int64", None
    header = header_of(y)
    if in_memory := table_with_columns(y):
        header = tuple(map(binary_column, in_memory.names)) if in_memory.named else None
        y = in_memory.values()
    try:
        Y = as_array(y)
    except ValueError:
        raise InputError(
            "Y's rows differ in length. Give each row a list of tag names as strings, or a 0 or 1 "
            "for each label."
        ) from None
    if Y.ndim == 1:
        return _read_binary(Y)
    if Y.ndim != 2 or not Y.shape[1]:
        raise InputError(f"Y has the shape {Y.shape}. Give one column of 0 and 1 for each label.")
    valid = (Y == 0) | (Y == 1) | (Y != Y)
    if not valid.all():
        row, column = np.argwhere(~valid)[0]
        raise InputError(
            f"Y must hold only 0 and 1 (or NaN for unknown), but Y[{row}, {column}] is "
            f"'{Y[row, column]}'." + f" {IF_A_FRACTION}" * is_fraction(str(Y[row, column]))
        )
    dtype = Y.dtype.name if Y.dtype.kind in "biuf" and (Y == Y).all() else "int64"
    header = header or tuple(binary_column(f"label{number}") for number in range(Y.shape[1]))
    return Y.astype(np.float32), header, dtype, None


def _read_binary(y: Array) -> tuple[Array, Header, str, Array]:
    """A one-dimensional y is a single label, in scikit-learn's binary form."""
    from sklearn.utils.multiclass import type_of_target

    if y.dtype.kind == "f" and not np.isfinite(y).all():
        raise InputError("A one-dimensional y cannot hold NaN or infinity. Remove those rows.")
    kind = type_of_target(y, input_name="y", raise_unknown=True)
    if kind != "binary":
        raise InputError(
            f"Only binary classification is supported for a one-dimensional y, and this is {kind}. "
            "Give each row a list of its tags, or one column of 0 and 1 for each label."
        )
    classes = np.unique(y)
    Y = (y != classes[0])[:, np.newaxis].astype(np.float32)
    return Y, (binary_column("label0"),), "int64", classes


def _read_weights(sample_weight: "ArrayLike | None", n_rows: int) -> Array | None:
    if sample_weight is None:
        return None
    weights = np.asarray(sample_weight, dtype=float)
    weights = np.full(n_rows, weights) if weights.ndim == 0 else weights
    if weights.shape != (n_rows,) or not (np.isfinite(weights) & (weights >= 0)).all():
        raise InputError(f"sample_weight must be {n_rows} finite numbers, none of them negative.")
    return weights
