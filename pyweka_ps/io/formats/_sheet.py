"""The table in a grid: a view of its rows under their columns' names."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ..._errors import InputError
from ..._settings import thread_count
from ..._table import Array
from ..._threads import in_threads
from ...columns import ROWS_TO_SNIFF, Cells, Origin, RawColumn, tidy
from ._grid import Grid, check_width
from ._values import value_text

_MANY_ROWS = 10_000
_PANDAS_INDEX = re.compile(r"__index_level_\d+__")


@dataclass(frozen=True, eq=False)
class Sheet:
    """Its columns count by their index among ``names``, and its rows among ``rows``."""

    grid: Grid
    names: list[str]
    places: Sequence[int]  # Of its columns in the grid.
    rows: Array  # Of the grid.
    header_row: int | None = None  # None if the names come from no row.
    # By column, the grid's rows that its cells come from, if not from ``rows``: as when merged.
    sources: Mapping[int, Array] = field(default_factory=dict)
    empty_lines: Sequence[int] = ()  # Between the rows.
    repeats: Mapping[str, str] = field(default_factory=dict)  # "NAME" for "NAME (2)".
    groups: Mapping[str, str] = field(default_factory=dict)  # A question, for each of its choices.
    n_beside: int = 0  # So many columns stand beside the table. They come last.
    ends_in_totals: bool = False  # Whether the last row seems to hold them.
    has_row_names: bool = False  # Then the header lacks a first cell.
    _columns: dict[int, RawColumn] = field(default_factory=dict, init=False)

    @staticmethod
    def of(grid: Grid) -> "Sheet":
        """All of a grid whose format names its columns."""
        keys = [value_text(key) for key in grid.names or ()]
        places = [place for place, key in enumerate(keys) if not _PANDAS_INDEX.fullmatch(key)]
        if not (places and grid.lines):
            raise InputError("there are no rows with any value. Add some.")
        check_width(len(places))
        names = list(tidy([keys[place] for place in places]))
        if len(set(names)) < len(names):
            raise InputError("two keys differ only in their spaces or accents. Spell them alike.")
        return Sheet(grid, names, places, np.arange(len(grid.lines)))

    @cached_property
    def lines(self) -> Sequence[int]:
        return np.asarray(self.grid.lines)[self.rows].tolist()

    @property
    def header_line(self) -> int:
        """0 if the names come from no line."""
        return 0 if self.header_row is None else int(self.grid.lines[self.header_row])

    def rows_of(self, index: int) -> Array:
        return self.sources.get(index, self.rows)

    def column(self, index: int) -> RawColumn:
        if index not in self._columns:
            origin = Origin(self.lines, self.grid.separator, self.grid.has_typed_numbers)
            name, place = self.names[index], self.places[index]
            column = self.grid.column(name, place, self.rows_of(index), origin)
            self._columns[index] = replace(column, position=index)
        return self._columns[index]

    def columns(self, indices: Sequence[int]) -> list[RawColumn]:
        jobs = thread_count(-1) if self.grid.separator and len(self.lines) > _MANY_ROWS else 1
        return [*in_threads(self.column, indices, jobs)]  # Arrow converts without Python's lock.

    def cells(self, index: int) -> Sequence[str]:
        return self.column(index).cells

    def first_cells(self, index: int) -> Cells:
        return tidy(self.grid.typed(self.places[index], self.rows[:ROWS_TO_SNIFF]))

    def typed(self, index: int) -> Sequence[str]:
        return self.grid.typed(self.places[index], self.rows_of(index))

    def values(self, index: int) -> Sequence[object]:
        return self.grid.values(self.places[index], self.rows_of(index))

    def index_of(self, name: str) -> int | None:
        """In any letter case."""
        return next((n for n, own in enumerate(self.names) if own.lower() == name.lower()), None)


def column_numbers(width: int, first: int = 1) -> list[str]:
    return [str(number) for number in range(first, first + width)]
