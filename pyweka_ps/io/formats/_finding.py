"""Finding the table among a spreadsheet's rows: its header, its columns and its rows."""

import re
from collections.abc import Sequence

import numpy as np

from ..._errors import InputError, note, warn
from ..._read_options import ReadOptions, option
from ..._table import Array
from ...columns import ID_NAME, ROWS_TO_SNIFF, tidy
from ._grid import Grid, check_width
from ._header import continues_the_header, groups_of, joined_names, without_repeats
from ._sheet import Sheet, column_numbers

IF_NO_HEADER = f"If the file has no header, give {option('header')}."
_IF_MORE_HEADER_ROWS = f"If the header has several rows, give {option('header_rows')}."
_TOTAL = re.compile(r"(?:grand |sub-?)?(?:totals?|sum|summe|gesamt|average|mean):?", re.IGNORECASE)


def find_table(
    grid: Grid, options: ReadOptions, span: range | None = None, others: Sequence[int] = ()
) -> Sheet:
    """If the format tells them, ``span`` is the table's places, and ``others`` rows outside it."""
    inside = span or range(grid.width)
    rows = np.flatnonzero(grid.filled(inside, np.arange(len(grid.lines))))
    if not len(rows := rows[~np.isin(rows, others)]):
        raise InputError("every row is empty. Check that the right sheet was saved.")
    has_header, depth = options.header, (options.header_rows or 1) * options.header
    start = grid.rows(rows[:ROWS_TO_SNIFF])
    first = _first_row([cells[inside.start : inside.stop] for cells in start], depth)
    header_row, body = int(rows[first]), rows[first + depth :]
    line, top = grid.lines[header_row], tidy(start[first])
    if first and not has_header:
        note(f"The lines above line {line} are taken for a title.")
    elif any(sum(map(bool, tidy(cells))) > 1 for cells in start[:first]) and not span:
        warn(f"Took line {line} for the header, and the lines above it for a title. {IF_NO_HEADER}")
    if not len(body):
        raise InputError(f"there are no rows below the header. Add some. {IF_NO_HEADER}")
    has_row_names = depth == 1 and _has_row_names(grid, top, body)
    names = ["", *top] if has_row_names else _names(grid.rows(rows[first : first + max(depth, 1)]))
    while names and not (names[-1] or grid.filled([len(names) - 1], body).any()):
        names.pop()
    check_width(len(names))
    _check_rows(grid, body, len(names), header_row, has_header)
    if has_header:
        _check_names(names[has_row_names:], line)
        notes = _unnamed_places(grid, names, body, line, has_row_names, bool(span))
    else:
        names, notes = column_numbers(len(names)), []
    places = sorted((p for p, name in enumerate(names) if name), key=lambda p: p not in inside)
    if notes and not len(body := body[grid.filled((p for p in places if p in inside), body)]):
        raise InputError(f"there are no rows below the header. Add some. {IF_NO_HEADER}")
    unique, repeats = without_repeats([names[place] for place in places])
    n_inside = sum(place in inside for place in places)
    is_empty = np.zeros(len(grid.lines), dtype=bool)
    is_empty[header_row if has_header else 0 : body[-1]] = True
    is_empty[body], is_empty[rows[: first + depth]] = False, False
    sheet = Sheet(
        grid,
        unique,
        places,
        body,
        header_row if has_header else None,
        empty_lines=[grid.lines[row] for row in np.flatnonzero(is_empty).tolist()],
        repeats={own: name for own, name in repeats.items() if own in unique[:n_inside]},
        groups=groups_of(top, names) if depth > 1 else {},
        n_beside=len(places) - n_inside,
        has_row_names=has_row_names,
        ends_in_totals=_warns_of_a_total(grid, body[-1:], inside),
    )
    if has_header and options.header_rows != 1:
        _check_second_line(sheet, is_told=bool(options.header_rows))
    return sheet


