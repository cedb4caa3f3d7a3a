"""A copy of a workbook with some cells changed, and all else kept.

The libraries that edit workbooks read one into a model of their own. They lose what that lacks,
such as charts and the saved values of formulas, so its XML is edited here.
"""

import re
import zipfile
from collections import defaultdict
from collections.abc import Collection, Mapping
from itertools import product
from typing import TYPE_CHECKING, BinaryIO

from ..._errors import InputError, warn
from ..formats import BOOK, Box, Package, dependants
from ._workbook import check_size, checked_text, fits_as_number

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

Changes = dict[tuple[int, int], object]  # By row and place.

_TYPES = "[Content_Types].xml"
_PLAIN_BOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml"
_AFTER_CALCULATION = re.compile(r"}(?:oleSize|customW|pivotC|smartT|webPubl|fileRec|extLst)")
_NEEDS_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def has_macros(package: Package) -> bool:
    """Whether it is of the kind that may have them, which Excel opens only under that name."""
    return b"sheet.macroEnabled.main" in package.archive.read(_TYPES)


def write_copy(
    file: BinaryIO, package: Package, sheet: str, changes: Changes, header: int, keeps_macros: bool
) -> None:
    """A new name gets the ``header`` row's style."""
    from lxml import etree

    edited = {package.sheets[sheet]}
    edited |= _without_stale_values(package, sheet, changes)
    _change_cells(package, sheet, changes, header)
    _unmerge(package[package.sheets[sheet]], changes)
    if added := {place: str(name) for (row, place), name in changes.items() if row == header}:
        edited |= _widen_filter(package, sheet, added, header)
        for part in package.tables(sheet):
            edited |= _widen_table(package, part, added, header)
    edited |= set() if keeps_macros else _as_plain_workbook(package)
    with zipfile.ZipFile(file, "w") as copy:
        for entry in package.archive.infolist():
            if entry.filename in edited:
                root = package[entry.filename]
                copy.writestr(entry, etree.tostring(root, xml_declaration=True, encoding="UTF-8"))
            elif keeps_macros or "vbaProject" not in entry.filename:
                copy.writestr(entry, package.archive.read(entry))


def _without_stale_values(package: Package, sheet: str, changes: Changes) -> set[str]:
    """Excel calculates again if it is asked to, and LibreOffice only where a value is missing.

    Other formulas keep theirs, for programs that cannot calculate. Returns the edited parts.
    """
    rows = [row for row, _ in changes]
    columns = [Box(min(rows), at, max(rows), at) for at in {place for _, place in changes}]
    stale = dependants(package, sheet, columns)
    for formula in stale:
        formula.cell[:] = formula.cell.findall("{*}f")
        formula.cell.attrib.pop("t", None)
    book = package[BOOK]
    if (settings := book.find("{*}calcPr")) is None:
        settings = book.makeelement(book.tag.removesuffix("workbook") + "calcPr")
        later = (n for n, each in enumerate(book) if _AFTER_CALCULATION.search(str(each.tag)))
        book.insert(next(later, len(book)), settings)
    edited = {package.sheets[formula.sheet] for formula in stale}
    if settings.get("fullCalcOnLoad") not in ("1", "true"):
        settings.set("fullCalcOnLoad", "1")
        edited.add(BOOK)
    return edited


def _change_cells(package: Package, sheet: str, changes: Changes, header: int) -> None:
    by_row: dict[int, dict[int, object]] = defaultdict(dict)
    for (number, place), value in changes.items():
        check_size(number, place)
        by_row[number][place] = value
    number, width = -1, 0
    for number, row, cells in package.rows(sheet):
        for place, value in sorted(by_row[number].items()):
            if place not in cells:
                cells[place] = row.makeelement(row.tag.removesuffix("row") + "c")
            if number == header and place - 1 in cells and cells[place - 1].get("s"):
                cells[place].set("s", cells[place - 1].get("s"))
            _set(cells[place], value, number, place)
        if by_row[number]:
            for place, cell in cells.items():
                cell.set("r", Box(number, place, number, place).spelled())
            row[:] = [*(cells[place] for place in sorted(cells)), *row.iterfind("{*}extLst")]
            row.attrib.pop("spans", None)
        width = max([width, *cells])
    for dimension in package[package.sheets[sheet]].iterfind("{*}dimension"):
        dimension.set("ref", Box(0, 0, number, width).spelled())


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


