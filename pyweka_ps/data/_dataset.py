"""A multi-label data set in memory."""

import sys
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse

from .._errors import InputError, warn
from .._table import Array, Column, Header, Table
from ._arrays import as_array, column_names, header_of, plain, with_header
from ._frames import is_frame, make_frame
from ._objects import holds_text, read_objects


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Features and labels, as the loaders return them.

    Attributes
    ----------
    name : str
    X : array or CSR matrix of shape (n_rows, n_features)
        A category or a text is its index, and a missing value is NaN. ``X`` and ``X[rows]`` carry
        the columns' names, types and texts to the estimators. ``to_frame`` gives the values back.
    Y : array of shape (n_rows, n_labels)
        Integers 0 and 1; floats with NaN if the file has missing labels.
    weights : array of shape (n_rows,) or None
        The file's row weights, for ``sample_weight``. None when they are all 1.
    """

    name: str
    X: Any
    Y: Any
    weights: Array | None = None

    def __post_init__(self) -> None:
        for field in ("X", "Y", "weights"):
            values = getattr(self, field)
            if sparse.issparse(values) and (field == "Y" or values.format != "csr"):
                object.__setattr__(
                    self, field, as_array(values) if field == "Y" else values.tocsr()
                )
            elif isinstance(values, list | tuple):
                object.__setattr__(
                    self, field, np.asarray(values, object if holds_text(values) else None)
                )
        if np.ndim(self.X) == 1 and holds_text(self.X):
            object.__setattr__(self, "X", np.asarray(self.X, object)[:, np.newaxis])

    @property
    def feature_names(self) -> list[str]:
        return column_names(self.X) or [f"x{number}" for number in range(self.X.shape[1])]

    @property
    def label_names(self) -> list[str]:
        return column_names(self.Y) or [f"label{number}" for number in range(self.Y.shape[1])]

    def take(self, rows: Any) -> "Dataset":
        """The data set of some rows."""
        X, Y, weights = (
            None if each is None else getattr(each, "iloc", each)[rows]
            for each in (self.X, self.Y, self.weights)
        )
        return replace(self, X=X, Y=Y, weights=weights)

    def to_frame(self, labels: bool = True) -> Any:
        """A pandas DataFrame with texts, categories and dates as such, and then the labels."""
        if is_frame(self.X):
            frame = self.X.copy()
        elif holds_text(self.X):
            frame = make_frame(Table(*read_objects(self.X)))
        else:
            header = header_of(self.X) or tuple(map(Column, self.feature_names))
            frame = make_frame(Table(plain(self.X), header))
        if not labels:
            return frame
        Y = type(frame)(as_array(self.Y), index=frame.index, columns=self.label_names)
        return sys.modules["pandas"].concat([frame, Y], axis=1)

    def statistics(self) -> dict[str, Any]:
        """The paper's Table 1 and a little more. Label figures leave out incomplete rows."""
        known = as_array(self.Y)[has_all_labels(self.Y)].astype(bool)
        distinct = len({row.tobytes() for row in np.packbits(known, axis=1)})
        return {
            "rows": self.X.shape[0],
            "features": self.X.shape[1],
            "labels": self.Y.shape[1],
            "label_names": self.label_names,
            "label_counts": known.sum(axis=0).tolist(),
            "cardinality": int(known.sum()) / max(len(known), 1),
            "distinct_sets": distinct,
            "distinct_proportion": distinct / max(len(known), 1),
            "rows_with_missing_labels": self.X.shape[0] - len(known),
        }

    def __repr__(self) -> str:
        rows, features = self.X.shape
        return f"<Dataset {self.name}: {rows} rows, {features} features, {self.Y.shape[1]} labels>"


def make_dataset(
    name: str, features: Table, Y: Array, labels: Header, weights: Array | None = None
) -> Dataset:
    if not np.isnan(Y).any():
        Y = Y.astype(int)
    if weights is not None and (weights == 1).all():
        weights = None
    return Dataset(
        name, with_header(features.values, features.header), with_header(Y, labels), weights
    )


def features_of(data: Dataset) -> Table:
    return Table(plain(data.X), data.X.header)


def has_all_labels(Y: Any) -> Array:
    return np.isnan(as_array(Y)).sum(axis=1) == 0


def labelled_rows(Y: Any, source: str) -> Array:
    """The rows whose labels are all known. Warns with the count of the others."""
    rows = np.flatnonzero(has_all_labels(Y))
    if not len(rows):
        raise InputError(f"{source} has no row with all its labels known. Use labelled data.")
    if len(rows) < len(Y):
        warn(f"Left out {len(Y) - len(rows)} of {len(Y)} rows of {source}: labels are missing.")
    return rows


def labelled(data: Dataset) -> Dataset:
    rows = labelled_rows(data.Y, data.name)
    return data if len(rows) == len(data.Y) else data.take(rows)
