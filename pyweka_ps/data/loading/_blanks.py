"""What an empty cell among the tags or labels means: "no", or that nobody has said."""

from collections.abc import Sequence

import numpy as np

from ..._errors import InputError
from ..._table import Array
from .._options import option
from ..columns import RawColumn
from ..formats import Sheet

_SHORTEST_BLOCK = 24
_BY_CHANCE = 0.001  # A block that shuffled rows would give less often than this is no accident.


def untagged_rows(column: RawColumn, blank: str | None, is_filled: bool) -> Array:
    """Which rows have unknown tags because their cell in the column of tags is empty.

    In a sheet that a model fills or has filled, [] always means no tags.
    """
    is_empty = _empty_cells(column.cells)
    if not (is_empty.any() or is_filled):  # Whatever wrote it has no other way to say "untagged".
        is_empty = np.array([cell == "[]" for cell in column.cells], dtype=bool)
    if blank is None and (sign := _sign_of_untagged_rows(is_empty, column.origin.lines)):
        raise InputError(
            f"column '{column.name}' is empty in {sign}. Say what that means with "
            f"{option('blank')}: unknown if nobody has tagged those rows yet, or no if they have "
            "no tags."
        )
    return is_empty & (str(blank).lower() == "unknown")


def _sign_of_untagged_rows(is_empty: Array, lines: Sequence[int]) -> str:
    n_rows, n_empty = len(is_empty), int(is_empty.sum())
    if 2 * n_empty > n_rows:
        return f"{n_empty:,} of {n_rows:,} rows"
    starts, ends = np.flatnonzero(np.diff(np.r_[False, is_empty, False])).reshape(-1, 2).T
    if not n_empty or (size := int((ends - starts).max())) < _SHORTEST_BLOCK:
        return ""
    share_elsewhere = (n_empty - size + 1) / (n_rows - size + 2)
    if n_rows * share_elsewhere**size > _BY_CHANCE:
        return ""
    start = starts[(ends - starts).argmax()]
    return f"all {size:,} rows from line {lines[start]} to line {lines[start + size - 1]}"


def with_blanks_read(Y: Array, sheet: Sheet, columns: Sequence[int], blank: str | None) -> Array:
    """``Y`` is the label columns as they were read, with NaN for an empty cell."""
    is_empty = np.zeros(Y.shape, dtype=bool)
    for place in np.flatnonzero(np.isnan(Y).any(axis=0)).tolist():
        is_empty[:, place] = _empty_cells(sheet.columns[columns[place]])
    n_on, n_off, n_empty = (Y == 1).sum(axis=0), (Y == 0).sum(axis=0), is_empty.sum(axis=0)
    # A few stray zeros do not make a sheet in which people write "no".
    is_of_ticks = 4 * n_off.sum() < n_on.sum() and 2 * n_off.sum() < n_empty.sum()
    if blank is None:
        if len(ticked := np.flatnonzero((n_empty > 0) & (n_on > 0) & ((n_off == 0) | is_of_ticks))):
            almost = "almost " if n_off[ticked[0]] else ""
            raise InputError(
                f"the label column '{sheet.names[columns[ticked[0]]]}' holds {almost}only ticks "
                f"and empty cells. Say what an empty cell means with {option('blank')}: no if "
                "every row has been tagged, or unknown if some have not."
            )
        return Y
    if blank.lower() == "no":
        return np.where(is_empty, 0, Y)
    # Among ticks, a row with any mark has been tagged, so its empty cells are off.
    return np.where(is_of_ticks & is_empty & ~np.isnan(Y).all(axis=1, keepdims=True), 0, Y)


def _empty_cells(cells: Sequence[str]) -> Array:
    return np.array([not cell for cell in cells], dtype=bool)
