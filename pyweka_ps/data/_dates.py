"""Dates in a sheet's cells, however they are spelled."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime, timedelta, timezone
from functools import lru_cache

import numpy as np
from dateutil import parser

from .._errors import InputError, warn
from .._table import Array
from ._reading import DATE_ORDERS, option
from ._sheet import ROWS_TO_SNIFF, Sheet, present

# As Java spells them. A model keeps the pattern, and reads new rows by it where they are unclear.
PATTERNS = {"dmy": "dd/MM/yyyy", "mdy": "MM/dd/yyyy", "ymd": "yy/MM/dd"}
_WORDS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}


_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DAY = r"\d\d?(?:st|nd|rd|th|\.)?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}\.?,? )?"
_TIME = r"(?:(?:,| at)?[ T]+\d.*)?"
_IN_FIGURES = re.compile(rf"(?i){_WEEKDAY}(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{{4}}|\d\d)({_TIME})")
_UNMISTAKABLE = re.compile(
    rf"(?i){_WEEKDAY}(?:\d{{8}}(?=T)|\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d{{4}}[-/ ]{_MONTH}[-/ ]\d\d?"
    rf"|{_DAY}(?: of)?[-/ ]?{_MONTH},?[-/ ]?(?:\d{{4}}|\d\d)"
    rf"|{_MONTH}[-/ ]+{_DAY},?[-/ ]+(?:[\d:]{{8}} (?:\S+ )?)?(?:\d{{4}}|\d\d)){_TIME}"
)
_RESPELLINGS = [
    (re.compile(pattern), plain)
    for pattern, plain in (
        (r"\s+", " "),
        (r" \([A-Z][\w ]+\)$|(?<=\d)\.$|(?<= )'(?=\d\d\b)", ""),  # JavaScript's zone; 2024.; '24
        (r"(?:GMT|UTC)(?=[-+]\d)", ""),  # dateutil reads GMT+1 as an hour behind.
        (r"^(\d\d?:\d\d(?::\d\d)?(?: ?[AaPp][Mm])?),? (.+)", r"\2 \1"),
        (r"^(\d{4})\. (\d\d?)\. (\d\d?)\.?", r"\1-\2-\3"),
        (r"(?<=\d{4}):(?=\d\d:)", " "),  # As in SAS and in servers' logs.
        (r"(?<=\d\d )(\d\d?)\.(\d\d)$", r"\1:\2"),
    )
]
_MONTH_ALONE = re.compile(rf"(?i){_MONTH}[- ]\d{{4}}|(?:19|20)\d\d-(?:0[1-9]|1[0-2])")
_LIKE_A_VERSION = re.compile(r"\d\.\d\d?\.\d\d|\d\d\.\d\.\d\d")
_LIKE_A_DATE = re.compile(
    rf"(?:\w+,? )?(?:\d\d?\.? (?:de )?[^\W\d]+\.? (?:de )?\d{{4}}"
    r"|\d{4}[年년] ?\d+[月월] ?\d+[日일]"
    rf"|\d\d?([-/. ])\d\d?\1\d{{4}}|\d{{4}}([-/.])\d\d?\2\d\d?){_TIME}"
)
_COMPACT = re.compile(r"(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])")
_SERIAL = re.compile(r"[2-6]\d{4}(?:\.\d+)?")  # Excel's count of days, from 1954 to 2091.
_DATE_NAME = re.compile(r"(?i)(?:^|[\W_])(?:date|datum|when|created|updated|due)(?:$|[\W_])")
_LONGEST = 100
_EXCEL_START = datetime(1899, 12, 30)


class _FixedCentury(parser.parserinfo):
    def convertyear(self, year: int, century_specified: bool = False) -> int:
        """dateutil's own choice depends on today's date."""
        return year if year >= 100 or century_specified else _full_year(year)


_PARSER = parser.parser(_FixedCentury())


def _full_year(year: int) -> int:
    return year + (1900 if year >= 69 else 2000)


@lru_cache(maxsize=ROWS_TO_SNIFF)
def _respelled(cell: str) -> str:
    for pattern, plain in _RESPELLINGS if len(cell) <= _LONGEST else ():
        cell = pattern.sub(plain, cell)
    return cell


def _in_figures(cell: str) -> re.Match[str] | None:
    return _IN_FIGURES.fullmatch(_respelled(cell))


def is_date(cell: str) -> bool:
    if _in_figures(cell):
        return any(_moment(cell, order) for order in _orders_for(cell))
    return bool(_UNMISTAKABLE.fullmatch(_respelled(cell)) and _moment(cell, ""))


def holds_dates(sheet: Sheet, index: int) -> bool:
    """Whether most cells are dates. Warns of those that only look so."""
    distinct = present(sheet.columns[index])[:ROWS_TO_SNIFF]
    dates = {cell for cell in distinct if is_date(cell)}
    sure = {cell for cell in dates if not _LIKE_A_VERSION.fullmatch(cell)}
    others = set(distinct) - dates
    by_rows = sum((cell in dates) - (cell in others) for cell in sheet.columns[index])
    if sure and (len(dates) > len(others) or by_rows > 0) and (sure == dates or not others):
        return True
    alike = [cell for cell in distinct if _is_like_a_date(_respelled(cell))]
    if (dates and not others) or 2 * len(alike) > len(distinct):
        _warn_of_unread_dates(sheet, index, [*alike, *distinct][0], "text")
    return False


def _is_like_a_date(cell: str) -> bool:
    with_no_year = re.fullmatch(rf"(?i)\d\d?-{_MONTH}|{_MONTH}-\d\d", cell)  # As Excel shows them.
    return bool(_LIKE_A_DATE.fullmatch(cell) or _MONTH_ALONE.fullmatch(cell) or with_no_year)


def warn_of_dates_as_numbers(sheet: Sheet, index: int) -> None:
    forms = [_COMPACT, _SERIAL] if _DATE_NAME.search(sheet.names[index]) else [_COMPACT]
    cells = present(sheet.columns[index][:ROWS_TO_SNIFF])
    if cells and any(all(map(form.fullmatch, cells)) for form in forms):
        _warn_of_unread_dates(sheet, index, cells[0], "a number")


def _warn_of_unread_dates(sheet: Sheet, index: int, cell: str, read_as: str) -> None:
    warn(
        f"{sheet.place(index, cell)} looks like a date, but is read as {read_as}. Write dates "
        f"like 2024-01-31, or give --type '{sheet.names[index]}=date' (in Python, types=)."
    )


def _orders_for(cell: str) -> Sequence[str]:
    found = _in_figures(cell)
    return DATE_ORDERS if found and found[2] == "-" and len(found[4]) == 2 else DATE_ORDERS[:2]


def possible_orders(cells: Sequence[str]) -> list[str]:
    """Those under which the most cells are dates. None, if no date is all in figures."""
    found = [each for cell in present(cells) if (each := _in_figures(cell))]
    if not found:
        return []
    valid = {order: sum(_day(each, order) is not None for each in found) for order in DATE_ORDERS}
    most = max(valid.values())
    usual = [order for order in _orders_for(found[0][0]) if valid[order] == most]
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
        found = _in_figures(cell)
        if found and len({_day(found, order) for order in possible}) > 1:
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
    moments = {cell: _moment(cell, order) for cell in present(sheet.columns[index])}
    times = {cell: moment.timestamp() * 1000 for cell, moment in moments.items() if moment}
    if odd := [cell for cell in moments if cell not in times]:
        how = f", {_WORDS[order]}" if _in_figures(odd[0]) else " like 2024-01-31"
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


def _day(found: re.Match[str], order: str) -> date | None:
    parts = dict(zip(order, found.group(1, 3, 4), strict=True))
    year = int(parts["y"])
    with suppress(ValueError):
        year = year if len(parts["y"]) == 4 else _full_year(year)
        return date(year, int(parts["m"]), int(parts["d"]))
    return None


def _moment(cell: str, order: str) -> datetime | None:
    """A time with no offset is in UTC."""
    if found := _in_figures(cell):
        if not (day := _day(found, order)):
            return None
        cell = day.isoformat() + found[5]
    try:
        moment = _parse(cell)
        moment.utcoffset()  # dateutil takes offsets of a day or more, which fail here.
    except (ValueError, OverflowError):
        return None
    return moment.replace(tzinfo=moment.tzinfo or timezone.utc)


def _parse(cell: str) -> datetime:
    if _SERIAL.fullmatch(cell):
        return _EXCEL_START + timedelta(seconds=round(float(cell) * 86_400))
    with suppress(ValueError):
        return datetime.fromisoformat(cell.replace("Z", "+00:00"))
    cell = _respelled(cell)
    if not any(form.fullmatch(cell) for form in (_UNMISTAKABLE, _COMPACT, _MONTH_ALONE)):
        raise ValueError(cell)
    # dateutil would read a zone's name by this machine's settings.
    return _PARSER.parse(cell, datetime(2000, 1, 1), tzinfos=lambda name, offset: offset or 0)
