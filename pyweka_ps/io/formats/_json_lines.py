"""JSON Lines, and a JSON list of the same objects."""

import json
import re
from collections.abc import Iterator

from ..._errors import InputError
from ._sheet import Sheet
from ._values import Figure, sheet_of_values

_DECODER = json.JSONDecoder(parse_float=Figure)
_BETWEEN = re.compile(r"[\s,]*")


def read_json_lines(text: str) -> Sheet:
    lines, records = json_records(text)
    keys = list(dict.fromkeys(key for record in records for key in record))
    values = [[record.get(key) for record in records] for key in keys]
    if len(records) == 1 and any(
        isinstance(cell, list) and _holds_rows(cell) for (cell,) in values
    ):
        raise InputError("this is one JSON document. Save its rows as JSON Lines, one on a line.")
    return sheet_of_values(keys, values, lines)


def json_records(text: str) -> tuple[list[int], list[dict[str, object]]]:
    """The lines that the objects start on, and the objects."""
    lines, records = [], []
    for line, record in _records(text):
        if not isinstance(record, dict):
            raise InputError(
                f'line {line} is not a JSON object. Write each row as {{"name": ...}}.'
            )
        lines.append(line)
        records.append(record)
    return lines, records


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


def _holds_rows(items: list[object]) -> bool:
    return len(items) > 1 and all(isinstance(item, dict | list) for item in items)
