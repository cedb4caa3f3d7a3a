"""Writing a user's file again, in the format that the output's name asks for."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import BinaryIO

import numpy as np

from ..._errors import InputError, listed, naming, warn
from ..._files import PathLike, atomic_write
from ..formats import ABSENT, CsvGrid, Grid, ParquetGrid, Sheet, Text, WorkbookGrid, value_text
from ._csv import Verbatim, csv_text
from ._endings import format_of
from ._records import arrow_array, write_json, write_parquet
from ._workbook import write_workbook
from ._workbook_copy import Changes, has_macros, write_copy

# A text such as "- one" or "@ann thanks" runs nothing. That takes a call, or a link to a program.
_COULD_RUN = re.compile(r"\s*(?:=|[-+@].*(?:[\w.]\(|\|.*!))", re.DOTALL)

Edits = Mapping[str, Mapping[int, object]]  # New values, by column name and by the sheet's row.


def check_sheet_output(sheet: Sheet, path: PathLike) -> None:
    package = sheet.grid.package if isinstance(sheet.grid, WorkbookGrid) else None
    if Path(path).suffix.lower() == ".xlsm" and package and has_macros(package):
        return
    if format_of(path) == "arff":
        raise InputError(
            f"Cannot write {path}: ARFF cannot hold a sheet as it was typed. Use .csv."
        )


def write_sheet(sheet: Sheet, edits: Edits, path: PathLike) -> None:
    """A column that the sheet lacks is added."""
    form, grid = _format_of(path), sheet.grid
    places = _places(sheet, edits)
    changes = _changes(sheet, edits, places)
    with atomic_write(path) as file, naming(path):
        if form == "xlsx" and isinstance(grid, WorkbookGrid) and grid.package:
            keeps_macros = Path(path).suffix.lower() == ".xlsm"
            write_copy(file, grid.package, grid.name, changes, sheet.header_row or 0, keeps_macros)
            return
        if computed := grid.computed_from({place for _, place in changes}, sheet.rows):
            stale = listed(name for name, place in places.items() if place in computed)
            warn(f"{stale} is a formula of the tags, and only .xlsx brings it up to date.")
        if form in ("parquet", "json", "jsonl"):
            names = dict(zip(sheet.places, sheet.names, strict=True))
            _write_records(file, form, sheet, names | {places[n]: n for n in edits}, changes)
        elif form == "xlsx":
            if isinstance(grid, WorkbookGrid):
                warn(f"{path} has only the values of '{grid.name}'. To keep all, tag it as .xlsx.")
            write_workbook(file, _rows(sheet, changes, places))
        else:
            file.write(_csv(grid, _rows(sheet, changes, places), is_tsv=form == "tsv").encode())


def _format_of(path: PathLike) -> str:
    return "xlsx" if Path(path).suffix.lower() == ".xlsm" else format_of(path)


def _places(sheet: Sheet, edits: Edits) -> dict[str, int]:
    """New columns go to the first room after the table that leaves a gap to what stands there."""
    places = dict(zip(sheet.names, sheet.places, strict=True))
    new = [name for name in edits if name not in places]
    own = sheet.places[: len(sheet.places) - sheet.n_beside]
    start = 1 + max([*own, *(places[name] for name in edits if name in places)])
    if sheet.grid.names:
        start = sheet.grid.width
    elif start < sheet.grid.width or isinstance(sheet.grid, WorkbookGrid):
        used = sheet.grid.used_places(np.arange(sheet.header_row or 0, len(sheet.grid.lines)))
        while used.intersection(range(start, start + len(new) + 1)):
            start += 1
    return places | {name: place for place, name in enumerate(new, start)}


def _changes(sheet: Sheet, edits: Edits, places: Mapping[str, int]) -> Changes:
    changes: Changes = {}
    for name, values in edits.items():
        by_row = {int(sheet.rows[number]): value for number, value in values.items()}
        if name not in sheet.names:
            by_row = {row: value for row, value in by_row.items() if value is not None}
            by_row |= {} if sheet.header_row is None else {sheet.header_row: name}
        else:
            strays = np.setdiff1d(sheet.rows_of(sheet.names.index(name)), sheet.rows).tolist()
            by_row |= dict.fromkeys(strays)  # Cells that a sort had left beside no row.
            olds = sheet.grid.typed(places[name], np.array([*by_row], dtype=int))
            pairs = zip(by_row.items(), olds, strict=True)
            by_row = {row: value for (row, value), old in pairs if value is not None or old}
        changes |= {(row, places[name]): value for row, value in by_row.items()}
    return changes


def _rows(sheet: Sheet, changes: Changes, places: Mapping[str, int]) -> list[list[object]]:
    """Titles and empty rows too. A merged cell's value goes to each of its rows."""
    grid, every = sheet.grid, np.arange(len(sheet.grid.lines))
    columns = [list(grid.values(place, every)) for place in range(grid.width)]
    for index in sheet.sources:
        for row, value in zip(sheet.rows.tolist(), sheet.values(index), strict=True):
            columns[sheet.places[index]][row] = value
    rows = [
        [None if cell is ABSENT else cell for cell in cells[:width]]
        for cells, width in zip(zip(*columns, strict=True), grid.widths(every), strict=True)
    ]
    if sheet.has_row_names:
        rows[sheet.header_row or 0].insert(0, "")
    width = 1 + max(places.values())
    for row in {*sheet.rows.tolist(), *(row for row, _ in changes)}:
        rows[row] += [None] * (width - len(rows[row]))
    for (row, place), value in changes.items():
        rows[row][place] = value
    if grid.names:
        rows.insert(0, [*grid.names, *(name for name in places if name not in sheet.names)])
    return rows


