"""Writing a new workbook, in which text stays text."""

import math
from collections.abc import Iterable, Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import TYPE_CHECKING, BinaryIO

from ..._errors import InputError
from ..formats import value_text

if TYPE_CHECKING:
    from xlsxwriter.worksheet import Worksheet

MOST_ROWS, MOST_COLUMNS, _MOST_CHARACTERS = 1_048_576, 16_384, 32_767
_LARGEST_EXACT = 10**15  # A workbook keeps 15 digits.
_FORMATS = {
    datetime: "yyyy-mm-dd hh:mm:ss",
    date: "yyyy-mm-dd",
    time: "hh:mm:ss",
    timedelta: "[h]:mm:ss",
}


def write_workbook(file: BinaryIO, rows: Iterable[Sequence[object]]) -> None:
    from xlsxwriter import Workbook

    with Workbook(file, {"constant_memory": True, "use_zip64": True}) as book:
        sheet = book.add_worksheet()
        formats = {kind: book.add_format({"num_format": code}) for kind, code in _FORMATS.items()}
        for row, cells in enumerate(rows):
            for place, value in enumerate(cells):
                if isinstance(value, bool):
                    sheet.write_boolean(row, place, value)
                elif fits_as_number(value):
                    sheet.write_number(row, place, value)
                elif kind := _kind_of_date(value):
                    sheet.write_datetime(row, place, value, formats[kind])
                    sheet.set_column(place, place, len(_FORMATS[kind]) + 2)  # Or it shows ###.
                elif text := checked_text(value, row, place):
                    _write_text(sheet, row, place, text)
            check_size(row, len(cells) - 1)


def _write_text(sheet: "Worksheet", row: int, place: int, text: str) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take it for markup.
        sheet.write_rich_string(row, place, text[:1], text[1:2], text[2:])
    else:
        sheet.write_string(row, place, text)


def fits_as_number(value: object) -> bool:
    """Whether a workbook holds it as a number, with no digit lost."""
    if isinstance(value, float):
        return math.isfinite(value)
    if isinstance(value, Decimal):
        return value.is_finite() and len(value.as_tuple().digits) <= 15
    return isinstance(value, int) and abs(value) < _LARGEST_EXACT


def _kind_of_date(value: object) -> type | None:
    """A workbook has no time zones, and no dates before 1900. Those stay text."""
    if getattr(value, "tzinfo", None) or getattr(value, "year", 1900) < 1900:
        return None
    return next((kind for kind in _FORMATS if isinstance(value, kind)), None)


def checked_text(value: object, row: int, place: int) -> str:
    text = value_text(value)
    if len(text) > _MOST_CHARACTERS:
        raise InputError(
            f"row {row + 1}, column {place + 1} has {len(text):,} characters, and a workbook's "
            f"cell holds {_MOST_CHARACTERS:,}. Write .csv or .parquet."
        )
    return text


def check_size(row: int, place: int) -> None:
    if row >= MOST_ROWS or place >= MOST_COLUMNS:
        raise InputError(
            f"a workbook holds {MOST_ROWS:,} rows and {MOST_COLUMNS:,} columns, and this has more. "
            "Write .csv or .parquet."
        )
