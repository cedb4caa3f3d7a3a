"""Deciding, from the training rows, how each column is read. The model keeps the answer."""

import re
from collections.abc import Sequence

import numpy as np

from .._errors import warn
from .._read_options import ReadOptions
from .._table import Column, Header, Kind
from ._categories import categories_of
from ._cells import RawColumn, present
from ._code_lists import list_of_codes
from ._dates import guess_order, holds_dates, warn_of_dates_as_numbers, with_order
from ._numbers import decimal_mark, is_number
from ._parsed_cells import holds_parsed
from ._texts import holds_text
from ._units import figures_in, holds_measures, place_of_a_unit, unit_of

_NESTED = re.compile(r"""\[[-+\d.e\s,]*\d[.\s]*\]|\{\s*["'][^"']*["']\s*:.*\}""", re.DOTALL)


def guess_header(columns: Sequence[RawColumn], options: ReadOptions) -> Header:
    """Each column's kind, with its unit, decimal mark, order of dates or categories."""
    kinds = [column.kind or _guess_kind(column) for column in columns]
    date_columns = [c for c, kind in zip(columns, kinds, strict=True) if kind == "date"]
    header, figures = [], []
    for column, kind in zip(columns, kinds, strict=True):
        guess = Column(column.name, kind, position=column.position)
        if kind == "numeric":
            unit = _guess_unit(column)
            guess = guess._replace(unit=unit, was_empty=_is_empty(column))
            figures.append(figures_in(column, unit).column)
        elif kind == "date":
            guess = with_order(guess, options.date_order or guess_order(column, date_columns))
        elif kind == "nominal":
            guess = guess._replace(values=categories_of(column), declared=False)
        header.append(guess)
    mark = options.decimal or decimal_mark(figures)
    return tuple(guess._replace(decimal=mark) for guess in header)


def _guess_kind(column: RawColumn) -> Kind:
    if cell := list_of_codes(column):
        warn(
            f"{column.place(cell)} is read as a list of codes, and not as a number. For numbers, "
            f"{column.how_to_declare('numeric')}."
        )
        return "string"
    if _holds_numbers(column) or holds_measures(column):
        warn_of_dates_as_numbers(column)
        return "numeric"
    if holds_dates(column):
        return "date"
    distinct = present(column.cells)
    if all(map(_NESTED.fullmatch, distinct)):
        cure = "leave it out with --ignore" if column.origin.lines else "drop it"
        warn(
            f"{column.place(distinct[0])} is a list of numbers or an object, but is read as text. "
            f"Give each of its values a column, or {cure}."
        )
    return "string" if holds_text(column.cells) else "nominal"


def _holds_numbers(column: RawColumn) -> bool:
    """A typo, or a unit on a few, still leaves a column numeric, so that it gets reported."""
    if holds_parsed(column, "numeric"):
        return True
    cells = present(column.cells)
    # Ledgers write 2.50- for a debit. A mark such as 2- is too short to be one.
    bare = (cell.removesuffix("-") if len(cell) > 2 else cell for cell in cells)
    n_numbers = sum(is_number(cell.strip("%$€£¥()' \u00a0")) for cell in bare)
    return 2 * n_numbers > len(cells) or not cells


def _is_empty(column: RawColumn) -> bool:
    parsed = holds_parsed(column, "numeric")
    return bool(np.isnan(parsed.values).all()) if parsed else not present(column.cells)


def _guess_unit(column: RawColumn) -> str:
    unit = unit_of(column)
    if unit and column.kind is None:
        warn(
            f"{place_of_a_unit(column)} and those below it are read as numbers of '{unit}'. To "
            f"silence this, {column.how_to_declare('numeric')}. For categories, "
            f"{column.how_to_declare('nominal')}."
        )
    return unit
