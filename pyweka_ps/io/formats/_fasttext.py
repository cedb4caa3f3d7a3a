"""fastText's format: a text on each line, with its tags as __label__NAME."""

import re
from dataclasses import replace

from ..._errors import warn
from ..._table import Array
from ...columns import Origin, RawColumn
from ._grid import ColumnGrid
from ._sheet import Sheet

# As in fastText, a label starts a word, and only ASCII's spaces end one.
_LABELS = re.compile(r'(?<![^\s,"])"?__label__(\S+)\s*', re.ASCII)


class FastTextGrid(ColumnGrid):
    """Its columns are named text and tags."""

    def column(self, name: str, place: int, rows: Array, origin: Origin) -> RawColumn:
        return replace(super().column(name, place, rows, origin), kind="string")


def read_fasttext(text: str) -> Sheet:
    numbered = dict(enumerate(text.rstrip().split("\n"), start=1))
    rows = {number: line for number, line in numbered.items() if line.strip()}
    texts = tuple(_LABELS.sub("", line).strip() for line in rows.values())
    tags = {
        number: [
            name.rstrip(',"') for each in _LABELS.findall(line) for name in each.split("__label__")
        ]
        for number, line in rows.items()
    }
    _warn_of_csv(tags)
    empty = [number for number in numbered if number not in rows]
    grid = FastTextGrid({"text": texts, "tags": list(tags.values())}, list(rows))
    return replace(Sheet.of(grid), empty_lines=empty)


def _warn_of_csv(tags: dict[int, list[str]]) -> None:
    first, *others = tags
    if not tags[first] and all(tags[line] for line in others):
        warn(
            f"Only line {first} has no label. It is read as a text, so remove it if it is a header."
        )
    for line, names in tags.items():
        if joined := [name for name in names if "," in name]:
            warn(f"Line {line} has the label '{joined[0]}'. Only a space ends one, and no comma.")
            return
