"""pandas DataFrames as tables, without importing pandas."""

import sys
from typing import Any

import numpy as np

from .._errors import InputError, listed
from .._table import Column, Header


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
        cells = frame.iloc[:, index].infer_objects()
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
