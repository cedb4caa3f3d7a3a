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


def as_shown(value: object, form: str) -> str:
    """A number under a workbook's format such as 000.0, 00-00 or "C"000. Empty if it is another."""
    tokens = re.findall(r'"[^"]*"|\\.|.', form.partition(";")[0])
    marks = "".join(token for token in tokens if token[0] not in '"\\- ')
    found = re.fullmatch(r"(#,##)?(0+)(?:\.(0+))?(%?)", marks)
    if not found or isinstance(value, bool) or not isinstance(value, int | float) or value < 0:
        return ""
    number, n_decimals = value * (100 if found[4] else 1), len(found[3] or "")
    if not math.isclose(round(number, n_decimals), number):  # Two codes would look the same.
        return ""
    if found[1]:
        return f"{number:,.{n_decimals}f}{found[4]}"
    digits = [*f"{number:.{n_decimals}f}".replace(".", "").zfill(marks.count("0"))]
    n_more = len(digits) - marks.count("0")
    digits[: n_more + 1] = ["".join(digits[: n_more + 1])]
    return "".join(digits.pop(0) if each == "0" else each.strip('"\\') for each in tokens)