def _write_records(
    file: BinaryIO, form: str, sheet: Sheet, names: Mapping[int, str], changes: Changes
) -> None:
    """They have no place for a title. A column with no name gets its number."""
    grid, index_at = sheet.grid, {place: n for n, place in enumerate(sheet.places)}

    def cells(place: int) -> list[object]:
        if place in index_at:
            olds = sheet.values(index_at[place])
        else:
            olds = [None] * len(sheet.rows) if place in names else grid.values(place, sheet.rows)
        pairs = zip(sheet.rows.tolist(), olds, strict=True)
        return [changes.get((row, place), old) for row, old in pairs]

    others = sorted(grid.used_places(sheet.rows) - {*names}) if grid.width > len(index_at) else []
    every = {p: grid.names[p] if grid.names else f"column {p + 1}" for p in others} | {**names}
    every = dict(sorted(every.items()))
    if form != "parquet":
        rows = zip(*map(cells, every), strict=True)
        write_json(file, [[*every.values()], *rows], as_list=form == "json")
        return
    import pyarrow as pa

    old, changed = grid.table if isinstance(grid, ParquetGrid) else None, {p for _, p in changes}
    arrays = {}
    for place, name in every.items():
        if old is None or place >= old.num_columns:
            arrays[name] = arrow_array(cells(place))
        else:
            own = old.column(place)
            arrays[name] = arrow_array(cells(place), own.type) if place in changed else own
    table = pa.table(arrays)
    # pandas notes its own types there, and cannot read a column whose type has changed.
    if old is not None and table.schema.types[: old.num_columns] == old.schema.types:
        table = table.replace_schema_metadata(old.schema.metadata)
    write_parquet(file, [table])


def _csv(grid: Grid, values: list[list[object]], is_tsv: bool) -> str:
    own = grid if isinstance(grid, CsvGrid) else None
    separator, style = "\t" if is_tsv else grid.separator or ",", own.style if own else Text("")
    rows = [[*map(value_text, row)] for row in values]
    if n_formulas := sum(bool(_COULD_RUN.match(text)) for row in rows for text in row):
        warn(
            f"{n_formulas} cells would run as formulas in a spreadsheet, so each now starts with "
            "an apostrophe. To keep them exactly, write .xlsx."
        )
    safe = [[Verbatim("'" * bool(_COULD_RUN.match(text)) + text) for text in row] for row in rows]
    start = "\ufeff" if style.needs_mark else ""
    hint = f"sep={separator}{style.newline}" if own and own.has_hint else ""
    return start + hint + csv_text(safe, separator, style.newline)
