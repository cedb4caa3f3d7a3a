"""Merged cells. A workbook stores the value in the first alone, and shows it over all."""

import io
import zipfile
from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from ._sheet import Sheet

Merged = tuple[tuple[int, int], tuple[int, int]]  # The first and last row and column, from 0.

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def with_merged_cells_filled(sheet: Sheet, merged: Sequence[Merged]) -> Sequence[Sequence[str]]:
    """The sheet's columns as they were typed. A row that was empty stays left out."""
    if not merged:
        return sheet.typed
    columns = [*map(list, sheet.typed)]

    def within(numbers: Sequence[int], first: int, last: int) -> range:
        return range(bisect_left(numbers, first), bisect_right(numbers, last))

    for (top, left), (bottom, right) in merged:
        rows, places = within(sheet.lines, top + 1, bottom + 1), within(sheet.places, left, right)
        if rows and places and (sheet.lines[rows[0]], sheet.places[places[0]]) == (top + 1, left):
            value = columns[places[0]][rows[0]]
            for place in places:
                for row in rows:
                    columns[place][row] = value or columns[place][row]
    return columns


def merged_in_ods(data: bytes, name: str) -> list[Merged]:
    """calamine lists those of Excel's formats alone."""
    if not zipfile.is_zipfile(io.BytesIO(data)):
        return []
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        xml = archive.read("content.xml") if "content.xml" in archive.namelist() else b""
    if b"-spanned=" not in xml:
        return []
    from lxml import etree

    root = etree.fromstring(xml, etree.XMLParser(resolve_entities=False, huge_tree=True))
    tables = (each for each in root.iter(f"{_TABLE}table") if each.get(f"{_TABLE}name") == name)
    merged, top = [], 0
    for row in (row for table in tables for row in table.iter(f"{_TABLE}table-row")):
        left = 0
        for cell in row:
            height, width, repeats = (
                int(cell.get(f"{_TABLE}number-{what}", 1))
                for what in ("rows-spanned", "columns-spanned", "columns-repeated")
            )
            if height * width > 1:
                merged.append(((top, left), (top + height - 1, left + width - 1)))
            left += repeats
        top += int(row.get(f"{_TABLE}number-rows-repeated", 1))
    return merged
