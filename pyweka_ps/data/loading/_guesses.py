"""The cells that a model has filled in a sheet, which must never pass for a person's.

The column NAME_filled_by_model repeats what was written, so that a person's correction shows. NAME
is the column of tags, or "labels". For label columns, the record is a JSON list of the labels that
are on if the whole row was filled, and otherwise a JSON object of the filled cells.
"""

import json
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..._errors import InputError
from ..._table import Array
from .._labels import label_value
from .._options import spelled_out
from ..columns import NOT_AVAILABLE
from ..formats import Sheet

OF_LABELS = "labels"
_RECORD = "_filled_by_model"
_AROUND_TAGS = r"""[;,|\n\[\]"'<>]"""


class AddedColumns(NamedTuple):
    record: str
    confidence: str
    suggested: str

    @staticmethod
    def beside(target: str) -> "AddedColumns":
        return AddedColumns(target + _RECORD, f"{target}_confidence", f"{target}_suggested")


def added_places(names: Sequence[str]) -> list[int]:
    """Where the columns stand that a model has added, for any target."""
    added = {each for target in _targets(names) for each in AddedColumns.beside(target)}
    return [place for place, name in enumerate(names) if name.lower() in added]


def place_of(name: str, names: Sequence[str]) -> int | None:
    return next((place for place, own in enumerate(names) if own.lower() == name.lower()), None)


def guessed_cells(
    sheet: Sheet, columns: Sequence[int], lists_tags: bool, separator: str | None
) -> Array | None:
    """Which cells of these columns are still a model's. None if no model has filled them."""
    for target in _targets(sheet.names):
        if target != OF_LABELS and place_of(target, sheet.names) is None:
            raise InputError(
                f"column '{target}{_RECORD}' says what a model wrote in '{target}', and there is "
                "no such column. If you renamed that, rename this one alike."
            )
    target = sheet.names[columns[0]] if lists_tags else OF_LABELS
    if (place := place_of(target + _RECORD, sheet.names)) is None:
        return None
    guessed = np.zeros((len(sheet.lines), len(columns)), dtype=bool)
    cells = {sheet.names[column]: list(sheet.columns[column]) for column in columns}
    for row, record in enumerate(sheet.columns[place]):
        if record in ("", "?"):
            continue
        if lists_tags:
            guessed[row] = _tags_in(record, separator) == _tags_in(cells[target][row], separator)
            continue
        written = _written_labels(record, list(cells))
        if written is None:
            raise InputError(
                f"{sheet.column(place).place(record)} does not fit the label columns. Give the "
                "labels that were filled, under the names that they had then."
            )
        if _is_unchanged(written, {name: cells[name][row] for name in written}):
            guessed[row] = [name in written for name in cells]
    return guessed


def _targets(names: Sequence[str]) -> list[str]:
    return [name.lower().removesuffix(_RECORD) for name in names if name.lower().endswith(_RECORD)]


def _tags_in(cell: str, separator: str | None) -> set[str]:
    """Sorting a cell's tags or spelling their list anew is no correction."""
    text = cell.replace(spelled_out(separator), ";") if separator else cell
    return set(map(str.strip, re.split(_AROUND_TAGS, text))) - {""}


def _written_labels(record: str, names: list[str]) -> dict[str, int] | None:
    try:
        written = json.loads(record)
    except (ValueError, RecursionError):
        return None
    if not isinstance(written, list | dict) or not all(name in names for name in written):
        return None
    return written if isinstance(written, dict) else {n: int(n in written) for n in names}


def _is_unchanged(written: dict[str, int], cells: dict[str, str]) -> bool:
    """Emptying a cell asks for a new guess. Among ticks, where off is empty, it is a correction."""
    values = {name: label_value(cell) for name, cell in cells.items()}
    is_ticked = 0 not in values.values()
    return all(
        values[name] == value
        or (cell.lower() in NOT_AVAILABLE and not (is_ticked and value and 0 in written.values()))
        for (name, value), cell in zip(written.items(), cells.values(), strict=True)
    )
