"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from ..._errors import InputError, listed, warn
from ..._read_options import ReadOptions, option
from ...columns import tidy_typed
from ._decoding import MAX_BYTES
from ._merged_cells import Merged, merged_in_ods, spread_merged_names, with_merged_cells_filled
from ._sheet import Sheet, find_table
from ._values import value_text

MAX_CELLS = 50_000_000
_DAMAGE = CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError
_ODS_ERROR = b'value-type="error"'
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]+)(\d+)"[^>/]*>')
_CELL_WITHOUT_VALUE = re.compile(
    rb'<c r="(\w+)"(?:[^>]* t="e"|(?![^>]* t="str")[^>]*><f>[^<]*</f>(?:<v ?/>|<v></v>)?</c>)'
)


class Page(NamedTuple):
    name: str
    rows: Sequence[Sequence[object]]
    merged: Sequence[Merged]


def read_workbook(data: bytes, options: ReadOptions) -> Sheet:
    _, grid, merged = workbook_cells(data, options)
    rows = [(line, [*map(_text, cells)]) for line, cells in enumerate(grid, start=1)]
    if options.header and options.header_rows in (None, 1):
        spread_merged_names(rows, merged)
    sheet = find_table(rows, options)
    typed = with_merged_cells_filled(sheet, merged)
    return replace(sheet, columns=[*map(tidy_typed, typed)], typed=typed, has_typed_numbers=True)


def workbook_cells(data: bytes, options: ReadOptions) -> Page:
    """The sheet that is read."""
    try:
        _check_cells(data)
        page = _chosen_sheet(CalamineWorkbook.from_filelike(io.BytesIO(data)), options.sheet)
        return page._replace(merged=page.merged or merged_in_ods(data, page.name))
    except InputError:
        raise
    except _DAMAGE as fault:
        raise InputError(
            f"the workbook is damaged or locked ({fault}). Save it again, with no password."
        ) from None


def _check_cells(data: bytes) -> None:
    if not zipfile.is_zipfile(io.BytesIO(data)):
        return
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > MAX_BYTES:
            raise InputError(
                f"the workbook holds more than the limit of {MAX_BYTES >> 30} GiB. Split it."
            )
        if "content.xml" in archive.namelist() and _ODS_ERROR in archive.read("content.xml"):
            warn("The workbook has errors in its cells. They count as empty. Mend them.")
        for xml in (archive.read(name) for name in archive.namelist() if "worksheets/" in name):
            _check_reach(xml)
            if lost := _CELL_WITHOUT_VALUE.search(xml):
                warn(
                    "The workbook has errors, or formulas with no saved value, such as in cell "
                    f"{lost[1].decode()}. They count as empty. Mend them, and save it again."
                )


def _check_reach(xml: bytes) -> None:
    """A sheet is read as one block up to its farthest cell, however little it holds."""
    letters, height = b"", 0
    for cell in _FILLED_CELL.finditer(xml):
        letters = max(letters, cell[1], key=lambda each: (len(each), each))
        height = max(height, int(cell[2]))
    width = sum((code - 64) * 26**place for place, code in enumerate(letters[::-1]))
    if width * height > MAX_CELLS:
        raise InputError(
            f"a sheet reaches to column {letters.decode()} and row {height:,}, past the limit of "
            f"{MAX_CELLS:,} cells. Delete stray cells, or save it as CSV."
        )


def _chosen_sheet(book: CalamineWorkbook, wanted: str | None) -> Page:
    if wanted is None:
        shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        names = [name for name in shown if book.get_sheet_by_name(name).height]
        if len(names) > 1:
            warn(
                f"Read the sheet '{names[0]}', and not {listed(names[1:])}. Choose one with "
                f"{option('sheet')}."
            )
    elif not (names := [name for name in book.sheet_names if name.lower() == wanted.lower()]):
        raise InputError(f"there is no sheet '{wanted}'. Choose from {listed(book.sheet_names)}.")
    if not names:
        return Page("", [], [])
    page = book.get_sheet_by_name(names[0])
    return Page(names[0], page.to_python(skip_empty_area=False), page.merged_cell_ranges or [])


def _text(cell: object) -> str:
    if isinstance(cell, str):
        return cell
    return str(cell).upper() if isinstance(cell, bool) else value_text(cell)
