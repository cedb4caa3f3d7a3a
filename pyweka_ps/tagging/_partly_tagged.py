"""A sheet whose unknown tags are to be filled, from a file or from a DataFrame."""

from dataclasses import dataclass

import numpy as np

from .._errors import InputError, naming
from .._read_options import ReadOptions
from .._table import UNKNOWN, Array
from ..columns import label_value
from ..data import SheetSource, open_file
from ..io import FastTextGrid, Sheet
from ..labels import OF_LABELS, AddedColumns, Labels, TagCells, sample_marks


@dataclass(frozen=True, eq=False)
class Targets:
    """The column of tags or the label columns, and what people have put there."""

    sheet: Sheet
    indices: list[int]  # Of those columns.
    labels: Labels
    cut: TagCells | None  # How the column of tags is spelled. None for label columns.
    is_open: Array  # For each cell of the labels, whether to fill it.
    guessed: Array  # For each cell of the columns, whether what it holds is no person's.
    added: AddedColumns
    steady: list[int]  # The columns whose cells no tagging changes, ignored ones too.
    in_sample: Array  # For each row, its mark if an earlier run drew it for a person to check.


class PartlyTagged(SheetSource):
    is_to_be_filled = True

    def targets(self) -> Targets:
        with naming(self.path):
            self.check_has_labels()
            indices, sheet = self.label_columns, self.aligned
            is_plain = len(indices) == 1 and not self.options.merge_by
            if self.lists_tags and not (is_plain and self.people.cut):
                raise InputError(
                    "only label columns, or one column that lists each row's tags, can be filled. "
                    "For tags in another form, use train and then predict."
                )
            labels, is_checked, guessed, cut, _ = self.people
            added = self._added_columns(sheet.names[indices[0]] if cut else OF_LABELS)
            in_sample = sample_marks(sheet, added.sample)
        is_open = ~labels.known & ~np.c_[is_checked]  # A guess there would pass for the person's.
        is_open[-1] &= not sheet.ends_in_totals
        if cut:  # "card;?" is unknown too, but holds a person's tag.
            is_blank = [not cell or cell.lower() in UNKNOWN for cell in sheet.cells(indices[0])]
            is_open &= np.c_[is_blank] | guessed
        else:  # A checkbox that nobody has looked at says "off".
            guessed = guessed.copy()
            for row in np.flatnonzero(is_open.all(axis=1)).tolist():
                guessed[row] |= [label_value(sheet.cells(index)[row]) == 0 for index in indices]
        return Targets(
            sheet, indices, labels, cut, is_open, guessed, added, self.steady_columns, in_sample
        )

    def _added_columns(self, target: str) -> AddedColumns:
        """Under the spelling that the sheet has, if it has them."""
        names, wanted = self.sheet.names, AddedColumns.beside(target)
        places = [*map(self.sheet.index_of, wanted)]
        # The last, for checked rows, may be there before any model has run.
        if places[0] is None and (taken := [names[p] for p in places[:-1] if p is not None]):
            raise InputError(
                f"it has a column '{taken[0]}', but no '{wanted.record}' that says which rows a "
                "model filled. Put that back, or rename this column if it is your own."
            )
        return AddedColumns(
            *(w if p is None else names[p] for w, p in zip(wanted, places, strict=True))
        )


def open_to_fill(path: str, options: ReadOptions) -> PartlyTagged:
    source = open_file(path, options)
    sheet = source.sheet if isinstance(source, SheetSource) and options.header else None
    if sheet is None or isinstance(sheet.grid, FastTextGrid):
        raise InputError(
            f"{path}: only a sheet with named columns can be filled: CSV, a workbook, Parquet or "
            "JSON Lines. For this file, use train and then predict."
        )
    return PartlyTagged(path, options, sheet)
