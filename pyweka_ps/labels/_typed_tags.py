"""Tags in cells that are no text: numbers, lists and objects, and codes that became dates."""

import json
import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date, time, timedelta
from decimal import Decimal

import numpy as np

from .._errors import InputError, listed, note
from ..columns import RawColumn, is_date, label_value, present, resembles_a_date, tidy
from ..io import Sheet, value_text
from ._tag_lists import LISTS

_FIGURES = re.compile(r"\d+(?:\.\d+)?")
_CODES = re.compile(r"[\d\s.,;|/-]+")
_LIKE_A_DATE = re.compile(r"\d\d[./-]\d\d[./-]\d\d")
_SAYS_IF_ON = {"value", "score", "confidence", "probability", "selected", "checked", "present"}


def column_of_tags(sheet: Sheet, index: int) -> RawColumn:
    """The column as a person would type its tags."""
    column = sheet.column(index)
    values, cells = sheet.values(index) if sheet.grid.has_typed_numbers else (), list(column.cells)
    if any(name.lower() == f"{column.name.lower()}_filled_by_model" for name in sheet.names):
        values = [*map(_as_list, values or cells)]  # `tag` writes objects as JSON where it must.
    _refuse_dates(column, values)
    if not values:
        return column
    shown, spellings = sheet.grid.shown(sheet.places[index]), defaultdict(set)
    texts = {cell for cell, value in zip(cells, values, strict=True) if isinstance(value, str)}
    # A code that also stands alone in its own spelling is not what another number means.
    codes, alone = set(re.split(r"[;|,\s]+", " ".join(texts))), texts | set(shown.values())
    for code in filter(_FIGURES.fullmatch, codes - alone):
        spellings[Decimal(code)].add(code)
    for row, (value, at) in enumerate(zip(values, sheet.rows_of(index).tolist(), strict=True)):
        if isinstance(value, (*LISTS, dict)):
            named = with_names(value)
            (cells[row],) = tidy([value_text([named] if isinstance(named, str) else named)])
        elif isinstance(value, int | float) and _FIGURES.fullmatch(cells[row]):
            own = shown.get(at) or cells[row]
            others = set() if own in codes else spellings[Decimal(cells[row])]
            cells[row] = _as_typed(column, row, own, others) if others else own
    return replace(column, cells=cells)


def _as_list(value: object) -> object:
    with suppress(ValueError, RecursionError):
        if isinstance(value, str) and value.startswith("[{"):
            return json.loads(value)
    return value


def _as_typed(column: RawColumn, row: int, shown: str, codes: set[str]) -> str:
    """A spreadsheet makes a number of a lone code, but leaves it alone among others."""
    if len(codes) > 1:
        raise InputError(
            f"{column.place(shown, row)} is a number, and could be any of the tags "
            f"{listed(sorted(codes))}. Format the column as text, and type it again."
        )
    note(f"The number {shown} in column '{column.name}' is read as the tag {listed(codes)}.")
    return min(codes)


def _refuse_dates(column: RawColumn, values: Sequence[object]) -> None:
    dates = [n for n, value in enumerate(values) if isinstance(value, date | time | timedelta)]
    distinct = present(column.cells)
    if not dates and 2 * sum(bool(_CODES.fullmatch(cell)) for cell in distinct) >= len(distinct):
        alike = [c for c in distinct if resembles_a_date(c) or (len(c) > 9 and is_date(c))]
        others = " ".join(cell for cell in distinct if cell not in alike)
        if others and not _LIKE_A_DATE.search(others):  # Then it is not the codes' own form.
            dates = [column.cells.index(cell) for cell in alike[:1]]
    if dates:
        raise InputError(
            f"{column.place(column.cells[dates[0]], dates[0])} is a date or a time, as a "
            "spreadsheet makes of codes such as 1,2 or 1-2. Format the column as text, and type "
            "those cells again."
        )


def with_names(value: object) -> object:
    """With plain lists, and the name in place of each object that stands for a tag."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, LISTS):
        items = sorted(value, key=str) if isinstance(value, set | frozenset) else value
        return [with_names(item) for item in items]
    if not isinstance(value, dict):
        return value
    own = {str(key).lower(): item for key, item in value.items()}
    if isinstance(name := own.get("name"), str) and label_value(name) is None:
        return value if _SAYS_IF_ON & own.keys() else name
    return {key: with_names(item) for key, item in value.items()}
