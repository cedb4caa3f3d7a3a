"""What an empty cell among the tags or labels means: "no", or that nobody has said."""

from collections.abc import Sequence

import numpy as np

from .._errors import InputError, note
from .._read_options import option
from .._table import Array
from ..columns import Origin, RawColumn, present
from ._labels import Labels
from ._lists import is_bracketed

_FEW_ROWS, _SMALL_SHARE = 10, 0.1  # Up to either, taking them for "no tags" does little harm.
_SHORTEST_BLOCK = 24
_BY_CHANCE = 0.001  # A block that shuffled rows would give less often than this is no accident.
_WHICH = (
    f"Say what that means with {option('blank')}: unknown if nobody has tagged those rows yet, or "
    "no if they have no tags."
)


def untagged_rows(column: RawColumn, blank: str | None, is_filled: bool) -> Array:
    """Which rows have unknown tags because their cell in the column of tags is empty.

    [] means no tags. But a program that writes every cell as a list has no other way to say
    "untagged", so there it counts as empty, unless a model fills or has filled the sheet.
    """
    is_empty = _empty_cells(column.cells)
    if not (is_empty.any() or is_filled) and all(map(is_bracketed, present(column.cells))):
        is_empty = np.array([cell == "[]" for cell in column.cells], dtype=bool)
    if blank is not None:
        return is_empty & (blank.lower() == "unknown")
    n_rows, n_empty = len(is_empty), int(is_empty.sum())
    where = f"{n_empty:,} of {n_rows:,} rows"
    is_many = 2 * n_empty > n_rows or n_empty > max(_FEW_ROWS, _SMALL_SHARE * n_rows)
    if (in_blocks := _in_blocks(is_empty)).any() and 2 * n_empty <= n_rows:
        where = _first_block(in_blocks, column.origin)
    if is_many or in_blocks.any():
        raise InputError(f"column '{column.name}' is empty in {where}. {_WHICH}")
    if n_empty:
        note(
            f"Column '{column.name}' is empty in {where}, which count as having no tags. If nobody "
            f"has tagged them yet, give {option('blank')} as unknown."
        )
    return np.zeros(n_rows, dtype=bool)


def unticked_rows(labels: Labels, is_checked: Array, origin: Origin, blank: str | None) -> Array:
    """Which rows are untagged although their labels are off: a checkbox cannot be left empty."""
    is_off = labels.off.all(axis=1) & ~is_checked & (len(labels.header) > 1)
    in_blocks = _in_blocks(is_off)
    if blank is None and in_blocks.any():
        raise InputError(f"every label is off in {_first_block(in_blocks, origin)}. {_WHICH}")
    if str(blank).lower() != "unknown":
        return np.zeros(len(labels), dtype=bool)
    if in_blocks.any() or not labels.are_all_known:
        return in_blocks
    return is_off & (2 * is_off.sum() > len(labels))


def _in_blocks(is_empty: Array) -> Array:
    """Which rows are in an unbroken run of empty ones that chance would not give."""
    in_blocks, n_rows = np.zeros(len(is_empty), dtype=bool), len(is_empty)
    starts, ends = _runs(is_empty)
    sizes = ends - starts
    longest = sizes.max(initial=0)
    share_elsewhere = (is_empty.sum() - longest + 1) / (n_rows - longest + 2)
    is_block = (sizes >= _SHORTEST_BLOCK) & (n_rows * share_elsewhere**sizes <= _BY_CHANCE)
    for start, end in zip(starts[is_block], ends[is_block], strict=True):
        in_blocks[start:end] = True
    return in_blocks


def _first_block(in_blocks: Array, origin: Origin) -> str:
    start, end = _runs(in_blocks)[:, 0]
    return f"all {end - start:,} rows from {origin.where(start)} to {origin.where(end - 1)}"


def _runs(flags: Array) -> Array:
    """Where each run of true values starts, and where it ends."""
    return np.flatnonzero(np.diff(np.r_[False, flags, False])).reshape(-1, 2).T


def with_blanks_read(
    labels: Labels, columns: Sequence[RawColumn], blank: str | None, is_checked: Array
) -> Labels:
    """``labels`` have their empty cells unknown. In a row that was checked, such a cell is off."""
    if labels.are_all_known:
        return labels
    is_empty = np.zeros(labels.on.shape, dtype=bool)
    for place in np.flatnonzero(~labels.known.all(axis=0)).tolist():
        is_empty[:, place] = _empty_cells(columns[place].cells)
    n_on, n_off, n_empty = (cells.sum(axis=0) for cells in (labels.on, labels.off, is_empty))
    # A few stray zeros do not make a sheet in which people write "no".
    is_of_ticks = 4 * n_off.sum() < n_on.sum() and 2 * n_off.sum() < n_empty.sum()
    labels = labels.with_off(is_empty & np.c_[is_checked])
    if blank is None:
        if len(ticked := np.flatnonzero((n_empty > 0) & (n_on > 0) & ((n_off == 0) | is_of_ticks))):
            almost = "almost " if n_off[ticked[0]] else ""
            raise InputError(
                f"the label column '{columns[ticked[0]].name}' holds {almost}only ticks "
                f"and empty cells. Say what an empty cell means with {option('blank')}: no if "
                "every row has been tagged, or unknown if some have not."
            )
        return labels
    if blank.lower() == "no":
        return labels.with_off(is_empty)
    # Among ticks, a row with any mark has been tagged, so its empty cells are off.
    return labels.with_off(is_of_ticks & is_empty & np.c_[labels.is_tagged])


def _empty_cells(cells: Sequence[str]) -> Array:
    return np.array([not cell for cell in cells], dtype=bool)
