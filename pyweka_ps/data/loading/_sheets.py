"""A sheet as multi-label data: which of its columns are labels, tags and features."""

from collections.abc import Sequence
from dataclasses import replace
from numbers import Integral
from pathlib import Path

import numpy as np

from ..._errors import InputError, listed, warn
from ..._read_options import ReadOptions
from ..._table import Array, Header, Kind, Table
from ...columns import (
    find_columns,
    places_of,
    read_as_trained,
    read_for_training,
    split_names,
    under_header,
)
from ...io import IF_NO_HEADER, Sheet, check_first_line, column_numbers, looks_like_a_row
from ...labels import (
    HOW_TO_NAME_TAGS,
    OF_LABELS,
    added_places,
    checked_rows,
    columns_with_guesses,
    guessed_cells,
    read_label_columns,
    read_tag_columns,
    records_by,
    unticked_rows,
    warn_of_a_row_for_each_tag,
    warn_of_more_tag_columns,
    with_blanks_read,
)
from .._dataset import Dataset, make_dataset
from .._splitting import HOW_TO_NAME_LABELS, feature_columns, label_columns
from ._source import Source, kept_places, label_places, xml_beside

_KINDS: dict[str, Kind] = {
    "numeric": "numeric",
    "nominal": "nominal",
    "string": "string",
    "date": "date",
}


