"""A column's cells as its source gives them, before they are read."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from .._errors import InputError
from .._table import UNKNOWN, Array, Kind

ROWS_TO_SNIFF = 200
BLANKS = frozenset({"", "?"})
NOT_AVAILABLE = BLANKS | UNKNOWN | {"none", "-"}

ID_NAME = re.compile(r"(?:^|[\W_])(?i:id|uuid|guid|key)$|[a-z]I[Dd]$")
MOST_CHARACTERS = 1_000_000  # In a cell. Cutting a text into terms takes 500 bytes for each.

Cells = tuple[str, ...]

_CONVERSIONS = {
    "numeric": "convert the column to numbers",
    "nominal": "make it a categorical column",
    "date": "convert the column to dates",
}


class TypedNumber(str):
    """The text of a cell that its source holds as a number, so that no decimal mark applies."""

    def without_mark(self) -> str:
        """1.234 as 1234e-3, which means the same under either mark."""
        negative, digits, exponent = Decimal(self).as_tuple()
        return f"{'-' if negative else ''}{''.join(map(str, digits))}e{exponent}"


@dataclass(frozen=True)
class Origin:
    """What holds for all the columns of one table."""

    lines: Sequence[int] = ()  # Each row's line in its file. A table in memory has none.
    separator: str = ""
    has_typed_numbers: bool = False  # Whether a cell may be a TypedNumber.

    def where(self, row: int) -> str:
        return f"line {self.lines[row]}" if self.lines else f"row {row + 1}"


@dataclass(frozen=True)
class RawColumn:
    """A column of a file, of a DataFrame or of Python objects. A missing cell is a blank."""

    name: str
    cells: Sequence[str]
    origin: Origin = Origin()
    position: int = -1
    kind: Kind | None = None  # Set if the source or the user has declared it.

    def place(self, cell: str, row: int | None = None) -> str:
        """Where a cell stands, by default its first, for a message."""
        where = self.origin.where(self.cells.index(cell) if row is None else row)
        return f"{where}: '{shortened(cell)}' in column '{self.name}'"

    def check_lengths(self, most: int = MOST_CHARACTERS) -> None:
        if len(longest := max(self.cells, key=len, default="")) > most:
            raise InputError(
                f"{self.place(longest)} has {len(longest):,} characters, past the limit of "
                f"{most:,}. Shorten it. If it has swallowed other rows, look for a stray quote."
            )

    def how_to_declare(self, kind: Kind) -> str:
        """How a user gives this column a kind, for a message."""
        if self.origin.lines:
            return f"give --type '{self.name}={kind}' (in Python, types=)"
        return _CONVERSIONS[kind]


def shortened(cell: str) -> str:
    text = " ".join(cell[:100].split("\n"))
    return text if len(text) <= 60 else f"{text[:57]}..."


def tidy(cells: Sequence[str]) -> Cells:
    """Without spaces around them, and with one spelling of each accent."""
    stripped = tuple(map(str.strip, cells))
    if unicodedata.is_normalized("NFC", "\n".join(stripped)):
        return stripped
    return tuple(unicodedata.normalize("NFC", cell) for cell in stripped)


def tidy_typed(cells: Sequence[str]) -> Cells:
    """As ``tidy``, but a TypedNumber stays one."""
    return tuple(
        cell if isinstance(cell, TypedNumber) else tidied
        for cell, tidied in zip(cells, tidy(cells), strict=True)
    )


def without_marks(cells: Sequence[str]) -> Cells:
    return tuple(cell.without_mark() if isinstance(cell, TypedNumber) else cell for cell in cells)


def present(cells: Sequence[str]) -> list[str]:
    """The distinct cells that hold something, in order."""
    return [cell for cell in dict.fromkeys(cells) if cell.lower() not in NOT_AVAILABLE]


def spaces_in(cell: str) -> int:
    return cell.count(" ") + cell.count("\N{NO-BREAK SPACE}")


def looked_up(cells: Sequence[str], value_of: Mapping[str, float]) -> Array:
    """Each cell's value, or NaN if it has none."""
    return np.array([value_of.get(cell, np.nan) for cell in cells], dtype=float)
