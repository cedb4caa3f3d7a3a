"""Columns that hold nothing but plain numbers, which are parsed whole and not cell by cell."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np

from ..._table import Array
from ._cells import NOT_AVAILABLE, ROWS_TO_SNIFF, Cells

_FIGURES = b"0123456789+-eE"


class NumberCells(Sequence[str]):
    """Such a column's values. Its texts past the first few are fetched only if they are read."""

    def __init__(self, values: Array, mark: str, head: Cells, fetch: Callable[[], Cells]) -> None:
        self.values = values
        self.mark = mark  # The decimal mark that they were parsed with; empty if no cell has one.
        self.head = head
        self._fetch = fetch

    @cached_property
    def _cells(self) -> Cells:
        return self._fetch()

    def __getitem__(self, index: Any) -> Any:
        return self.head if index == slice(ROWS_TO_SNIFF) else self._cells[index]

    def __iter__(self) -> Iterator[str]:
        return iter(self._cells)

    def __len__(self) -> int:
        return len(self.values)


def as_numbers(cells: Sequence[str]) -> Sequence[str]:
    """As NumberCells, if they are all plain numbers or gaps."""
    if isinstance(cells, NumberCells):
        return cells
    head = tuple(cells[:ROWS_TO_SNIFF])
    found = _parsed(head) and _parsed(cells)
    return NumberCells(*found, head, lambda: tuple(cells)) if found else cells


def _parsed(cells: Sequence[str]) -> tuple[Array, str] | None:
    given: Any = slice(None)
    values, others = np.full(len(cells), np.nan), _beside_figures(cells)
    if others not in ("", ".", ",") or "" in cells or "-" in cells:
        given = np.array([cell.lower() not in NOT_AVAILABLE for cell in cells])
        cells = [cell for cell, is_given in zip(cells, given, strict=True) if is_given]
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
