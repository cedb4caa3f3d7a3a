"""A column's cells, before they are read."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ..._table import UNKNOWN

ROWS_TO_SNIFF = 200
BLANKS = frozenset({"", "?"})
NOT_AVAILABLE = BLANKS | UNKNOWN | {"none", "-"}
Cells = tuple[str, ...]


@dataclass(frozen=True)
class Sheet:
    """Named columns of text, from whichever format."""

    names: list[str]
    columns: Sequence[Sequence[str]]  # Made tidy.
    typed: Sequence[Sequence[str]]
    lines: Sequence[int]
    empty_lines: list[int]  # Between the rows.
    header_line: int = 0  # 0 if the names come from no line.
    separator: str = ""
    decimal: str = ""  # If the format fixes it.
    kinds: Mapping[str, str] = field(default_factory=dict)  # Those that the format fixes.
    tags: str | None = None  # The column of tags, if the format has one.

    def place(self, index: int, cell: str) -> str:
        line = self.lines[self.columns[index].index(cell)]
        return f"line {line}: '{shortened(cell)}' in column '{self.names[index]}'"


def shortened(cell: str) -> str:
    text = " ".join(cell.split("\n"))
    return text if len(text) <= 60 else f"{text[:57]}..."


def tidy(cells: Sequence[str]) -> Cells:
    """Without spaces around them, and with one spelling of each accent."""
    stripped = tuple(map(str.strip, cells))
    if unicodedata.is_normalized("NFC", "\n".join(stripped)):
        return stripped
    return tuple(unicodedata.normalize("NFC", cell) for cell in stripped)


def present(cells: Sequence[str]) -> list[str]:
    """The distinct cells that hold something, in order."""
    return [cell for cell in dict.fromkeys(cells) if cell.lower() not in NOT_AVAILABLE]


def spaces_in(cell: str) -> int:
    return cell.count(" ") + cell.count("\N{NO-BREAK SPACE}")
