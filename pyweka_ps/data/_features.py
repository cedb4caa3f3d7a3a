"""What users pass as X, as a table: for training, or in the columns of a model."""

from collections.abc import Iterator, Mapping
from functools import lru_cache

import numpy as np
from scipy import sparse

from .._errors import InputError, warn
from .._read_options import ReadOptions
from .._table import Column, Header, Table, Values
from ..columns import places_of, read_as_trained, read_for_training, recode, under_header
from ..io import grid_of_cells, grid_with_columns, numbered_names
from ._arrays import HeadedArray, HeadedMatrix, column_names, plain
from ._pandas import sparse_table
from ._types import MatrixLike


def read_features(X: MatrixLike) -> tuple[Table, bool]:
    """The table to train on, and whether its names are the user's own."""
    X = _checked_form(X)
    if (coded := _coded_table(X)) is not None:
        return coded
    if in_memory := grid_with_columns(X) or grid_of_cells(X):
        if not in_memory.names:
            raise InputError("X has no columns. Give it at least one.")
        columns = [*map(in_memory.whole_column, range(in_memory.width))]
        return _checked(read_for_training(columns, ReadOptions())), in_memory.named
    return _matrix_table(X), False


def features_as_trained(
    X: "MatrixLike | Table", header: Header, named: bool, estimator: str
) -> Table:
    """By name if both X and the model have names, and else by position."""
    X = _checked_form(X)

    def places(names: list[str], has_names: bool) -> list[int]:
        if named and has_names:
            return places_of(header, names)
        if len(names) != len(header):
            raise InputError(
                f"X has {len(names)} features, but {estimator} is expecting {len(header)} features "
                "as input."
            )
        return list(range(len(names)))

    if (coded := _coded_table(X)) is not None:
        table, has_names = coded
        return recode(table.select(places(table.names, has_names)), header)
    if in_memory := grid_with_columns(X) or grid_of_cells(X, header):
        columns = [*map(in_memory.whole_column, places(in_memory.names, in_memory.named))]
        return _checked(under_header(read_as_trained(columns, header, ReadOptions()), header))
    table = _matrix_table(X)
    places(table.names, has_names=False)
    _check_codes(table, header)
    for place, column in enumerate(header):
        if _values_look_like_indices(column) and not np.isnan(table.cells(place)).all():
            warn(f"Column '{column.name}' is nominal, so a bare array holds indices of its values.")
            break
    return Table(table.values, header)


def _checked_form(X: object) -> object:
    if isinstance(X, str | bytes):
        raise InputError("X is one text, and must be a list of rows. Put it in a list: [text].")
    if isinstance(X, Mapping) and not sparse.issparse(X):
        raise InputError(
            "X is one dict, and must be a list of rows. Put a row in a list, or make a DataFrame "
            "of a dict of columns."
        )
    if isinstance(X, Iterator):  # Such as a csv.DictReader.
        X = list(X)
    if isinstance(X, np.ndarray) and X.ndim == 0:
        raise InputError(
            "X is an array with no dimensions, as np.asarray makes of a sparse matrix. Give the "
            "rows themselves."
        )
    shape = (len(X),) if isinstance(X, list | tuple) else getattr(X, "shape", ())
    if shape[:1] == (0,):
        raise InputError("X has no rows. Give it at least one.")
    return X


def _coded_table(X: object) -> tuple[Table, bool] | None:
    """A file's table, a loaded X or a sparse DataFrame, and whether it has names."""
    if isinstance(X, Table):
        return _checked(X), True
    if isinstance(X, HeadedArray | HeadedMatrix) and X.header is not None:
        is_ready = X.dtype == np.float64 and len(X.shape) == 2 and min(X.shape)
        return _checked(Table(plain(X) if is_ready else _as_floats(X), X.header)), True
    if (table := sparse_table(X)) is not None:
        return _checked(table), column_names(X) is not None
    return None


def _matrix_table(X: object) -> Table:
    values = _as_floats(X)
    return _checked(Table(values, _numbered_header(values.shape[1])))


@lru_cache(maxsize=1)
def _numbered_header(width: int) -> Header:
    return tuple(map(Column, numbered_names(width)))


def _as_floats(X: object) -> Values:
    from sklearn.utils import check_array  # Late: predicting a file's rows needs no scikit-learn.

    try:
        return plain(check_array(X, accept_sparse="csr", dtype=np.float64, ensure_all_finite=False))
    except ValueError as fault:
        raise InputError(str(fault)) from None


def _checked(table: Table) -> Table:
    """The table, in the one layout that the rest of the package takes."""
    values = table.values
    if isinstance(values, np.ndarray):
        values = np.ascontiguousarray(values)
    elif not (values.has_canonical_format and values.data.all()):
        values = values.copy()
        values.sum_duplicates()
        values.eliminate_zeros()
    infinite = np.isinf(values.ravel() if isinstance(values, np.ndarray) else values.data)
    if infinite.any():
        entry = int(infinite.argmax())
        column = (
            entry % values.shape[1] if isinstance(values, np.ndarray) else values.indices[entry]
        )
        raise InputError(
            f"Column '{table.names[column]}' holds infinity. Make it finite, or missing."
        )
    _check_codes(table, table.header)
    return Table(values, table.header)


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


def _values_look_like_indices(column: Column) -> bool:
    """Whether its values are numbers, but not the very indices that stand for them."""
    if not (column.values and column.values[0][:1].isdecimal()):
        return False
    return column.values != tuple(map(str, range(len(column.values))))
