"""What users pass as X, Y and sample_weight, checked and brought to one form."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from scipy import sparse

from .. import bridge
from .._errors import InputError, warn
from .._table import Array, Column, Header, Table
from ._arrays import column_names, header_of, plain
from ._dataset import Dataset, labelled_rows, make_dataset
from ._frames import frame_names, is_frame, read_frame
from ._instances import from_instances, relation_hint
from ._labels import binary_column
from ._names import label_order
from .columns import holds_text, match_by_name, read_objects, recode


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
    Y: Array  # Boolean.
    weights: Array | None
    columns: Columns


def read_examples(X: Any, y: Any, sample_weight: Any) -> Examples:
    """The rows that can be learned from: those with all their labels and some weight."""
    if bridge.is_instances(X):
        X = from_instances(X, None if y is None or relation_hint(X.relationname) else 0)
    if isinstance(X, Dataset):
        sample_weight = X.weights if sample_weight is None else sample_weight
        X, y = X.X, X.Y if y is None else y
    if y is None:
        raise InputError("This estimator requires y to be passed, but the target y is None.")
    table, named = _read_features(X)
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
        weights = weights[rows]
    features = tuple(c._replace(values=()) if c.kind == "string" else c for c in table.header)
    columns = Columns(features, labels, named, dtype, binary_classes)
    return Examples(
        table if len(rows) == len(Y) else table.take(rows), Y[rows] == 1, weights, columns
    )


def with_columns(data: Dataset) -> Dataset:
    """A data set of arrays or DataFrames, as the loaders would give it."""
    if header_of(data.X) is not None and header_of(data.Y) is not None:
        return data
    table, (Y, labels, _, _) = _read_features(data.X)[0], _read_labels(data.Y)
    if len(Y) != table.n_rows:
        raise InputError(f"X has {table.n_rows} rows and Y has {len(Y)}. Give each row its labels.")
    return make_dataset(data.name, table, Y, labels, _read_weights(data.weights, len(Y)))


def read_for_prediction(X: Any, columns: Columns, estimator_name: str) -> Table:
    if bridge.is_instances(X):
        X = from_instances(X, 0)
    X = X.X if isinstance(X, Dataset) else X
    table, named = _read_features(X, columns.features)
    if named and columns.named:
        return match_by_name(table, columns.features)
    if len(table.header) != len(columns.features):
        raise InputError(
            f"X has {len(table.header)} features, but {estimator_name} is expecting "
            f"{len(columns.features)} features as input."
        )
    if named or is_frame(X) or holds_text(X, columns.features):
        return recode(table, columns.features)
    _check_codes(table, columns.features)
    if column := next(filter(_values_look_like_indices, columns.features), None):
        warn(f"Column '{column.name}' is nominal, so a bare array holds indices of its values.")
    return Table(table.values, columns.features)


def _values_look_like_indices(column: Column) -> bool:
    """Whether its values are numbers, but not the very indices that stand for them."""
    if not (column.values and column.values[0][:1].isdecimal()):
        return False
    return column.values != tuple(map(str, range(len(column.values))))


def in_label_order(y: Any, names: list[str]) -> Array:
    """y as an array, by name if it has names."""
    return _read_labels(y)[0][:, label_order(column_names(y), names)]


@lru_cache(maxsize=1)
def _numbered(width: int) -> Header:
    return tuple(Column(f"x{number}") for number in range(width))


def _read_features(X: Any, like: Header = ()) -> tuple[Table, bool]:
    header = header_of(X)
    named = header is not None
    if is_frame(X):
        named = frame_names(X) is not None
        X, header = read_frame(X)
    elif header is None and holds_text(X, like):
        X, header = read_objects(X, like)
    values = _as_floats(X, is_loaded=header_of(X) is not None)
    if sparse.issparse(values) and not (values.has_canonical_format and values.data.all()):
        values = values.copy()
        values.sum_duplicates()
        values.eliminate_zeros()
    table = Table(values, header or _numbered(values.shape[1]))
    stored = values.data if sparse.issparse(values) else values.ravel()
    if np.isinf(stored).any():
        entry = np.isinf(stored).argmax()
        column = values.indices[entry] if sparse.issparse(values) else entry % values.shape[1]
        raise InputError(
            f"Column '{table.names[column]}' holds infinity. Make it finite, or missing."
        )
    _check_codes(table, table.header)
    return table, named


def _as_floats(X: Any, is_loaded: bool) -> Any:
    if is_loaded and X.dtype == np.float64 and len(X.shape) == 2 and min(X.shape):
        return plain(X) if sparse.issparse(X) else np.ascontiguousarray(X)
    from sklearn.utils import check_array  # Late: predicting a file's rows needs no scikit-learn.

    return plain(
        check_array(X, accept_sparse="csr", dtype=np.float64, order="C", ensure_all_finite=False)
    )


def _check_codes(table: Table, header: Header) -> None:
    """A nominal or string cell must be an index into its column's values."""
    coded = [index for index, column in enumerate(header) if column.kind in ("nominal", "string")]
    if not coded:
        return
    cells = sparse.coo_matrix(table.select(coded).values)
    limits = np.array([len(header[index].values) for index in coded])[cells.col]
    wrong = (cells.data < 0) | (cells.data >= limits) | (cells.data % 1 > 0)
    if wrong.any():
        column = header[coded[cells.col[wrong][0]]]
        raise InputError(
            f"Column '{column.name}' is {column.kind}, and {cells.data[wrong][0]:g} is not the "
            "index of one of its values. Pass a loaded data set's X or a DataFrame."
        )


def _read_labels(y: Any) -> tuple[Array, Header, str, Array | None]:
    header = header_of(y)
    if is_frame(y):
        header = tuple(map(binary_column, frame_names(y) or ())) or None
        y = y.to_numpy(dtype=float, na_value=np.nan) if y.isna().any(axis=None) else y.to_numpy()
    try:
        Y = np.asarray(y.toarray() if sparse.issparse(y) else y)
    except ValueError:
        raise InputError(
            "Y's rows differ in length. Turn lists of labels into columns of 0 and 1 with "
            "scikit-learn's MultiLabelBinarizer."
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
            f"'{Y[row, column]}'."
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
            "Give one column of 0 and 1 for each label."
        )
    classes = np.unique(y)
    Y = (y != classes[0])[:, np.newaxis].astype(np.float32)
    return Y, (binary_column("label0"),), "int64", classes


def _read_weights(sample_weight: Any, n_rows: int) -> Array | None:
    if sample_weight is None:
        return None
    weights = np.asarray(sample_weight, dtype=float)
    weights = np.full(n_rows, weights) if weights.ndim == 0 else weights
    if weights.shape != (n_rows,) or not (np.isfinite(weights) & (weights >= 0)).all():
        raise InputError(f"sample_weight must be {n_rows} finite numbers, none of them negative.")
    return weights
