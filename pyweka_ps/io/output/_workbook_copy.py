"""A copy of a workbook with some cells changed, and every other byte of it kept.

The libraries that edit workbooks read one into a model of their own. They lose what that lacks,
such as charts and the saved values of formulas, so the one sheet's XML is edited here.
"""

import io
import posixpath
import re
import zipfile
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import TYPE_CHECKING, BinaryIO

from ..._errors import InputError
from ._workbook import check_size, checked_text, fits_as_number

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

_BOOK = "xl/workbook.xml"
_NEEDS_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def can_be_copied(data: bytes) -> bool:
    """Whether it is xlsx. Excel does not open macros or a template under that name."""
    if not zipfile.is_zipfile(io.BytesIO(data)):
        return False
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        has_book = {_BOOK, "[Content_Types].xml"} <= set(archive.namelist())
        return has_book and b"spreadsheetml.sheet.main" in archive.read("[Content_Types].xml")


def write_copy(
    file: BinaryIO, data: bytes, sheet: str, changes: Mapping[tuple[int, int], object], header: int
) -> None:
    """``changes`` are by row and column, from 0. A new name gets the ``header`` row's style."""
    from lxml import etree

    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(file, "w") as new:
        part = _part_of(old, sheet)
        root = _parsed(old, part)
        _change(root, changes, header)
        edited = {part: root}
        added = {place: str(name) for (row, place), name in changes.items() if row == header}
        _widen(root.iterfind("{*}autoFilter"), added, header)
        for name in _tables_of(old, part):
            edited[name] = table = _parsed(old, name)
            _widen_table(table, added, header)
        for entry in old.infolist():
            content = old.read(entry)
            if entry.filename in edited:
                content = etree.tostring(
                    edited[entry.filename], xml_declaration=True, encoding="UTF-8"
                )
            new.writestr(entry, content)


def _tables_of(archive: zipfile.ZipFile, part: str) -> list[str]:
    folder, name = posixpath.split(part)
    if (links := f"{folder}/_rels/{name}.rels") not in archive.namelist():
        return []
    targets = (e.get("Target") for e in _parsed(archive, links) if e.get("Type").endswith("/table"))
    return [posixpath.normpath(posixpath.join("/", folder, each)).lstrip("/") for each in targets]


def _widen(ranges: "Iterable[Element]", added: Collection[int], header: int) -> None:
    """Sorting a filter or a table moves only its own columns, so it must take in the new ones."""
    from xlsxwriter.utility import xl_cell_to_rowcol, xl_range

    for element in ranges:
        first, _, last = element.get("ref", "A1").partition(":")
        (top, left), (bottom, right) = map(xl_cell_to_rowcol, (first, last or first))
        if added and top >= header and right < min(added) and element.get("ref"):
            element.set("ref", xl_range(top, left, bottom, max(added)))


def _widen_table(table: "Element", added: Mapping[int, str], header: int) -> None:
    from lxml.etree import SubElement
    from xlsxwriter.utility import xl_cell_to_rowcol

    (top, _), (_, right) = map(xl_cell_to_rowcol, (table.get("ref") + ":A1").split(":")[:2])
    if top != header or right + 1 != min(added, default=-1):
        return
    _widen([table, *table.iterfind("{*}autoFilter")], added, header)
    columns = table.find("{*}tableColumns")
    for place in sorted(added):
        number = 1 + max(int(column.get("id")) for column in columns)
        SubElement(columns, columns[0].tag, id=str(number), name=added[place])
    columns.set("count", str(len(columns)))


def _parsed(archive: zipfile.ZipFile, name: str) -> "Element":
    from lxml import etree

    parser = etree.XMLParser(resolve_entities=False, huge_tree=True)
    return etree.fromstring(archive.read(name), parser)


def _part_of(archive: zipfile.ZipFile, sheet: str) -> str:
    entry = next(e for e in _parsed(archive, _BOOK).iter("{*}sheet") if e.get("name") == sheet)
    key = next(value for name, value in entry.items() if name.endswith("}id"))
    links = _parsed(archive, "xl/_rels/workbook.xml.rels")
    target = next(link.get("Target") for link in links if link.get("Id") == key)
    return posixpath.normpath(posixpath.join("/xl", target)).lstrip("/")


def _change(root: "Element", changes: Mapping[tuple[int, int], object], header: int) -> None:
    from xlsxwriter.utility import xl_cell_to_rowcol, xl_range, xl_rowcol_to_cell

    by_row: dict[int, dict[int, object]] = defaultdict(dict)
    for (number, place), value in changes.items():
        check_size(number, place)
        by_row[number][place] = value
    number, width = -1, 0
    for row in root.iterfind("{*}sheetData/{*}row"):
        number = int(row.get("r", number + 2)) - 1  # A row or a cell with no address is the next.
        cells, place = {}, -1
        for cell in row.iterfind("{*}c"):
            place = xl_cell_to_rowcol(cell.get("r"))[1] if cell.get("r") else place + 1
            cells[place] = cell
        for place, value in sorted(by_row[number].items()):
            if place not in cells:
                cells[place] = row.makeelement(row.tag.removesuffix("row") + "c")
            if number == header and place - 1 in cells and cells[place - 1].get("s"):
                cells[place].set("s", cells[place - 1].get("s"))
            _set(cells[place], value, number, place)
        if by_row[number]:
            for place, cell in cells.items():
                cell.set("r", xl_rowcol_to_cell(number, place))
            row[:] = [*(cells[place] for place in sorted(cells)), *row.iterfind("{*}extLst")]
            row.attrib.pop("spans", None)
        width = max([width, *cells])
    for dimension in root.iterfind("{*}dimension"):
        dimension.set("ref", xl_range(0, 0, number, width))


def _set(cell: "Element", value: object, row: int, place: int) -> None:
    from lxml.etree import SubElement

    if cell.find("{*}f") is not None:
        raise InputError(
            f"row {row + 1}, column {place + 1} is to be filled, but holds a formula. Replace that "
            "column's formulas with their values."
        )
    cell[:] = []
    cell.attrib.pop("t", None)
    namespace = cell.tag.removesuffix("c")
    if isinstance(value, bool):
        cell.set("t", "b")
        SubElement(cell, f"{namespace}v").text = str(int(value))
    elif fits_as_number(value):
        SubElement(cell, f"{namespace}v").text = str(value)
    elif text := checked_text(value, row, place):
        cell.set("t", "inlineStr")
        escaped = _NEEDS_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
        SubElement(SubElement(cell, f"{namespace}is"), f"{namespace}t").text = escaped
