"""Ordinary arrays that remember their columns for as long as only rows are picked."""

from typing import Any

import numpy as np
from scipy import sparse

from .._table import Array, Header
from ._frames import frame_names, is_frame


def _picks_rows(key: Any) -> bool:
    if not isinstance(key, tuple):
        return True
    every_column = (slice(None), Ellipsis)
    return len(key) == 2 and isinstance(key[1], slice | type(...)) and key[1] in every_column


class HeadedArray(np.ndarray[Any, Any]):
    header: Header | None = None

    def _same_columns(self, result: Any) -> Any:
        if isinstance(result, HeadedArray) and result.shape[1:] == self.shape[1:]:
            result.header = self.header
        return result

    def __getitem__(self, key: Any) -> Any:
        result = super().__getitem__(key)
        return self._same_columns(result) if _picks_rows(key) else result

    def take(self, indices: Any, axis: Any = None, *args: Any, **kwargs: Any) -> Any:  # type: ignore[override, unused-ignore]
        result = super().take(indices, axis, *args, **kwargs)
        return self._same_columns(result) if axis == 0 else result

    def copy(self, order: Any = "C") -> Any:
        return self._same_columns(super().copy(order))

    def __deepcopy__(self, memo: Any) -> Any:
        return self.copy()

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        # Computed values are no longer these columns.
        plain = array.view(np.ndarray)
        return plain[()] if plain.ndim == 0 else plain

    def __reduce_ex__(self, protocol: Any) -> Any:
        return with_header, (np.asarray(self), self.header)

    def __repr__(self) -> str:
        return repr(np.asarray(self))


class HeadedMatrix(sparse.csr_matrix):
    header: Header | None = None

    def __getitem__(self, key: Any) -> Any:
        result = super().__getitem__(key)
        return with_header(result, self.header) if _picks_rows(key) else result

    def copy(self) -> Any:
        return with_header(super().copy(), self.header)

    def toarray(self, order: Any = None, out: Any = None) -> Any:
        return with_header(super().toarray(order, out), self.header)


def with_header(values: Any, header: Header | None) -> Any:
    headed = HeadedMatrix(values) if sparse.issparse(values) else values.view(HeadedArray)
    headed.header = header
    return headed


def header_of(values: Any) -> Header | None:
    return values.header if isinstance(values, HeadedArray | HeadedMatrix) else None


def column_names(values: Any) -> list[str] | None:
    """The names of a DataFrame's or a loaded matrix's columns, if it has any."""
    if is_frame(values):
        return frame_names(values)
    header = header_of(values)
    return None if header is None else [column.name for column in header]


def as_array(matrix: Any) -> Array:
    """A DataFrame, a sparse matrix or nested lists as a dense array."""
    if hasattr(matrix, "to_numpy"):
        return matrix.to_numpy(dtype=float, na_value=np.nan)
    return np.asarray(matrix.toarray() if sparse.issparse(matrix) else matrix)


def plain(values: Any) -> Any:
    return sparse.csr_matrix(values) if sparse.issparse(values) else np.asarray(values)
