"""Keeping the columns that a model has added with their rows, whatever a person sorts.

A sort that takes in only some columns would leave a guess beside another row's record, where it
would pass for a person's tag. So each row has a key among the added columns. Its letter says
what the row was in that run. Then come checksums of a few of its cells that were learned from.
"""

import json
import re
import zlib
from collections import ChainMap, Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from .._errors import InputError, note
from .._table import Array
from ..columns import is_date, label_value, moment_of, number_of, tidy
from ..io import Sheet
from ._guesses import (
    OF_LABELS,
    AddedColumns,
    added_places,
    checked_rows,
    filled_labels,
    tags_in,
    tags_on_record,
    targets_in,
)
from ._typed_tags import column_of_tags

_MOST_PARTS, _NEARLY_ALL = 6, 0.9
_MOST_SWAPPED = 3  # So many rows may have traded values by being edited.
_FILLED = "m"
_OF_A_PERSON = "kcrstu"  # For each state of History.revised, without a mark and with one.
UNREVISED, REVISED, REVISED_BEFORE_SAMPLE = range(3)
_Key = tuple[str, ...]


class History(NamedTuple):
    """For each row, what a person has done to it."""

    has_mark: Array  # In the column of checked rows.
    revised: (
        Array  # Whether they chose to take it over from the model, so that it is no random row.
    )

    @staticmethod
    def at_last_run(sheet: Sheet, added: AddedColumns) -> "History":
        place = sheet.index_of(added.key)
        keys = [""] * len(sheet.rows) if place is None else sheet.cells(place)
        states = np.array([max(_OF_A_PERSON.find(key[:1]), 0) for key in keys], dtype=int)
        return History(states % 2 == 1, states // 2)


def rows_answered_last(sheet: Sheet, added: AddedColumns) -> Array:
    """Those that the last run filled, or made suggestions for."""
    if (place := sheet.index_of(added.confidence)) is None:
        return np.zeros(len(sheet.rows), dtype=bool)
    return np.array([cell not in ("", "?") for cell in sheet.cells(place)], dtype=bool)


def row_keys(
    sheet: Sheet, choices: Sequence[list[int]], with_records: Collection[int], history: History
) -> list[str]:
    """From as few columns as tell nearly all rows apart, and from the first choice if they can."""
    parts, n_distinct = list[list[str]](), 0
    for index in chain(*(sorted(c, key=lambda n: -len(set(sheet.typed(n)))) for c in choices)):
        sums = _checksums(sheet, index)
        if (count := len(set(zip(*parts, sums, strict=True)))) > n_distinct:
            parts, n_distinct = [*parts, sums], count
        if n_distinct >= _NEARLY_ALL * len(sheet.rows) or len(parts) == _MOST_PARTS:
            break
    keys = enumerate(map(".".join, zip(*parts, strict=True)))
    letters = [_OF_A_PERSON[state] for state in history.has_mark + 2 * history.revised]
    return [(_FILLED if row in with_records else letters[row]) + key for row, key in keys]


def _checksums(sheet: Sheet, index: int) -> list[str]:
    """They survive what saving does to a cell's spaces, quotes, last digits or order of dates."""

    def checksum(cell: str) -> str:
        if (number := number_of(cell)) is not None:
            plain = f"{number:.6g}"
        elif is_date(cell) and (day := moment_of(cell, "dmy") or moment_of(cell, "mdy")):
            plain = str((day.year, *sorted((day.month, day.day))))
        else:
            plain = re.sub(r"[\W_]", "", cell.lower())
        return f"{zlib.crc32(plain.encode(errors='replace')) >> 8:06x}"

    cells = tidy(sheet.typed(index))
    by_cell = {cell: checksum(cell) for cell in set(cells)}
    return [by_cell[cell] for cell in cells]


def with_added_columns_in_place(sheet: Sheet, separator: str | None) -> Sheet:
    """A view in which each row has its own cells of them."""
    for target in targets_in(sheet.names):
        added = AddedColumns.beside(target)
        if sheet.index_of(added.key) is None:
            continue
        # A sort can leave keys beside a row that is otherwise empty.
        below = np.arange(sheet.rows[0], len(sheet.grid.lines))
        keys, records = (_filled_cells(sheet, name, below) for name in (added.key, added.record))
        if strays := [row for row in records if keys.get(row, _FILLED)[0] != _FILLED]:
            line = sheet.grid.lines[strays[0]]
            raise _sorted_apart(added, f"the record on line {line} has left its key")
        written = {row: tuple(key[1:].split(".")) for row, key in keys.items()}
        own = _own_keys(sheet, written, added.key)
        # The later parts may be of a column that the sort left out.
        if _n_moved(written, own, _MOST_PARTS) or _n_moved(written, own, 1) > _MOST_SWAPPED:
            rows = _matched_rows(sheet, target, written, own, records, separator)
            own_names = added.with_those_of_tags(sheet.names)
            moved = (sheet.index_of(name) for name in own_names if name != added.checked)
            sources = {index: rows for index in moved if index is not None}
            sheet = replace(sheet, sources={**sheet.sources, **sources})
            note(f"The rows were sorted without '{added.record}', so it is matched to them by key.")
    return sheet


def _n_moved(written: Mapping[int, _Key], own: Mapping[int, _Key], n_parts: int) -> int:
    """How many keys stand beside the wrong row, while theirs is in the sheet."""
    written, own = ({row: key[:n_parts] for row, key in each.items()} for each in (written, own))
    unmatched = {key for row, key in own.items() if written.get(row) != key}
    return sum(key in unmatched for row, key in written.items() if own.get(row) != key)


def _filled_cells(sheet: Sheet, name: str, rows: Array) -> dict[int, str]:
    cells = tidy(sheet.grid.typed(sheet.places[sheet.index_of(name) or 0], rows))
    return {row: cell for row, cell in zip(rows.tolist(), cells, strict=True) if cell}


def _sorted_apart(added: AddedColumns, sign: str) -> InputError:
    return InputError(
        f"'{added.record}' was sorted apart from other columns, and {sign}, so a model's guesses "
        "cannot be told from your tags. Undo that sort, and sort all columns together."
    )


def _own_keys(sheet: Sheet, written: Mapping[int, _Key], name: str) -> dict[int, _Key]:
    """By the grid's row. Each part is from the column that fits it best, whatever its name."""
    rows, added, parts = sheet.rows.tolist(), added_places(sheet.names), []
    for part in range(min(map(len, written.values()), default=0)):
        wanted, best, most = Counter(key[part] for key in written.values()), list[str](), (0, 0)
        for index in (n for n in range(len(sheet.names)) if n not in added):
            sums = _checksums(sheet, index)
            pairs = zip(rows, sums, strict=True)
            n_in_place = sum(row in written and written[row][part] == own for row, own in pairs)
            if sum(fit := ((Counter(sums) & wanted).total(), n_in_place)) > sum(most):
                best, most = sums, fit
            if n_in_place == len(written):
                break
        if 2 * most[0] < min(len(written), len(rows)):
            raise InputError(
                f"column '{name}' no longer fits the rows, so a model's guesses cannot be told "
                "from your tags. If you changed a whole column, and sorted nothing apart from this "
                "one, delete this one."
            )
        parts.append(best)
    return dict(zip(rows, zip(*parts, strict=True), strict=False))


def _matched_rows(
    sheet: Sheet,
    target: str,
    written: Mapping[int, _Key],
    own: Mapping[int, _Key],
    records: Mapping[int, str],
    separator: str | None,
) -> Array:
    """For each row, the grid's row that has its key. Among equal keys, its tags decide."""
    added = AddedColumns.beside(target)
    if checked_rows(sheet, target).any():
        raise _sorted_apart(added, f"'{added.checked}' has marks")
    tags = dict(zip(own, _tags_by_row(sheet, target, separator), strict=True))
    guesses = {at: tags_in(_tags_written(record), separator) for at, record in records.items()}
    waiting: dict[_Key, dict[tuple[str, ...], list[int]]] = defaultdict(lambda: defaultdict(list))
    for row, key in own.items():
        waiting[key][tags[row]].append(row)
    source_of = {
        rows.pop(): at
        for at in guesses
        if at in written and (rows := waiting[written[at]][guesses[at]])
    }
    if sum(tags.get(at) == guess for at, guess in guesses.items()) > len(source_of):
        raise _sorted_apart(added, "the tags seem to have left their rows with it")
    left = {key: [*chain(*by_tags.values())] for key, by_tags in waiting.items()}
    unsure = []
    for at in sorted(written.keys() - source_of.values(), key=lambda at: (at not in records, at)):
        if (rows := left.get(written[at], [])) and (at not in records or len(rows) == 1):
            source_of[rows.pop()] = at
        else:
            unsure.append(at)
    # A key with no row is that of a deleted one, if every row has found its own.
    if unsure and (len(source_of) < len(own) or any(written[at] in left for at in unsure)):
        line = sheet.grid.lines[unsure[0]]
        raise _sorted_apart(added, f"the key on line {line} fits no single row")
    spare = (row for row in range(sheet.rows[0], len(sheet.grid.lines)) if row not in written)
    return np.array([source_of[row] if row in source_of else next(spare) for row in own])


def _tags_written(record: str) -> str:
    with suppress(ValueError, TypeError, AttributeError):  # Then it is the cell itself.
        return tags_on_record(json.loads(record))
    return record


def _tags_by_row(sheet: Sheet, target: str, separator: str | None) -> list[tuple[str, ...]]:
    written = {} if target != OF_LABELS else dict(ChainMap(*filled_labels(sheet).values()))
    if not written and (place := sheet.index_of(target)) is not None:
        return [tags_in(cell, separator) for cell in column_of_tags(sheet, place).cells]
    by_column = [
        column_of_tags(sheet, sheet.names.index(name)).cells
        if isinstance(value, str)
        else [name * (label_value(cell) == 1) for cell in sheet.cells(sheet.names.index(name))]
        for name, value in written.items()
    ]
    rows = zip([""] * len(sheet.rows), *by_column, strict=True)
    return [tags_in(" ".join(row), separator) for row in rows]
