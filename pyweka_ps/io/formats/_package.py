"""The XML inside an xlsx file (ECMA-376), for what the reader of its values does not tell."""

import posixpath
import re
import zipfile
from collections.abc import Iterator
from functools import cached_property
from string import digits
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

BOOK = "xl/workbook.xml"
_NO_END = 2**20


class Box(NamedTuple):
    """A range of cells, by its first and last row and place."""

    top: int
    left: int
    bottom: int
    right: int

    @staticmethod
    def of(reference: str) -> "Box":
        """Such as B2, $A$1:$C$9, A:C or 2:3."""
        rows = [int(each) - 1 for each in re.findall(r"\d+", reference)] or [0, _NO_END]
        places = [*map(_place_of, re.findall("[A-Z]+", reference.upper()))] or [0, _NO_END]
        return Box(min(rows), min(places), max(rows), max(places))

    def spelled(self, is_absolute: bool = False) -> str:
        from xlsxwriter.utility import xl_range, xl_range_abs

        return xl_range_abs(*self) if is_absolute else xl_range(*self)

    def meets(self, other: "Box") -> bool:
        in_rows = self.top <= other.bottom and other.top <= self.bottom
        return in_rows and self.left <= other.right and other.left <= self.right


def _place_of(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**power for power, letter in enumerate(letters[::-1])) - 1


class Package:
    """Each part is parsed when it is first asked for, and may then be changed."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.archive, self.parsed = archive, dict[str, "Element"]()

    def __getitem__(self, part: str) -> "Element":
        from lxml import etree

        if part not in self.parsed:
            parser = etree.XMLParser(resolve_entities=False, huge_tree=True)
            self.parsed[part] = etree.fromstring(self.archive.read(part), parser)
        return self.parsed[part]

    @cached_property
    def sheets(self) -> dict[str, str]:
        """By a sheet's name, its part."""
        parts = self.linked(BOOK, "sheet")
        return {
            sheet.get("name"): parts[key]
            for sheet in self[BOOK].iter("{*}sheet")
            for name, key in sheet.items()
            if name.endswith("}id") and key in parts
        }

    def linked(self, part: str, kind: str) -> dict[str, str]:
        """By its id, each part of this kind that this one refers to."""
        folder, name = posixpath.split(part)
        if (links := f"{folder}/_rels/{name}.rels") not in self.archive.namelist():
            return {}
        return {
            link.get("Id"): posixpath.normpath(posixpath.join("/", folder, link.get("Target")))[1:]
            for link in self[links]
            if link.get("Type").endswith(kind)
        }

    def tables(self, sheet: str) -> list[str]:
        return list(self.linked(self.sheets[sheet], "/table").values())

    def rows(self, sheet: str) -> Iterator[tuple[int, "Element", dict[int, "Element"]]]:
        """Each row's number, itself and its cells by place. One with no address is the next."""
        number = -1
        for row in self[self.sheets[sheet]].iterfind("{*}sheetData/{*}row"):
            number, cells, place = int(row.get("r", number + 2)) - 1, {}, -1
            for cell in row.iterfind("{*}c"):
                place = _place_of(cell.get("r", "").rstrip(digits)) if cell.get("r") else place + 1
                cells[place] = cell
            yield number, row, cells

    def holds(self, sheet: str, tags: bytes) -> bool:
        """Whether the sheet has such an element, without parsing it."""
        xml = self.archive.read(self.sheets[sheet])
        return re.search(rb"<(?:\w+:)?(?:%b)[ >/]" % tags, xml) is not None

    @cached_property
    def number_formats(self) -> list[str]:
        """For each style."""
        parts = self.linked(BOOK, "/styles").values()
        codes = {"1": "0", "2": "0.00", "3": "#,##0", "9": "0%"}  # These are built in.
        for each in (found for part in parts for found in self[part].iterfind("{*}numFmts/*")):
            codes[each.get("numFmtId")] = each.get("formatCode")
        styles = (found for part in parts for found in self[part].iterfind("{*}cellXfs/*"))
        return [codes.get(style.get("numFmtId"), "") for style in styles]
