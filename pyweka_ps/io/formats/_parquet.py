"""Parquet. Messages call its rows lines."""

import re
from typing import TYPE_CHECKING

from ..._errors import InputError
from ._sheet import Sheet
from ._values import sheet_of_values
from ._workbook import MAX_CELLS

if TYPE_CHECKING:
    import pyarrow as pa

_PANDAS_INDEX = re.compile(r"__index_level_\d+__")


def is_parquet(data: bytes) -> bool:
    return re.match(rb"PAR1[\x00-\x1f]", data) is not None


def read_parquet(data: bytes) -> Sheet:
    table = parquet_table(data)
    places = [n for n, name in enumerate(table.column_names) if not _PANDAS_INDEX.fullmatch(name)]
    values = [table.column(place).to_pylist() for place in places]
    names = [table.column_names[place] for place in places]
    return sheet_of_values(names, values, range(1, len(table) + 1))


def parquet_table(data: bytes) -> "pa.Table":
    from pyarrow import ArrowException, BufferReader, parquet

    try:
        file = parquet.ParquetFile(BufferReader(data))
        if file.metadata.num_rows * file.metadata.num_columns > MAX_CELLS:
            raise InputError(f"it has more than the limit of {MAX_CELLS:,} cells. Split it.")
        return file.read()
    except (ArrowException, OSError) as fault:
        raise InputError(f"the Parquet file is cut or damaged ({fault}). Save it again.") from None
