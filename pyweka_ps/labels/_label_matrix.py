"""The matrix of labels: its type, its limit, and making it from each row's tags."""

from collections.abc import Collection, Sequence
from typing import TypeVar

import numpy as np

from .._errors import InputError
from .._table import Array, Header, binary_column

Tag = TypeVar("Tag", str, int)

MAX_LABEL_CELLS = 500_000_000
MOST_WIDE_LABEL_CELLS = 2_000_000


def label_type(shape: tuple[int, ...], has_gaps: bool) -> type:
    """A large matrix gets the smallest type in which no product of it with itself overflows."""
    if shape[0] * shape[1] <= MOST_WIDE_LABEL_CELLS:
        return float if has_gaps else int
    return np.float32 if has_gaps else np.int16 if max(shape) < 2**15 else np.int32


def tag_matrix(rows: Sequence[Collection[Tag] | None], tags: Sequence[Tag]) -> tuple[Array, Header]:
    """A label for each tag. None is a row whose tags are unknown."""
    check_label_cells(len(rows), len(tags))
    place = {tag: number for number, tag in enumerate(tags)}
    shape = len(rows), len(tags)
    Y: Array = np.zeros(shape, label_type(shape, None in rows))
    for row, own in enumerate(rows):
        if own is None:
            Y[row] = np.nan
        else:
            Y[row, [place[tag] for tag in own]] = 1
    return Y, tuple(binary_column(str(tag)) for tag in tags)


def check_label_cells(n_rows: int, n_labels: int) -> None:
    if n_rows * n_labels > MAX_LABEL_CELLS:
        raise InputError(
            f"{n_rows:,} rows times {n_labels:,} labels is past the limit of "
            f"{MAX_LABEL_CELLS:,}. Use fewer rows or labels."
        )
