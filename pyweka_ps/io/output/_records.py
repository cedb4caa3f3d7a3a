"""Writing JSON and Parquet, which hold named values and no titles."""

import json
import math
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import TYPE_CHECKING, BinaryIO

from ..formats import ABSENT, value_text

if TYPE_CHECKING:
    import pyarrow as pa


def write_json(file: BinaryIO, rows: Iterable[Sequence[object]], as_list: bool) -> None:
    """The first row has the names. Each other row is an object on a line of its own."""
    rows = iter(rows)
    names = [*map(value_text, next(rows))]
    before = b"[\n" * as_list
    for row in rows:
        record = {n: _plain(v) for n, v in zip(names, row, strict=True) if v is not ABSENT}
        line = json.dumps(record, ensure_ascii=False, default=value_text)
        file.write(before + line.encode(errors="backslashreplace"))  # As JSON spells half a pair.
        before = b",\n" if as_list else b"\n"
    file.write(b"\n]\n" if as_list else b"\n")


def _plain(value: object) -> object:
    if isinstance(value, Decimal) and Decimal(repr(float(value))) == value:
        return float(value)
    return None if isinstance(value, float) and not math.isfinite(value) else value


def arrow_array(values: Sequence[object], kind: "pa.DataType | None" = None) -> "pa.Array":
    """Of that type if the values fit it, or else of their own. Mixed values become text."""
    import pyarrow as pa

    values = [None if value is ABSENT else value for value in values]
    for each in (kind, None):
        try:
            return pa.array(values, each)
        except (pa.ArrowException, OverflowError, UnicodeError, TypeError):
            continue
    return pa.array([None if value is None else value_text(value) for value in values], "string")


def write_parquet(file: BinaryIO, tables: Iterable["pa.Table"]) -> None:
    from pyarrow import parquet

    tables = iter(tables)
    first = next(tables)
    with parquet.ParquetWriter(file, first.schema) as writer:
        writer.write_table(first)
        for table in tables:
            writer.write_table(table)
