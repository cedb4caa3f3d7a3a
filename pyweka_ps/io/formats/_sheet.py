"""Finding the table among a spreadsheet's rows: its header, its columns and their lines."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ..._errors import InputError, warn
from ..._read_options import ReadOptions, option
from ..._table import Kind
from ...columns import ID_NAME, ROWS_TO_SNIFF, Origin, RawColumn, tidy
from ._header import continues_the_header, groups_of, joined_names, without_repeats

MAX_COLUMNS = 1_000_000
IF_NO_HEADER = f"If the file has no header, give {option('header')}."
_IF_MORE_HEADER_ROWS = f"If the header has several rows, give {option('header_rows')}."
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
    repeats: Mapping[str, str] = field(default_factory=dict)  # "NAME" for "NAME (2)".
    groups: Mapping[str, str] = field(default_factory=dict)  # A question, for each of its choices.
    places: Sequence[int] = ()  # Of the columns among a row's cells, if some of those are skipped.
    ends_in_totals: bool = False  # Whether the last row seems to hold them.
    has_row_names: bool = False  # Then the header lacks a first cell.

    def column(self, index: int) -> RawColumn:
        name = self.names[index]
        origin = Origin(self.lines, self.separator, self.has_typed_numbers)
        return RawColumn(name, self.columns[index], origin, index, self.kinds.get(name))


def column_numbers(width: int, first: int = 1) -> list[str]:
    return [str(number) for number in range(first, first + width)]


def check_width(width: int) -> None:
    if width > MAX_COLUMNS:
        raise InputError(f"more than the limit of {MAX_COLUMNS:,} columns. Select features first.")


def find_table(every_row: list[Row], options: ReadOptions, separator: str = "") -> Sheet:
    rows = [row for row in every_row if _filled_width(row[1])]
    if not rows:
        raise InputError("every row is empty. Check that the right sheet was saved.")
    has_header, depth = options.header, (options.header_rows or 1) * options.header
    first = _header_index(rows) if depth == 1 else _first_full_row(rows, has_header)
    first_line, top = rows[first][0], tidy(rows[first][1])
    body = rows[first + depth :]
    if not body:
        raise InputError(f"there are no rows below the header. Add some. {IF_NO_HEADER}")
    has_row_names = depth == 1 and _has_row_names(top, body)
    names = (
        ["", *top] if has_row_names else _names([c for _, c in rows[first : first + max(depth, 1)]])
    )
    width = max(_filled_width(names), min(len(names), max(_filled_width(c) for _, c in body)))
    check_width(width)
    names = names[:width] if has_header else column_numbers(width)
    for line, cells in body:
        if len(cells) < width or _filled_width(cells) > width:
            raise InputError(
                f"line {line}: the row has {len(cells)} fields, and the "
                f"{'header' if has_header else 'row'} on line {first_line} has {width}. "
                + (f"Quote values that hold {separator!r}, and remove" if separator else "Remove")
                + " notes and totals."
            )
        if has_header and cells[0].strip() == top[0] and tidy(cells[:width]) == top[:width]:
            raise InputError(f"line {line}: the header is repeated. Remove it. {IF_NO_HEADER}")
    ends_in_totals = _warns_of_a_total(*body[-1])
    typed: list[Sequence[str]] = list(zip(*(cells[:width] for _, cells in body), strict=True))
    if has_header:
        _check_names(names[has_row_names:], typed[has_row_names:], first_line)
    places = [place for place, name in enumerate(names) if name]
    typed = [typed[place] for place in places]
    columns, lines = [*map(tidy, typed)], [line for line, _ in body]
    if has_header and options.header_rows != 1 and continues_the_header(columns):
        doubt = f"line {lines[0]} looks like more of the header, and not like a row."
        if not options.header_rows:
            raise InputError(
                f"{doubt} Give the number of header rows with {option('header_rows')}, which is 1 "
                "if that line is a row."
            )
        warn(f"{doubt.capitalize()} It is read as a row. Check {option('header_rows')}.")
    start = first_line if has_header else 0
    empty = [n for n, cells in every_row if start < n < lines[-1] and not _filled_width(cells)]
    unique, repeats = without_repeats([names[place] for place in places])
    return Sheet(
        *(unique, columns, typed, lines, empty, start, separator),
        repeats=repeats,
        groups=groups_of(top, names) if depth > 1 else {},
        places=places,
        has_row_names=has_row_names,
        ends_in_totals=ends_in_totals,
    )


def _names(rows: list[list[str]]) -> list[str]:
    width = max(map(len, rows))
    return joined_names([tidy(cells + [""] * (width - len(cells))) for cells in rows])


def _has_row_names(names: Sequence[str], body: list[Row]) -> bool:
    """R writes each row's name or number first, with no cell for it in the header."""
    width, firsts = _filled_width(names), [cells[0] for _, cells in body]
    if (
        any(len(cells) != len(names) + 1 for _, cells in body)
        or not all(names[:width])
        or len(body) < 2
    ):
        return False
    is_last_filled = any(cells[width].strip() for _, cells in body)
    if not is_last_filled or len(set(firsts)) < len(firsts) or ID_NAME.search(names[0]):
        return False
    if firsts != column_numbers(len(firsts)):
        warn(
            "Each row has one field more than the header, so its first is taken for its name, as "
            "R writes it. If a column's name is missing instead, add that."
        )
    return True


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


def _first_full_row(rows: list[Row], has_header: bool) -> int:
    """With no header, only a line that lacks the table's separators can be told from a row.

    The first of several header rows may fill few cells, but a title fills only one.
    """
    sizes = (sum(map(bool, tidy(c))) if has_header else len(c) for _, c in rows[:ROWS_TO_SNIFF])
    index = next((index for index, size in enumerate(sizes) if size > 1), 0)
    if index and not has_header:
        warn(f"Took the lines above line {rows[index][0]} for a title.")
    return index


def _warns_of_a_total(line: int, cells: Sequence[str]) -> bool:
    word, *others = filter(None, tidy(cells))
    is_figures = len(cells) > 1 and not any(map(str.isalpha, "".join(others)))
    if is_total := is_figures and _TOTAL.fullmatch(word) is not None:
        warn(f"Line {line} says '{word}', and is read as a row. If it holds totals, remove it.")
    return is_total


def _check_names(names: Sequence[str], columns: list[Sequence[str]], line: int) -> None:
    # Whole numbers can be names, as words in a vocabulary are, but not repeated or fractions.
    numbers = [name for name in names if re.fullmatch(r"-?\d+([.,]\d+)?", name)]
    are_values = len(set(numbers)) < len(numbers) or not all(map(str.isdecimal, numbers))
    if are_values and 2 * len(numbers) > len(names):
        raise values_for_names(line)
    for index, (name, cells) in enumerate(zip(names, columns, strict=True)):
        if not name and any(map(str.strip, cells)):
            if index:
                raise InputError(
                    f"line {line}: column {index + 1} has no name. Give it one. {IF_NO_HEADER} "
                    + _IF_MORE_HEADER_ROWS
                )
            warn("Left out the first column: it has no name, so it is taken for row numbers.")


def values_for_names(line: int) -> InputError:
    return InputError(
        f"line {line} holds values, not names. Add a header row above it, or give "
        f"{option('header')}."
    )
