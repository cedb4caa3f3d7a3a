"""A long, regular CSV file through Arrow's parser, which makes no text of a number."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from ..._read_options import ReadOptions
from ..._table import Array
from ...columns import NOT_AVAILABLE, ROWS_TO_SNIFF, Cells, NumberCells, as_numbers, tidy
from ._sheet import Row, Sheet, find_table

if TYPE_CHECKING:
    import pyarrow as pa

_FEWEST_CHARACTERS = 500_000  # Below this, importing Arrow takes longer than it saves.
_HEAD_LINES = 3 * ROWS_TO_SNIFF  # So that a title leaves enough rows.
_GAPS = sorted({spell(word) for word in NOT_AVAILABLE for spell in (str, str.upper, str.title)})


def read_in_bulk(
    text: str, separator: str, options: ReadOptions, rows_of: Callable[[str], list[Row]], shift: int
) -> Sheet | None:
    """The sheet, or None if it must be read cell by cell, which also names any fault."""
    if len(text) < _FEWEST_CHARACTERS or not "\t" <= separator <= "~" or separator == " ":
        return None
    text = text.rstrip("\n") if text.endswith("\n\n") else text
    n_lines = text.count("\n") + (not text.endswith("\n"))
    if n_lines < 2 * _HEAD_LINES or not _has_only_simple_quotes(text, separator):
        return None
    top = re.match(rf"(?:.*\n){{{_HEAD_LINES}}}", text)[0]  # type: ignore[index]
    rows, ((_, last),) = rows_of(top), rows_of(text[text.rfind("\n", 0, -1) + 1 :])
    if len(rows[-1][1]) != len(last) or not any(map(_is_number, last)):
        return None
    head = find_table([*rows, (shift + n_lines, last)], options, separator)
    has_header = options.header
    first = len(last) - len(head.names)  # 1 after pandas' index, which has no name.
    names = rows[head.header_line - shift - 1][1] if has_header else head.names
    if head.empty_lines or [*tidy(names[first:])] != head.names:
        return None
    found = enumerate(map(as_numbers, head.columns), first)
    marks = {n: c.mark for n, c in found if isinstance(c, NumberCells) and c.mark != separator}
    shown = {*marks.values()} - {""}
    if not marks or len(shown) > 1:
        return None
    if has_header and all(_is_number(names[n]) or names[n].strip() in _GAPS for n in marks):
        return None  # A repeated header would parse as a row.
    body = _Body(_buffer(text), head.lines[0] - shift - 1, len(last), separator, min(shown or "."))
    lines = range(head.lines[0], head.lines[-1] + 1)
    columns = body.columns(marks)
    if columns is None or len(columns[0]) != len(lines) or _has_empty_row(columns):
        return None
    mark = body.decimal
    if not shown:  # A later row may have one, as in 2.0 or 1.000.
        elsewhere = [top.split("\n")[: body.skipped], *(c for c in columns if isinstance(c, tuple))]
        mark *= text.count(mark) > sum("".join(cells).count(mark) for cells in elsewhere)

    def column(place: int, start: Sequence[str], finish: Callable[[Cells], Cells]) -> Sequence[str]:
        if isinstance(cells := columns[place], tuple):
            return finish(cells)
        start = tuple(start[:ROWS_TO_SNIFF])
        return NumberCells(cells, mark, start, lambda: finish(body.texts(place)))

    return replace(
        head,
        columns=[column(n, each, tidy) for n, each in enumerate(head.columns, first)],
        typed=[column(n, each, tuple) for n, each in enumerate(head.typed, first)],
        lines=lines,
    )


@dataclass(frozen=True)
class _Body:
    data: "pa.Buffer"
    skipped: int  # Lines above the rows.
    width: int
    separator: str
    decimal: str

    def columns(self, numeric: Collection[int]) -> list[Array | Cells] | None:
        """Arrays for the numeric ones and texts for the others; None if a row does not fit."""
        try:
            table = self._table(numeric, range(self.width))
        except ValueError:
            return None
        return [
            self._numbers(n, cells) if n in numeric else tuple(cells.to_pylist())
            for n, cells in enumerate(table.columns)
        ]

    def texts(self, place: int) -> Cells:
        return tuple(self._table((), [place]).column(0).to_pylist())

    def _numbers(self, place: int, cells: "pa.ChunkedArray") -> Array | Cells:
        # Through its buffers, since Arrow's own conversion imports pandas.
        whole = cells.combine_chunks()
        valid, data = whole.buffers()
        values = np.frombuffer(data, float, len(whole))
        if whole.null_count:
            given = np.unpackbits(
                np.frombuffer(valid, np.uint8), count=len(whole), bitorder="little"
            )
            values = np.where(given, values, np.nan)
        is_plain = np.isfinite(values).sum() + whole.null_count == len(whole)  # Arrow takes inf.
        return values if is_plain else self.texts(place)

    def _table(self, numeric: Collection[int], wanted: Sequence[int]) -> "pa.Table":
        from pyarrow import BufferReader, csv

        names = [str(place) for place in range(self.width)]
        converting = csv.ConvertOptions(
            column_types={
                name: "float64" if n in numeric else "string" for n, name in enumerate(names)
            },
            include_columns=[names[place] for place in wanted],
            null_values=_GAPS,
            decimal_point=self.decimal,
        )
        reading = csv.ReadOptions(skip_rows=self.skipped, column_names=names)
        parsing = csv.ParseOptions(delimiter=self.separator, ignore_empty_lines=False)
        return csv.read_csv(BufferReader(self.data), reading, parsing, converting)


def _buffer(text: str) -> "pa.Buffer":
    """Arrow's own memory: one of its threads that frees Python's can abort an exiting process."""
    from pyarrow import FixedSizeBufferWriter, allocate_buffer

    buffer = allocate_buffer(len(text if text.isascii() else text.encode()))
    with FixedSizeBufferWriter(buffer) as stream:
        for start in range(0, len(text), 1 << 20):
            stream.write(text[start : start + (1 << 20)].encode())
    return buffer


def _is_number(cell: str) -> bool:
    return isinstance(as_numbers([cell.strip()]), NumberCells)


def _has_empty_row(columns: list[Array | Cells]) -> bool:
    gaps = np.logical_and.reduce([np.isnan(c) for c in columns if isinstance(c, np.ndarray)])
    texts = [cells for cells in columns if isinstance(cells, tuple)]
    rows = np.flatnonzero(gaps).tolist() if len(texts) < len(columns) else range(len(texts[0]))
    return any(not any(cells[row].strip() for cells in texts) for row in rows)


def _has_only_simple_quotes(text: str, separator: str) -> bool:
    """Whether each encloses a whole field on one line, as every parser reads alike."""
    edge = rf"{re.escape(separator)}\n"
    simple = rf'"(?<![^{edge}]")[^"\n]*(?:""[^"\n]*)*"(?![^{edge}])'
    return '"' not in text or '"' not in re.sub(simple, "", text)