def _unmerge(root: "Element", changes: Changes) -> None:
    """A merged cell would show one row's answer over all its rows."""
    for merged in root.findall("{*}mergeCells"):
        for each in list(merged):
            top, left, bottom, right = Box.of(each.get("ref"))
            cells = product(range(top, bottom + 1), range(left, right + 1))
            if not changes.keys().isdisjoint(cells):
                merged.remove(each)
        merged.set("count", str(len(merged)))
        if not len(merged):
            root.remove(merged)


def _widened(element: "Element", added: Collection[int], header: int) -> Box | None:
    """A filter or a table sorts only its own columns, so it takes in new ones that adjoin it."""
    box = Box.of(element.get("ref", "A1"))
    if not element.get("ref") or box.top < header or box.right + 1 != min(added):
        return None
    box = box._replace(right=max(added))
    element.set("ref", box.spelled())
    return box


def _widen_filter(package: Package, sheet: str, added: Collection[int], header: int) -> set[str]:
    """LibreOffice takes the filter's range from a hidden name."""
    element = package[package.sheets[sheet]].find("{*}autoFilter")
    if element is None or not (box := _widened(element, added, header)):
        return set()
    number = [each.get("name") for each in package[BOOK].iter("{*}sheet")].index(sheet)
    for name in package[BOOK].iter("{*}definedName"):
        if (name.get("name"), name.get("localSheetId")) == ("_xlnm._FilterDatabase", str(number)):
            name.text = f"{name.text.rpartition('!')[0]}!{box.spelled(is_absolute=True)}"
    return {BOOK}


def _widen_table(package: Package, part: str, added: Mapping[int, str], header: int) -> set[str]:
    table, queries = package[part], package.linked(part, "/queryTable").values()
    if Box.of(table.get("ref")).top != header or not _widened(table, added, header):
        return set()
    for element in table.iterfind("{*}autoFilter"):
        _widened(element, added, header)
    for place in sorted(added):
        column = _appended(table.find("{*}tableColumns"), name=added[place])
        # A query's table has a field for each column, also for one that the query does not fill.
        for refresh in (r for q in queries for r in package[q].iterfind("{*}queryTableRefresh")):
            fields, first = refresh.find("{*}queryTableFields"), int(refresh.get("nextId", 1))
            field = _appended(fields, first, dataBound="0", tableColumnId=column.get("id"))
            column.attrib.update(
                {"uniqueName": column.get("id"), "queryTableFieldId": field.get("id")}
            )
            refresh.set("nextId", str(int(field.get("id")) + 1))
            refresh.set("unboundColumnsRight", str(int(refresh.get("unboundColumnsRight", 0)) + 1))
    return {part, *queries}


def _appended(items: "Element", least_id: int = 1, **attributes: str) -> "Element":
    """Another element of the list's kind, with a new id."""
    number = max(least_id, *(int(item.get("id")) + 1 for item in items))
    items.append(item := items.makeelement(items[0].tag, id=str(number), **attributes))
    items.set("count", str(len(items)))
    return item


def _as_plain_workbook(package: Package) -> set[str]:
    """Excel opens neither macros nor a template under the name .xlsx."""
    if _PLAIN_BOOK.encode() in package.archive.read(_TYPES):
        return set()
    if any("vbaProject" in name for name in package.archive.namelist()):
        warn("Left out the workbook's macros. To keep them, end the output's name in .xlsm.")
    links = "xl/_rels/workbook.xml.rels"
    for root in (package[_TYPES], package[links]):
        root[:] = [each for each in root if "vbaProject" not in " ".join(each.values())]
    for each in package[_TYPES].iterfind(f"*[@PartName='/{BOOK}']"):
        each.set("ContentType", _PLAIN_BOOK)
    return {_TYPES, links}
