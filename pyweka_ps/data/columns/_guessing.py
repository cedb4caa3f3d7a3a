"""What a sheet's columns hold: numbers, categories, dates or text."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..._errors import InputError, warn
from ..._table import Column, Header, Table
from .._options import ReadOptions
from ._cells import BLANKS, Sheet, present, spaces_in
from ._dates import (
    PATTERNS,
    choose_order,
    holds_dates,
    order_in,
    possible_orders,
    read_dates,
    warn_of_dates_as_numbers,
)
from ._numbers import decimal_mark, holds_numbers, read_numbers, without_unit
from ._parsed_cells import as_numbers

_KINDS = ("numeric", "nominal", "string", "date")
_MOST_CATEGORIES = 20  # Beyond this, a column of mostly distinct values is text.
_NESTED = re.compile(r"""\[[-+\d.e\s,]*\d[.\s]*\]|\{\s*["'][^"']*["']\s*:.*\}""", re.DOTALL)


def read_features(
    sheet: Sheet, wanted: Sequence[int], options: ReadOptions, like: Header = ()
) -> Table:
    """``like`` is a model's columns, one for each that is wanted, to read them as in training."""
    chosen = set(wanted)
    columns = [as_numbers(c) if n in chosen else c for n, c in enumerate(sheet.columns)]
    sheet = replace(sheet, columns=columns)
    trained = dict(zip(wanted, like, strict=False))
    kinds = {i: trained[i].kind if like else _kind(sheet, i, options) for i in wanted}
    numeric = [index for index in wanted if kinds[index] == "numeric"]
    columns = list(columns)
    for index in numeric:
        columns[index] = without_unit(sheet, index, quietly=sheet.names[index] in options.types)
    sheet = replace(sheet, columns=columns)
    decimal = options.decimal or decimal_mark(sheet, numeric, like[0].decimal if like else "")
    shown = [possible_orders(columns[index]) for index in wanted if kinds[index] == "date"]
    hints = [orders[0] for orders in shown if len(orders) == 1]

    values, header = np.empty((len(sheet.lines), len(wanted)), order="F"), []
    for place, index in enumerate(wanted):
        column = Column(sheet.names[index], kinds[index], position=index, decimal=decimal)
        if column.kind == "numeric":
            values[:, place] = read_numbers(sheet, index, decimal or ".")
        elif column.kind == "date":
            usual = order_in(trained[index].date_format) if like else None
            order = (options.date_order or choose_order(sheet, index, [*hints, usual])).lower()
            values[:, place] = read_dates(sheet, index, order)
            column = column._replace(date_format=PATTERNS.get(order, column.date_format))
        else:
            column = column._replace(values=tuple(sorted(set(columns[index]) - BLANKS)))
            if column.kind == "nominal":
                warn_of_lookalikes(column.name, column.values)
            code = {text: float(number) for number, text in enumerate(column.values)}
            values[:, place] = [code.get(cell, np.nan) for cell in columns[index]]
        header.append(column)
    return Table(np.ascontiguousarray(values), tuple(header))


def warn_of_lookalikes(column: str, values: Sequence[str]) -> None:
    first: dict[str, str] = {}
    for value in values:
        plain = unicodedata.normalize("NFKC", value).casefold().rstrip(".")
        plain = re.sub(r"^(\d+)\.0$", r"\1", plain)
        if first.setdefault(plain, value) != value:
            warn(
                f"Column '{column}' holds both '{first[plain]}' and '{value}', which count as "
                "different values. If they are one, spell them alike."
            )
            return


def _kind(sheet: Sheet, index: int, options: ReadOptions) -> Any:
    name = sheet.names[index]
    kind = options.types.get(name) or sheet.kinds.get(name) or _guess_kind(sheet, index)
    if str(kind).lower() not in _KINDS:
        raise InputError(f"the type of '{name}' is '{kind}'. Give {', '.join(_KINDS)}.")
    return kind.lower()


def _guess_kind(sheet: Sheet, index: int) -> str:
    if holds_numbers(sheet, index):
        warn_of_dates_as_numbers(sheet, index)
        return "numeric"
    if holds_dates(sheet, index):
        return "date"
    distinct = present(sheet.columns[index])
    if all(map(_NESTED.fullmatch, distinct)):
        warn(
            f"{sheet.place(index, distinct[0])} is a list of numbers or an object, but is read as "
            "text. Give each of its values a column, or leave it out with --ignore."
        )
    mostly_distinct = 2 * len(distinct) > len(sheet.lines)
    sentences = sum(map(spaces_in, distinct)) >= 3 * len(distinct)
    is_text = mostly_distinct and (sentences or len(distinct) > _MOST_CATEGORIES)
    return "string" if is_text else "nominal"
