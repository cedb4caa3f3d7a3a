"""Values with named, typed columns, coded as Weka codes them."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Array = NDArray[Any]
Csr: TypeAlias = sparse.csr_matrix
Values: TypeAlias = Array | Csr
Kind = Literal["numeric", "nominal", "string", "date", "relational"]  # The last only until ignored.
UNKNOWN = frozenset({"?", "na", "n/a", "#n/a", "nan", "null", "<na>", "\\n"})  # In lower case.


class Column(NamedTuple):
    """How a column is read. Training decides it, and the model stores it.

    A nominal or string cell is an index into ``values``, and a date counts milliseconds.
    """

    name: str
    kind: Kind = "numeric"
    values: tuple[str, ...] = ()
    date_format: str = "yyyy-MM-dd'T'HH:mm:ss"  # As Java spells it. It gives the order of dates.
    position: int = -1  # In the file that it came from.
    decimal: str = ""  # That file's decimal mark, if it was a sheet that showed one.
    unit: str | None = ""  # Such as "kg". None in a model whose file is too old to tell.
    was_empty: bool = False  # Then it counts as numeric, and a word in a new row is missing.
    declared: bool = True  # Whether an ARFF header gave the values, and not the rows.
    # What a codebook says of a label.
    description: str = ""
    parent: str = ""
    alone: bool | None = None  # Whether it never stands beside another. None if that is not said.


Header = tuple[Column, ...]


@dataclass(frozen=True)
class Table:
    values: Values  # Of float64; NaN is missing.
    header: Header

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.header]

    @property
    def n_rows(self) -> int:
        return self.values.shape[0]

    def select(self, columns: Sequence[int]) -> "Table":
        if list(columns) == list(range(len(self.header))):
            return self
        values = self.values[:, np.array(columns, dtype=int)]
        values = (
            values.copy(order="C") if isinstance(values, np.ndarray) else values.sorted_indices()
        )
        return Table(values, tuple(self.header[column] for column in columns))

    def cells(self, place: int) -> Array:
        """One column's values."""
        column = self.values[:, [place]]
        return (column if isinstance(column, np.ndarray) else column.toarray())[:, 0]

    def count_missing(self, axis: int) -> Array:
        """In each column for axis 0, and in each row for axis 1."""
        return np.asarray((self.values != self.values).sum(axis=axis)).ravel()

    def texts(self, place: int) -> list[str]:
        """The cells of a nominal or string column, spelled out. A missing one is empty."""
        pool = self.header[place].values
        return [pool[int(code)] if code == code else "" for code in self.cells(place).tolist()]

    def take(self, rows: Array | slice) -> "Table":
        return Table(self.values[rows], self.header)

    def beside(self, right: "Table") -> "Table":
        """Sparse if either is."""
        parts = self.values, right.values
        if not any(map(sparse.issparse, parts)):
            return Table(np.hstack(parts, dtype=float), self.header + right.header)
        values = sparse.hstack([sparse.csr_matrix(part, dtype=float) for part in parts], "csr")
        return Table(values, self.header + right.header)

    def dense(self) -> Array:
        return self.values if isinstance(self.values, np.ndarray) else self.values.toarray()


def numbered(keys: Iterable[Hashable]) -> Array:
    """A number for each key, counted from 0 by first appearance."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], dtype=int)


def binary_column(name: str, position: int = -1) -> Column:
    return Column(name, "nominal", ("0", "1"), position=position)
