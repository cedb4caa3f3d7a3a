"""JSON Lines, and a JSON list of the same objects."""

import json
import math
import re
from collections.abc import Iterator

from ..._errors import InputError
from ..columns import TypedNumber, tidy, tidy_typed
from ._sheet import Sheet, check_width


class _Figure(float):
    """A number that remembers how it was typed."""

    def __init__(self, typed: str) -> None:
        self.typed = typed


_DECODER = json.JSONDecoder(parse_float=_Figure)
_BETWEEN = re.compile(r"[\s,]*")
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")


def read_json_lines(text: str) -> Sheet:
    lines, records = [], []
    for line, record in _records(text):
        if not isinstance(record, dict):
            raise InputError(
                f'line {line} is not a JSON object. Write each row as {{"name": ...}}.'
            )
        lines.append(line)
        records.append(record)
    keys = list(dict.fromkeys(key for record in records for key in record))
    if not keys:
        raise InputError("there are no rows with any value. Add some.")
    check_width(len(keys))
    values = [[record.get(key) for record in records] for key in keys]
    if len(records) == 1 and any(
        isinstance(cell, list) and _holds_rows(cell) for (cell,) in values
    ):
        raise InputError("this is one JSON document. Save its rows as JSON Lines, one on a line.")
    names = list(tidy([*map(_text, keys)]))
    if len(set(names)) < len(names):
        raise InputError("two keys differ only in their spaces or accents. Spell them alike.")
    return Sheet(
        names,
        [tidy_typed(["?" if cell is None else _text(cell) for cell in cells]) for cells in values],
        [tuple("" if cell is None else _text(cell) for cell in cells) for cells in values],
        lines,
        [],
        has_typed_numbers=True,
    )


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


def _text(value: object) -> str:
    if isinstance(value, _Figure):
        return TypedNumber(value.typed) if math.isfinite(value) else value.typed
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return _HALF_CHARACTER.sub("\ufffd", text)  # As texts cut inside an emoji have.
