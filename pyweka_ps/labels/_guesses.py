"""The cells that a model has filled in a sheet, which must never pass for a person's.

The column NAME_filled_by_model repeats what was written, so that a person's correction shows. NAME
is the column of tags, or "labels" for several columns, whose record is a JSON object of the filled
cells. A person who agrees with a guess says so in NAME_checked, and NAME_sample marks the rows that
were drawn at random for them to check. NAME_row_key ties these columns to their rows.
"""

import json
import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from .._errors import InputError
from .._read_options import spelled_out
from .._table import UNKNOWN, Array
from ..columns import NOT_AVAILABLE, label_value, number_of, shortened
from ..io import Sheet
from ._codebook import Codebook
from ._label_columns import ticks_of
from ._tag_separators import without_entities
from ._typed_tags import column_of_tags

OF_LABELS = "labels"
DRAWN, MEASURED = "x", "done"  # A sampled row, before and after a run has measured on it.
_RECORD, _CHECKED = "_filled_by_model", "_checked"
SCORE, UNCHECKED = "_score_of_", "_unchecked_for_"  # There is such a column for each of some tags.
_AROUND_WORDS = r"""^(?:(?:frozen)?set|array)\(|np\.\w+\(|dtype=\S+|[;,|\s\[\]{}()"'<>]"""


class AddedColumns(NamedTuple):
    record: str
    confidence: str
    suggested: str
    sample: str
    key: str
    checked: str

    @staticmethod
    def beside(target: str) -> "AddedColumns":
        endings = _RECORD, "_confidence", "_suggested", "_sample", "_row_key", _CHECKED
        return AddedColumns(*(target + ending for ending in endings))

    def for_tag(self, kind: str, tag: str) -> str:
        return self.record[: -len(_RECORD)] + kind + tag

    def by_tag(self, kind: str, names: Sequence[str]) -> dict[str, str]:
        """Those of the names that are columns of this kind."""
        start = self.for_tag(kind, "")
        return {
            name[len(start) :]: name for name in names if name.lower().startswith(start.lower())
        }

    def with_those_of_tags(self, names: Sequence[str]) -> list[str]:
        return [*self, *self.by_tag(SCORE, names).values(), *self.by_tag(UNCHECKED, names).values()]


def added_places(names: Sequence[str], tags: Sequence[str] = ()) -> list[int]:
    """Where the columns stand that a model has added, for any target.

    A person may add the one for checked rows, beside label columns or these columns of tags.
    """
    of_targets = map(AddedColumns.beside, targets_in(names))
    added = {name.lower() for each in of_targets for name in each.with_those_of_tags(names)}
    added |= {target.lower() + _CHECKED for target in (OF_LABELS, *tags)}
    return [place for place, name in enumerate(names) if name.lower() in added]


def checked_rows(sheet: Sheet, target: str) -> Array:
    return marked_rows(sheet, target + _CHECKED)


def sample_marks(sheet: Sheet, name: str) -> Array:
    """For each row DRAWN, MEASURED or nothing."""
    place, marks = sheet.index_of(name), np.full(len(sheet.lines), "", dtype=object)
    if place is not None:
        marks[marked_rows(sheet, name, besides=MEASURED)] = DRAWN
        marks[[cell.lower() == MEASURED for cell in sheet.cells(place)]] = MEASURED
    return marks


def marked_rows(sheet: Sheet, name: str, besides: str = "") -> Array:
    """The rows with a yes in this column, if the sheet has it. ``besides`` may stand there too."""
    if (place := sheet.index_of(name)) is None:
        return np.zeros(len(sheet.lines), dtype=bool)
    cells = list(sheet.cells(place))
    unmarked = NOT_AVAILABLE | {besides}
    values = {c: 0 if c.lower() in unmarked else label_value(c) for c in dict.fromkeys(cells)}
    if unclear := [cell for cell, value in values.items() if value is None]:
        raise InputError(
            f"{sheet.column(place).place(unclear[0])} is neither yes nor no. Write x, or leave the "
            "cell empty. If the column is your own, rename it."
        )
    return np.array([values[cell] == 1 for cell in cells], dtype=bool)


def guessed_cells(
    sheet: Sheet,
    columns: Sequence[int],
    lists_tags: bool,
    separator: str | None,
    codebook: Codebook | None = None,
) -> Array | None:
    """Which cells of these columns are still a model's. None if no model has filled them."""
    for target in targets_in(sheet.names):
        if target != OF_LABELS and sheet.index_of(target) is None:
            raise InputError(
                f"column '{target}{_RECORD}' says what a model wrote in '{target}', and there is "
                "no such column. If you renamed that, rename this one alike."
            )
    names = [sheet.names[column] for column in columns]
    targets = names if lists_tags else [OF_LABELS]
    if lists_tags and any(
        name in filled for filled in filled_labels(sheet).values() for name in names
    ):
        targets = [OF_LABELS]
        guessed = np.tile(np.c_[_guessed_slots(sheet, columns, separator, codebook)], len(columns))
    elif all(sheet.index_of(target + _RECORD) is None for target in targets):
        return None
    elif lists_tags:
        guessed = np.column_stack(
            [_guessed_tags(sheet, column, separator, codebook) for column in columns]
        )
    else:
        guessed = _guessed_labels(sheet, columns)
    for own, column in zip(guessed.T, columns, strict=True):
        own[:] = own[np.searchsorted(sheet.rows, sheet.rows_of(column))]  # As merged, with its top.
    is_checked = np.column_stack([checked_rows(sheet, target) for target in targets])
    return guessed & ~is_checked & ~np.c_[checked_rows(sheet, names[0]) & lists_tags]


