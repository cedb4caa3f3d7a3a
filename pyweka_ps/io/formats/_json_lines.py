"""JSON Lines, and a JSON list of the same objects."""

import json
import re
from collections.abc import Iterator

from ..._errors import InputError
from ._grid import ABSENT, ColumnGrid
from ._sheet import Sheet
from ._values import Figure

_DECODER = json.JSONDecoder(parse_float=Figure)
_BETWEEN = re.compile(r"[\s,]*")


def read_json_lines(text: str) -> Sheet:
    lines, records = [], []
    for line, record in _records(text):
        if not isinstance(record, dict):
            raise InputError(
                f'line {line} is not a JSON object. Write each row as {{"name": ...}}.'
            )
        lines.append(line)
        records.append(record)
    keys = dict.fromkeys(key for record in records for key in record)
    if len(records) == 1 and any(map(_holds_rows, records[0].values())):
        raise InputError("this is one JSON document. Save its rows as JSON Lines, one on a line.")
    return Sheet.of(ColumnGrid({k: [each.get(k, ABSENT) for each in records] for k in keys}, lines))


def _records(text: str) -> Iterator[tuple[int, object]]:
    """Each value with its line. A value may take several lines."""
    text = re.sub(r"\A(\s*)\[(?=\s*\{)(.*)\]\s*\Z", r"\1 \2", text, flags=re.DOTALL)
    line, counted, end = 1, 0, 0
    while (start := _BETWEEN.match(text, end).end()) < len(text):  # type: ignore[union-attr]
        line, counted = line + text.count("\n", counted, start), start
        try:
            record, end = _DECODER.raw_decode(text, start)
        except (ValueError, RecursionError) as fault:
            reason = getattr(fault, "msg", "too large a value")
            raise InputError(f"line {line} is not valid JSON ({reason}). Mend it.") from None
        yield line, record


def _holds_rows(value: object) -> bool:
    items = value if isinstance(value, list) else []
    return len(items) > 1 and all(isinstance(item, dict | list) for item in items)
