"""Parquet. Messages call its rows lines."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..._errors import InputError
from ..._table import Array
from ._csv_parser import taken
from ._grid import MAX_CELLS, Grid

if TYPE_CHECKING:
    import pyarrow as pa


def is_parquet(data: bytes) -> bool:
    return re.match(rb"PAR1[\x00-\x1f]", data) is not None


class ParquetGrid(Grid):
    def __init__(self, data: bytes) -> None:
        from pyarrow import ArrowException, BufferReader, parquet

        try:
            file = parquet.ParquetFile(BufferReader(data))
            if file.metadata.num_rows * file.metadata.num_columns > MAX_CELLS:
                raise InputError(f"it has more than the limit of {MAX_CELLS:,} cells. Split it.")
            self.table = file.read()
        except (ArrowException, OSError) as fault:
            raise InputError(
                f"the Parquet file is cut or damaged ({fault}). Save it again."
            ) from None
        self.names, self.width = self.table.column_names, self.table.num_columns
        self.lines = range(1, len(self.table) + 1)

    def values(self, place: int, rows: Array) -> Sequence[object]:
        cells = taken(self.table.column(place), rows)
        try:
            return cells.cast(_within_pythons_range(cells.type, False)).to_pylist()
        except (OverflowError, ValueError):  # Python has no nanoseconds, and no year past 9999.
            return cells.cast(_within_pythons_range(cells.type, True)).to_pylist()


def _within_pythons_range(kind: "pa.DataType", as_text: bool) -> "pa.DataType":
    """The type with each time in it as text, or else in microseconds if it counts nanoseconds."""
    import pyarrow as pa

    if pa.types.is_struct(kind):
        return pa.struct(f.with_type(_within_pythons_range(f.type, as_text)) for f in kind)
    if pa.types.is_list(kind) or pa.types.is_large_list(kind):
        return pa.large_list(_within_pythons_range(kind.value_type, as_text))
    if as_text and pa.types.is_temporal(kind):
        return pa.string()
    if getattr(kind, "unit", "") != "ns":
        return kind
    if pa.types.is_timestamp(kind):
        return pa.timestamp("us", kind.tz)
    return pa.duration("us") if pa.types.is_duration(kind) else pa.time64("us")
