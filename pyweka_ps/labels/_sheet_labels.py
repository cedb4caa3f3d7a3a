"""What people have put in a sheet's tags or label columns, without what a model has."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from .._errors import InputError, listed, warn
from .._read_options import ReadOptions
from .._table import Array
from ..columns import RawColumn
from ..io import IF_NO_HEADER, Sheet
from ._blanks import unticked_rows, with_blanks_read
from ._codebook import Codebook
from ._guesses import OF_LABELS, AddedColumns, checked_rows, guessed_cells
from ._label_columns import HOW_TO_NAME_TAGS, read_label_columns
from ._labels import Labels
from ._new_tags import refuse_tags_never_off, with_new_tags
from ._tag_columns import read_tag_columns
from ._tags import TagCells
from ._typed_tags import column_of_tags


class SheetLabels(NamedTuple):
    labels: Labels
    is_checked: Array  # For each row, whether a person has marked it so.
    guessed: Array  # For each cell of the columns, whether it is still a model's.
    cut: TagCells | None  # How the cells were cut, if they list tags.
    how: str  # For the account of the reading.
    # For each label that came late, the rows in which it is unknown for that.
    unchecked: Mapping[int, Array] = MappingProxyType({})


def read_sheet_tags(
    sheet: Sheet,
    indices: Sequence[int],
    records: Array,
    options: ReadOptions,
    known: Collection[str],
    is_to_be_filled: bool,
    codebook: Codebook | None,
    new_tags: Sequence[str],
) -> SheetLabels:
    """``records`` numbers the rows, and ``known`` is the tags of training if these rows test."""
    separator = options.tag_separator
    guessed = guessed_cells(sheet, indices, True, separator, codebook)
    columns = [column_of_tags(sheet, index) for index in indices]
    columns, blank = _without_guesses(columns, guessed, options.blank, is_to_be_filled)
    target = columns[0].name if len(columns) == 1 else OF_LABELS
    is_checked = checked_rows(sheet, columns[0].name) | checked_rows(sheet, target)
    columns[0] = _with_checked_blanks(sheet, columns[0], is_checked, "[]")
    is_filled = is_to_be_filled or guessed is not None or bool(is_checked.any())
    labels, cut = read_tag_columns(columns, records, separator, blank, known, is_filled, codebook)
    labels = codebook.applied(labels, adds_tags=True) if codebook else labels
    unchecked: dict[int, Array] = {}
    if not options.merge_by:
        added = AddedColumns.beside(target)
        labels, unchecked = with_new_tags(sheet, added, labels, is_checked, new_tags, codebook)
        if not (is_to_be_filled or known):
            refuse_tags_never_off(labels, unchecked, added)
    how = cut.described() if cut else "each name with a value"
    return SheetLabels(labels, is_checked, _or_none(guessed, columns), cut, how, unchecked)


def read_sheet_labels(
    sheet: Sheet, indices: Sequence[int], options: ReadOptions, is_to_be_filled: bool
) -> SheetLabels:
    names = [sheet.names[index] for index in indices]
    if twice := [first for own, first in sheet.repeats.items() if {own, first} & set(names)]:
        raise InputError(
            f"more than one column is named {listed(dict.fromkeys(twice))}, and a label needs a "
            f"name of its own. Rename one. {HOW_TO_NAME_TAGS} {IF_NO_HEADER}"
        )
    if not indices:
        none = np.zeros((len(sheet.rows), 0), dtype=bool)
        return SheetLabels(Labels((), none), np.zeros(len(none), bool), none, None, "")
    guessed = guessed_cells(sheet, indices, False, None)
    columns = [*map(sheet.column, indices)]
    columns, blank = _without_guesses(columns, guessed, options.blank, is_to_be_filled)
    is_checked = checked_rows(sheet, OF_LABELS)
    columns = [_with_checked_blanks(sheet, column, is_checked, "") for column in columns]
    labels = read_label_columns(columns)
    is_unticked = unticked_rows(labels, is_checked, columns[0].origin, options.blank)
    labels = with_blanks_read(labels, columns, blank, is_checked).hiding(np.c_[is_unticked])
    return SheetLabels(labels, is_checked, _or_none(guessed, columns), None, "")


def _or_none(guessed: Array | None, columns: Sequence[RawColumn]) -> Array:
    return np.zeros((len(columns[0].cells), len(columns)), bool) if guessed is None else guessed


def _without_guesses(
    columns: list[RawColumn], guessed: Array | None, blank: str | None, is_to_be_filled: bool
) -> tuple[list[RawColumn], str | None]:
    """The columns as they were before a model filled them, and what an empty cell then means."""
    if guessed is None:
        return columns, blank or ("unknown" if is_to_be_filled else None)
    if guessed.any() and not is_to_be_filled:
        warn(f"A model filled {guessed.any(axis=1).sum()} rows. Its guesses count as unknown.")
    unknown = "?" if str(blank).lower() == "no" else ""
    pairs = zip(columns, guessed.T, strict=True)
    return [_with_text(column, is_guess, unknown) for column, is_guess in pairs], blank or "unknown"


def _with_checked_blanks(
    sheet: Sheet, column: RawColumn, is_checked: Array, text: str
) -> RawColumn:
    """With this text in the checked rows' empty cells. A null is empty as typed, and a ? is not."""
    if not is_checked.any():
        return column
    is_empty = [not cell.strip() for cell in sheet.typed(column.position)]
    return _with_text(column, is_checked & is_empty, text)


def _with_text(column: RawColumn, rows: Array, text: str) -> RawColumn:
    pairs = zip(column.cells, rows.tolist(), strict=True)
    return replace(column, cells=[text if is_chosen else cell for cell, is_chosen in pairs])
