"""Leaving out the columns whose values the blank rows cannot share with the tagged ones."""

from typing import NamedTuple

import numpy as np
from scipy.stats import hypergeom

from .._errors import InputError, listed, warn
from .._table import Array, Column
from ..data import Dataset, features_of, with_header
from ..encoding import Copies

_NEARLY_ALL = 0.9
_FAR_MORE = 5
_RISK = 0.05
_FEWEST_ROWS = 10

_CONSTANT = (
    "the untagged rows have hardly anything there, or all the same, so it may come from the tagging"
)
_APART = "the untagged rows have values there that no tagged row has"
_COUNTER = "it only numbers the rows"


class Usable(NamedTuple):
    to_learn: Dataset
    # With the columns that are left out only because the rows differ in them, as in a date.
    to_compare: Dataset


def usable_columns(data: Dataset, is_tagged: Array) -> Usable:
    """Learning from the others would promise what the blank rows cannot get."""
    table, reasons = features_of(data), dict[int, str]()
    main_text = Copies(table).main_text
    for place, column in enumerate(() if is_tagged.all() else table.header):
        if reason := _reason_to_leave_out(
            column, table.cells(place), is_tagged, place == main_text
        ):
            reasons[place] = reason
    if len(reasons) == len(table.header):
        if np.isnan(table.take(~is_tagged).dense()).all(axis=1).mean() >= _NEARLY_ALL:
            raise InputError(
                f"The untagged rows are empty in {listed(table.names)}. Fill that in first."
            )
        return Usable(data, data)  # They are all that there is to learn from.
    for reason in dict.fromkeys(reasons.values()):
        names = (table.names[place] for place in reasons if reasons[place] == reason)
        warn(f"Left out {listed(names)}: {reason}.")

    def without(places: list[int]) -> Dataset:
        kept = table.select([place for place in range(len(table.header)) if place not in places])
        return Dataset(data.name, with_header(kept.values, kept.header), data.Y)

    return Usable(without([*reasons]), without([n for n in reasons if reasons[n] != _APART]))


def _reason_to_leave_out(column: Column, cells: Array, is_tagged: Array, is_main: bool) -> str:
    cells = np.where(np.isnan(cells), np.inf, cells)  # So that missing is a value like another.
    if _has_a_placeholder(column, cells, is_tagged, is_main):
        return _CONSTANT
    if column.kind == "numeric" and _counts_rows(cells):
        return _COUNTER
    return _APART if column.kind != "string" and _lies_apart(column, cells, is_tagged) else ""


def _has_a_placeholder(column: Column, cells: Array, is_tagged: Array, is_main: bool) -> bool:
    """Whether nearly all blank rows have one value, as a formula of the tags or a note gives."""
    values, counts = np.unique(cells[~is_tagged], return_counts=True)
    usual = values[counts.argmax()]
    # It is a stock answer, or people have tagged most rows and skipped those with no answer.
    if is_main and (usual != np.inf or is_tagged.mean() > 0.5):
        return False
    here, elsewhere = (np.mean(cells[rows] != usual) for rows in (is_tagged, ~is_tagged))
    if elsewhere > min(1 - _NEARLY_ALL, here / _FAR_MORE):
        return False
    rows = np.arange(len(cells))
    if usual != np.inf and (usual, column.kind) != (0, "numeric"):
        # Any one row has some value, so it is no evidence.
        rows = np.delete(rows, np.argmax(~is_tagged & (cells == usual)))
    return _is_beyond_chance(cells[rows] == usual, ~is_tagged[rows])


def _lies_apart(column: Column, cells: Array, is_tagged: Array) -> bool:
    """Whether nearly all blank rows have a new category, or lie beyond the tagged rows' range."""
    given = cells[is_tagged & (cells < np.inf)]
    values = np.unique(given)
    if column.kind == "nominal":
        if len(values) > len(given) / _FAR_MORE:  # Of so many, new ones come by chance.
            return False
        is_new = ~np.isin(cells, values)
    else:
        is_new = (cells < values.min(initial=np.inf)) | (cells > values.max(initial=-np.inf))
    is_new &= cells < np.inf
    is_apart = is_new[~is_tagged].mean() >= _NEARLY_ALL
    return bool(is_apart and is_new.sum() >= _FEWEST_ROWS)


def _is_beyond_chance(flags: Array, is_inside: Array) -> bool:
    """Whether the flag is commoner inside, by Fisher's exact test."""
    n_inside = flags[is_inside].sum()
    return bool(hypergeom.sf(n_inside - 1, len(flags), flags.sum(), is_inside.sum()) <= _RISK)


def _counts_rows(cells: Array) -> bool:
    """Whole numbers that never repeat, and have few gaps."""
    if len(cells) < _FEWEST_ROWS or np.isinf(cells).any() or (cells % 1).any():
        return False
    return len(np.unique(cells)) == len(cells) > np.ptp(cells) / 2
