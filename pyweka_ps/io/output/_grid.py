"""Writing a user's file again, in the format that the output's name asks for."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from ..._errors import InputError, naming, warn
from ..._files import PathLike, atomic_write
from ..formats import ABSENT, CsvStyle, Grid, value_text
from ._csv import Verbatim, csv_text
from ._endings import format_of
from ._records import arrow_array, write_json, write_parquet
from ._workbook import write_workbook
from ._workbook_copy import can_be_copied, write_copy

if TYPE_CHECKING:
    import pyarrow as pa

# A text such as "- one" or "@ann thanks" runs nothing. That takes a call, or a link to a program.
_COULD_RUN = re.compile(r"\s*(?:=|[-+@].*(?:[\w.]\(|\|.*!))", re.DOTALL)


def check_grid_output(path: PathLike) -> None:
    if format_of(path) == "arff":
        raise InputError(
            f"Cannot write {path}: ARFF cannot hold a sheet as it was typed. Use .csv."
        )


def write_grid(grid: Grid, path: PathLike) -> None:
    form = format_of(path)
    with atomic_write(path) as file, naming(path):
        if form == "xlsx" and grid.workbook and can_be_copied(grid.workbook[0]):
            changes = {(row, place): grid.rows[row][place] for row, place in grid.changed}
            write_copy(file, *grid.workbook, changes, grid.header)
        elif form == "xlsx":
            write_workbook(file, ([None if c is ABSENT else c for c in row] for row in grid.rows))
        elif form == "parquet":
            write_parquet(file, [_arrow_table(grid)])
        elif form in ("json", "jsonl"):
            names, columns = zip(*_named_columns(grid), strict=True)
            write_json(file, [names, *zip(*columns, strict=True)], as_list=form == "json")
        else:
            file.write(_csv(grid, is_tsv=form == "tsv").encode())


def _named_columns(grid: Grid) -> list[tuple[str, list[object]]]:
    columns = [(name, grid.cells(place)) for place, name in enumerate(grid.names)]
    return [(name, cells) for name, cells in columns if name or set(map(value_text, cells)) - {""}]


def _arrow_table(grid: Grid) -> "pa.Table":
    import pyarrow as pa

    old, changed = grid.arrow, {place for _, place in grid.changed}
    arrays = {}
    for place, (name, cells) in enumerate(_named_columns(grid)):
        if old is None or place >= old.num_columns:
            arrays[name] = arrow_array(cells)
        else:
            own = old.column(place)
            arrays[name] = arrow_array(cells, own.type) if place in changed else own
    table = pa.table(arrays)
    # pandas notes its own types there, and cannot read a column whose type has changed.
    has_old_types = old is not None and table.schema.types[: old.num_columns] == old.schema.types
    return table.replace_schema_metadata(old.schema.metadata) if old and has_old_types else table


def _csv(grid: Grid, is_tsv: bool) -> str:
    style = grid.csv_style or CsvStyle()
    if is_tsv:
        style = replace(style, separator="\t")
    rows = [["" if cell is ABSENT else value_text(cell) for cell in row] for row in grid.rows]
    if n_formulas := sum(bool(_COULD_RUN.match(text)) for row in rows for text in row):
        warn(
            f"{n_formulas} cells would run as formulas in a spreadsheet, so each now starts with "
            "an apostrophe. To keep them exactly, write .xlsx."
        )
    safe = [[Verbatim("'" * bool(_COULD_RUN.match(text)) + text) for text in row] for row in rows]
    text = csv_text(safe[style.has_hint :], style.separator, style.newline)
    return style.start + f"sep={style.separator}{style.newline}" * style.has_hint + text
