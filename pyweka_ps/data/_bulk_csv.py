"""A long, regular CSV file through NumPy's parser, which makes no text of a number."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ._plain_numbers import NumberCells, as_numbers
from ._sheet import ROWS_TO_SNIFF, Cells, Row, Sheet, find_table, tidy

_HEAD_LINES = 3 * ROWS_TO_SNIFF  # So that a title leaves enough rows.


def read_in_bulk(
    text: str, separator: str, has_header: bool, rows_of: Callable[[str], list[Row]], shift: int
) -> Sheet | None:
    """The sheet, or None if it needs the careful reader: that one also words every fault."""
    lines = text.rstrip("\n").split("\n")
    if (
        len(lines) < 2 * _HEAD_LINES
        or separator == " "
        or not _has_only_simple_quotes(text, separator)
    ):
        return None
    ((_, last),) = rows_of(lines[-1])
    rows = rows_of("\n".join(lines[:_HEAD_LINES]))
    if len(rows[-1][1]) != len(last) or not any(
        map(_is_plain, zip(rows[-1][1], last, strict=True))
    ):
        return None
    head = find_table([*rows, (shift + len(lines), last)], has_header, separator)
    start = head.lines[0] - shift - 1
    body = lines[start:]
    first = len(last) - len(head.names)  # 1 after pandas' index, which has no name.
    names = rows[head.header_line - shift - 1][1] if has_header else head.names
    if head.empty_lines or "" in body or [*tidy(names[first:])] != head.names:
        return None
    if has_header and all(map(_is_plain, zip(head.names))):  # A repeated header would parse.
        return None
    parse = partial(np.loadtxt, body, delimiter=separator, quotechar='"', comments=None, ndmin=1)
    is_number = [False] * first + [_is_plain(cells) for cells in head.columns]
    if not any(is_number):
        return None
    try:
        table: Any = parse(
            [(str(n), float if each else object) for n, each in enumerate(is_number)]
        )
    except ValueError:
        return None
    texts = {n: tuple(table[str(n)].tolist()) for n, each in enumerate(is_number) if not each}
    points = sum("".join(cells).count(".") for cells in texts.values())
    points += sum(line.count(".") for line in lines[:start])
    mark = "." * (text.count(".") > points)

    def fetched(place: int) -> Cells:
        return tuple(parse(object, usecols=place).tolist())

    def column(place: int, top: Sequence[str], finish: Callable[[Any], Cells]) -> Any:
        if place in texts:
            return finish(texts[place])
        values = table[str(place)]
        if not np.isfinite(values).all():  # NumPy takes nan and inf for numbers.
            return finish(fetched(place))
        return NumberCells(values, mark, tuple(top[:ROWS_TO_SNIFF]), lambda: finish(fetched(place)))

    return replace(
        head,
        columns=[column(n, each, tidy) for n, each in enumerate(head.columns, first)],
        typed=[column(n, each, tuple) for n, each in enumerate(head.typed, first)],
        lines=range(head.lines[0], head.lines[-1] + 1),
    )


def _is_plain(cells: Any) -> bool:
    found = as_numbers(tidy(cells))
    return isinstance(found, NumberCells) and found.mark != "," and not np.isnan(found.values).any()


def _has_only_simple_quotes(text: str, separator: str) -> bool:
    """Whether each encloses a whole field on one line, as every parser reads alike."""
    edge = rf"{re.escape(separator)}\n"
    simple = rf'"(?<![^{edge}]")[^"\n]*(?:""[^"\n]*)*"(?![^{edge}])'
    return '"' not in text or '"' not in re.sub(simple, "", text)
