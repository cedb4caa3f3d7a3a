"""DataFrames of pandas and Polars, and Arrow tables. narwhals is imported only once one is met."""

import sys
from collections import Counter
from typing import TYPE_CHECKING, Any, TypeGuard

import numpy as np

from ..._errors import InputError, listed
from ..._table import Array
from ...columns import RawColumn, column_of_array, column_of_categories, is_missing

if TYPE_CHECKING:
    import narwhals as nw
    import pandas as pd


def is_pandas_frame(value: object) -> "TypeGuard[pd.DataFrame]":
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, pandas.DataFrame)


def as_frame(value: object) -> "nw.DataFrame[Any] | None":
    """The value as one kind of frame, whichever library made it. None if it is no frame."""
    # Asked of the class, since a lazy frame would work out its columns.
    if not (hasattr(type(value), "columns") or hasattr(type(value), "column_names")):
        return None
    import narwhals as nw

    arrow = sys.modules.get("pyarrow")
    if arrow and isinstance(value, arrow.RecordBatch):
        value = arrow.Table.from_batches([value])
    if is_pandas_frame(value) and not all(isinstance(name, str) for name in value.columns):
        value = value.set_axis(range(value.shape[1]), axis=1)
    if is_pandas_frame(value) or (arrow and isinstance(value, arrow.Table)):
        names = Counter(value.columns if is_pandas_frame(value) else value.column_names)
        if twice := [name for name, count in names.items() if count > 1]:
            raise InputError(f"More than one column is named {listed(twice)}. Rename one.")
    frame = nw.from_native(value, pass_through=True)
    if isinstance(frame, nw.LazyFrame):
        raise InputError("This is a lazy frame, which holds no rows yet. Collect it first.")
    return frame if isinstance(frame, nw.DataFrame) else None


def array_of(series: "nw.Series[Any]") -> Array:
    """In NumPy's own type for the values, if it has one. A missing number is NaN."""
    import narwhals as nw

    dtype = series.dtype
    is_plain = dtype.is_integer() or dtype.is_float() or dtype in (nw.Datetime, nw.Duration)
    if is_plain or (dtype == nw.Boolean and not series.null_count()):
        return series.to_numpy()
    return np.fromiter(series.to_list(), object, len(series))


def column_of_series(name: str, series: "nw.Series[Any]") -> RawColumn:
    import narwhals as nw

    if series.dtype not in (nw.Categorical, nw.Enum):
        return column_of_array(name, array_of(series))
    cells = series.to_list()
    order = _listed_categories(series)
    if order is None:
        order = sorted({cell for cell in cells if not is_missing(cell)})
    return column_of_categories(name, cells, order)


def _listed_categories(series: "nw.Series[Any]") -> list[object] | None:
    """The categories in the user's order. Polars and Arrow list unordered ones as they met them."""
    import narwhals as nw

    if isinstance(series.dtype, nw.Enum):
        return list(series.dtype.categories)
    if series.implementation.is_polars():
        return None
    native_type = getattr(series.to_native(), "dtype", None)
    if (in_pandas := getattr(native_type, "categories", None)) is not None:
        return list(in_pandas)
    in_arrow = series.to_arrow()
    return in_arrow.dictionary.to_pylist() if in_arrow.type.ordered else None
