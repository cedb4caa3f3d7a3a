"""What Python and the plugin send each other: blocks of bytes, each after its length."""

import struct
from collections.abc import Mapping

from .._table import Array, Table
from ..bridge import wire


def block(data: bytes) -> bytes:
    return struct.pack(">i", len(data)) + data


def rows_bytes(table: Table, weights: Array | None, n_labels: int) -> bytes:
    """The table's first columns are the labels."""
    return struct.pack(">i", n_labels) + block(wire.table_bytes(table, weights))


def encode_settings(settings: Mapping[str, object]) -> bytes:
    return "\0".join(f"{name}={value}" for name, value in settings.items()).encode()


def decode_settings(data: bytes) -> dict[str, str]:
    return dict(item.split("=", 1) for item in data.decode().split("\0"))


def setting_value(text: str) -> int | float | str | None:
    for number in (int, float):
        try:
            return number(text)
        except ValueError:
            continue
    return {"true": True, "false": False, "None": None}.get(text, text)
