"""Every cell of a file or a frame, parsed once. All that is read or written is a view of this."""

from collections.abc import Collection, Iterable, Mapping, Sequence

import numpy as np

from ..._errors import InputError
from ..._table import Array
from ...columns import Origin, RawColumn, tidy_typed
from ._values import value_text

MAX_COLUMNS, MAX_CELLS = 1_000_000, 50_000_000
ABSENT = object()  # For a key that a JSON object lacks.


class Grid:
    """A subclass for each format holds the cells as its parser gives them.

    Rows and places count from 0. Titles and empty rows are rows too.
    """

    names: Sequence[str] | None = None  # Of the columns, if the format has them apart from rows.
    lines: Sequence[int]  # Where each row starts in its file.
    width: int
    separator = ""
    has_typed_numbers = True
    missing = "?"  # What a cell with no value is read as.

    def values(self, place: int, rows: Array) -> Sequence[object]:
        """In Python's types. None is an empty cell."""
        raise NotImplementedError

    def text(self, value: object) -> str:
        return "" if value is ABSENT else value_text(value)

    def typed(self, place: int, rows: Array) -> Sequence[str]:
        """As they stand in the file."""
        return tuple(map(self.text, self.values(place, rows)))

    def shown(self, place: int) -> Mapping[int, str]:
        """By row, the numbers that a person sees in another spelling, such as 038.9."""
        return {}

    def column(self, name: str, place: int, rows: Array, origin: Origin) -> RawColumn:
        values = self.values(place, rows)
        texts = [self.missing if v is None or v is ABSENT else self.text(v) for v in values]
        return RawColumn(name, tidy_typed(texts), origin)

    def widths(self, rows: Array) -> Array:
        """How many cells each of these rows has."""
        return np.full(len(rows), self.width)

    def rows(self, numbers: Array) -> list[list[str]]:
        widths = self.widths(numbers).tolist()
        columns = [self.typed(place, numbers) for place in range(max(widths, default=0))]
        return [[cells[n] for cells in columns[:width]] for n, width in enumerate(widths)]

    def filled(self, places: Iterable[int], rows: Array) -> Array:
        """Which of these rows have anything in these places."""
        is_filled, widths, places = np.zeros(len(rows), dtype=bool), self.widths(rows), [*places]
        for place in places[-1:] + places[:-1]:  # The last is seldom empty where the first is.
            if len(unsure := np.flatnonzero(~is_filled & (widths > place))):
                is_filled[unsure] = [*map(bool, map(str.strip, self.typed(place, rows[unsure])))]
            elif is_filled.all():
                break
        return is_filled

    def used_places(self, rows: Array) -> set[int]:
        return {place for place in range(self.width) if self.filled([place], rows).any()}

    def computed_from(self, places: Collection[int], rows: Array) -> set[int]:
        """The places whose cells in these rows are formulas of those in the given places."""
        return set()

    def described(self) -> list[str]:
        """What was guessed of the format, for the account of the reading."""
        return []


class ColumnGrid(Grid):
    """Named columns of Python's values."""

    def __init__(self, columns: Mapping[str, Sequence[object]], lines: Sequence[int]) -> None:
        self.names, self.lines, self.width = list(columns), lines, len(columns)
        self._columns = list(columns.values())

    def values(self, place: int, rows: Array) -> Sequence[object]:
        return [*map(self._columns[place].__getitem__, rows.tolist())]


def check_width(width: int) -> None:
    if width > MAX_COLUMNS:
        raise InputError(f"more than the limit of {MAX_COLUMNS:,} columns. Select features first.")