class SheetSource(Source):
    is_to_be_filled = False

    def __init__(self, path: str, options: ReadOptions, sheet: Sheet) -> None:
        super().__init__(path, options)
        self._tags = sheet.tags or options.tags
        self.lists_tags = self._tags is not None
        self._rows, self._records = sheet, np.arange(len(sheet.lines))  # Before any are merged.
        if options.merge_by:
            self._records, sheet = self._merged(options.merge_by)
        self.sheet, self.lines, self.empty_lines = sheet, sheet.lines, sheet.empty_lines

    def _merged(self, key: str) -> tuple[Array, Sheet]:
        if self.options.labels is not None:
            raise InputError("--merge-by joins the rows' tags, so it needs --tags and no --labels.")
        self.sheet = self._rows
        (place,) = find_columns([key], self._rows.names, "--merge-by")
        # In a file to predict, nothing says which columns may differ.
        shared = self._feature_columns(self._tag_columns()) if self.lists_tags else []
        return records_by(self._rows, place, shared)

    def _dataset(self, needs_labels: bool) -> Dataset:
        sheet, options = self.sheet, self.options
        kinds, chosen = self._declared_kinds(), self._label_columns(needs_labels)
        check_first_line(sheet, chosen if isinstance(options.labels, Integral) else [])
        Y, header = self._labels(()) if self.lists_tags else self._read_labels(chosen)
        columns = [
            replace(sheet.column(index), kind=kinds[index])
            if index in kinds
            else sheet.column(index)
            for index in self._feature_columns(chosen)
        ]
        if self.lists_tags:
            warn_of_more_tag_columns([sheet.names[n] for n in chosen], [c.name for c in columns])
        return make_dataset(self.name, read_for_training(columns, options), Y, header)

    def _declared_kinds(self) -> dict[int, Kind]:
        kinds = {}
        for name, word in self.options.types.items():
            (index,) = find_columns([name], self.sheet.names, "--type")
            if str(word).lower() not in _KINDS:
                raise InputError(f"the type of '{name}' is '{word}'. Give {', '.join(_KINDS)}.")
            kinds[index] = _KINDS[word.lower()]
        return kinds

    def _feature_names(self) -> list[str]:
        names, labels = self.sheet.names, self._label_columns(needs_labels=False)
        check_first_line(self.sheet, labels if isinstance(self.options.labels, Integral) else [])
        return [names[index] for index in self._feature_columns(labels)]

    def _feature_columns(self, labels: Sequence[int]) -> list[int]:
        names, ignored = self.sheet.names, self._named(self.options.ignore, "--ignore")
        added = added_places(names, [names[place] for place in labels if self.lists_tags])
        taken, filled = {*labels, *added, *ignored}, columns_with_guesses(self._rows)
        # Its cells are a person's in some rows and guesses in others, so no figure would hold.
        if mixed := [n for n, name in enumerate(names) if name in filled and n not in taken]:
            warn(f"Left out {listed(names[place] for place in mixed)}: a model has filled it.")
        return feature_columns(names, [*taken, *mixed], ())

    def _label_names(self) -> list[str]:
        chosen = self._label_columns(needs_labels=True)
        if self.lists_tags:
            return [label.name for label in self._labels(())[1]]
        return [self.sheet.names[index] for index in chosen]

    def _label_columns(self, needs_labels: bool) -> list[int]:
        labels, names = self.options.labels, self.sheet.names
        added = added_places(names)
        while len(names) - 1 in added:  # So that -6 still means the same columns.
            names = names[:-1]
        if self.sheet.tags and (
            labels is not None or self.options.tags not in (None, self._tags, (self._tags,))
        ):
            warn(f"--labels and --tags have no effect on {self.path}: its lines name their tags.")
        elif self.lists_tags and labels is not None:
            raise InputError("both --labels and --tags are given. Give one.")
        if self.lists_tags:
            return self._tag_columns()
        labels = xml_beside(Path(self.path)) if labels is None else labels
        if labels is None and needs_labels:
            raise InputError(
                f"nothing says which columns are labels. {HOW_TO_NAME_LABELS} {HOW_TO_NAME_TAGS} "
                f"The columns are {listed(names, 12)}.{self._header_hint()}"
            )
        try:
            return label_columns(0 if labels is None else labels, names)
        except InputError as fault:
            raise InputError(f"{fault}{self._header_hint(str(labels))}") from None

    def _tag_columns(self) -> list[int]:
        wanted = self._tags if isinstance(self._tags, list | tuple) else str(self._tags)
        try:
            return self._named(wanted, "--tags")
        except InputError as fault:
            raise InputError(f"{fault}{self._header_hint(str(wanted[0]))}") from None

    def _named(self, wanted: str | Sequence[str], asker: str) -> list[int]:
        """A name stands for all the columns that have it, or that it stands over."""
        sheet = self._rows
        known = list(dict.fromkeys([*sheet.names, *sheet.groups.values()]))
        found = {known[place] for place in find_columns(split_names(wanted, known), known, asker)}
        return [
            place
            for place, name in enumerate(sheet.names)
            if {name, sheet.repeats.get(name), sheet.groups.get(name)} & found
        ]

    def _header_hint(self, asked: str = "") -> str:
        is_likely = asked[:1].isdecimal() or looks_like_a_row(self.sheet)
        return f" {IF_NO_HEADER}" if self.sheet.header_line and is_likely else ""

    def _features(self, header: Header) -> Table:
        return under_header(self._read_as_trained(header), header)

    def conventions(self, header: Header) -> list[object]:
        """All that this sheet's own cells decide when a model's columns are read from it."""
        columns = self._read_as_trained(header).header
        by_column = [(column.date_format, column.unit) for column in columns]
        return [self.sheet.names, columns[0].decimal or ".", by_column]

    def _read_as_trained(self, header: Header) -> Table:
        sheet, names = self.sheet, [column.name for column in header]
        if not sheet.header_line and sheet.names == column_numbers(len(names)):
            places = list(range(len(names)))  # Just the model's columns, in its order.
        else:
            try:
                places = places_of(header, sheet.names)
            except InputError as fault:
                raise InputError(f"{fault}{self._header_hint(names[0])}") from None
        if sheet.header_line and all(c.name == str(c.position + 1) for c in header):
            warn(f"Took line {sheet.header_line} of {self.path} for names. {IF_NO_HEADER}")
        return read_as_trained([*map(sheet.column, places)], header, self.options)

    def _labels(self, known: Header) -> tuple[Array, Header]:
        if not self.lists_tags:
            return self._read_labels(label_places(known, self.sheet.names))[0], known
        columns, options = self._tag_columns(), self.options
        sheet, blank = self._without_guesses(columns)
        is_checked = checked_rows(sheet, sheet.names[columns[0]])
        sheet = _with_checked_blanks(sheet, columns[:1], is_checked, "[]")
        is_filled = self.is_to_be_filled or sheet is not self._rows
        trained = {label.name for label in known}
        Y, header = read_tag_columns(
            sheet, columns, self._records, options.tag_separator, blank, trained, is_filled
        )
        if not options.merge_by and header:
            warn_of_a_row_for_each_tag(sheet, Y, columns)
        return Y, header

    def _read_labels(self, columns: Sequence[int]) -> tuple[Array, Header]:
        sheet, blank = self._without_guesses(columns)
        is_checked = checked_rows(sheet, OF_LABELS)
        sheet = _with_checked_blanks(sheet, columns, is_checked, "")
        Y, header = read_label_columns(sheet, columns)
        is_unticked = unticked_rows(Y, is_checked, sheet.lines, self.options.blank)
        Y = with_blanks_read(Y, sheet, columns, blank, is_checked)
        Y[is_unticked] = np.nan
        return Y, header

    def _without_guesses(self, columns: Sequence[int]) -> tuple[Sheet, str | None]:
        """The sheet as it was before a model filled it, and what an empty cell means in it."""
        sheet, blank = self._rows, self.options.blank
        guessed = guessed_cells(sheet, columns, self.lists_tags, self.options.tag_separator)
        if guessed is None:
            return sheet, blank or ("unknown" if self.is_to_be_filled else None)
        if guessed.any() and not self.is_to_be_filled:
            warn(f"A model filled {guessed.any(axis=1).sum()} rows. Its guesses count as unknown.")
        unknown, cells = "?" if str(blank).lower() == "no" else "", list(sheet.columns)
        for column, is_guess in zip(columns, guessed.T, strict=True):
            pairs = zip(cells[column], is_guess, strict=True)
            cells[column] = [unknown if is_own else cell for cell, is_own in pairs]
        return replace(sheet, columns=cells), blank or "unknown"

    def _typed(self, names: str | Sequence[str]) -> dict[str, Sequence[str]]:
        places = kept_places(names, self.sheet.names)
        return {self.sheet.names[place]: self.sheet.typed[place] for place in places}


def _with_checked_blanks(
    sheet: Sheet, places: Sequence[int], is_checked: Array, text: str
) -> Sheet:
    """With this text in the checked rows' empty cells. A null is empty as typed, and a ? is not."""
    if not is_checked.any():
        return sheet
    columns = list(sheet.columns)
    for place in places:
        cells = zip(columns[place], sheet.typed[place], is_checked, strict=True)
        columns[place] = [text if is_own and not typed.strip() else c for c, typed, is_own in cells]
    return replace(sheet, columns=columns)
