"""Merged cells. A workbook stores the value in the first alone, and shows it over all."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..._table import Array
from ...columns import label_value
from ._package import Box
from ._sheet import Sheet

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def spread_sideways(rows: list[list[object]], merged: Sequence[Box], has_names: bool) -> None:
    """Only a name or a label's value is spread: a heading across the table is nobody's tag."""
    sizes = (sum(cell != "" for cell in cells) for cells in rows)
    header = next((row for row, size in enumerate(sizes) if size > 1 and has_names), None)
    for top, left, _, right in merged:
        cells = rows[top] if top < len(rows) else []
        for place in range(left + 1, min(right + 1, len(cells))):
            if top == header:
                is_spread = any(below[place] != "" for below in rows[top + 1 :])
            else:
                is_spread = label_value(str(cells[left])) is not None
            cells[place] = cells[left] if is_spread else cells[place]


def with_merged_rows(sheet: Sheet, merged: Sequence[Box]) -> Sheet:
    """A merged cell's rows all take its first. A row that was empty stays left out."""
    sources, index_at = dict[int, Array](), {place: n for n, place in enumerate(sheet.places)}
    for top, left, bottom, right in merged:
        start, end = np.searchsorted(sheet.rows, (top, bottom + 1))
        if end - start > 1 and sheet.rows[start] == top:
            for place in filter(index_at.__contains__, range(left, right + 1)):
                if sheet.grid.filled([place], sheet.rows[start : start + 1]).all():
                    if index_at[place] not in sources:
                        sources[index_at[place]] = sheet.rows.copy()
                    sources[index_at[place]][start:end] = top
    return replace(sheet, sources=sources)


def merged_in_ods(xml: bytes, name: str) -> list[Box]:
    """calamine lists those of Excel's formats alone."""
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
                merged.append(Box(top, left, top + height - 1, left + width - 1))
            left += repeats
        top += int(row.get(f"{_TABLE}number-rows-repeated", 1))
    return merged
