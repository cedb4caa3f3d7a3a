"""Rows in memory as a grid: DataFrames, Arrow tables, lists of dicts, and lists of texts."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import sparse

from ..._errors import InputError
from ..._table import Array, Header
from ...columns import (
    Origin,
    RawColumn,
    are_yes_and_no,
    column_of_array,
    column_of_objects,
    is_missing,
    is_number,
)
from ._frames import array_of, as_frame, column_of_series
from ._grid import Grid

if TYPE_CHECKING:
    import narwhals as nw


class MemoryGrid(Grid):
    """Columns are made when they are asked for, since a model may need only some."""

    names: list[str]

    def __init__(
        self, names: list[str], named: bool, n_rows: int, array: Callable[[int], Array]
    ) -> None:
        """``named`` says whether the names are the user's own."""
        self.names, self.named, self._array = names, named, array
        self.lines, self.width = range(1, n_rows + 1), len(names)

    def whole_column(self, place: int) -> RawColumn:
        return column_of_array(self.names[place], self._array(place))

    def column(self, name: str, place: int, rows: Array, origin: Origin) -> RawColumn:
        if np.array_equal(rows, np.arange(len(self.lines))):
            return replace(self.whole_column(place), name=name)
        return column_of_objects(name, self.values(place, rows))

    def matrix(self) -> Array:
        """For labels and scores: one array, with NaN where a value is missing."""
        arrays = [*map(self._array, range(self.width))]
        if not arrays:
            return np.empty((len(self.lines), 0))
        if all(each.dtype.kind in "biuf" for each in arrays):
            return np.column_stack(arrays)
        cells = np.column_stack([each.astype(object) for each in arrays])
        cells[np.vectorize(is_missing, [bool])(cells)] = np.nan
        are_numbers = all(isinstance(cell, Real | Decimal | np.bool_) for cell in cells.flat)
        if not are_numbers:
            return cells
        numbers = cells.astype(float)
        return numbers.astype(int) if np.isin(numbers, (0, 1)).all() else numbers

    def values(self, place: int, rows: Array) -> Sequence[object]:
        return self._array(place)[rows].tolist()


class FrameGrid(MemoryGrid):
    def __init__(self, frame: "nw.DataFrame[Any]") -> None:
        self._frame, self._keys = frame, frame.columns
        named = all(isinstance(key, str) for key in self._keys)
        names = list(self._keys) if named else numbered_names(len(self._keys))
        super().__init__(names, named, len(frame), lambda place: array_of(self._series(place)))

    def _series(self, place: int) -> "nw.Series[Any]":
        return self._frame.get_column(self._keys[place])

    def whole_column(self, place: int) -> RawColumn:
        return column_of_series(self.names[place], self._series(place))

    def values(self, place: int, rows: Array) -> Sequence[object]:
        cells = self._series(place).to_list()
        return [None if is_missing(cells[row]) else cells[row] for row in rows.tolist()]


class _TextGrid(MemoryGrid):
    def whole_column(self, place: int) -> RawColumn:
        return replace(column_of_objects(self.names[0], self._array(0).tolist()), kind="string")


def numbered_names(width: int) -> list[str]:
    return [f"x{number}" for number in range(width)]


def grid_with_columns(value: object) -> MemoryGrid | None:
    """A frame, a list of dicts or a structured array. None for anything else."""
    if (frame := as_frame(value)) is not None:
        return FrameGrid(frame)
    if isinstance(value, np.ndarray) and value.dtype.names and value.ndim == 1:
        fields = list(value.dtype.names)
        return MemoryGrid(fields, True, len(value), lambda place: value[fields[place]])
    if records := _records(value):
        return _of_records(records)
    return None


def _records(value: object) -> list[Mapping[object, object]]:
    is_of_objects = getattr(getattr(value, "dtype", None), "kind", "") == "O"
    if not (isinstance(value, list | tuple) or is_of_objects) or not isinstance(value, Iterable):
        return []
    if not isinstance(next(iter(value), None), Mapping):
        return []
    records = list(value)
    for number, row in enumerate(records, start=1):
        if not isinstance(row, Mapping):
            raise InputError(f"Row {number} is no dict, though the first is. Make each row one.")
    return records


def _of_records(records: Sequence[Mapping[object, object]]) -> MemoryGrid:
    """A key that a row lacks is missing there."""
    keys = list(dict.fromkeys(key for record in records for key in record))
    named = all(isinstance(key, str) for key in keys)
    if not named:  # They count by position, which must not depend on the order inside a dict.
        keys.sort(key=lambda key: (0, key) if isinstance(key, int) else (1, str(key)))

    def array(place: int) -> Array:
        return np.fromiter((record.get(keys[place]) for record in records), object, len(records))

    names = [*map(str, keys)] if named else numbered_names(len(keys))
    return MemoryGrid(names, named, len(records), array)


def grid_of_cells(value: object, trained: Header = ()) -> MemoryGrid | None:
    """A list of texts, or rows with no names that hold more than numbers. None for a matrix.

    ``trained`` is a model's columns. Where those are text, so are 2024 and None.
    """
    expects_text = any(column.kind == "string" for column in trained)
    is_numeric = getattr(getattr(value, "dtype", None), "kind", "O") in "biufc"
    expects_a_list_of_texts = expects_text and len(trained) == 1
    if sparse.issparse(value):
        return None
    # In a matrix a category is its index, but True must find "yes" wherever that stands.
    expects_yes = any(not c.declared and are_yes_and_no(c.values) for c in trained)
    if is_numeric and not (expects_a_list_of_texts or expects_yes):
        return None
    is_dated = isinstance(value, np.ndarray) and value.dtype.kind in "mM"
    cells = np.asarray(value) if is_dated else _as_objects(value)
    if cells.ndim == 1 and (expects_a_list_of_texts or any(isinstance(c, str) for c in cells)):
        return _of_texts(cells)
    if cells.shape[1:] == (1,) and any(isinstance(c, str) and not is_number(c) for c in cells.flat):
        return _of_texts(cells[:, 0])
    has_booleans = expects_yes and any(isinstance(cell, bool) for cell in cells.flat)
    if cells.ndim == 2 and (
        has_booleans or any(_is_no_number(c, expects_text) for c in cells.flat)
    ):
        return MemoryGrid(numbered_names(cells.shape[1]), False, len(cells), cells.T.__getitem__)
    return None


def _as_objects(value: object) -> Array:
    cells = np.asarray(value, dtype=object)
    for number, row in enumerate(cells if cells.ndim == 1 else (), start=1):
        if isinstance(row, list | tuple | np.ndarray | Mapping):
            raise InputError(
                f"The rows of X differ in form or length, as at row {number}. Make each a text, or "
                "each a dict, or give each the same number of values."
            )
    return cells


def _is_no_number(cell: object, expects_text: bool) -> bool:
    if isinstance(cell, float | int):
        return False
    if cell is None:
        return expects_text
    others = str | bytes | date | timedelta | np.datetime64 | np.timedelta64
    return isinstance(cell, others) or (is_missing(cell) and not isinstance(cell, np.floating))


def _of_texts(cells: Array) -> MemoryGrid:
    return _TextGrid(numbered_names(1), False, len(cells), lambda place: cells)
