"""Finding the table in a spreadsheet's text: its separator, its header and its rows."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from .._errors import InputError, listed, warn

MAX_COLUMNS = 1_000_000
_SEPARATORS = "\t;,|"
_ROWS_TO_SNIFF = 200

Row = tuple[int, list[str]]  # The line that it starts on, and its cells.


@dataclass(frozen=True)
class Sheet:
    names: list[str]
    columns: list[tuple[str, ...]]
    lines: list[int]
    empty_lines: list[int]  # Between the rows.
    separator: str


def read_sheet(text: str, separator: str | None) -> Sheet:
    text = unicodedata.normalize("NFC", text)  # An accent can be spelled in two ways.
    csv.field_size_limit(max(csv.field_size_limit(), min(len(text), 2**31 - 1)))
    if hint := re.match(r'"?sep=(.)"?\W*?\n', text, re.IGNORECASE):
        separator = separator or hint[1]
        text = "\n" + text[hint.end() :]
    separator = "\t" if separator in ("tab", "\\t") else separator or _sniff(text)
    if len(separator) != 1 or separator in '"\n':
        raise InputError(f"the separator is '{separator}'. Give one character, or 'tab'.")
    every_row = list(_rows(text, separator))
    rows = [row for row in every_row if any(row[1])]
    if not rows:
        raise InputError("every row is empty. Check that the right sheet was saved.")
    (header_line, names), *body = rows[_header_index(rows) :]
    if not body:
        raise InputError("there are no rows below the header. Add some.")
    width = max(_filled_width(names), min(len(names), max(_filled_width(c) for _, c in body)))
    if width > MAX_COLUMNS:
        raise InputError(f"more than the limit of {MAX_COLUMNS:,} columns. Select features first.")
    for line, cells in body:
        if len(cells) < width or _filled_width(cells) > width:
            raise InputError(
                f"line {line}: the row has {len(cells)} fields, and the header on line "
                f"{header_line} has {width}. Quote values that hold {separator!r}, and remove "
                "notes and totals."
            )
        if cells[:width] == names[:width]:
            raise InputError(f"line {line}: the header is repeated. Remove this line.")
    columns = list(zip(*(cells[:width] for _, cells in body), strict=True))
    names, columns = _named_columns(names[:width], columns, header_line)
    empty = [n for n, cells in every_row if header_line < n < body[-1][0] and not any(cells)]
    return Sheet(names, columns, [line for line, _ in body], empty, separator)


def _rows(text: str, separator: str, strict: bool = True) -> Iterator[Row]:
    reader = csv.reader(
        io.StringIO(text), delimiter=separator, skipinitialspace=separator != " ", strict=strict
    )
    line = 1
    try:
        for cells in reader:
            if strict and reader.line_num > line and separator == "\t" and "\t" in "".join(cells):
                warn(f"A quote joins lines {line} to {reader.line_num} into one row. Check it.")
            yield line, [cell.strip() for cell in cells]
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f'line {line}: a quote is not closed where its field ends. Write a quote in text as "".'
        ) from None


def _sniff(text: str) -> str:
    """The separator that cuts the most rows to one width; on a tie, the rarer character."""

    def rows_that_agree(separator: str) -> int:
        sample = islice(_rows(text, separator, strict=False), _ROWS_TO_SNIFF)
        widths = Counter(len(cells) for _, cells in sample if len(cells) > 1 and any(cells))
        return max(widths.values(), default=0)

    return max(_SEPARATORS, key=rows_that_agree)


def _filled_width(cells: list[str]) -> int:
    return next((n for n in range(len(cells), 0, -1) if cells[n - 1]), 0)


def _header_index(rows: list[Row]) -> int:
    """Titles and notes fill fewer cells than the table below them."""
    filled = [sum(map(bool, cells)) for _, cells in rows[:_ROWS_TO_SNIFF]]
    index = next(i for i, count in enumerate(filled) if count > max(filled) // 2)
    if max(filled[:index], default=0) > 1:
        warn(f"Took line {rows[index][0]} for the header, and the lines above it for a title.")
    return index


def _named_columns(
    names: list[str], columns: list[tuple[str, ...]], line: int
) -> tuple[list[str], list[tuple[str, ...]]]:
    # Whole numbers can be names, as words in a vocabulary are, but not repeated or fractions.
    numbers = [name for name in names if re.fullmatch(r"-?\d+([.,]\d+)?", name)]
    are_values = len(set(numbers)) < len(numbers) or not all(map(str.isdecimal, numbers))
    if are_values and 2 * len(numbers) > len(names):
        raise InputError(f"line {line} holds values, not names. Add a header row above it.")
    if twice := [name for name, count in Counter(names).items() if name and count > 1]:
        raise InputError(f"line {line}: more than one column is named {listed(twice)}. Rename one.")
    for index, (name, cells) in enumerate(zip(names, columns, strict=True)):
        if not name and any(cells):
            if index:
                raise InputError(f"line {line}: column {index + 1} has no name. Give it one.")
            warn("Left out the first column: it has no name, so it is taken for row numbers.")
    return [name for name in names if name], [c for n, c in zip(names, columns, strict=True) if n]