def _first_row(rows: list[list[str]], depth: int) -> int:
    """Titles and notes fill fewer cells than the table below them.

    The first of several header rows may fill few cells too, but a title fills only one. With no
    header, only a line that lacks the table's separators can be told from a row.
    """
    sizes = [sum(map(bool, map(str.strip, cells))) if depth else len(cells) for cells in rows]
    if depth != 1:
        return next((index for index, size in enumerate(sizes) if size > 1), 0)
    if len(rows[0]) == max(sizes) == 2 and not rows[0][0]:  # pandas' index, and one column.
        return 0
    return next(index for index, size in enumerate(sizes) if size > max(sizes) // 2)


def _names(rows: list[list[str]]) -> list[str]:
    width = max(map(len, rows))
    return joined_names([tidy(cells + [""] * (width - len(cells))) for cells in rows])


def _has_row_names(grid: Grid, names: Sequence[str], body: Array) -> bool:
    """R writes each row's name or number first, with no cell for it in the header."""
    width = next((n for n in range(len(names), 0, -1) if names[n - 1]), 0)
    if (grid.widths(body) != len(names) + 1).any() or not all(names[:width]) or len(body) < 2:
        return False
    firsts, is_last_filled = grid.typed(0, body), grid.filled([width], body).any()
    if not is_last_filled or len(set(firsts)) < len(firsts) or ID_NAME.search(names[0]):
        return False
    if list(firsts) != column_numbers(len(firsts)):
        warn(
            "Each row has one field more than the header, so its first is taken for its name, as "
            "R writes it. If a column's name is missing instead, add that."
        )
    return True


def _check_rows(grid: Grid, body: Array, width: int, header_row: int, has_header: bool) -> None:
    widths, (top,) = grid.widths(body), grid.rows(np.array([header_row]))
    if (is_ragged := (widths < width) | grid.filled(range(width, widths.max()), body)).any():
        row, first = is_ragged.argmax(), "header" if has_header else "row"
        raise InputError(
            f"line {grid.lines[body[row]]}: the row has {widths[row]} fields, and the {first} on "
            f"line {grid.lines[header_row]} has {width}. Quote values that hold "
            f"{grid.separator!r}, and remove notes and totals."
        )
    alike = body if has_header else body[:0]
    for place, name in enumerate(tidy(top[:width])):
        alike = alike[[cell == name for cell in tidy(grid.typed(place, alike))]]
        if not len(alike):
            return
    raise InputError(
        f"line {grid.lines[alike[0]]}: the header is repeated. Remove it. {IF_NO_HEADER}"
    )


def _check_names(names: Sequence[str], line: int) -> None:
    # Whole numbers can be names, as words in a vocabulary are, but not repeated or fractions.
    numbers = [name for name in names if re.fullmatch(r"-?\d+([.,]\d+)?", name)]
    are_values = len(set(numbers)) < len(numbers) or not all(map(str.isdecimal, numbers))
    if are_values and 2 * len(numbers) > len(names):
        raise values_for_names(line)


def _unnamed_places(
    grid: Grid, names: list[str], body: Array, line: int, has_row_names: bool, has_span: bool
) -> list[int]:
    """Returns the places of notes: cells with no name above them, which stand apart."""
    notes, is_apart = [], has_span
    for place in range(has_row_names, len(names)):
        if names[place]:
            is_apart = has_span
        elif not grid.filled([place], body).any():
            is_apart |= any(names[:place])
        elif place == has_row_names and not has_span:
            note("Left out the first column: it has no name, so it is taken for row numbers.")
        elif is_apart:
            note(f"Left out column {place + 1}: it has no name, and stands beside the table.")
            notes.append(place)
        else:
            raise InputError(
                f"line {line}: column {place + 1 - has_row_names} has no name. Give it one. "
                f"{IF_NO_HEADER} {_IF_MORE_HEADER_ROWS}"
            )
    return notes


def _warns_of_a_total(grid: Grid, last: Array, inside: range) -> bool:
    cells = grid.rows(last)[0][inside.start : inside.stop]
    word, *others = filter(None, tidy(cells))
    is_figures = len(cells) > 1 and not any(map(str.isalpha, "".join(others)))
    if is_total := is_figures and _TOTAL.fullmatch(word) is not None:
        line = grid.lines[last[0]]
        warn(f"Line {line} says '{word}', and is read as a row. If it holds totals, remove it.")
    return is_total


def _check_second_line(sheet: Sheet, is_told: bool) -> None:
    if continues_the_header(map(sheet.first_cells, range(len(sheet.names) - sheet.n_beside))):
        doubt = f"line {sheet.lines[0]} looks like more of the header, and not like a row."
        if not is_told:
            raise InputError(
                f"{doubt} Give the number of header rows with {option('header_rows')}, which is 1 "
                "if that line is a row."
            )
        warn(f"{doubt.capitalize()} It is read as a row. Check {option('header_rows')}.")


def values_for_names(line: int) -> InputError:
    return InputError(
        f"line {line} holds values, not names. Add a header row above it, or give "
        f"{option('header')}."
    )
