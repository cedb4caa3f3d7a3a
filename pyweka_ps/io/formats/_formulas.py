"""Which of a workbook's formulas depend on some cells, directly or through others."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ._package import BOOK, Box, Package

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

_CELL, _COLUMN = r"\$?[A-Z]{1,3}\$?\d+", r"\$?[A-Z]{1,3}"
_TERM = re.compile(
    r"""\"[^"]*"|(?:(?P<sheet>'(?:[^']|'')+'|[\w.]+)!)?"""
    rf"(?:(?P<cells>{_CELL}(?::{_CELL})?|{_COLUMN}:{_COLUMN}|\$?\d+:\$?\d+)(?![\w(\[])"
    r"|(?P<name>[\w.]+)(?P<columns>\[(?:[^\[\]]|\[[^\]]*\])*\])?)"
)

Range = tuple[str, Box]  # The sheet's name is in lower case.


class Formula(NamedTuple):
    sheet: str
    row: int
    place: int
    cell: "Element"
    reads: list[Range]


def formulas_in(package: Package, sheet: str) -> Iterator[Formula]:
    if not package.holds(sheet, b"f"):
        return
    names, shared = _Names(package), dict[str, list[Range]]()
    for row, _, cells in package.rows(sheet):
        for place, cell in cells.items():
            if (formula := cell.find("{*}f")) is None:
                continue
            reads = [*names.ranges_in(formula.text or "", sheet.lower())]
            if formula.get("t") == "shared":  # Only the first of its cells spells it out.
                whole = Box.of(formula.get("ref", "A1"))
                reads = shared.setdefault(formula.get("si"), [_copied(r, whole) for r in reads])
            yield Formula(sheet, row, place, cell, reads)


def dependants(package: Package, sheet: str, changed: Sequence[Box]) -> list[Formula]:
    waiting = [formula for name in package.sheets for formula in formulas_in(package, name)]
    found, stale = list[Formula](), [(sheet.lower(), box) for box in changed]
    while stale:
        rows, others = defaultdict(list), []
        for each in waiting:
            if any(own == name and a.meets(b) for own, a in each.reads for name, b in stale):
                rows[each.sheet.lower(), each.place].append(each.row)
                found.append(each)
            else:
                others.append(each)
        # One box for each column keeps the next round short.
        stale = [(name, Box(min(own), at, max(own), at)) for (name, at), own in rows.items()]
        waiting = others
    return found


def _copied(read: Range, over: Box) -> Range:
    """All that it covers as it is copied over these cells."""
    top, left, bottom, right = read[1]
    return read[0], Box(top, left, bottom + over.bottom - over.top, right + over.right - over.left)


class _Names:
    """What the names in formulas stand for: defined names, and tables with their columns."""

    def __init__(self, package: Package) -> None:
        self._defined = defaultdict(list)
        for each in package[BOOK].iter("{*}definedName"):
            self._defined[each.get("name").lower()].append(each.text or "")
        self._tables = {
            package[part].get("displayName", "").lower(): (sheet.lower(), package[part])
            for sheet in package.sheets
            for part in package.tables(sheet)
        }

    def ranges_in(self, formula: str, sheet: str, seen: Collection[str] = ()) -> Iterator[Range]:
        for term in _TERM.finditer(formula):
            name = (term["name"] or "").lower()
            if term["cells"]:
                own = (term["sheet"] or sheet).strip("'").replace("''", "'")
                yield own.lower(), Box.of(term["cells"])
            elif name in self._tables:
                yield self._in_table(name, (term["columns"] or "").lower())
            elif name in self._defined and name not in seen:
                for text in self._defined[name]:
                    yield from self.ranges_in(text, sheet, {name, *seen})

    def _in_table(self, name: str, asked: str) -> Range:
        sheet, table = self._tables[name]
        box, columns = Box.of(table.get("ref")), table.iterfind("{*}tableColumns/*")
        own = [n for n, c in enumerate(columns, box.left) if f"[{c.get('name').lower()}]" in asked]
        return sheet, box._replace(left=min(own), right=max(own)) if own else box
