"""Between tables and pandas DataFrames. Only making one imports pandas."""

import sys
from typing import Any

import numpy as np
from scipy import sparse

from .._errors import InputError, SetupError, listed
from .._table import Array, Column, Header, Table


def is_frame(value: Any) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, pandas.DataFrame)


def frame_names(frame: Any) -> list[str] | None:
    names = list(frame.columns)
    if not all(isinstance(name, str) for name in names):
        return None
    if twice := frame.columns[frame.columns.duplicated()].tolist():
        raise InputError(f"More than one column is named {listed(twice)}. Rename one.")
    return names


def read_frame(frame: Any) -> tuple[Any, Header]:
    pandas = sys.modules["pandas"]
    names = frame_names(frame) or [f"x{number}" for number in range(frame.shape[1])]
    if names and all(
        isinstance(dtype, pandas.SparseDtype) and dtype.fill_value == 0 for dtype in frame.dtypes
    ):
        return frame.sparse.to_coo(), tuple(map(Column, names))
    values = np.empty(frame.shape)
    header = []
    for index, name in enumerate(names):
        cells = _plainly_typed(frame.iloc[:, index].infer_objects(), pandas)
        if cells.dtype.kind == "M":
            header.append(Column(name, "date"))
            since = cells - pandas.Timestamp(0, tz=cells.dt.tz)
            values[:, index] = since / pandas.Timedelta(milliseconds=1)
        elif cells.dtype.kind == "m":
            header.append(Column(name))
            values[:, index] = cells / pandas.Timedelta(milliseconds=1)
        elif cells.dtype.kind == "O":
            is_nominal = isinstance(cells.dtype, pandas.CategoricalDtype)
            coded = (cells if is_nominal else cells.astype("string").astype("category")).cat
            texts = tuple(map(str, coded.categories))
            header.append(Column(name, "nominal" if is_nominal else "string", texts))
            values[:, index] = np.where(coded.codes < 0, np.nan, coded.codes)
        else:
            header.append(Column(name))
            values[:, index] = cells.to_numpy(dtype=float, na_value=np.nan)
    return values, tuple(header)


def _plainly_typed(cells: Any, pandas: Any) -> Any:
    """pandas holds days, periods and flags with gaps as objects, but they are no texts."""
    if isinstance(cells.dtype, pandas.PeriodDtype):
        return cells.dt.to_timestamp()
    held = pandas.api.types.infer_dtype(cells) if cells.dtype == object else ""
    if held in ("date", "datetime"):
        return pandas.to_datetime(cells, utc=True)
    return cells.astype("boolean") if held == "boolean" else cells


def make_frame(table: Table) -> Any:
    try:
        import pandas
    except ImportError:
        raise SetupError("A DataFrame needs pandas. Run: pip install pandas") from None

    def series(column: Column, cells: Array) -> Any:
        if column.kind == "date":
            return pandas.to_datetime(cells, unit="ms")
        if column.kind == "numeric":
            return pandas.arrays.SparseArray(cells, fill_value=0.0) if is_sparse else cells
        coded = pandas.Categorical.from_codes(
            np.nan_to_num(cells, nan=-1).astype(int), column.values
        )
        return coded if column.kind == "nominal" else np.asarray(coded, dtype=object)

    is_sparse = sparse.issparse(table.values)
    columns = (
        (c.toarray()[0] for c in sparse.csr_matrix(table.values.T)) if is_sparse else table.values.T
    )
    return pandas.DataFrame(dict(zip(table.names, map(series, table.header, columns), strict=True)))
