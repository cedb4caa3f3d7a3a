"""A table's values as text again."""

import math
from datetime import datetime, timedelta

from .._table import Column, Table

_EPOCH = datetime(1970, 1, 1)


def number_text(value: float) -> str:
    """The shortest text that reads back as the same number."""
    return "?" if math.isnan(value) else repr(float(value)).removesuffix(".0")


def cell_text(column: Column, value: float) -> str:
    if column.kind in ("numeric", "relational") or math.isnan(value):
        return number_text(value)
    if column.kind == "date":
        moment = _EPOCH + timedelta(milliseconds=value)
        return moment.isoformat(timespec="milliseconds") + "Z"
    return column.values[int(value)]


def cell_texts(table: Table, index: int) -> list[str]:
    """A column's values as a sheet would hold them."""
    column = table.header[index]
    cells = table.cells(index).tolist()
    return ["" if math.isnan(value) else cell_text(column, value) for value in cells]


def typed_text(column: Column, value: float) -> str:
    """A value as a person would type it into a sheet."""
    if math.isnan(value):
        return ""
    if column.kind == "date":
        return str(_EPOCH + timedelta(milliseconds=value)).removesuffix(" 00:00:00")
    return cell_text(column, value)
