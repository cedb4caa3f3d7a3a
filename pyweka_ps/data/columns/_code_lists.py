"""A survey's lists of choice codes, such as 1,10, which would pass for numbers with a comma."""

import re

from ._cells import RawColumn, present
from ._parsed_cells import holds_parsed

_CODES = re.compile(r"[1-9]\d?(?:, ?[1-9]\d?)*")
_FEWEST_LISTS = 3


def list_of_codes(column: RawColumn) -> str:
    """A cell that shows the column to hold such lists, or nothing.

    In such lists the codes rise. Decimals that all rise have few endings, such as ,5.
    """
    parsed = holds_parsed(column, "numeric")
    if parsed and parsed.column.decimal != ",":
        return ""
    cells = present(column.cells)
    if not all(map(_CODES.fullmatch, cells)):
        return ""
    lists = {cell: [*map(int, cell.split(","))] for cell in cells if "," in cell}
    if not lists or any(codes != sorted(set(codes)) for codes in lists.values()):
        return ""
    firsts, lasts = {int(cell.split(",")[0]) for cell in cells}, {c[-1] for c in lists.values()}
    is_no_decimal = any(len(codes) > 2 for codes in lists.values()) or 10 in lasts
    are_many = len(lists) >= _FEWEST_LISTS and len(lasts & firsts) > 1
    return next(iter(lists)) if is_no_decimal or are_many else ""
