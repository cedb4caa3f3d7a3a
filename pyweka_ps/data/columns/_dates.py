"""A column of dates: noticing it, the order of its days and months, and its odd cells."""

import re
from collections.abc import Sequence

import numpy as np

from ..._errors import InputError, warn
from ..._table import Array
from .._options import DATE_ORDERS, option
from ._cells import ROWS_TO_SNIFF, Sheet, present
from ._date_spellings import (
    COMPACT,
    SERIAL,
    day_of,
    in_figures,
    is_date,
    moment_of,
    orders_for,
    resembles_a_date,
)

# As Java spells them. A model keeps the pattern, and reads new rows by it where they are unclear.
PATTERNS = {"dmy": "dd/MM/yyyy", "mdy": "MM/dd/yyyy", "ymd": "yy/MM/dd"}
_WORDS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
_LIKE_A_VERSION = re.compile(r"\d\.\d\d?\.\d\d|\d\d\.\d\.\d\d")
_DATE_NAME = re.compile(
    r"(?i)(?:^|[\W_])(?:date|datum|when|created|updated|due)(?:$|[\W_])|(?-i:[a-z]Date)"
)


def holds_dates(sheet: Sheet, index: int) -> bool:
    """Whether most cells are dates. Warns of those that only look so."""
    distinct = present(sheet.columns[index])[:ROWS_TO_SNIFF]
    dates = {cell for cell in distinct if is_date(cell)}
    sure = {cell for cell in dates if not _LIKE_A_VERSION.fullmatch(cell)}
    others = set(distinct) - dates
    by_rows = sum((cell in dates) - (cell in others) for cell in sheet.columns[index])
    if sure and (len(dates) > len(others) or by_rows > 0) and (sure == dates or not others):
        return True
    alike = [cell for cell in distinct if resembles_a_date(cell)]
    if (dates and not others) or 2 * len(alike) > len(distinct):
        _warn_of_unread_dates(sheet, index, [*alike, *distinct][0], "text")
    return False


def warn_of_dates_as_numbers(sheet: Sheet, index: int) -> None:
    forms = [COMPACT, SERIAL] if _DATE_NAME.search(sheet.names[index]) else [COMPACT]
    cells = present(sheet.columns[index][:ROWS_TO_SNIFF])
    if cells and any(all(map(form.fullmatch, cells)) for form in forms):
        _warn_of_unread_dates(sheet, index, cells[0], "a number")


def _warn_of_unread_dates(sheet: Sheet, index: int, cell: str, read_as: str) -> None:
    warn(
        f"{sheet.place(index, cell)} looks like a date, but is read as {read_as}. Write dates "
        f"like 2024-01-31, or give --type '{sheet.names[index]}=date' (in Python, types=)."
    )


def possible_orders(cells: Sequence[str]) -> list[str]:
    """Those under which the most cells are dates. None, if no date is all in figures."""
    found = [each for cell in present(cells) if (each := in_figures(cell))]
    if not found:
        return []
    valid = {order: sum(day_of(each, order) is not None for each in found) for order in DATE_ORDERS}
    most = max(valid.values())
    usual = [order for order in orders_for(found[0][0]) if valid[order] == most]
    return usual or [max(valid, key=valid.__getitem__)]


def order_in(pattern: str) -> str | None:
    """The order of a Java date pattern that starts with the day or the month, or of ours."""
    return {"d": "dmy", "M": "mdy"}.get(pattern[:1], "ymd" if pattern == PATTERNS["ymd"] else None)


def choose_order(sheet: Sheet, index: int, hints: Sequence[str | None]) -> str:
    """By the column's own dates, or else by the first hint that fits them."""
    possible = possible_orders(sheet.columns[index])
    if len(possible) < 2:
        return "".join(possible)
    if hinted := next((order for order in hints if order in possible), None):
        return hinted
    for cell in present(sheet.columns[index]):
        found = in_figures(cell)
        if found and len({day_of(found, order) for order in possible}) > 1:
            others = " or ".join(_WORDS[order] for order in possible[1:])
            warn(
                f"{sheet.place(index, cell)} is read {_WORDS[possible[0]]}, but could be {others}. "
                f"Say whether day and month are swapped with {option('date_order')}: "
                f"{' or '.join(possible)}."
            )
            break
    return possible[0]


def read_dates(sheet: Sheet, index: int, order: str) -> Array:
    """In milliseconds. What is no date counts as missing."""
    moments = {cell: moment_of(cell, order) for cell in present(sheet.columns[index])}
    times = {cell: moment.timestamp() * 1000 for cell, moment in moments.items() if moment}
    if odd := [cell for cell in moments if cell not in times]:
        how = f", {_WORDS[order]}" if in_figures(odd[0]) else " like 2024-01-31"
        fault = f"{sheet.place(index, odd[0])} is not a date{how}"
        cure = (
            "Correct it, or read the column as categories with "
            f"--type '{sheet.names[index]}=nominal' (in Python, types=)."
        )
        if not times and any(map(str.isdigit, "".join(odd))):
            raise InputError(f"{fault}. {cure}")
        more = f", as do {len(odd) - 1} other values" if odd[1:] else ""
        warn(f"{fault}, so it counts as missing{more}. {cure}")
    return np.array([times.get(cell, np.nan) for cell in sheet.columns[index]], dtype=float)
