"""A column of Python or NumPy values, in the form that the reader takes."""

import math
import sys
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from numbers import Complex, Real
from typing import cast

import numpy as np

from .._errors import InputError
from .._table import Array, Column, Kind
from ._cells import Cells, Origin, RawColumn, TypedNumber, tidy, tidy_typed
from ._dates import milliseconds
from ._parsed_cells import BOOLEANS, typed_column

_IN_MEMORY = Origin(has_typed_numbers=True)
_MICROSECONDS = {"M": "datetime64[us]", "m": "timedelta64[us]"}  # They reach past the year 9999.


def column_of_array(name: str, values: Array) -> RawColumn:
    """Numbers, booleans, dates and durations are taken whole, and anything else by its cells."""
    kind = values.dtype.kind
    if kind in "iu":
        # The texts are made from the integers, since a long code loses digits as a float.
        return typed_column(Column(name), values.astype(float), lambda: _texts(values.tolist()))
    if kind == "f":
        return typed_column(Column(name), values.astype(float))
    if kind == "b":
        return typed_column(Column(name, "nominal", BOOLEANS), values.astype(float))
    if kind in _MICROSECONDS:
        counts = values.astype(_MICROSECONDS[kind]).astype(np.int64)
        times = np.where(np.isnat(values), np.nan, counts / 1000)
        return typed_column(Column(name, "date") if kind == "M" else Column(name, unit="ms"), times)
    return column_of_objects(name, values.tolist())


def column_of_objects(name: str, cells: Sequence[object]) -> RawColumn:
    """A column whose values are all numbers, or all dates, has that kind. Any other is guessed."""
    given = set(map(type, cells))
    if given == {float}:
        return typed_column(Column(name), np.array(cells))
    if given == {str}:
        return RawColumn(name, tidy(cast(Sequence[str], cells)), _IN_MEMORY)
    cells = [_plain(cell) for cell in cells]
    types: set[type] = set(map(type, cells)) - {type(None)}
    if any(issubclass(each, Complex) and not issubclass(each, Real) for each in types):
        raise InputError(f"Column '{name}' holds complex numbers. Give each part a column.")
    if bool not in types and all(issubclass(each, Real | Decimal | timedelta) for each in types):
        kind: Kind = "numeric"
    elif all(issubclass(each, date) for each in types):
        kind = "date"
    else:
        return RawColumn(name, _texts(cells), _IN_MEMORY)
    values = np.array([_number(cell) for cell in cells], dtype=float)
    unit = "ms" if any(issubclass(each, timedelta) for each in types) else ""
    return typed_column(Column(name, kind, unit=unit), values, lambda: _texts(cells))


def column_of_categories(name: str, cells: Sequence[object], order: Sequence[object]) -> RawColumn:
    codes = {value: float(code) for code, value in enumerate(order)}
    values = np.array([codes.get(cell, np.nan) for cell in cells], dtype=float)
    return typed_column(Column(name, "nominal", tuple(map(str, order))), values)


def is_missing(cell: object) -> bool:
    if isinstance(cell, float | np.floating):
        return math.isnan(cell)
    if isinstance(cell, Decimal):
        return cell.is_nan()
    if isinstance(cell, np.datetime64 | np.timedelta64):
        return bool(np.isnat(cell))
    pandas = sys.modules.get("pandas")
    return cell is None or (pandas is not None and (cell is pandas.NA or cell is pandas.NaT))


def _plain(cell: object) -> object:
    """The built-in value for one of NumPy's or pandas'. None is missing."""
    if type(cell) is str:
        return cell
    if is_missing(cell):
        return None
    if isinstance(cell, np.datetime64 | np.timedelta64):
        return cell.astype(_MICROSECONDS[cell.dtype.kind]).item()
    if isinstance(cell, np.generic):
        return cell.item()
    if hasattr(cell, "start_time"):  # A Period of pandas.
        return cell.start_time
    return cell


def _number(cell: object) -> float:
    """A date or a duration counts milliseconds."""
    if isinstance(cell, datetime):
        # pandas' Timestamp would subtract in nanoseconds, which end in the year 2262.
        return milliseconds(datetime.combine(cell.date(), cell.timetz()))
    if isinstance(cell, date):
        return milliseconds(datetime.combine(cell, time()))
    if isinstance(cell, timedelta):
        return cell / timedelta(milliseconds=1)
    try:
        return float(cell) if isinstance(cell, Real | Decimal) else math.nan
    except OverflowError:
        return math.inf


def _texts(cells: Sequence[object]) -> Cells:
    return tidy_typed([_text(cell) for cell in cells])


def _text(cell: object) -> str:
    """What a file would hold for it."""
    if cell is None:
        return ""
    if isinstance(cell, str):
        return str.__str__(cell)  # Not the name of an Enum's member.
    if isinstance(cell, float | Decimal) and math.isfinite(cell):
        return TypedNumber(cell)
    if isinstance(cell, bytes):
        return cell.decode(errors="replace")
    return str(cell)