def _guessed_tags(
    sheet: Sheet, column: int, separator: str | None, codebook: Codebook | None
) -> Array:
    if (place := sheet.index_of(sheet.names[column] + _RECORD)) is None:
        return np.zeros(len(sheet.rows), dtype=bool)
    return _are_as_written(
        sheet.cells(place), column_of_tags(sheet, column).cells, separator, codebook
    )


def _guessed_slots(
    sheet: Sheet, columns: Sequence[int], separator: str | None, codebook: Codebook | None
) -> Array:
    """Of columns with a tag each. To change one of a row's cells is to vouch for the others."""
    filled = filled_labels(sheet)
    places = {*columns, *(sheet.names.index(name) for name in {*chain(*filled.values())})}
    rows = zip(*(column_of_tags(sheet, place).cells for place in places), strict=True)
    cells = [" ".join(cell for cell in row if cell.lower() not in UNKNOWN) for row in rows]
    records = [tags_on_record(filled.get(row, {})) for row in range(len(cells))]
    return _are_as_written(records, cells, separator, codebook)


def _are_as_written(
    records: Sequence[str], cells: Sequence[str], separator: str | None, codebook: Codebook | None
) -> Array:
    """Another spelling is no correction, unless it is another tag's, as 1.10 is beside 1.1."""
    names = [label.name for label in codebook.labels] if codebook else []
    distinct: set[str] = set()
    for texts in [names] if codebook else (records, cells):
        words = {word for text in set(texts) for word in _words_in(text, separator)}
        words = {word.casefold() for word in words} if codebook else words
        spellings = Counter(map(_plain_word, words))
        distinct |= {word for word in words if spellings[_plain_word(word)] > 1}

    def tags(text: str) -> tuple[str, ...]:
        return tags_in(text.casefold() if codebook else text, separator, distinct)

    pairs = zip(records, cells, strict=True)
    return np.array([r not in ("", "?") and tags(r) == tags(cell) for r, cell in pairs], dtype=bool)


def tags_on_record(filled: Mapping[str, int | str]) -> str:
    """The labels that a model turned on, or the tags that it wrote in several columns."""
    return " ".join(each if isinstance(each, str) else name * each for name, each in filled.items())


def _guessed_labels(sheet: Sheet, columns: Sequence[int]) -> Array:
    guessed = np.zeros((len(sheet.lines), len(columns)), dtype=bool)
    cells = {sheet.names[column]: list(sheet.cells(column)) for column in columns}
    ticks = {sheet.names[columns[n]]: w for n, w in ticks_of([*map(sheet.column, columns)]).items()}
    for row, filled in filled_labels(sheet).items():
        written = {name: value for name, value in filled.items() if name in cells}
        own = {n: "1" if cells[n][row].lower() == ticks.get(n) else cells[n][row] for n in written}
        if _is_unchanged(written, own):
            guessed[row] = [name in written for name in cells]
    return guessed


def filled_labels(sheet: Sheet) -> dict[int, dict[str, Any]]:
    """By row, what a model wrote in several columns: 0 or 1 for labels, or else tags."""
    place, names, by_row = sheet.index_of(OF_LABELS + _RECORD), set(sheet.names), {}
    has_own_column = sheet.index_of(OF_LABELS) is not None  # Its record is a cell's tags.
    for row, record in enumerate(() if place is None else sheet.cells(place)):
        if record in ("", "?") or (has_own_column and not record.startswith('{"')):
            continue
        with suppress(ValueError, RecursionError):
            by_row[row] = json.loads(record)
        if not (isinstance(by_row.get(row), dict) and by_row[row].keys() <= names):
            raise InputError(
                f"line {sheet.lines[row]}: '{shortened(record)}' in column '{OF_LABELS}{_RECORD}' "
                "does not fit the sheet's columns. If you renamed a label, rename it there too."
            )
    return by_row


def columns_with_guesses(sheet: Sheet) -> set[str]:
    targets = set(targets_in(sheet.names))
    of_labels = {name for filled in filled_labels(sheet).values() for name in filled}
    return of_labels | {name for name in sheet.names if name.lower() in targets}


def targets_in(names: Sequence[str]) -> list[str]:
    return [name.lower().removesuffix(_RECORD) for name in names if name.lower().endswith(_RECORD)]


def tags_in(cell: str, separator: str | None, distinct: Collection[str] = ()) -> tuple[str, ...]:
    """Their words. Sorting a cell's tags or spelling their list anew is no correction."""
    words = _words_in(cell, separator)
    return tuple(sorted(word if word in distinct else _plain_word(word) for word in words))


def _words_in(cell: str, separator: str | None) -> list[str]:
    text = cell.replace(spelled_out(separator), ";") if separator else cell
    return [*filter(None, re.split(_AROUND_WORDS, without_entities(text)))]


def _plain_word(word: str) -> str:
    """A program may make 3.0 of the tag 3, or 38.9 of 038.9, in one column and not in the other."""
    return word.casefold() if (number := number_of(word)) is None else str(number)


def _is_unchanged(written: dict[str, int], cells: dict[str, str]) -> bool:
    """Emptying a cell asks for a new guess. Among ticks, where off is empty, it is a correction."""
    values = {name: label_value(cell) for name, cell in cells.items()}
    is_ticked = 0 not in values.values()
    return all(
        values[name] == value
        or (cell.lower() in NOT_AVAILABLE and not (is_ticked and value and 0 in written.values()))
        for (name, value), cell in zip(written.items(), cells.values(), strict=True)
    )
