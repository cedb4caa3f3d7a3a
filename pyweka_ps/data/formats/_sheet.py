"""Finding the table among a spreadsheet's rows: its header, its columns and their lines."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ..._errors import InputError, listed, warn
from ..._table import Kind
from .._options import option
from ..columns import ROWS_TO_SNIFF, Cells, Origin, RawColumn, tidy

MAX_COLUMNS = 1_000_000
IF_NO_HEADER = f"If the file has no header, give {option('header')}."
_TOTAL = re.compile(r"(?:grand |sub-?)?(?:totals?|sum|summe|gesamt|average|mean):?", re.IGNORECASE)

Row = tuple[int, list[str]]  # The line that it starts on, and its cells as they were typed.


@dataclass(frozen=True)
class Sheet:
    """Named columns of text, from whichever format."""

    names: list[str]
    columns: Sequence[Sequence[str]]  # Made tidy.
    typed: Sequence[Sequence[str]]  # As they stand in the file.
    lines: Sequence[int]
    empty_lines: list[int]  # Between the rows.
    header_line: int = 0  # 0 if the names come from no line.
    separator: str = ""
    has_typed_numbers: bool = False  # Whether the format tells numbers from text.
    kinds: Mapping[str, Kind] = field(default_factory=dict)  # Those that the format fixes.
    tags: str | None = None  # The column of tags, if the format has one.

    def column(self, index: int) -> RawColumn:
        name = self.names[index]
        origin = Origin(self.lines, self.separator, self.has_typed_numbers)
        return RawColumn(name, self.columns[index], origin, index, self.kinds.get(name))


def numbered(width: int, first: int = 1) -> list[str]:
    return [str(number) for number in range(first, first + width)]


def check_width(width: int) -> None:
    if width > MAX_COLUMNS:
        raise InputError(f"more than the limit of {MAX_COLUMNS:,} columns. Select features first.")


def find_table(every_row: list[Row], has_header: bool, separator: str = "") -> Sheet:
    rows = [row for row in every_row if _filled_width(row[1])]
    if not rows:
        raise InputError("every row is empty. Check that the right sheet was saved.")
    first = _header_index(rows) if has_header else _first_full_row(rows)
    first_line, names = rows[first][0], tidy(rows[first][1])
    body = rows[first + has_header :]
    if not body:
        raise InputError(f"there are no rows below the header. Add some. {IF_NO_HEADER}")
    width = max(_filled_width(names), min(len(names), max(_filled_width(c) for _, c in body)))
    check_width(width)
    names = names[:width] if has_header else tuple(numbered(width))
    for line, cells in body:
        if len(cells) < width or _filled_width(cells) > width:
            raise InputError(
                f"line {line}: the row has {len(cells)} fields, and the "
                f"{'header' if has_header else 'row'} on line {first_line} has {width}. "
                + (f"Quote values that hold {separator!r}, and remove" if separator else "Remove")
                + " notes and totals."
            )
        if has_header and cells[0].strip() == names[0] and tidy(cells[:width]) == names:
            raise InputError(f"line {line}: the header is repeated. Remove it. {IF_NO_HEADER}")
    _warn_of_a_total(*body[-1])
    typed: list[Sequence[str]] = list(zip(*(cells[:width] for _, cells in body), strict=True))
    if has_header:
        _check_names(names, typed, first_line)
    typed = [cells for name, cells in zip(names, typed, strict=True) if name]
    start = first_line if has_header else 0
    empty = [n for n, cells in every_row if start < n < body[-1][0] and not _filled_width(cells)]
    lines = [line for line, _ in body]
    return Sheet([*filter(None, names)], [*map(tidy, typed)], typed, lines, empty, start, separator)


def _filled_width(cells: Sequence[str]) -> int:
    return next((n for n in range(len(cells), 0, -1) if cells[n - 1].strip()), 0)


def _header_index(rows: list[Row]) -> int:
    """Titles and notes fill fewer cells than the table below them."""
    filled = [sum(map(bool, map(str.strip, cells))) for _, cells in rows[:ROWS_TO_SNIFF]]
    if len(rows[0][1]) == max(filled) == 2 and not rows[0][1][0]:  # pandas' index, and one column.
        return 0
    index = next(i for i, count in enumerate(filled) if count > max(filled) // 2)
    if max(filled[:index], default=0) > 1:
        warn(
            f"Took line {rows[index][0]} for the header, and the lines above it for a title. "
            + IF_NO_HEADER
        )
    return index


def _first_full_row(rows: list[Row]) -> int:
    """With no header, only a line that lacks the table's separators can be told from a row."""
    index = next((i for i, (_, cells) in enumerate(rows[:ROWS_TO_SNIFF]) if len(cells) > 1), 0)
    if index:
        warn(f"Took the lines above line {rows[index][0]} for a title.")
    return index


def _warn_of_a_total(line: int, cells: Sequence[str]) -> None:
    word, *others = filter(None, tidy(cells))
    is_figures = len(cells) > 1 and not any(map(str.isalpha, "".join(others)))
    if is_figures and _TOTAL.fullmatch(word):
        warn(f"Line {line} says '{word}', and is read as a row. If it holds totals, remove it.")


def _check_names(names: Cells, columns: list[Sequence[str]], line: int) -> None:
    # Whole numbers can be names, as words in a vocabulary are, but not repeated or fractions.
    numbers = [name for name in names if re.fullmatch(r"-?\d+([.,]\d+)?", name)]
    are_values = len(set(numbers)) < len(numbers) or not all(map(str.isdecimal, numbers))
    if are_values and 2 * len(numbers) > len(names):
        raise values_for_names(line)
    if twice := [name for name, count in Counter(names).items() if name and count > 1]:
        raise InputError(
            f"line {line}: more than one column is named {listed(twice)}. Rename one. "
            + IF_NO_HEADER
        )
    for index, (name, cells) in enumerate(zip(names, columns, strict=True)):
        if not name and any(map(str.strip, cells)):
            if index:
                raise InputError(
                    f"line {line}: column {index + 1} has no name. Give it one. {IF_NO_HEADER}"
                )
            warn("Left out the first column: it has no name, so it is taken for row numbers.")


def values_for_names(line: int) -> InputError:
    return InputError(
        f"line {line} holds values, not names. Add a header row above it, or give "
        f"{option('header')}."
    )
