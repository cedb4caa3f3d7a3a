"""A sheet whose unknown tags are to be filled, from a file or from a DataFrame."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .._errors import InputError, naming
from .._read_options import ReadOptions
from .._table import UNKNOWN, Array, Header
from ..columns import RawColumn, label_value
from ..data import SheetSource, source_of_bytes
from ..io import Grid, read_bytes, read_grid
from ..labels import (
    OF_LABELS,
    AddedColumns,
    filled_labels,
    guessed_cells,
    marked_rows,
    place_of,
    read_valued_tags,
    sample_marks,
)


@dataclass(frozen=True, eq=False)
class Targets:
    """The column of tags or the label columns, and what people have put there."""

    columns: list[RawColumn]
    lists_tags: bool
    Y: Array  # NaN where no person has said.
    header: Header
    is_open: Array  # For each cell of Y, whether to fill it.
    guessed: Array  # For each cell of the columns, whether what it holds is no person's.
    records: dict[int, dict[str, int]]  # By row, what a model has written in other label columns.
    added: AddedColumns
    has_suggestions: bool  # Whether the sheet has that column already.
    in_sample: Array  # For each row, its mark if an earlier run drew it for a person to check.
    lines: Sequence[int]


class PartlyTagged(SheetSource):
    is_to_be_filled = True

    def targets(self) -> Targets:
        with naming(self.path):
            sheet, chosen = self.sheet, self._label_columns(needs_labels=True)
            if self.lists_tags:
                self._check_one_plain_column(chosen)
            Y, header = self._labels(()) if self.lists_tags else self._read_labels(chosen)
            guessed = guessed_cells(sheet, chosen, self.lists_tags, self.options.tag_separator)
            added, names = self._added_columns(chosen), {sheet.names[place] for place in chosen}
            in_sample, is_checked = (
                sample_marks(sheet, added.sample),
                marked_rows(sheet, added.checked),
            )
            others = {
                row: {name: value for name, value in filled.items() if name not in names}
                for row, filled in filled_labels(sheet).items()
            }
        if guessed is None:
            guessed = np.zeros((len(Y), len(chosen)), dtype=bool)
        is_open = np.isnan(Y) & ~np.c_[is_checked]  # A guess there would pass for the person's.
        is_open[-1] &= not sheet.ends_in_totals
        if self.lists_tags:  # "card;?" is unknown too, but holds a person's tag.
            is_blank = [not cell or cell.lower() in UNKNOWN for cell in sheet.columns[chosen[0]]]
            is_open &= np.c_[is_blank] | guessed
        else:  # A checkbox that nobody has looked at says "off".
            for row in np.flatnonzero(is_open.all(axis=1)).tolist():
                guessed[row] |= [label_value(sheet.columns[place][row]) == 0 for place in chosen]
        columns = [*map(sheet.column, chosen)]
        return Targets(
            columns,
            self.lists_tags,
            Y,
            header,
            is_open,
            guessed,
            {} if self.lists_tags else {row: own for row, own in others.items() if own},
            added,
            added.suggested in sheet.names,
            in_sample,
            sheet.lines,
        )

    def _check_one_plain_column(self, chosen: Sequence[int]) -> None:
        is_valued = read_valued_tags(self.sheet.column(chosen[0]), self.options.tag_separator)
        if len(chosen) > 1 or self.options.merge_by or is_valued:
            raise InputError(
                "only label columns, or one column that lists each row's tags, can be filled. For "
                "tags in another form, use train and then predict."
            )

    def feature_places(self) -> list[int]:
        with naming(self.path):
            return self._feature_columns(self._label_columns(needs_labels=True))

    def _added_columns(self, chosen: Sequence[int]) -> AddedColumns:
        """Under the spelling that the sheet has, if it has them."""
        names = self.sheet.names
        wanted = AddedColumns.beside(names[chosen[0]] if self.lists_tags else OF_LABELS)
        places = [place_of(name, names) for name in wanted]
        # The last, for checked rows, may be there before any model has run.
        if places[0] is None and (taken := [names[p] for p in places[:-1] if p is not None]):
            raise InputError(
                f"it has a column '{taken[0]}', but no '{wanted.record}' that says which rows a "
                "model filled. Put that back, or rename this column if it is your own."
            )
        return AddedColumns(
            *(w if p is None else names[p] for w, p in zip(wanted, places, strict=True))
        )


def open_to_fill(path: str, options: ReadOptions) -> tuple[PartlyTagged, Grid]:
    with naming(path):
        data = read_bytes(path)
        source = source_of_bytes(path, data, options)
        if not isinstance(source, SheetSource) or source.sheet.tags or not options.header:
            raise InputError(
                "only a sheet with named columns can be filled: CSV, a workbook, Parquet or JSON "
                "Lines. For this file, use train and then predict."
            )
        return PartlyTagged(path, options, source.sheet), read_grid(
            data, path, options, source.sheet
        )
