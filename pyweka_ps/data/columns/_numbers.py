"""Numbers in a sheet's cells: decimal marks, thousands and units."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from ..._errors import InputError, listed, warn
from ..._table import Array
from .._options import option
from ._cells import ROWS_TO_SNIFF, Sheet, present
from ._parsed_cells import NumberCells


def _number_pattern(decimal: str) -> re.Pattern[str]:
    point = re.escape(decimal)
    group = "[,' \u00a0\u202f]" if decimal == "." else "[.' \u00a0\u202f]"
    whole = rf"(?:[1-9]\d{{0,2}}(?:{group}\d{{3}})+|\d+)"
    return re.compile(rf"[-+\u2212]?(?:{whole}(?:{point}\d*)?|{point}\d+)(?:[eE][-+]?\d+)?")


_NUMBER = {decimal: _number_pattern(decimal) for decimal in ".,"}
_MONEY = r"(?:US|R|[AC])?\$|[€£¥₹₩₽]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|Rs\.?|kr\.?|zł"
_WITH_UNIT = re.compile(
    rf"(?P<sign>[-+\u2212]?)(?:(?P<before>{_MONEY})\s?)?(?P<figure>[-+\u2212]?[\d.,'\s]{{0,30}}\d)"
    rf"(?:\s?(?!(?:st|nd|rd|th|(?<=0)s)$)(?P<after>{_MONEY}|[%‰°]\D?|"
    rf"[^\W\d_][^\d\s]{{0,11}}(?: \w\w)?|m[23]))?"
)
_MEASURE = re.compile(
    rf"{_MONEY}|[%‰]|°[CF]?|[kmµ]?g|lbs?|oz|[kcmµn]?m[23²³]?|in|ft|mi|sq ?ft|m?l|km/h|m/s|mph"
    r"|ms|secs?|mins?|h|hrs?|hours|days|weeks|months|years|yrs|[kMGT]B|[kMG]?Hz|kWh?|kcal"
)
_MOST_UNITS = 3


def _marks(cell: str) -> list[str]:
    return [mark for mark, pattern in _NUMBER.items() if pattern.fullmatch(cell)]


def is_number(cell: str) -> bool:
    return bool(_NUMBER["."].fullmatch(cell) or _NUMBER[","].fullmatch(cell))


def _units(cells: Sequence[str]) -> dict[str, tuple[str, str]]:
    """The figure and the unit of each cell that has both."""
    return {
        cell: (found["sign"] + found["figure"].strip(), found["before"] or found["after"])
        for cell in cells
        if (found := _WITH_UNIT.fullmatch(cell))
        and bool(found["before"]) != bool(found["after"])
        and is_number(found["sign"] + found["figure"].strip())
    }


def holds_numbers(sheet: Sheet, index: int) -> bool:
    """A typo, or a unit on a few, still leaves a column numeric, so that it gets reported."""
    if isinstance(sheet.columns[index], NumberCells):
        return True
    cells = present(sheet.columns[index])
    # Ledgers write 2.50- for a debit. A mark such as 2- is too short to be one.
    bare = (cell.removesuffix("-") if len(cell) > 2 else cell for cell in cells)
    if 2 * sum(is_number(cell.strip("%$€£¥()' \u00a0")) for cell in bare) > len(cells):
        return True
    with_units = _units(cells)
    units = Counter(unit for _, unit in with_units.values())
    if 2 * len(with_units) <= len(cells):
        return not cells
    are_measures = all(map(_MEASURE.fullmatch, units))
    if are_measures and len(units) == 1 and all(c in with_units or is_number(c) for c in cells):
        return True
    # Not codes such as 4K and 12A, which are few, or have many endings.
    fewest = len(units) + 1 if any(map(str.isspace, "".join(with_units))) else 5 * len(units)
    if are_measures or (len(units) <= _MOST_UNITS and len(with_units) > fewest):
        warn(
            f"{sheet.place(index, next(iter(with_units)))} looks like a number of {listed(units)}, "
            "but is not read as one. Give all its cells one unit, and say its type with --type "
            f"'{sheet.names[index]}=numeric' or nominal (in Python, types=)."
        )
    return False


def unit_of(cells: Sequence[str]) -> set[str]:
    """Those that its first cells have."""
    return {
        unit for _, unit in _units([c for c in cells[:ROWS_TO_SNIFF] if not is_number(c)]).values()
    }


def without_unit(sheet: Sheet, index: int, quietly: bool) -> Sequence[str]:
    """The column's figures, if most have a unit and it is the same on all."""
    if isinstance(sheet.columns[index], NumberCells):
        return sheet.columns[index]
    cells = present(sheet.columns[index])
    with_units = _units([cell for cell in cells if not is_number(cell)])
    units = {unit for _, unit in with_units.values()}
    if len(units) != 1 or 2 * len(with_units) <= len(cells):
        return sheet.columns[index]
    if not quietly:
        warn(
            f"{sheet.place(index, next(iter(with_units)))} and those below it are read as numbers "
            f"of {listed(units)}. To choose, give --type '{sheet.names[index]}=numeric' or nominal "
            "(in Python, types=)."
        )
    return tuple(with_units.get(cell, (cell,))[0] for cell in sheet.columns[index])


