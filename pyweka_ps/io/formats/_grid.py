"""A file's every cell, as it stands, so that it can be written again with a few changes."""

import codecs
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from ..._read_options import ReadOptions
from ...columns import tidy
from ._csv import SEPARATOR_HINT, csv_rows
from ._decoding import as_text
from ._detection import is_workbook
from ._json_lines import json_records
from ._parquet import is_parquet, parquet_table
from ._sheet import Sheet
from ._workbook import workbook_cells

if TYPE_CHECKING:
    import pyarrow as pa

Edits = Mapping[str, Mapping[int, object]]  # New values, by column name and by data row.
ABSENT = object()  # For a key that a JSON object lacks.


@dataclass(frozen=True)
class CsvStyle:
    separator: str = ","
    newline: str = "\n"
    start: str = ""  # A byte order mark, or nothing.
    has_hint: bool = False  # Whether the first line names the separator.


@dataclass(frozen=True)
class Grid:
    """The last fields hold what only a file of the same format can keep."""

    rows: list[list[object]]  # Titles and empty rows too. None is an empty cell.
    names: list[str]  # Of a row's cells, as the reader knows them. A skipped one has none.
    header: int
    body: list[int]  # Which of the rows are data.
    changed: frozenset[tuple[int, int]] = field(default_factory=frozenset)  # Row and column.
    csv_style: CsvStyle | None = None
    workbook: tuple[bytes, str] | None = None  # Its file, and the sheet's name.
    arrow: "pa.Table | None" = None

    def cells(self, place: int) -> list[object]:
        """The data rows' cells in one column."""
        rows = (self.rows[row] for row in self.body)
        return [cells[place] if place < len(cells) else None for cells in rows]

    def edited(self, edits: Edits) -> "Grid":
        """A column that it lacks is added after the last."""
        rows, names, changed = [*map(list, self.rows)], list(self.names), set(self.changed)

        def put(row: int, place: int, value: object) -> None:
            rows[row] += [None] * (place + 1 - len(rows[row]))
            if value is not None or rows[row][place] not in (None, "", ABSENT):
                rows[row][place] = value
                changed.add((row, place))

        for name, values in edits.items():
            if name not in names:
                names.append(name)
                put(self.header, len(names) - 1, name)
                for row in self.body:
                    put(row, len(names) - 1, None)
            place = names.index(name)
            for number, value in values.items():
                put(self.body[number], place, value)
        return replace(self, rows=rows, names=names, changed=frozenset(changed))


def read_grid(data: bytes, path: str, options: ReadOptions, sheet: Sheet) -> Grid:
    """``sheet`` is the table that was found in these bytes."""
    records = list(range(1, len(sheet.lines) + 1))
    if is_parquet(data):
        table = parquet_table(data)
        by_row = zip(*(column.to_pylist() for column in table.columns), strict=True)
        keys = list(table.column_names)
        return Grid([[*keys], *map(list, by_row)], list(tidy(keys)), 0, records, arrow=table)
    if is_workbook(data):
        name, cells, _ = workbook_cells(data, options)
        rows = [[*map(_workbook_value, row)] for row in cells]
        body = [line - 1 for line in sheet.lines]
        return Grid(
            rows, _names_by_place(sheet), sheet.header_line - 1, body, workbook=(data, name)
        )
    text = as_text(data, path, options.encoding)
    if not sheet.header_line:
        objects = json_records(text)[1]
        keys = list(dict.fromkeys(key for each in objects for key in each))
        values = ([each.get(key, ABSENT) for key in keys] for each in objects)
        return Grid([list(keys), *values], sheet.names, 0, records)
    typed, separator = csv_rows(text, options)
    row_at = {line: row for row, (line, _) in enumerate(typed)}
    # The output is UTF-8, which Excel knows only by its mark.
    needs_mark = data.startswith(codecs.BOM_UTF8) or data.decode("utf-8", "ignore").encode() != data
    style = CsvStyle(
        separator,
        "\r\n" if data.partition(b"\n")[0].rstrip(b"\0").endswith(b"\r") else "\n",
        "\ufeff" * needs_mark,
        SEPARATOR_HINT.match(text) is not None,
    )
    body = [row_at[line] for line in sheet.lines]
    rows, header = [list(cells) for _, cells in typed], row_at[sheet.header_line]
    rows[header][:0] = [""] * sheet.has_row_names
    return Grid(rows, _names_by_place(sheet), header, body, csv_style=style)


def _names_by_place(sheet: Sheet) -> list[str]:
    names = dict(zip(sheet.places, sheet.names, strict=True))
    return [names.get(place, "") for place in range(max(names) + 1)]


def _workbook_value(cell: object) -> object:
    is_whole = isinstance(cell, float) and cell.is_integer() and abs(cell) < 2**53
    return int(cell) if is_whole and isinstance(cell, float) else None if cell == "" else cell
