"""Cells that give each name a value, such as heat-1;water-0 or {"heat": 1.0, "water": 0.0}."""

import ast
import json
import re
from contextlib import suppress

import numpy as np

from ..._errors import InputError
from ..._table import Array
from .._options import spelled_out
from ._cells import NOT_AVAILABLE, RawColumn, present, tidy
from ._marks import is_fraction, label_value
from ._tag_separators import MARKS, split_tags

_PAIR = re.compile(r"(.+?) ?[-:=] ?([\w.?]+)")

_Values = dict[str, str]


def read_valued_tags(column: RawColumn, separator: str | None) -> tuple[Array, list[str]] | None:
    """A column of Y for each name, and the names. None if the cells are not of this kind.

    Where some names are said to be off, a name that a cell lacks is unknown.
    """
    cells = [cell for cell in present(column.cells) if cell != "[]"]
    values = _objects(cells) or _pairs(cells, separator)
    if not values:
        return None
    names = sorted({name for each in values.values() for name in each})
    says_off = any(label_value(text) == 0 for each in values.values() for text in each.values())
    place, rows = {name: number for number, name in enumerate(names)}, {}
    for cell, each in values.items():
        rows[cell] = np.full(len(names), np.nan if says_off and each else 0)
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
    return np.array(by_row, dtype=np.float32), names


def object_in(cell: str) -> dict[object, object] | None:
    """As JSON or Python prints one."""
    for parse in (
        (json.loads, ast.literal_eval) if re.match(r"""\{\s*(?:["'\d]|\})""", cell) else ()
    ):
        with suppress(ValueError, SyntaxError, RecursionError, TypeError, MemoryError):
            return value if isinstance(value := parse(cell), dict) else None
    return None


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


def _pairs(cells: list[str], separator: str | None) -> dict[str, _Values]:
    """level-1 may be a tag. So all cells must list the same names, or have = or : in them."""
    mark = next((mark for mark in MARKS if any(mark in cell for cell in cells)), MARKS[0])
    values = {}
    for cell in cells:
        found = [*map(_PAIR.fullmatch, split_tags(cell, spelled_out(separator or mark)))]
        values[cell] = {pair[1]: pair[2] for pair in found if pair}
        if len(values[cell]) < len(found):
            return {}
    texts = [text for each in values.values() for text in each.values()]
    marks = [label_value(text) for text in texts]
    n_marks = sum(
        value is not None or is_fraction(text) for value, text in zip(marks, texts, strict=True)
    )
    if not {0, 1} <= set(marks) or n_marks < 0.9 * len(texts):
        return {}
    lists_all = len({frozenset(each) for each in values.values()}) == 1
    has_signs = all(re.search("[:=]", cell) for cell in cells) and None not in marks
    return values if (lists_all or has_signs) and max(map(len, values.values())) > 1 else {}
