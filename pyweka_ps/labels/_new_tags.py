"""Tags that were added half-way. Rows that were tagged before do not say whether they have them.

The column NAME_unchecked_for_TAG marks each such row, until a person checks it again.
"""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from .._errors import InputError, did_you_mean, listed
from .._table import Array, binary_column
from ..io import Sheet
from ._codebook import Codebook
from ._guesses import UNCHECKED, AddedColumns, marked_rows
from ._labels import Labels
from ._row_keys import History, rows_answered_last
from ._tag_separators import MARKS


def with_new_tags(
    sheet: Sheet,
    added: AddedColumns,
    labels: Labels,
    is_checked: Array,
    new_tags: Sequence[str],
    codebook: Codebook | None,
) -> tuple[Labels, dict[int, Array]]:
    """The labels with those cells unknown and, for each such label, in which rows."""
    marks = {
        _name(tag, labels, codebook): marked_rows(sheet, column)
        for tag, column in added.by_tag(UNCHECKED, sheet.names).items()
    }
    for tag in sorted({_name(tag.strip(), labels, codebook) for tag in new_tags} - marks.keys()):
        advice = did_you_mean(tag, labels.names)
        if tag not in labels.names and (advice or not tag or re.search(f"[{MARKS}]", tag)):
            raise InputError(
                f"no row has the new tag {listed([tag])}.{advice} Name one tag each time, and give "
                "it to a row first."
            )
        marks[tag] = ~rows_answered_last(sheet, added)
    if not marks:
        return labels, {}
    unused = sorted(marks.keys() - {*labels.names})
    labels = labels.under(labels.header + tuple(map(binary_column, unused)))
    is_checked_anew = is_checked & ~History.at_last_run(sheet, added).has_mark
    places, hidden = [*map(labels.names.index, marks)], np.zeros(labels.on.shape, dtype=bool)
    hidden[:, places] = np.column_stack([*marks.values()])
    hidden &= labels.off & ~np.c_[is_checked_anew]
    return labels.hiding(hidden), {place: hidden[:, place] for place in places}


def refuse_tags_never_off(
    labels: Labels, unchecked: Mapping[int, Array], added: AddedColumns
) -> None:
    for label, rows in unchecked.items():
        if rows.any() and labels.on[:, label].any() and not labels.off[:, label].any():
            tag = labels.names[label]
            raise InputError(
                f"no row is known to lack {listed([tag])}, so every row would get it. Check some "
                f"rows for it, and empty their {listed([added.for_tag(UNCHECKED, tag)])}."
            )


def _name(spelling: str, labels: Labels, codebook: Codebook | None) -> str:
    if not codebook:
        alike = (name for name in labels.names if name.casefold() == spelling.casefold())
        return spelling if spelling in labels.names else next(alike, spelling)
    if (name := codebook.name_of(spelling)) is None:
        raise codebook.refusal(spelling, f"the new tag {listed([spelling])}")
    return name
