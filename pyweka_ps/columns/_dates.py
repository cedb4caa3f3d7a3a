"""A column of dates: noticing it, the order of its days and months, and its odd cells."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta, timezone

from .._errors import InputError, warn
from .._read_options import DATE_ORDERS, ReadOptions, option
from .._table import Array, Column
from ._cells import ROWS_TO_SNIFF, RawColumn, looked_up, present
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
from ._parsed_cells import holds_parsed
from ._reading import Reading

# As Java spells them. A model keeps the pattern, and reads new rows in its order.
_PATTERNS = {"dmy": "dd/MM/yyyy", "mdy": "MM/dd/yyyy", "ymd": "yy/MM/dd"}
_WORDS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
_LIKE_A_VERSION = re.compile(r"\d\.\d\d?\.\d\d|\d\d\.\d\.\d\d")
_DATE_NAME = re.compile(
    r"(?i)(?:^|[\W_])(?:date|datum|day|when|created|updated|due)(?:$|[\W_])|(?-i:[a-z]Date)"
)
_ISO_START = re.compile(r"\d{4}-\d\d-\d\d(?:$|[ T])")
_EPOCH = datetime(1970, 1, 1, tzinfo=timezone.utc)


class Dates(Reading):
    kind, title = "date", "Dates"

    @staticmethod
    def suits(column: RawColumn) -> bool:
        """Whether most cells are dates. Warns of those that only look so."""
        distinct = present(column.cells)[:ROWS_TO_SNIFF]
        dates = {cell for cell in distinct if is_date(cell)}
        sure = {cell for cell in dates if not _LIKE_A_VERSION.fullmatch(cell)}
        others = set(distinct) - dates
        by_rows = sum((cell in dates) - (cell in others) for cell in column.cells)
        if sure and (len(dates) > len(others) or by_rows > 0) and (sure == dates or not others):
            return True
        alike = [cell for cell in distinct if resembles_a_date(cell)]
        if (dates and not others) or 2 * len(alike) > len(distinct):
            _warn_of_unread_dates(column, [*alike, *distinct][0], "text")
        return False

    @classmethod
    def guess(cls, column: RawColumn, alike: Sequence[RawColumn], options: ReadOptions) -> Reading:
        order = options.date_order or _guessed_order(column, alike)
        return _in_order(super().guess(column, alike, options), order)

    def completed(
        self, column: RawColumn, alike: Sequence[RawColumn], options: ReadOptions
    ) -> Reading:
        order = options.date_order or self.order or _guessed_order(column, alike)
        if order and not options.date_order:
            _refuse_another_order(column, order, is_trained=bool(self.order))
        return _in_order(self, order)

    @property
    def order(self) -> str:
        """That of a Java date pattern that starts with the day or the month, or of ours."""
        pattern = self.stored.date_format
        return {"d": "dmy", "M": "mdy"}.get(
            pattern[:1], "ymd" if pattern == _PATTERNS["ymd"] else ""
        )

    def apply(self, column: RawColumn) -> tuple[Array, Column]:
        """In milliseconds. A cell that is no date counts as missing."""
        if parsed := holds_parsed(column, "date"):
            return parsed.values, self.stored
        order = self.order or DATE_ORDERS[0]  # With none, every order gives the same days.
        moments = {cell: moment_of(cell, order) for cell in present(column.cells)}
        times = {cell: milliseconds(moment) for cell, moment in moments.items() if moment}
        if odd := [cell for cell in moments if cell not in times]:
            how = f", {_WORDS[order]}" if in_figures(odd[0]) else " like 2024-01-31"
            fault = f"{column.place(odd[0])} is not a date{how}"
            as_categories = column.how_to_declare("nominal")
            cure = f"Correct it. To train on the column as categories, {as_categories}."
            if not times and any(map(str.isdigit, "".join(odd))):
                raise InputError(f"{fault}. {cure}")
            more = f", as do {len(odd) - 1} other values" if odd[1:] else ""
            warn(f"{fault}, so it counts as missing{more}. {cure}")
        return looked_up(column.cells, times), self.stored

    def detail(self) -> str:
        return _WORDS.get(self.order, "")


def _in_order(reading: Reading, order: str) -> Reading:
    return reading.storing(date_format=_PATTERNS.get(order.lower(), reading.stored.date_format))


def are_iso_dates(texts: Sequence[str]) -> bool:
    return bool(texts) and all(_ISO_START.match(text) and moment_of(text, "") for text in texts)


def warn_of_dates_as_numbers(column: RawColumn) -> None:
    forms = [COMPACT, SERIAL] if _DATE_NAME.search(column.name) else [COMPACT]
    cells = present(column.cells[:ROWS_TO_SNIFF])
    if cells and any(all(map(form.fullmatch, cells)) for form in forms):
        _warn_of_unread_dates(column, cells[0], "a number")


def _warn_of_unread_dates(column: RawColumn, cell: str, read_as: str) -> None:
    warn(
        f"{column.place(cell)} looks like a date, but is read as {read_as}. Write dates like "
        f"2024-01-31, or {column.how_to_declare('date')}."
    )


def _dates_in_figures(column: RawColumn) -> dict[str, re.Match[str]]:
    """The cells such as 03/04/2024, whose day depends on the order."""
    if holds_parsed(column, "date"):
        return {}
    return {cell: found for cell in present(column.cells) if (found := in_figures(cell))}


def _possible_orders(dates: dict[str, re.Match[str]]) -> list[str]:
    """The orders under which the most cells are dates."""
    if not dates:
        return []
    valid = {
        order: sum(day_of(each, order) is not None for each in dates.values())
        for order in DATE_ORDERS
    }
    most = max(valid.values())
    usual = [order for order in orders_for(next(iter(dates))) if valid[order] == most]
    return usual or [max(valid, key=valid.__getitem__)]


def _guessed_order(column: RawColumn, date_columns: Sequence[RawColumn]) -> str:
    """By the column's own dates, or else by the table's others. Empty if it makes no difference."""
    dates = _dates_in_figures(column)
    possible = _possible_orders(dates)
    if len(possible) < 2:
        return "".join(possible)
    shown = (_possible_orders(_dates_in_figures(other)) for other in date_columns)
    hints = {orders[0] for orders in shown if len(orders) == 1} & set(possible)
    if len(hints) == 1:
        return hints.pop()
    for cell, found in dates.items():
        if len({day_of(found, order) for order in possible}) > 1:
            readings = " or ".join(_WORDS[order] for order in possible)
            raise InputError(
                f"{column.place(cell)} could be {readings}, and the other dates do not tell. "
                + _how_to_give_the_order(column, possible)
            )
    return ""


def _refuse_another_order(column: RawColumn, order: str, is_trained: bool) -> None:
    """A date to predict that fits only another order puts all the others in doubt."""
    for cell, found in _dates_in_figures(column).items():
        fitting = [each for each in orders_for(cell) if day_of(found, each)]
        if fitting and not day_of(found, order):
            whose = "the dates of training were" if is_trained else "other dates here are"
            raise InputError(
                f"{column.place(cell)} is {_WORDS[fitting[0]]}, but {whose} {_WORDS[order]}. "
                f"Correct it, if it is a slip. {_how_to_give_the_order(column, fitting)}"
            )


def _how_to_give_the_order(column: RawColumn, orders: Sequence[str]) -> str:
    if column.origin.lines:
        return f"Give this file's order with {option('date_order')}: {' or '.join(orders)}."
    return "Convert the column to dates, or write them like 2024-01-31."


def milliseconds(moment: datetime) -> float:
    """Since 1970. A time with no offset is in UTC."""
    moment = moment.replace(tzinfo=moment.tzinfo or timezone.utc)
    return (moment - _EPOCH) / timedelta(milliseconds=1)
