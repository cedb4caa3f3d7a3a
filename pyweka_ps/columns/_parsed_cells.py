"""Columns whose values are at hand as an array, so that no cell needs to be parsed on its own."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import compress
from typing import overload

import numpy as np

from .._table import Array, Column, Kind
from ._cells import NOT_AVAILABLE, ROWS_TO_SNIFF, Cells, RawColumn, without_marks
from ._spelling import typed_text

BOOLEANS = ("False", "True")
_FIGURES = b"0123456789+-eE"


class ParsedCells(Sequence[str]):
    """The values, coded as ``column`` says. Their texts are made only if they are asked for."""

    def __init__(self, values: Array, column: Column, fetch: Callable[[], Cells]) -> None:
        self.values = values
        self.column = column
        self._fetch = fetch

    @cached_property
    def _cells(self) -> Cells:
        return self._fetch()

    def _first_cells(self) -> Cells:
        return self._cells[:ROWS_TO_SNIFF]

    @overload
    def __getitem__(self, index: int) -> str: ...

    @overload
    def __getitem__(self, index: slice) -> Cells: ...

    def __getitem__(self, index: int | slice) -> str | Cells:
        return self._first_cells() if index == slice(ROWS_TO_SNIFF) else self._cells[index]

    def __iter__(self) -> Iterator[str]:
        return iter(self._cells)

    def __len__(self) -> int:
        return len(self.values)


class NumberCells(ParsedCells):
    """A sheet's column of plain numbers. ``mark`` is their decimal mark, if any cell has one."""

    def __init__(self, values: Array, mark: str, head: Cells, fetch: Callable[[], Cells]) -> None:
        super().__init__(values, Column("", decimal=mark), fetch)
        self.mark = mark
        self._head = head

    def _first_cells(self) -> Cells:
        return self._head


def typed_column(
    column: Column, values: Array, fetch: Callable[[], Cells] | None = None
) -> RawColumn:
    """A column whose source has declared its kind, such as a DataFrame's or an ARFF file's."""

    def texts() -> Cells:
        return tuple(typed_text(column, value) for value in values.tolist())

    cells = ParsedCells(values, column._replace(decimal=""), fetch or texts)
    return RawColumn(column.name, cells, kind=column.kind)


def holds_parsed(column: RawColumn, kind: Kind) -> ParsedCells | None:
    """The column's cells, if they are parsed already as this kind."""
    cells = column.cells
    return cells if isinstance(cells, ParsedCells) and cells.column.kind == kind else None


def with_numbers_parsed(column: RawColumn) -> RawColumn:
    cells = column.cells
    if isinstance(cells, ParsedCells):
        return column
    if not column.origin.has_typed_numbers:
        return replace(column, cells=as_numbers(cells))
    numbers = as_numbers(without_marks(cells))
    if not isinstance(numbers, NumberCells) or numbers.mark:
        return column
    head = tuple(cells[:ROWS_TO_SNIFF])
    return replace(column, cells=NumberCells(numbers.values, "", head, lambda: tuple(cells)))


def as_numbers(cells: Sequence[str]) -> Sequence[str]:
    """As NumberCells, if they are all plain numbers or gaps."""
    if isinstance(cells, NumberCells):
        return cells
    head = tuple(cells[:ROWS_TO_SNIFF])
    found = _parsed(head)
    found = _parsed(cells) if found and len(cells) > len(head) else found
    return NumberCells(*found, head, lambda: tuple(cells)) if found else cells


def _parsed(cells: Sequence[str]) -> tuple[Array, str] | None:
    given: Array | slice = slice(None)
    values, others = (
        np.full(len(cells), np.nan),
        _beside_figures(cells),
    )
    if others not in ("", ".", ",") or "" in cells or "-" in cells:
        given = np.array([cell.lower() not in NOT_AVAILABLE for cell in cells])
        cells = list(compress(cells, given))
        others = _beside_figures(cells)
    if cells and others in ("", ".", ","):
        texts = "\n".join(cells).replace(",", ".").split("\n") if others == "," else cells
        with suppress(ValueError):
            values[given] = np.fromiter(map(float, texts), float, len(cells))
            return values, others
    return None


def _beside_figures(cells: Sequence[str]) -> str:
    """The one other character that the cells hold, or two of them if there are more."""
    rest = "".join(cells).encode(errors="replace").translate(None, _FIGURES)
    return (rest[:1] + rest.lstrip(rest[:1])[:1]).decode("latin-1")
