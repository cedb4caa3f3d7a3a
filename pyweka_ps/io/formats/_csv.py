"""CSV and TSV as a grid."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ..._errors import listed, warn
from ..._read_options import ReadOptions
from ..._table import Array
from ...columns import (
    ROWS_TO_SNIFF,
    Cells,
    NumberCells,
    Origin,
    RawColumn,
    as_numbers,
    present,
    tidy,
)
from ._csv_parser import IF_QUOTES_ARE_TEXT, Parser, as_numpy, is_a_run, taken
from ._decoding import Text
from ._dialect import dialect_of, usual_width
from ._finding import find_table
from ._grid import MAX_CELLS, Grid, check_width
from ._sheet import Sheet

if TYPE_CHECKING:
    import pyarrow as pa

SEPARATOR_HINT = re.compile(r'"?sep=(.)"?\W*?\n', re.IGNORECASE)  # Excel's first line.


def read_csv(file: Text, options: ReadOptions, shift: int = 0) -> Sheet:
    """``shift`` counts the file's lines before this text."""
    grid = CsvGrid(file, options, shift)
    if options.quote is None:
        grid.warn_of_joined_lines()
    return find_table(grid, options)


class CsvGrid(Grid):
    """All cells are in one array: those of the rows of each width, column after column."""

    has_typed_numbers = False

    def __init__(self, file: Text, options: ReadOptions, shift: int) -> None:
        import pyarrow as pa

        text, self.style = file.content, file._replace(content="")
        if hint := SEPARATOR_HINT.match(text):
            options = replace(options, separator=options.separator or hint[1])
            text, shift = text[hint.end() :] or "\n", shift + 1
        self.has_hint, self.dialect = bool(hint), dialect_of(text, options)
        self.separator, self._parser = self.dialect.separator, Parser(text, self.dialect)
        self._parser.check_quotes(shift)
        n_lines = self._parser.text.count("\n")
        parts = self._rows_by_width(usual_width(text, self.dialect), n_lines)
        chunks = (
            chunk for _, table in parts for column in table.columns for chunk in column.chunks
        )
        self._cells = pa.concat_arrays([*chunks, pa.nulls(1, pa.string())])  # For a short row.
        n_rows, n_before = sum(len(rows) for rows, _ in parts), 0
        self._starts, self._strides, self._widths = np.zeros((3, n_rows), dtype=int)
        for rows, table in parts:
            self._starts[rows] = n_before + np.arange(len(rows))
            self._strides[rows], self._widths[rows] = table.shape
            n_before += table.num_rows * table.num_columns
        self.width, self._breaks = int(self._widths.max()), np.zeros(n_rows, dtype=int)
        if n_lines > n_rows:
            self._count_breaks(parts)
        lines = 1 + np.arange(n_rows) + self._breaks.cumsum() - self._breaks
        if not self.filled(range(self.width), np.arange(n_rows)).all():
            empty = [n for n, line in enumerate(self._parser.text.split("\n"), start=1) if not line]
            self._widths[np.isin(lines, empty)] = 0
        self.lines, self._parser.text = (shift + lines).tolist(), ""

    def _rows_by_width(self, usual: int, n_lines: int) -> list[tuple[Array, "pa.Table"]]:
        check_width(usual)
        # Arrow gives an empty line as many cells as any row.
        usual = usual if usual * n_lines <= len(self._parser.text) + MAX_CELLS else 1
        table, others = self._parser.rows(usual)
        numbers = np.array([row.number - 1 for row in others], dtype=int)
        parts = [(np.delete(np.arange(len(table) + len(others)), numbers), table)]
        by_width = defaultdict(list)
        for place, row in enumerate(others):
            by_width[row.actual_columns].append(place)
        for width, places in by_width.items():
            check_width(width)
            text = "".join(f"{others[place].text}\n" for place in places)
            parts.append((numbers[places], self._parser.rows(width, text)[0]))
        return parts

    def _count_breaks(self, parts: list[tuple[Array, "pa.Table"]]) -> None:
        from pyarrow.compute import count_substring

        in_cells = as_numpy(count_substring(self._cells, "\n"), np.int32)
        for rows, table in parts:
            own = in_cells[self._starts[rows[:1]].sum() :][: len(rows) * table.num_columns]
            self._breaks[rows] = own.reshape(table.num_columns, len(rows)).sum(axis=0)

    def _array(self, place: int, rows: Array) -> "pa.Array":
        first, last = rows[:1].sum(), rows[-1:].sum()
        is_unbroken = self._starts[last] - self._starts[first] == last - first and is_a_run(rows)
        if is_unbroken and self._widths[first] == self._widths[last] > place:
            return self._cells.slice(self._starts[first] + place * self._strides[first], len(rows))
        at = self._starts[rows] + place * self._strides[rows]
        return taken(self._cells, np.where(self._widths[rows] > place, at, len(self._cells) - 1))

    def _texts(self, array: "pa.Array") -> list[str]:
        cells = (
            [cell or "" for cell in array.to_pylist()] if array.null_count else array.to_pylist()
        )
        return [*map(self._parser.restored, cells)] if self._parser.respells else cells

    def rows(self, numbers: Array) -> list[list[str]]:
        places = (self._starts[n] + self._strides[n] * np.arange(self._widths[n]) for n in numbers)
        return [self._texts(taken(self._cells, each)) for each in places]

    def widths(self, rows: Array) -> Array:
        return self._widths[rows]

    def values(self, place: int, rows: Array) -> Sequence[str]:
        return self._texts(self._array(place, rows))

    def typed(self, place: int, rows: Array) -> Sequence[str]:
        return self.values(place, rows)

    def column(self, name: str, place: int, rows: Array, origin: Origin) -> RawColumn:
        """A long column of numbers is converted by Arrow, with no text made of each."""

        def texts() -> Cells:
            return tidy(self.typed(place, rows))

        if len(rows) > 2 * ROWS_TO_SNIFF:
            head = tidy(self.typed(place, rows[:ROWS_TO_SNIFF]))
            if isinstance(as_numbers(head), NumberCells) and (
                found := _numbers(self._array(place, rows))
            ):
                return RawColumn(name, NumberCells(*found, head, texts), origin)
        return RawColumn(name, texts(), origin)

    def described(self) -> list[str]:
        separator = [f"separator {listed([self.separator])}"] if self.width > 1 else []
        return separator + (["single quotes"] if self.dialect.quote == "'" else [])

    def warn_of_joined_lines(self) -> None:
        """A stray quote swallows the rows up to the next one."""
        rows, separator = np.flatnonzero(self._breaks), self.separator
        for row, cells in zip(rows.tolist(), self.rows(rows), strict=True):
            lines, line = separator.join(cells).split("\n"), self.lines[row]
            are_rows = len(cells) > 2 and {x.count(separator) for x in lines} == {len(cells) - 1}
            if are_rows or (separator == "\t" and "\t" in "".join(cells)):
                warn(
                    f"A quote joins lines {line} to {line + len(lines) - 1} into one row. "
                    + IF_QUOTES_ARE_TEXT
                )


