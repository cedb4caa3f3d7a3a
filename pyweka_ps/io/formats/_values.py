"""The cells of the formats that have types, spelled as the reader of columns takes them."""

import json
import math
import re
from collections.abc import Sequence
from datetime import datetime
from decimal import Decimal

from ..._errors import InputError
from ...columns import TypedNumber, tidy, tidy_typed
from ._sheet import Sheet, check_width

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


def sheet_of_values(
    keys: Sequence[str], values: Sequence[Sequence[object]], lines: Sequence[int]
) -> Sheet:
    """``values`` has a column for each key. None is unknown."""
    if not (keys and lines):
        raise InputError("there are no rows with any value. Add some.")
    check_width(len(keys))
    names = list(tidy([*map(value_text, keys)]))
    if len(set(names)) < len(names):
        raise InputError("two keys differ only in their spaces or accents. Spell them alike.")
    typed = [tuple(map(value_text, cells)) for cells in values]
    columns = [
        tidy_typed(["?" if cell is None else text for cell, text in zip(*both, strict=True)])
        for both in zip(values, typed, strict=True)
    ]
    return Sheet(names, columns, typed, lines, [], has_typed_numbers=True)
