"""Tags that were added half-way. Rows that were tagged before do not say whether they have them.

The column NAME_unchecked_for lists such tags for each row, until a person checks the row again.
"""

import json
from collections.abc import Sequence

import numpy as np

from .._errors import InputError, did_you_mean, listed
from .._table import Array, binary_column
from ..io import Sheet
from ._codebook import Codebook
from ._guesses import AddedColumns
from ._labels import Labels
from ._row_keys import History, rows_answered_last
from ._tags import tag_cells


def with_new_tags(
    sheet: Sheet,
    added: AddedColumns,
    labels: Labels,
    is_checked: Array,
    new_tags: Sequence[str],
    codebook: Codebook | None,
) -> tuple[Labels, Array | None]:
    """The labels with those cells unknown, and which cells they are."""
    place = sheet.index_of(added.unchecked)
    if place is None and not new_tags:
        return labels, None
    cells = [""] * len(labels) if place is None else list(sheet.cells(place))
    tags_of = {cell: [_name(t, labels, codebook) for t in _tags_in(cell)] for cell in set(cells)}
    listed_before = {tag for tags in tags_of.values() for tag in tags}
    named = {_name(tag, labels, codebook) for tag in new_tags} - listed_before
    for tag in named - {*labels.names}:
        if advice := did_you_mean(tag, labels.names):
            raise InputError(f"no row has the new tag {listed([tag])}.{advice} If not, tag a row.")
    unused = sorted({*named, *listed_before} - {*labels.names})
    labels = labels.under(labels.header + tuple(map(binary_column, unused)))
    unchecked = Labels.of_tags([tags_of[cell] for cell in cells], labels.names).on
    unchecked[:, np.isin(labels.names, [*named])] = np.c_[~rows_answered_last(sheet, added)]
    unchecked[is_checked & ~History.at_last_run(sheet, added).has_mark] = False
    unchecked &= labels.off
    return labels.hiding(unchecked), unchecked


def unchecked_cells(unchecked: Array, names: Sequence[str]) -> list[str]:
    """As that column spells them."""
    used = np.flatnonzero(unchecked.any(axis=0))
    cells = tag_cells(unchecked[:, used], [names[label] for label in used.tolist()], ";")
    return [cell if row.any() else "" for cell, row in zip(cells, unchecked, strict=True)]


def refuse_tags_never_off(labels: Labels, unchecked: Array | None, added: AddedColumns) -> None:
    if unchecked is None:
        return
    is_bare = unchecked.any(axis=0) & labels.on.any(axis=0) & ~labels.off.any(axis=0)
    if names := [labels.names[label] for label in np.flatnonzero(is_bare)]:
        raise InputError(
            f"no row is known to lack {listed(names)}, so every row would get it. Check some rows "
            f"for it, and empty their '{added.unchecked}'."
        )


def _tags_in(cell: str) -> list[str]:
    try:
        tags = json.loads(cell) if cell.startswith('["') else cell.split(";")
    except ValueError:
        raise InputError(f"{listed([cell])} is no list of tags. Empty that cell.") from None
    return [str(tag).strip() for tag in tags if str(tag).strip() not in ("", "?")]


def _name(spelling: str, labels: Labels, codebook: Codebook | None) -> str:
    if not codebook:
        alike = (name for name in labels.names if name.casefold() == spelling.casefold())
        return spelling if spelling in labels.names else next(alike, spelling)
    if (name := codebook.name_of(spelling)) is None:
        raise codebook.refusal(spelling, f"the new tag {listed([spelling])}")
    return name
