"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import groupby

import numpy as np
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from ..._archives import ZIP_DAMAGE
from ..._errors import InputError, listed, note, warn
from ..._read_options import ReadOptions, option
from ..._table import Array
from ...columns import Origin, RawColumn, TypedNumber
from ._decoding import MAX_BYTES
from ._finding import find_table
from ._formulas import dependants, formulas_in
from ._grid import MAX_CELLS, Grid
from ._merged_cells import merged_in_ods, spread_sideways, with_merged_rows
from ._package import BOOK, Box, Package
from ._sheet import Sheet
from ._values import as_shown, value_text

_DAMAGE: tuple[type[Exception], ...] = (*ZIP_DAMAGE, CalamineError, SyntaxError)
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]+)(\d+)"[^>/]*>')
_CELL_WITHOUT_VALUE = re.compile(
    rb'<c r="(\w+)"(?:[^>]* t="e"|(?![^>]* t="str")[^>]*><f>[^<]*</f>(?:<v ?/>|<v></v>)?</c>)'
)


def read_workbook(data: bytes, options: ReadOptions) -> Sheet:
    try:
        grid = WorkbookGrid(data, options)
    except InputError:
        raise
    except _DAMAGE as fault:
        raise InputError(
            f"this is a zip archive, or the workbook is damaged or locked ({fault}). Unpack it, or "
            "save it again with no password."
        ) from None
    span = grid.span()
    sheet = find_table(grid, options, span, grid.rows_outside(span) if span else ())
    return with_merged_rows(sheet, grid.merged)


