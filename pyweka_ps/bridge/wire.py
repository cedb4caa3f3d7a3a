"""Arrays and tables as Wire.java and Table.java read and write them. None of this needs a JVM.

An array is a big-endian count, and then the big-endian items.
"""

import io
import struct
from collections.abc import Sequence
from typing import BinaryIO

import numpy as np
from scipy import sparse

from .._errors import InputError
from .._table import Array, Column, Header, Kind, Table

_KINDS: tuple[Kind, ...] = ("numeric", "nominal", "string", "date", "relational")  # Weka's order.
_MAX_ENTRIES = 2**31 - 16
SERIALISED = b"\xac\xed"  # The first bytes of a file of Java's objects.


def ints(items: Sequence[float] | Array) -> bytes:
    return struct.pack(">i", len(items)) + np.asarray(items, dtype=">i4").tobytes()


def doubles(items: Sequence[float] | Array) -> bytes:
    return struct.pack(">i", len(items)) + np.asarray(items, dtype=">f8").tobytes()


def text(value: str) -> bytes:
    data = value.encode(errors="replace")
    return struct.pack(">i", len(data)) + data


def read_count(stream: BinaryIO) -> int:
    return struct.unpack(">i", stream.read(4))[0]


def read_array(stream: BinaryIO, kind: type[np.int32 | np.float64]) -> Array:
    stored = np.dtype(kind).newbyteorder(">")
    return np.frombuffer(stream.read(read_count(stream) * stored.itemsize), stored).astype(kind)


def read_block(stream: BinaryIO) -> bytes:
    return stream.read(read_count(stream))


def read_text(stream: BinaryIO) -> str:
    return read_block(stream).decode()


def flat_header(header: Header) -> tuple[list[int], list[int], list[str]]:
    """The three arrays of Java's Header."""
    counts, texts = [], []
    for column in header:
        extra = (column.date_format,) if column.kind == "date" else column.values
        counts.append(len(extra))
        texts += [column.name, *extra]
    return [_KINDS.index(column.kind) for column in header], counts, texts


def header_of(kinds: Array, counts: Array, texts: Sequence[str]) -> Header:
    columns: list[Column] = []
    start = 0
    for code, count in zip(kinds, counts.tolist(), strict=True):
        name, *extra = texts[start : start + 1 + count]
        column = Column(name, _KINDS[code], position=len(columns))
        if column.kind == "date":
            columns.append(column._replace(date_format=extra[0]))
        else:
            columns.append(column._replace(values=tuple(extra)))
        start += 1 + count
    return tuple(columns)


def flat_rows(table: Table) -> tuple[Array, Array | None, Array]:
    """Each row's start, and each entry's column and value. A dense table has no columns."""
    values = table.values
    if values.size > _MAX_ENTRIES:
        raise InputError(
            f"The data has {values.size:,} stored values, and the limit is {_MAX_ENTRIES:,}. "
            "Use fewer rows, or a sparse matrix."
        )
    if isinstance(values, np.ndarray):
        return np.arange(table.n_rows + 1) * values.shape[1], None, values.ravel()
    return values.indptr, values.indices, values.data


def table_of(header: Header, starts: Array, columns: Array | None, entries: Array) -> Table:
    shape = len(starts) - 1, len(header)
    if columns is None:
        return Table(entries.reshape(shape), header)
    matrix = sparse.csr_matrix((entries, columns, starts), shape)
    matrix.eliminate_zeros()
    return Table(matrix, header)


def table_bytes(table: Table, weights: Array | None) -> bytes:
    kinds, counts, texts = flat_header(table.header)
    starts, columns, entries = flat_rows(table)
    return b"".join(
        [
            *(ints(kinds), ints(counts), struct.pack(">i", len(texts)), *map(text, texts)),
            ints(starts),
            b"\0" if columns is None else b"\1" + ints(columns),
            doubles(entries),
            doubles(np.ones(table.n_rows) if weights is None else weights),
        ]
    )


def read_header(stream: BinaryIO) -> Header:
    kinds, counts = read_array(stream, np.int32), read_array(stream, np.int32)
    return header_of(kinds, counts, [read_text(stream) for _ in range(read_count(stream))])


def read_table(data: bytes) -> tuple[Table, Array]:
    """The table and its row weights."""
    stream = io.BytesIO(data)
    header = read_header(stream)
    starts = read_array(stream, np.int32)
    columns = read_array(stream, np.int32) if stream.read(1) == b"\1" else None
    entries, weights = read_array(stream, np.float64), read_array(stream, np.float64)
    return table_of(header, starts, columns, entries), weights
