"""Ordinary arrays that remember their columns for as long as only rows are picked."""

from typing import Any, Literal, SupportsIndex, TypeVar

import numpy as np
from scipy import sparse

from .._table import Array, Header, Values
from ..io import grid_with_columns

Result = TypeVar("Result")


def _picks_rows(key: object) -> bool:
    if not isinstance(key, tuple):
        return True
    every_column = (slice(None), Ellipsis)
    return len(key) == 2 and isinstance(key[1], slice | type(...)) and key[1] in every_column


class HeadedArray(np.ndarray[Any, Any]):
    header: Header | None = None

    def _same_columns(self, result: Result) -> Result:
        if isinstance(result, HeadedArray) and result.shape[1:] == self.shape[1:]:
            result.header = self.header
        return result

    def __getitem__(self, key: Any) -> Any:
        result = super().__getitem__(key)
        return self._same_columns(result) if _picks_rows(key) else result

    def take(self, indices: Any, axis: Any = None, *args: Any, **kwargs: Any) -> Any:  # type: ignore[override, unused-ignore]
        result = super().take(indices, axis, *args, **kwargs)
        return self._same_columns(result) if axis == 0 else result

    def copy(self, order: Literal["K", "A", "C", "F"] | None = "C") -> "HeadedArray":
        return self._same_columns(super().copy(order))

    def __deepcopy__(self, memo: object) -> "HeadedArray":
        return self.copy()

    def __array_wrap__(
        self, array: Array, context: object = None, return_scalar: bool = False
    ) -> Any:
        # Computed values are no longer these columns.
        plain = array.view(np.ndarray)
        return plain[()] if plain.ndim == 0 else plain

    def __reduce_ex__(self, protocol: SupportsIndex) -> tuple[object, ...]:
        return with_header, (np.asarray(self), self.header)

    def __repr__(self) -> str:
        return repr(np.asarray(self))


class HeadedMatrix(sparse.csr_matrix):
    header: Header | None = None

    def __getitem__(self, key: object) -> Values:
        result = super().__getitem__(key)
        return with_header(result, self.header) if _picks_rows(key) else result

    def copy(self) -> Values:
        return with_header(super().copy(), self.header)

    def toarray(self, order: str | None = None, out: Array | None = None) -> Values:
        return with_header(super().toarray(order, out), self.header)


def with_header(values: Values, header: Header | None) -> "HeadedArray | HeadedMatrix":
    headed = values.view(HeadedArray) if isinstance(values, np.ndarray) else HeadedMatrix(values)
    headed.header = header
    return headed


def header_of(values: object) -> Header | None:
    return values.header if isinstance(values, HeadedArray | HeadedMatrix) else None


def column_names(values: object) -> list[str] | None:
    """The names of a frame's, of dicts' or of a loaded matrix's columns, if it has any."""
    if (header := header_of(values)) is not None:
        return [column.name for column in header]
    table = grid_with_columns(values)
    return table.names if table and table.named else None


def as_array(matrix: object) -> Array:
    """A frame, a list of dicts, a sparse matrix or nested lists as a dense array."""
    if sparse.issparse(matrix):
        return sparse.csr_matrix(matrix).toarray()
    table = grid_with_columns(matrix)
    return table.matrix() if table else np.asarray(matrix)


def plain(values: Values) -> Values:
    return sparse.csr_matrix(values) if sparse.issparse(values) else np.asarray(values)