class WorkbookGrid(Grid):
    """The sheet that is read. Only a file of xlsx's kind has a ``package``."""

    missing = ""

    def __init__(self, data: bytes, options: ReadOptions) -> None:
        self.package, ods = _unzipped(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        self.name = self._chosen(book, options.sheet, options.codebook)
        xml = self.package.archive.read(self.package.sheets[self.name]) if self.package else b""
        _check_reach(xml)
        lost = (cell[1].decode() for cell in _CELL_WITHOUT_VALUE.finditer(xml))
        self._lost = {Box.of(cell).left: cell for cell in reversed([*lost])}
        if b'value-type="error"' in ods:
            warn("The workbook has errors in its cells. They count as empty. Mend them.")
        parts = self.package.tables(self.name) if self.package else []
        self._tables = [self.package[part] for part in parts if self.package]
        page = book.get_sheet_by_name(self.name)
        self._rows = [list[object](row) for row in page.to_python(skip_empty_area=False)]
        self.lines, self.width = range(1, len(self._rows) + 1), max(map(len, self._rows), default=0)
        self.merged = [Box(*first, *last) for first, last in page.merged_cell_ranges or ()]
        self.merged += merged_in_ods(ods, self.name)
        spread_sideways(
            self._rows, self.merged, options.header and options.header_rows in (None, 1)
        )

    def _chosen(self, book: CalamineWorkbook, wanted: str | None, codebook: object) -> str:
        if wanted is not None:
            for name in book.sheet_names:
                if name.lower() == wanted.lower():
                    return name
            raise InputError(
                f"there is no sheet '{wanted}'. Choose from {listed(book.sheet_names)}."
            )
        shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        if isinstance(codebook, str):
            shown = [name for name in shown if name.lower() != codebook.lower()] or shown
        if package := self.package:  # Loading a sheet to see takes memory up to its farthest cell.
            names = [name for name in shown if package.holds(name, b"v|is")]
        else:
            names = [name for name in shown if book.get_sheet_by_name(name).height]
        if not names:
            raise InputError("every row is empty. Check that the right sheet was saved.")
        if len(names) > 1:
            note(
                f"Read the sheet '{names[0]}', and not {listed(names[1:])}. Choose one with "
                f"{option('sheet')}."
            )
        return names[0]

    def span(self) -> range | None:
        """If the sheet declares a table: the fullest run of columns between empty ones."""
        if not self._tables:
            return None
        sizes = [len(cells) - cells.count("") for cells in zip(*self._rows, strict=True)]
        runs = [
            [*run] for is_used, run in groupby(range(self.width), lambda p: sizes[p] > 0) if is_used
        ]
        fullest = max(runs, key=lambda run: sum(sizes[place] for place in run), default=[0])
        return range(fullest[0], fullest[-1] + 1)

    def rows_outside(self, span: range) -> list[int]:
        """The totals of a declared table, and a small one above or below, such as a legend."""
        n_filled, rows = self.filled(span, np.arange(len(self.lines))).sum(), list[int]()
        totals = {Box.of(t.get("ref")): int(t.get("totalsRowCount", 0)) for t in self._tables}
        boxes = [box for box in totals if box.left < span.stop and box.right >= span.start]
        tallest = max((box.bottom - box.top for box in boxes), default=0)
        for box in boxes:
            height = box.bottom - box.top
            is_legend = 2 * height < (n_filled if 2 * box.top > n_filled else tallest)
            rows += range(box.top if is_legend else box.bottom + 1 - totals[box], box.bottom + 1)
        if rows:
            lines = listed((row + 1 for row in rows), quote="")
            note(f"Left out the lines {lines}: they hold a table's totals, or another table.")
        return rows

    def values(self, place: int, rows: Array) -> Sequence[object]:
        return [_plain(self._rows[row][place]) for row in rows.tolist()]

    def text(self, value: object) -> str:
        if isinstance(value, int):
            return str(value).upper() if isinstance(value, bool) else TypedNumber(value)
        return value if isinstance(value, str) else value_text(value)

    def column(self, name: str, place: int, rows: Array, origin: Origin) -> RawColumn:
        if place in self._lost:
            warn(
                f"Column '{name}' has errors, or formulas with no saved value, such as in cell "
                f"{self._lost[place]}. They count as empty. Mend them, and save the workbook again."
            )
        return super().column(name, place, rows, origin)

    def shown(self, place: int) -> Mapping[int, str]:
        formats, shown = self.package.number_formats if self.package else [], {}
        if self.package and any("0" in form for form in formats):
            for row, _, cells in self.package.rows(self.name):
                style = int(cells[place].get("s", 0)) if place in cells else len(formats)
                if style < len(formats) and row < len(self._rows):
                    shown[row] = as_shown(self._rows[row][place], formats[style])
        return shown

    def computed_from(self, places: Collection[int], rows: Array) -> set[int]:
        if not (self.package and places and self.package.holds(self.name, b"f")):
            return set()
        sources = [Box(rows[0], place, rows[-1], place) for place in places]
        found = dependants(self.package, self.name, sources)
        counts = Counter(each.writes.left for each in found if each.sheet == self.name)
        return {place for place, count in counts.items() if 2 * count > len(rows)}

    def used_places(self, rows: Array) -> set[int]:
        """A formula may show nothing, and a merged cell or a table may be empty."""
        boxes = self.merged + [Box.of(table.get("ref")) for table in self._tables]
        if self.package:
            boxes += [formula.writes for formula in formulas_in(self.package, self.name)]
        own = {p for box in boxes if box.bottom >= rows[0] for p in range(box.left, box.right + 1)}
        return own | super().used_places(rows)

    def described(self) -> list[str]:
        return [f"sheet {listed([self.name])}"]


def _unzipped(data: bytes) -> tuple[Package | None, bytes]:
    """The parts of an xlsx file, and the content of an ods file."""
    if not data.startswith(b"PK"):
        return None, b""
    archive = zipfile.ZipFile(io.BytesIO(data))
    if sum(entry.file_size for entry in archive.infolist()) > MAX_BYTES:
        raise InputError(
            f"the workbook holds more than the limit of {MAX_BYTES >> 30} GiB. Split it."
        )
    names = archive.namelist()
    content = archive.read("content.xml") if "content.xml" in names else b""
    return Package(archive) if BOOK in names else None, content


def _check_reach(xml: bytes) -> None:
    """A sheet is read as one block up to its farthest cell, however little it holds."""
    letters, height = b"", 0
    for cell in _FILLED_CELL.finditer(xml):
        letters = max(letters, cell[1], key=lambda each: (len(each), each))
        height = max(height, int(cell[2]))
    if height and (Box.of(letters.decode()).right + 1) * height > MAX_CELLS:
        raise InputError(
            f"a sheet reaches to column {letters.decode()} and row {height:,}, past the limit of "
            f"{MAX_CELLS:,} cells. Delete stray cells, or save it as CSV."
        )


def _plain(cell: object) -> object:
    """A workbook has no other numbers than floats."""
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 2**53:
        return int(cell)
    return None if cell == "" else cell
