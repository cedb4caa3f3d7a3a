"""Merged cells. A workbook stores the value in the first alone, and shows it over all."""

import io
import zipfile
from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from ...columns import label_value
from ._sheet import Row, Sheet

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
            # Sideways only among labels: a heading across the table is nobody's tag.
            for place in places if label_value(value) is not None else places[:1]:
                for row in rows:
                    columns[place][row] = value or columns[place][row]
    return columns


def spread_merged_names(rows: list[Row], merged: Sequence[Merged]) -> None:
    """In a header of one row, a name that is merged over several columns is the name of each."""
    header = next((n for n, (_, cells) in enumerate(rows) if sum(map(bool, cells)) > 1), None)
    for (top, left), (_, right) in merged:
        if top == header and right < len(cells := rows[top][1]):
            cells[left : right + 1] = [cells[left]] * (right + 1 - left)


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
