"""What users pass as X, Y and sample_weight, checked and brought to one form."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from .. import bridge
from .._errors import InputError, listed, warn
from .._table import Array, Header, Table, binary_column
from ..columns import IF_A_FRACTION, are_iso_dates, is_fraction, label_order, recode
from ..io import grid_with_columns
from ..labels import Labels, read_tag_lists
from ._arrays import as_array, column_names, header_of
from ._dataset import Dataset, make_dataset
from ._features import features_as_trained, read_features
from ._instances import from_instances, relation_hint
from ._types import MatrixLike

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
    labels: Labels
    weights: Array | None
    columns: Columns

    @property
    def Y(self) -> Array:
        return self.labels.on

    def take(self, rows: Array) -> "Examples":
        weights = None if self.weights is None else self.weights[rows]
        return Examples(self.table.take(rows), self.labels.take(rows), weights, self.columns)


def read_examples(
    X: Rows, y: "MatrixLike | None", sample_weight: "ArrayLike | None", whole_sets: bool = True
) -> Examples:
    """The rows that can be learned from. They have some weight, and all their labels or any."""
    examples = read_every_row(X, y, sample_weight)
    labels, weights = examples.labels, examples.weights
    rows = labels.tagged_rows("the training data")
    if weights is not None:
        rows = rows[weights[rows] > 0]
        if not len(rows):
            raise InputError("Every sample weight is zero. Give some rows a weight above zero.")
    if whole_sets and not labels.are_all_known:
        rows = rows[labels.take(rows).whole_rows("the training data")]
    if not labels.are_all_known and (is_unseen := ~labels.known[rows].any(axis=0)).any():
        names = listed(labels.header[label].name for label in np.flatnonzero(is_unseen))
        warn(f"No training row says whether it has {names}, so that is learned as never on.")
        labels = labels.with_off(np.asarray(is_unseen))
    examples = replace(examples, labels=labels)
    return examples if len(rows) == len(labels) else examples.take(rows)


def read_every_row(
    X: Rows, y: "MatrixLike | None", sample_weight: "ArrayLike | None", needs_labels: bool = True
) -> Examples:
    """Unless it ``needs_labels``, y is not read, and the rows get one label that is never on."""
    if bridge.is_instances(X):
        X = _data_of_instances(X, has_y=y is not None or not needs_labels)
    if isinstance(X, Dataset):
        sample_weight = X.weights if sample_weight is None else sample_weight
        X, y = X.X, X.Y if y is None else y
    if y is None and needs_labels:
        raise InputError("This estimator requires y to be passed, but the target y is None.")
    table, named = read_features(X)
    given = y if needs_labels and y is not None else np.zeros((table.n_rows, 1))
    labels, dtype, binary_classes = _read_labels(given, table.n_rows)
    if column_names(given) and set(table.names) >= set(labels.names):
        warn(f"X has the label columns too, such as '{labels.names[0]}'. Drop them from X.")
    features = tuple(c._replace(values=()) if c.kind == "string" else c for c in table.header)
    columns = Columns(features, labels.header, named, dtype, binary_classes)
    return Examples(table, labels, _read_weights(sample_weight, len(labels)), columns)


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
    table = read_features(data.X)[0]
    labels = _read_labels(data.Y, table.n_rows)[0]
    return make_dataset(data.name, table, labels, _read_weights(data.weights, len(labels)))


def read_for_prediction(X: "Rows | Table", columns: Columns, estimator_name: str) -> Table:
    if bridge.is_instances(X):
        X = from_instances(X, 0)
    X = X.X if isinstance(X, Dataset) else X
    return features_as_trained(X, columns.features, columns.named, estimator_name)


def in_label_order(y: MatrixLike, names: list[str]) -> Labels:
    """By name if y has names. Tags that are not among those come last."""
    if (tags := read_tag_lists(y, names)) is not None:
        return tags
    return Labels.of(_labels_in(y)[0].matrix()[:, label_order(column_names(y), names)])


def _read_labels(y: MatrixLike, n_rows: int) -> tuple[Labels, str, Array | None]:
    """Also returns the type to predict in, and the two values of a one-dimensional y."""
    if len((found := _labels_in(y))[0]) != n_rows:
        raise InputError(
            f"X has {n_rows} rows and Y has {len(found[0])}. Give each row its labels."
        )
    return found


def _labels_in(y: MatrixLike) -> tuple[Labels, str, Array | None]:
    if (tags := read_tag_lists(y)) is not None:
        return tags, "int64", None
    header = header_of(y)
    if in_memory := grid_with_columns(y):
        header = tuple(map(binary_column, in_memory.names)) if in_memory.named else None
        y = in_memory.matrix()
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
    return Labels.of(Y, header or ()), dtype, None


def _read_binary(y: Array) -> tuple[Labels, str, Array]:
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
    return Labels.of(np.c_[y != classes[0]]), "int64", classes


def _read_weights(sample_weight: "ArrayLike | None", n_rows: int) -> Array | None:
    if sample_weight is None:
        return None
    weights = np.asarray(sample_weight, dtype=float)
    weights = np.full(n_rows, weights) if weights.ndim == 0 else weights
    if weights.shape != (n_rows,) or not (np.isfinite(weights) & (weights >= 0)).all():
        raise InputError(f"sample_weight must be {n_rows} finite numbers, none of them negative.")
    return weights
