"""Cutting a sheet's rows into segments, by the values of a column or by its dates."""

import re
from collections import Counter
from typing import NamedTuple

import numpy as np

from .._errors import InputError, listed
from .._read_options import ReadOptions, option
from .._table import Array
from ..columns import RawColumn, find_columns, number_of, read_for_training, tidy
from ..io import Sheet

PERIODS = {"month": "M", "year": "Y"}  # With NumPy's units.
BLANK = "(blank)"
_MOST_SEGMENTS = 200
_ZONE = re.compile(r"(\d:\d\d(?:\.\d+)?) ?[+-]\d\d:?\d\d$")


class Segments(NamedTuple):
    column: str
    names: list[str]
    of_rows: Array  # Each row's place among the names.


def no_segments(sheet: Sheet) -> Segments:
    return Segments("", [], np.zeros(len(sheet.rows), dtype=int))


def segments_of(sheet: Sheet, by: str | None, per: str | None, options: ReadOptions) -> Segments:
    """Letter case and spaces do not tell two segments apart."""
    if per is not None and (by is None or per not in PERIODS):
        raise InputError(f"{option('per')} takes month or year, and a column of dates as --by.")
    if by is None:
        return no_segments(sheet)
    column = sheet.column(*find_columns([by], sheet.names, "--by"))
    cells = ["" if cell == "?" else cell for cell in column.cells]
    if per is not None:
        # A row belongs to the month of its own clock, and not to that in UTC.
        local = [_ZONE.sub(r"\1", cell) for cell in tidy(sheet.typed(column.position))]
        if any(map(_ZONE.search, sheet.typed(column.position))):
            column = RawColumn(column.name, local, column.origin)
        if (table := read_for_training([column], options)).header[0].kind != "date":
            raise InputError(
                f"{listed([column.name])} holds no dates, or other values too, so it cannot be cut "
                f"by {per}. Write dates such as 2024-01-31, or leave out {option('per')}."
            )
        moments = table.cells(0)
        periods = (
            np.nan_to_num(moments).astype("int64").astype("M8[ms]").astype(f"M8[{PERIODS[per]}]")
        )
        cells = np.where(np.isnan(moments), "", periods.astype(str)).tolist()
    spelled = {_key(cell): cell for cell, _ in reversed(Counter(cells).most_common())}
    if len(spelled) > _MOST_SEGMENTS:
        raise InputError(
            f"{listed([column.name])} has {len(spelled):,} values, past the limit of "
            f"{_MOST_SEGMENTS} segments. Group them, or if they are dates, give {option('per')}."
        )
    keys = sorted(spelled, key=lambda key: (not key, number_of(key) is None, number_of(key), key))
    place = {key: number for number, key in enumerate(keys)}
    names = [spelled[key] or BLANK for key in keys]
    return Segments(column.name, names, np.array([place[_key(cell)] for cell in cells]))


def _key(cell: str) -> str:
    return " ".join(cell.casefold().split())
