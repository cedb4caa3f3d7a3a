"""The cells of the formats that have types, spelled as the reader of columns takes them."""

import json
import math
import re
from datetime import datetime
from decimal import Decimal

from ...columns import TypedNumber

_HALF_CHARACTER = re.compile("[\ud800-\udfff]")


class Figure(float):
    """A number that remembers how it was typed."""

    def __init__(self, typed: str) -> None:
        self.typed = typed


def value_text(value: object) -> str:
    """A missing value is empty, and a list or an object is JSON."""
    if isinstance(value, float | Decimal):
        text = value.typed if isinstance(value, Figure) else str(value).removesuffix(".0")
        return TypedNumber(text) if math.isfinite(value) else text
    if isinstance(value, datetime):
        return value.isoformat(" ")
    if isinstance(value, bool | list | tuple | dict):
        value = json.dumps(value, ensure_ascii=False, default=str)
    # Texts that were cut inside an emoji have half a character.
    return "" if value is None else _HALF_CHARACTER.sub("\ufffd", str(value))
