"""How numbers are spelled in cells: decimal marks and thousands."""

import re
from collections.abc import Sequence

from .._errors import InputError, warn
from .._read_options import option
from ._cells import ROWS_TO_SNIFF, RawColumn, present
from ._parsed_cells import ParsedCells


def _number_pattern(decimal: str) -> re.Pattern[str]:
    point = re.escape(decimal)
    group = "[,' \u00a0\u202f]" if decimal == "." else "[.' \u00a0\u202f]"
    whole = rf"(?:[1-9]\d{{0,2}}(?:{group}\d{{3}})+|\d+)"
    return re.compile(rf"[-+\u2212]?(?:{whole}(?:{point}\d*)?|{point}\d+)(?:[eE][-+]?\d+)?")


_NUMBER = {decimal: _number_pattern(decimal) for decimal in ".,"}
_TRUTH_VALUES = {"true": 1.0, "false": 0.0}


def is_number(cell: str) -> bool:
    return bool(_NUMBER["."].fullmatch(cell) or _NUMBER[","].fullmatch(cell))


def _marks(cell: str) -> list[str]:
    """The decimal marks under which the cell is a number."""
    return [mark for mark, pattern in _NUMBER.items() if pattern.fullmatch(cell)]


def _marks_in(cells: Sequence[str]) -> str:
    if isinstance(cells, ParsedCells) and cells.column.kind == "numeric":
        return cells.column.decimal
    return "".join(filter("".join(cells).__contains__, ".,"))


def _cells_with_marks(column: RawColumn) -> list[str]:
    if not _marks_in(column.cells):
        return []
    return [cell for cell in present(column.cells) if "," in cell or "." in cell]


def _how_to_give_the_mark(column: RawColumn) -> str:
    if column.origin.lines:
        return f"Give the decimal mark with {option('decimal')}."
    return "Convert the column to numbers."


def decimal_mark(columns: Sequence[RawColumn], usual: str = "") -> str:
    """The mark that the table's unambiguous numbers use, or else the usual one, if any."""
    marked = [column for column in columns if _marks_in(column.cells)]
    used = {mark for column in marked for mark in _marks_in(column.cells)}
    first_cells = (cell for column in marked for cell in column.cells[:ROWS_TO_SNIFF])
    if len(used) == 1 and any({*_marks(cell)} == used for cell in first_cells):
        return used.pop()  # No other cell can contradict it.
    shown, doubtful = "", []
    for column in marked:
        cells = _cells_with_marks(column)
        own = next((marks[0] for marks in map(_marks, cells) if len(marks) == 1), "")
        shown = shown or own
        if not own and cells and is_number(cells[0]):
            doubtful.append((column, cells[0]))
    mark = shown or usual
    for column, cell in doubtful:
        cure = _how_to_give_the_mark(column)
        if not mark and not _has_a_plain_point(column, cell):
            raise InputError(f"{column.place(cell)} could be a decimal or thousands. {cure}")
        if mark and mark not in cell:
            warn(f"{column.place(cell)} is read as thousands, not as a decimal. {cure}")
    return mark


def _has_a_plain_point(column: RawColumn, cell: str) -> bool:
    """Whether 1.234 is a fraction when nothing else tells. Semicolons go with decimal commas."""
    return "," not in cell and column.origin.separator != ";"


def refuse_another_reading(columns: Sequence[RawColumn], mark: str, trained: str) -> None:
    """Rows to predict may use another mark than training did, if no number then has two readings.

    Otherwise one more row, such as 9,5, would change another, such as 1.250.
    """
    if mark in ("", trained or "."):
        return
    for column in columns:
        for cell in _cells_with_marks(column):
            if len(_marks(cell)) == 2 and (trained or _has_a_plain_point(column, cell)):
                expected = "Training had" if trained else "Most files have"
                raise InputError(
                    f"{column.place(cell)} could be a decimal or thousands. {expected} "
                    f"'{trained or '.'}' as the decimal mark, but other numbers here have "
                    f"'{mark}'. {_how_to_give_the_mark(column)}"
                )


def figure_value(cell: str, decimal: str) -> float | None:
    if not _NUMBER[decimal].fullmatch(cell):
        return _TRUTH_VALUES.get(cell.lower())
    digits = re.sub(rf"[^-+\deE{decimal}]", "", cell.replace("\u2212", "-"))
    return float(digits.replace(",", "."))
