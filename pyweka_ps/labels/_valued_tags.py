"""Cells that give each name a value, such as heat-1;water-0 or {"heat": 1.0, "water": 0.0}."""

import re
from collections import Counter
from collections.abc import Collection
from itertools import chain

import numpy as np

from .._errors import InputError
from .._table import binary_column
from ..columns import NOT_AVAILABLE, RawColumn, is_fraction, label_value, number_of, present, tidy
from ._labels import Labels
from ._lists import object_in
from ._tag_separators import MARKS, mark_between_tags, split_tags

_PAIR = re.compile(r"(.+?)(?: ?[-:=] ?|_| \()(-?[^\W_]+(?:\.\d+)?|\?)\)?")
_NEARLY_ALL = 0.9

_Values = dict[str, str]


def read_valued_tags(
    column: RawColumn, separator: str | None, known: Collection[str] = ()
) -> Labels | None:
    """A label for each name. None if the cells are not of this kind.

    Where some names are said to be off, a name that a cell lacks is unknown.
    """
    cells = [cell for cell in present(column.cells) if cell != "[]"]
    values = _objects(cells) or _pairs(column, cells, separator, known)
    if not values:
        return None
    names = sorted({name for each in values.values() for name in each})
    if {0, -1} <= {number_of(text) for each in values.values() for text in each.values()}:
        raise InputError(
            f"column '{column.name}' gives both 0 and -1, so -1 could mean off or unknown. Write 0 "
            "for off, or ? for unknown."
        )
    says_off = any(label_value(text) == 0 for each in values.values() for text in each.values())
    place, rows = {name: number for number, name in enumerate(names)}, {}
    for cell, each in values.items():
        rows[cell] = np.full(len(names), np.nan if says_off and each else 0.0)
        for name, text in each.items():
            if (value := label_value(text)) is None and text.lower() not in NOT_AVAILABLE:
                what = "a fraction" if is_fraction(text) else "neither 0 nor 1"
                raise InputError(
                    f"{column.place(cell)} gives '{name}' the value {text[:20]}, which is {what}. "
                    "Make each value 0 or 1."
                )
            rows[cell][place[name]] = np.nan if value is None else value
    off, unknown = np.zeros(len(names)), np.full(len(names), np.nan)
    by_row = [rows.get(cell, off if cell in ("", "[]") else unknown) for cell in column.cells]
    return Labels.of(np.array(by_row, dtype=np.float32), tuple(map(binary_column, names)))


def _objects(cells: list[str]) -> dict[str, _Values]:
    values = {}
    for cell in cells:
        found = object_in(cell)
        if found is None or not all(_is_a_value(each) for each in found.values()):
            return {}
        values[cell] = dict(zip(tidy([*map(str, found)]), map(str, found.values()), strict=True))
    return values if any(values.values()) else {}


def _is_a_value(value: object) -> bool:
    is_mark = isinstance(value, str) and label_value(value) is not None
    return is_mark or value is None or isinstance(value, int | float)


def _pairs(
    column: RawColumn, cells: list[str], separator: str | None, known: Collection[str]
) -> dict[str, _Values]:
    """level-1 may be a tag. So nearly all rows must list the same names, or have = or : in them."""
    mark = mark_between_tags(cells, separator) or MARKS[0]
    items = {cell: [item.strip("[]'\" ") for item in split_tags(cell, mark)] for cell in cells}
    found = {cell: [*filter(None, map(_PAIR.fullmatch, each))] for cell, each in items.items()}
    values = {cell: {pair[1]: pair[2] for pair in pairs} for cell, pairs in found.items()}
    rows = [values[cell] for cell in column.cells if cell in values]
    texts = [text for each in rows for text in each.values()]
    n_marks = sum(label_value(text) is not None or is_fraction(text) for text in texts)
    if not texts or n_marks < _NEARLY_ALL * sum(len(items[c]) for c in column.cells if c in items):
        return {}
    usual, count = Counter(frozenset(each) for each in rows).most_common(1)[0]
    if known:  # Training has decided.
        is_valued = not usual.isdisjoint(known) and set(known).isdisjoint(chain(*items.values()))
    else:
        lists_all = count >= _NEARLY_ALL * len(rows) and len(usual) > 1
        has_signs = all(re.search("[:=]", cell) for cell in cells) and max(map(len, rows)) > 1
        is_valued = (lists_all or has_signs) and len(set(texts)) > 1
    if not is_valued:
        return {}
    if odd := next((cell for cell in cells if len(values[cell]) < len(items[cell])), None):
        raise InputError(
            f"{column.place(odd)} does not give each name one value, as the others do. Mend it."
        )
    return values
