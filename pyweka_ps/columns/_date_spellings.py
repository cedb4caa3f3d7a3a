"""One date, however it is spelled."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime, timedelta, timezone
from functools import lru_cache

from dateutil import parser

from .._read_options import DATE_ORDERS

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
        (r"(?:GMT|UTC)(?=[-+]\d)", ""),  # dateutil reads GMT+1 as an hour behind,
        (r"(:\d\d(?:\.\d+)?(?: ?[AaPp][Mm])? ?)(?![AP]M)[A-Z]{2,5}(?=[-+]\d)", r"\1"),  # and CET+1.
        (r"^(\d\d?:\d\d(?::\d\d)?(?: ?[AaPp][Mm])?),? (.+)", r"\2 \1"),
        (r"^(\d{4})\. (\d\d?)\. (\d\d?)\.?", r"\1-\2-\3"),
        (r"(?<=\d{4}):(?=\d\d:)", " "),  # As in SAS and in servers' logs.
        (r"(?<=\d\d )(\d\d?)\.(\d\d)$", r"\1:\2"),
    )
]
_MONTH_ALONE = re.compile(rf"(?i){_MONTH}[- ]\d{{4}}|(?:19|20)\d\d-(?:0[1-9]|1[0-2])")
_LIKE_A_DATE = re.compile(
    rf"(?:\w+,? )?(?:\d\d?\.? (?:de )?[^\W\d]+\.? (?:de )?\d{{4}}"
    r"|\d{4}[年년] ?\d+[月월] ?\d+[日일]"
    rf"|\d\d?([-/. ])\d\d?\1\d{{4}}|\d{{4}}([-/.])\d\d?\2\d\d?){_TIME}"
)
COMPACT = re.compile(r"(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])")
SERIAL = re.compile(r"[2-6]\d{4}(?:\.\d+)?")  # Excel's count of days, from 1954 to 2091.
_LONGEST = 100
_EXCEL_START = datetime(1899, 12, 30)


class _FixedCentury(parser.parserinfo):
    def convertyear(self, year: int, century_specified: bool = False) -> int:
        """dateutil's own choice depends on today's date."""
        return year if year >= 100 or century_specified else _full_year(year)


_PARSER = parser.parser(_FixedCentury())


def _full_year(year: int) -> int:
    return year + (1900 if year >= 69 else 2000)


@lru_cache
def _respelled(cell: str) -> str:
    for pattern, plain in _RESPELLINGS if len(cell) <= _LONGEST else ():
        cell = pattern.sub(plain, cell)
    return cell


def in_figures(cell: str) -> re.Match[str] | None:
    return _IN_FIGURES.fullmatch(_respelled(cell))


def is_date(cell: str) -> bool:
    if in_figures(cell):
        return any(moment_of(cell, order) for order in orders_for(cell))
    return bool(_UNMISTAKABLE.fullmatch(_respelled(cell)) and moment_of(cell, ""))


def resembles_a_date(cell: str) -> bool:
    cell = _respelled(cell)
    with_no_year = re.fullmatch(rf"(?i)\d\d?-{_MONTH}|{_MONTH}-\d\d", cell)  # As Excel shows them.
    return bool(_LIKE_A_DATE.fullmatch(cell) or _MONTH_ALONE.fullmatch(cell) or with_no_year)


def orders_for(cell: str) -> Sequence[str]:
    found = in_figures(cell)
    return DATE_ORDERS if found and found[2] == "-" and len(found[4]) == 2 else DATE_ORDERS[:2]


def day_of(found: re.Match[str], order: str) -> date | None:
    parts = dict(zip(order, found.group(1, 3, 4), strict=True))
    year = int(parts["y"])
    with suppress(ValueError):
        year = year if len(parts["y"]) == 4 else _full_year(year)
        return date(year, int(parts["m"]), int(parts["d"]))
    return None


def moment_of(cell: str, order: str) -> datetime | None:
    """A time with no offset is in UTC."""
    if found := in_figures(cell):
        if not (day := day_of(found, order)):
            return None
        cell = day.isoformat() + found[5]
    try:
        moment = _parse(cell)
        moment.utcoffset()  # dateutil takes offsets of a day or more, which fail here.
    except (ValueError, OverflowError):
        return None
    return moment.replace(tzinfo=moment.tzinfo or timezone.utc)


def _parse(cell: str) -> datetime:
    if SERIAL.fullmatch(cell):
        return _EXCEL_START + timedelta(seconds=round(float(cell) * 86_400))
    with suppress(ValueError):
        return datetime.fromisoformat(cell.replace("Z", "+00:00"))
    cell = _respelled(cell)
    if not any(form.fullmatch(cell) for form in (_UNMISTAKABLE, COMPACT, _MONTH_ALONE)):
        raise ValueError(cell)
    # dateutil would read a zone's name by this machine's settings.
    return _PARSER.parse(cell, datetime(2000, 1, 1), tzinfos=lambda name, offset: offset or 0)