def _numbers(cells: "pa.Array") -> tuple[Array, str] | None:
    """The values and their decimal mark, if all cells are plain numbers or gaps."""
    from pyarrow import ArrowInvalid, compute

    text, ends = _bytes_of(cells)
    if b" " in text:
        text, ends = _bytes_of(cells := compute.ascii_trim_whitespace(cells))
    last = np.frombuffer(text, np.uint8)[ends[1:] - 1]
    has_figures = (ends[1:] > ends[:-1]) & (last >= ord("0")) & (last <= ord("9"))
    marks = [mark for mark in ".," if mark.encode() in text]
    if len(marks) > 1 or present(taken(cells, np.flatnonzero(~has_figures)).unique().to_pylist()):
        return None
    figures, values = taken(cells, np.flatnonzero(has_figures)), np.full(len(cells), np.nan)
    try:
        figures = compute.replace_substring(figures, ",", ".") if "," in marks else figures
        values[has_figures] = as_numpy(figures.cast("float64"), float)
    except ArrowInvalid:
        return None
    return values, "".join(marks)


def _bytes_of(cells: "pa.Array") -> tuple[bytes, Array]:
    """All cells' text, and where in it each starts or the last ends."""
    ends = np.frombuffer(cells.buffers()[1], np.int32)[cells.offset :][: len(cells) + 1]
    return cells.buffers()[2][ends[0] : ends[-1]].to_pybytes(), ends - ends[0]
