"""Rows in memory as columns: DataFrames, Arrow tables, lists of dicts, and lists of texts."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from decimal import Decimal
from numbers import Real

import numpy as np
from scipy import sparse

from .._errors import InputError
from .._read_options import ReadOptions
from .._table import Array, Header, Table
from ..columns import (
    RawColumn,
    are_yes_and_no,
    column_of_array,
    column_of_objects,
    is_missing,
    is_number,
    read_as_trained,
    read_for_training,
    under_header,
)
from ._frames import array_of, as_frame, column_of_series


@dataclass(frozen=True)
class MemoryTable:
    """Columns are made when they are asked for, since a model may need only some."""

    names: list[str]
    named: bool  # Whether the names are the user's own.
    n_rows: int
    column: Callable[[int], RawColumn]
    array: Callable[[int], Array]  # The same column, as its values.

    def read_for_training(self) -> Table:
        if not self.names:
            raise InputError("X has no columns. Give it at least one.")
        return read_for_training([*map(self.column, range(len(self.names)))], ReadOptions())

    def read_as_trained(self, places: Sequence[int], header: Header) -> Table:
        table = read_as_trained([*map(self.column, places)], header, ReadOptions())
        return under_header(table, header)

    def values(self) -> Array:
        """For labels and scores: one array, with NaN where a value is missing."""
        arrays = [*map(self.array, range(len(self.names)))]
        if not arrays:
            return np.empty((self.n_rows, 0))
        if all(each.dtype.kind in "biuf" for each in arrays):
            return np.column_stack(arrays)
        cells = np.column_stack([each.astype(object) for each in arrays])
        cells[np.vectorize(is_missing, [bool])(cells)] = np.nan
        are_numbers = all(isinstance(cell, Real | Decimal | np.bool_) for cell in cells.flat)
        if not are_numbers:
            return cells
        numbers = cells.astype(float)
        return numbers.astype(int) if np.isin(numbers, (0, 1)).all() else numbers


def numbered_names(width: int) -> list[str]:
    return [f"x{number}" for number in range(width)]


def table_with_columns(value: object) -> MemoryTable | None:
    """A frame, a list of dicts or a structured array. None for anything else."""
    if (frame := as_frame(value)) is not None:
        keys = frame.columns
        named = all(isinstance(key, str) for key in keys)
        names = list(keys) if named else numbered_names(len(keys))
        return MemoryTable(
            names,
            named,
            len(frame),
            lambda place: column_of_series(names[place], frame.get_column(keys[place])),
            lambda place: array_of(frame.get_column(keys[place])),
        )
    if isinstance(value, np.ndarray) and value.dtype.names and value.ndim == 1:
        fields = list(value.dtype.names)
        return _of_arrays(fields, True, len(value), lambda place: value[fields[place]])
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


def _of_records(records: Sequence[Mapping[object, object]]) -> MemoryTable:
    """A key that a row lacks is missing there."""
    keys = list(dict.fromkeys(key for record in records for key in record))
    named = all(isinstance(key, str) for key in keys)
    if not named:  # They count by position, which must not depend on the order inside a dict.
        keys.sort(key=lambda key: (0, key) if isinstance(key, int) else (1, str(key)))

    def array(place: int) -> Array:
        return np.fromiter((record.get(keys[place]) for record in records), object, len(records))

    names = [*map(str, keys)] if named else numbered_names(len(keys))
    return _of_arrays(names, named, len(records), array)


def _of_arrays(
    names: list[str], named: bool, n_rows: int, array: Callable[[int], Array]
) -> MemoryTable:
    return MemoryTable(names, named, n_rows, lambda n: column_of_array(names[n], array(n)), array)


def table_of_cells(value: object, trained: Header = ()) -> MemoryTable | None:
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
        return _of_arrays(numbered_names(cells.shape[1]), False, len(cells), cells.T.__getitem__)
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


def _of_texts(cells: Array) -> MemoryTable:
    def column(place: int) -> RawColumn:
        return replace(column_of_objects("x0", cells.tolist()), kind="string")

    return MemoryTable(["x0"], False, len(cells), column, lambda place: cells)
