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
    r"|(?=[\w\[])(?P<name>[\w.]*)(?P<columns>\[(?:[^\[\]]|\[[^\]]*\])*\])?)"
)

Range = tuple[str, Box]  # The sheet's name is in lower case.


class Formula(NamedTuple):
    sheet: str
    writes: Box  # More than its own cell if it gives an array.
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
            own = Box(row, place, row, place)
            whole = Box.of(formula.get("ref")) if formula.get("ref") else own
            if is_shared := formula.get("t") == "shared":  # Only its first cell spells it out.
                reads = shared.setdefault(formula.get("si"), [_copied(r, whole) for r in reads])
            yield Formula(sheet, own if is_shared else whole, cell, reads)


def dependants(package: Package, sheet: str, changed: Sequence[Box]) -> list[Formula]:
    waiting = [formula for name in package.sheets for formula in formulas_in(package, name)]
    found, stale = list[Formula](), [(sheet.lower(), box) for box in changed]
    while stale:
        rows, others = defaultdict[tuple[str, int, int], list[int]](list), []
        for each in waiting:
            if any(own == name and a.meets(b) for own, a in each.reads for name, b in stale):
                top, left, bottom, right = each.writes
                rows[each.sheet.lower(), left, right] += [top, bottom]
                found.append(each)
            else:
                others.append(each)
        # One box for each column keeps the next round short.
        stale = [(name, Box(min(own), a, max(own), b)) for (name, a, b), own in rows.items()]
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
            elif term["columns"] and not name:  # Of the table that it stands in.
                own_tables = (table for table, (at, _) in self._tables.items() if at == sheet)
                yield from (self._in_table(table, term["columns"].lower()) for table in own_tables)
            elif name in self._defined and name not in seen:
                for text in self._defined[name]:
                    yield from self.ranges_in(text, sheet, {name, *seen})

    def _in_table(self, name: str, asked: str) -> Range:
        sheet, table = self._tables[name]
        box, columns = Box.of(table.get("ref")), table.iterfind("{*}tableColumns/*")
        own = [n for n, c in enumerate(columns, box.left) if f"[{c.get('name').lower()}]" in asked]
        return sheet, box._replace(left=min(own), right=max(own)) if own else box