def decimal_mark(sheet: Sheet, numeric: Sequence[int], usual: str) -> str:
    """The mark that the file's unambiguous numbers use, or else the usual one, if any."""
    marks = {index: _marks_in(sheet.columns[index]) for index in numeric}
    used = set(sheet.decimal).union(*marks.values())
    starts = (cell for index in numeric for cell in sheet.columns[index][:ROWS_TO_SNIFF])
    if len(used) == 1 and any({*_marks(cell)} == used for cell in starts):
        return used.pop()  # No other cell can contradict it.
    shown, doubtful = sheet.decimal, []
    for index in filter(marks.get, numeric):
        cells = [cell for cell in present(sheet.columns[index]) if "," in cell or "." in cell]
        own = next((marks[0] for marks in map(_marks, cells) if len(marks) == 1), "")
        shown = shown or own
        doubtful += [] if own else [(index, cell) for cell in cells[:1] if _marks(cell)]
    mark = shown or usual
    cure = f"Give the decimal mark with {option('decimal')}."
    for index, cell in doubtful:
        if not mark and ("," in cell or sheet.separator == ";"):
            raise InputError(f"{sheet.place(index, cell)} could be a decimal or thousands. {cure}")
        if mark and mark not in cell:
            warn(f"{sheet.place(index, cell)} is read as thousands, not as a decimal. {cure}")
    return mark


def _marks_in(cells: Sequence[str]) -> str:
    if isinstance(cells, NumberCells):
        return cells.mark
    return "".join(filter("".join(cells).__contains__, ".,"))


def read_numbers(sheet: Sheet, index: int, decimal: str) -> Array:
    if isinstance(cells := sheet.columns[index], NumberCells) and cells.mark in ("", decimal):
        return cells.values
    parsed = {}
    for cell in present(sheet.columns[index]):
        parsed[cell] = _number(cell, decimal)
        if parsed[cell] is None:
            raise InputError(
                f"{sheet.place(index, cell)} is not a number like 1{decimal}5. Correct it, or read "
                f"the column as categories with --type '{sheet.names[index]}=nominal' (in Python, "
                "types=)."
            )
    return np.array([parsed.get(cell, np.nan) for cell in sheet.columns[index]], dtype=float)


def _number(cell: str, decimal: str) -> float | None:
    if not _NUMBER[decimal].fullmatch(cell):
        return {"true": 1.0, "false": 0.0}.get(cell.lower())
    digits = re.sub(rf"[^-+\deE{decimal}]", "", cell.replace("\u2212", "-"))
    return float(digits.replace(",", "."))
