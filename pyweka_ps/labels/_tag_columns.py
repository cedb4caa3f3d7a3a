"""A sheet's tags, whether they stand in one column, in several, or in a row each."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from .._errors import InputError, listed, warn
from .._read_options import option
from .._table import UNKNOWN, Array, numbered
from ..columns import ID_NAME, NumberCells, RawColumn
from ..io import Sheet
from ._blanks import untagged_rows
from ._codebook import Codebook
from ._labels import Labels
from ._tags import TagCells
from ._valued_tags import read_valued_tags

_NUMBERING = re.compile(r"[ ._]?\d+$")
_HARDLY_ANY = 0.05
_MOST_NUMBERS_COMPARED = 100_000
_SHORTEST_TEXT = 20  # On average.


def read_tag_columns(
    columns: Sequence[RawColumn],
    records: Array,
    separator: str | None,
    blank: str | None,
    known: Collection[str],
    is_filled: bool,
    codebook: Codebook | None,
) -> tuple[Labels, TagCells | None]:
    """Each record gets the tags of all its cells. ``records`` numbers the rows.

    Also returns how the cells were cut, unless they give each name a value.
    """
    owners, origin = np.tile(records, len(columns)), columns[0].origin
    cells = [cell for column in columns for cell in column.cells]
    if len(owners) > records.max() + 1:  # Beside a tag, NA or null only pads a short row.
        has_tag = np.bincount(owners, [bool(c) and c.lower() not in UNKNOWN for c in cells]) > 0
        pairs = zip(cells, has_tag[owners], strict=True)
        cells = ["" if is_tagged and c.lower() in UNKNOWN else c for c, is_tagged in pairs]
    name = ", ".join(column.name for column in columns)
    column = RawColumn(name, cells, replace(origin, lines=[*origin.lines] * len(columns)))
    joined = [""] * (records.max() + 1)
    for owner, cell in zip(owners.tolist(), cells, strict=True):
        joined[owner] = joined[owner] or cell
    firsts = np.unique(records, return_index=True)[1].tolist() if origin.lines else []
    whole = RawColumn(name, joined, replace(origin, lines=[origin.lines[row] for row in firsts]))
    untagged = untagged_rows(whole, blank, is_filled)
    column.check_lengths()
    names = {*known, *(label.name for label in codebook.labels)} if codebook else known
    if (valued := read_valued_tags(column, separator, names)) is not None:
        is_said = np.array([bool(c) or not joined[n] for n, c in zip(owners, cells, strict=True)])
        on, is_known = np.zeros((2, len(joined), len(valued.header)), dtype=bool)
        np.logical_or.at(on, owners[is_said], valued.on[is_said])
        np.logical_or.at(is_known, owners[is_said], valued.known[is_said])
        return Labels(valued.header, on).hiding(~is_known | np.c_[untagged]), None
    cut = TagCells(column, separator, known, codebook)
    rows: list[list[str] | None] = [None if is_untagged else [] for is_untagged in untagged]
    for owner, tags in zip(owners.tolist(), cut.rows, strict=True):
        so_far = rows[owner]
        rows[owner] = None if so_far is None or tags is None else so_far + tags
    return Labels.of_tags(
        rows, [each.name for each in codebook.labels] if codebook else cut.names
    ), cut


def records_by(sheet: Sheet, key: int, shared: Sequence[int]) -> tuple[Array, Sheet]:
    """Each row's record, and the sheet with a row for each. An empty cell repeats the one above.

    The rows of a record must agree in the ``shared`` columns.
    """
    keys = list(sheet.cells(key))
    for row in range(len(keys)):
        if not keys[row] and (not row or any(sheet.cells(place)[row] for place in shared)):
            raise InputError(f"line {sheet.lines[row]} has no '{sheet.names[key]}'. Give it one.")
        keys[row] = keys[row] or keys[row - 1]
    records = numbered(keys)
    firsts = np.unique(records, return_index=True)[1]
    sources = {index: rows[firsts] for index, rows in sheet.sources.items()}
    for place in shared:
        cells, chosen = list(sheet.cells(place)), firsts.tolist()
        for row, record in enumerate(records.tolist()):
            if not cells[chosen[record]]:
                chosen[record] = row
            elif cells[row] not in ("", cells[chosen[record]]):
                raise InputError(
                    f"{sheet.column(place).place(cells[row], row)} differs from line "
                    f"{sheet.lines[firsts[record]]}, which has the same '{sheet.names[key]}'. Make "
                    "them alike, or leave the column out with --ignore."
                )
        sources[place] = sheet.rows_of(place)[chosen]
    return records, replace(sheet, rows=sheet.rows[firsts], sources=sources)


def warn_of_a_row_for_each_tag(sheet: Sheet, on: Array, others: Sequence[int]) -> None:
    """Then no row has two tags, and the rows of one record never have the same tag.

    Those rows share an id, a text, or all their other cells. Or they are empty but for the tag.
    """
    if on.sum(axis=1).max() > 1 or not others:
        return
    labels = on.argmax(axis=1).tolist()
    keys: list[tuple[int, Sequence[object]]] = [
        (place, sheet.cells(place)) for place in others if _may_be_a_key(sheet, place)
    ]
    has_numbers = any(isinstance(sheet.cells(place), NumberCells) for place in others)
    if not has_numbers or len(on) * len(others) <= _MOST_NUMBERS_COMPARED:
        rows = list(zip(*(sheet.cells(place) for place in others), strict=True))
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
    cells = sheet.cells(place)
    if ID_NAME.search(sheet.names[place]):
        return True
    return not isinstance(cells, NumberCells) and sum(map(len, cells)) >= _SHORTEST_TEXT * len(
        cells
    )
