"""Arrays as Wire.java reads them: a big-endian count, then the big-endian items."""

import struct
from collections.abc import Sequence

import numpy as np

from .._table import Array


def ints(items: Sequence[float] | Array) -> bytes:
    return struct.pack(">i", len(items)) + np.asarray(items, dtype=">i4").tobytes()


def doubles(items: Sequence[float] | Array) -> bytes:
    return struct.pack(">i", len(items)) + np.asarray(items, dtype=">f8").tobytes()


def text(value: str) -> bytes:
    data = value.encode(errors="replace")
    return struct.pack(">i", len(data)) + data
