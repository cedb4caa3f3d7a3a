"""A sheet's tags, whether they stand in one column, in several, or in a row each."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from .._errors import InputError, listed, warn
from .._read_options import option
from .._table import UNKNOWN, Array, Header, binary_column, numbered
from ..columns import ID_NAME, NumberCells, RawColumn
from ..io import Sheet
from ._blanks import untagged_rows
from ._label_matrix import tag_matrix
from ._tags import read_tags
from ._valued_tags import read_valued_tags

_NUMBERING = re.compile(r"[ ._]?\d+$")
_HARDLY_ANY = 0.05
_SHORTEST_TEXT = 20  # On average.


def read_tag_columns(
    sheet: Sheet,
    places: Sequence[int],
    records: Array,
    separator: str | None,
    blank: str | None,
    known: Collection[str],
    is_filled: bool,
) -> tuple[Array, Header]:
    """A row of Y for each record, with the tags of all its cells. ``records`` numbers the rows."""
    owners = np.tile(records, len(places))
    cells = [cell for place in places for cell in sheet.columns[place]]
    first = sheet.column(places[0])
    if len(owners) > records.max() + 1:  # Beside a tag, NA or null only pads a short row.
        has_tag = np.bincount(owners, [bool(c) and c.lower() not in UNKNOWN for c in cells]) > 0
        pairs = zip(cells, has_tag[owners], strict=True)
        cells = ["" if is_tagged and c.lower() in UNKNOWN else c for c, is_tagged in pairs]
    origin = replace(first.origin, lines=[*sheet.lines] * len(places))
    column = RawColumn(", ".join(sheet.names[place] for place in places), cells, origin)
    joined = [""] * (records.max() + 1)
    for owner, cell in zip(owners.tolist(), cells, strict=True):
        joined[owner] = joined[owner] or cell
    lines = np.array(sheet.lines)[np.unique(records, return_index=True)[1]].tolist()
    whole = RawColumn(column.name, joined, replace(origin, lines=lines))
    untagged = untagged_rows(whole, blank, is_filled)
    column.check_lengths()
    if valued := read_valued_tags(column, separator, known):
        Y = np.full((len(joined), len(valued[1])), np.nan, dtype=np.float32)
        is_said = np.array(
            [bool(cell) or not joined[n] for n, cell in zip(owners, cells, strict=True)]
        )
        np.fmax.at(Y, owners[is_said], valued[0][is_said])
        Y[untagged] = np.nan
        return Y, tuple(map(binary_column, valued[1]))
    by_cell, names = read_tags(column, separator, known)
    rows: list[list[str] | None] = [None if is_untagged else [] for is_untagged in untagged]
    for owner, tags in zip(owners.tolist(), by_cell, strict=True):
        so_far = rows[owner]
        rows[owner] = None if so_far is None or tags is None else so_far + tags
    return tag_matrix(rows, names)


def records_by(sheet: Sheet, key: int, shared: Sequence[int]) -> tuple[Array, Sheet]:
    """Each row's record, and the sheet with a row for each. An empty cell repeats the one above.

    The rows of a record must agree in the ``shared`` columns.
    """
    keys = list(sheet.columns[key])
    for row in range(len(keys)):
        if not keys[row] and (not row or any(sheet.columns[place][row] for place in shared)):
            raise InputError(f"line {sheet.lines[row]} has no '{sheet.names[key]}'. Give it one.")
        keys[row] = keys[row] or keys[row - 1]
    records = numbered(keys)
    firsts = np.unique(records, return_index=True)[1].tolist()
    columns, typed = (
        [[cells[row] for row in firsts] for cells in each] for each in (sheet.columns, sheet.typed)
    )
    for place in shared:
        for row, (record, cell) in enumerate(
            zip(records.tolist(), sheet.columns[place], strict=True)
        ):
            if not columns[place][record]:
                columns[place][record], typed[place][record] = cell, sheet.typed[place][row]
            elif cell not in ("", columns[place][record]):
                raise InputError(
                    f"{sheet.column(place).place(cell, row)} differs from line "
                    f"{sheet.lines[firsts[record]]}, which has the same '{sheet.names[key]}'. Make "
                    "them alike, or leave the column out with --ignore."
                )
    lines = [sheet.lines[row] for row in firsts]
    return records, replace(sheet, columns=columns, typed=typed, lines=lines)


def warn_of_a_row_for_each_tag(sheet: Sheet, Y: Array, tags: Sequence[int]) -> None:
    """Then no row has two tags, and the rows of one record never have the same tag.

    Those rows share an id, a text, or all their other cells. Or they are empty but for the tag.
    """
    others = [place for place in range(len(sheet.names)) if place not in tags]
    if (Y == 1).sum(axis=1).max() > 1 or not others:
        return
    labels = (Y == 1).argmax(axis=1).tolist()
    keys: list[tuple[int, Sequence[object]]] = [
        (place, sheet.columns[place]) for place in others if _may_be_a_key(sheet, place)
    ]
    if not any(isinstance(sheet.columns[place], NumberCells) for place in others):
        rows = list(zip(*(sheet.columns[place] for place in others), strict=True))
        for row in range(1, len(rows)):
            rows[row] = rows[row] if any(rows[row]) else rows[row - 1]
        keys.append((others[0], rows))
    for place, cells in keys:
        given = [(cell, label) for cell, label in zip(cells, labels, strict=True) if cell]
        n_repeats = len(given) - len({cell for cell, _ in given})
        if n_repeats > 1 and len(given) - len(set(given)) <= _HARDLY_ANY * n_repeats:
            name = sheet.names[place]
            warn(
                f"Rows with the same '{name}' have different tags, and each counts as a row of its "
                f"own. If the sheet has a row for each tag, give '{name}' as {option('merge_by')}."
            )
            return


def warn_of_more_tag_columns(tags: Sequence[str], features: Sequence[str]) -> None:
    """Such as Labels.1 beside Labels, which would give the answers away."""
    stems = {stem for name in tags if len(stem := _NUMBERING.sub("", name).lower()) > 2}
    if alike := [name for name in features if _NUMBERING.sub("", name).lower() in stems]:
        warn(
            f"{listed(alike)} is read as a feature. If it holds more tags, name it with "
            f"{option('tags')} too."
        )


def _may_be_a_key(sheet: Sheet, place: int) -> bool:
    cells = sheet.columns[place]
    if ID_NAME.search(sheet.names[place]):
        return True
    return not isinstance(cells, NumberCells) and sum(map(len, cells)) >= _SHORTEST_TEXT * len(
        cells
    )
