"""A sheet whose unknown tags are to be filled, from a file or from a DataFrame."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .._errors import InputError, listed, naming
from .._read_options import ReadOptions
from .._table import UNKNOWN, Array
from ..columns import label_value
from ..data import SheetSource, open_file
from ..io import FastTextGrid, Sheet
from ..labels import (
    OF_LABELS,
    REVISED,
    SCORE,
    UNREVISED,
    AddedColumns,
    Codebook,
    History,
    Labels,
    TagCells,
    filled_labels,
    rows_answered_last,
    sample_marks,
)
from ._segments import Segments, segments_of


@dataclass(frozen=True, eq=False)
class Targets:
    """The columns of tags or the label columns, and what people have put there."""

    sheet: Sheet
    indices: list[int]  # Of those columns.
    labels: Labels
    cut: TagCells | None  # How the column of tags is spelled. None for label columns.
    is_open: Array  # For each cell of the labels, whether to fill it.
    guessed: Array  # For each cell of the columns, whether what it holds is no person's.
    added: AddedColumns
    steady: list[int]  # The columns whose cells no tagging changes, ignored ones too.
    in_sample: Array  # For each row, its mark if an earlier run drew it for a person to check.
    late: Mapping[int, Array]  # For each label that came late, the rows not checked for it.
    history: History
    has_codebook: bool
    separator: str | None  # Between tags, if the user has given it.

    @cached_property
    def unchecked(self) -> Array:
        """The cells of the labels that are unknown since their tag came late."""
        cells = np.zeros(self.is_open.shape, dtype=bool)
        for label, rows in self.late.items():
            cells[:, label] = rows
        return cells


class PartlyTagged(SheetSource):
    is_to_be_filled = True

    def __init__(
        self,
        path: str,
        options: ReadOptions,
        sheet: Sheet,
        codebook: Codebook | None,
        new_tags: Sequence[str],
    ) -> None:
        super().__init__(path, options, sheet)
        self.codebook, self.new_tags = codebook, new_tags

    def targets(self) -> Targets:
        with naming(self.path):
            self.check_has_labels()
            indices, sheet = self.label_columns, self.aligned
            if self.lists_tags and (self.options.merge_by or not self.people.cut):
                raise InputError(
                    "only label columns, or columns that list each row's tags, can be filled. For "
                    "tags in another form, use train and then predict."
                )
            if self.new_tags and not self.lists_tags:
                raise InputError(
                    "--new-tag is for columns of tags. In a new label column, leave the cells of "
                    "the older rows empty."
                )
            if self.lists_tags:
                self._check_same_columns([sheet.names[index] for index in indices])
            labels, is_checked, guessed, cut, _, unchecked = self.people
            is_one_column = cut and len(indices) == 1
            added = self._added_columns(sheet.names[indices[0]] if is_one_column else OF_LABELS)
            in_sample = sample_marks(sheet, added.sample)
        revised = History.at_last_run(sheet, added).revised
        revised[rows_answered_last(sheet, added)] = REVISED
        is_open = ~labels.known & ~np.c_[is_checked]  # A guess there would pass for the person's.
        is_open[-1] &= not sheet.ends_in_totals
        if cut:  # "card;?" is unknown too, but holds a person's tag.
            cells = map(sheet.cells, indices)
            is_blank = [[not cell or cell.lower() in UNKNOWN for cell in own] for own in cells]
            is_open &= (np.transpose(is_blank) | guessed).all(axis=1, keepdims=True)
        else:  # A checkbox that nobody has looked at says "off".
            guessed = guessed.copy()
            for row in np.flatnonzero(is_open.all(axis=1)).tolist():
                guessed[row] |= [label_value(sheet.cells(index)[row]) == 0 for index in indices]
        return Targets(
            sheet=sheet,
            indices=indices,
            labels=labels,
            cut=cut,
            is_open=is_open,
            guessed=guessed,
            added=added,
            steady=self.steady_columns,
            in_sample=in_sample,
            late=unchecked,
            history=History(is_checked, np.where(labels.is_tagged, revised, UNREVISED)),
            has_codebook=self.codebook is not None,
            separator=self.options.tag_separator,
        )

    def segments(self, by: str | None, per: str | None) -> Segments:
        with naming(self.path):
            return segments_of(self.sheet, by, per, self.options)

    def _check_same_columns(self, names: list[str]) -> None:
        """One record cannot tell guesses from a person's tags for another choice of columns."""
        records = filled_labels(self.sheet).values()
        together = {n: None for record in records for n, v in record.items() if isinstance(v, str)}
        if together.keys() & names and together.keys() - names:
            raise InputError(f"{listed(together)} were filled together. Name them all with --tags.")
        for name in names if len(names) > 1 else ():
            if self.sheet.index_of(record := AddedColumns.beside(name).record) is not None:
                raise InputError(
                    f"{listed([name])} was filled by itself. To fill it with the others, empty "
                    f"the cells that {listed([record])} repeats, and delete the columns that tag "
                    "added."
                )

    def _added_columns(self, target: str) -> AddedColumns:
        """Under the spelling that the sheet has, if it has them."""
        names, wanted = self.sheet.names, AddedColumns.beside(target)
        places = [*map(self.sheet.index_of, wanted)]
        # The last, for checked rows, may be there before any model has run.
        taken = [names[p] for p in places[:-1] if p is not None]
        if places[0] is None and (taken := [*taken, *wanted.by_tag(SCORE, names).values()]):
            raise InputError(
                f"it has a column '{taken[0]}', but no '{wanted.record}' that says which rows a "
                "model filled. Put that back, or rename this column if it is your own."
            )
        return AddedColumns(
            *(w if p is None else names[p] for w, p in zip(wanted, places, strict=True))
        )


def open_to_fill(path: str, options: ReadOptions, new_tags: Sequence[str] = ()) -> PartlyTagged:
    source = open_file(path, options)
    sheet = source.sheet if isinstance(source, SheetSource) and options.header else None
    if sheet is None or isinstance(sheet.grid, FastTextGrid):
        raise InputError(
            f"{path}: only a sheet with named columns can be filled: CSV, a workbook, Parquet or "
            "JSON Lines. For this file, use train and then predict."
        )
    return PartlyTagged(path, options, sheet, source.codebook, new_tags)
