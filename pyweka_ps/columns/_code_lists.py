"""A survey's lists of choice codes, such as 1,10, which would pass for numbers with a comma."""

import re

from ._cells import RawColumn, present
from ._parsed_cells import holds_parsed

_CODES = re.compile(r"[1-9]\d?(?:, ?[1-9]\d?)*")


def list_of_codes(column: RawColumn) -> str:
    """A cell that shows the column to hold such lists, or nothing.

    A number has one comma, and ends in 0 only if all have as many decimals. Failing those signs,
    the codes in a list rise, and several of them end one cell and start another.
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
    return next(iter(lists)) if do_rise and len(lasts & firsts) > 1 else ""
