"""A survey's lists of choice codes, such as 1,10, which would pass for numbers with a comma."""

import re

from .._errors import warn
from ._cells import RawColumn, present
from ._parsed_cells import holds_parsed

_CODES = re.compile(r"[1-9]\d?(?:, ?[1-9]\d?)*")
_OF_QUARTERS = {5, 25, 75}


def holds_lists_of_codes(column: RawColumn) -> bool:
    if cell := _list_of_codes(column):
        warn(
            f"{column.place(cell)} is read as a list of codes, and not as a number. For numbers, "
            f"{column.how_to_declare('numeric')}."
        )
    return bool(cell)


def _list_of_codes(column: RawColumn) -> str:
    """A cell that shows the column to hold such lists, or nothing.

    A number has one comma, and ends in 0 only if all have as many decimals. Failing those signs,
    the codes in a list rise, and several of them end one cell and start another. Where commas
    separate the fields, a decimal comma is so rare that rising codes beside single ones will do.
    """
    parsed = holds_parsed(column, "numeric")
    if parsed and parsed.column.decimal != ",":
        return ""
    cells = present(column.cells)
    if not all(map(_CODES.fullmatch, cells)):
        return ""
    lists = {cell: [*map(int, cell.split(","))] for cell in cells if "," in cell}
    lasts = {codes[-1] for codes in lists.values()}
    if any(len(codes) > 2 for codes in lists.values()):
        return next(cell for cell, codes in lists.items() if len(codes) > 2)
    if min(lasts, default=10) < 10 and any(last % 10 == 0 for last in lasts):
        return next(cell for cell, codes in lists.items() if codes[-1] % 10 == 0)
    do_rise = all(first < last for first, last in lists.values())
    firsts = {int(cell.split(",")[0]) for cell in cells}
    is_among_codes = column.origin.separator == "," and len(lists) < len(cells)
    are_codes = len(lasts & firsts) > 1 or (is_among_codes and not lasts <= _OF_QUARTERS)
    return next(iter(lists)) if do_rise and are_codes else ""
