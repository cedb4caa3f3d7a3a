"""A sheet as multi-label data: which of its columns are labels, tags and features."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property
from numbers import Integral
from pathlib import Path

import numpy as np

from ..._errors import InputError, listed, warn
from ..._read_options import LabelChoice, ReadOptions
from ..._table import Array, Header, Kind, Table
from ...columns import (
    declared_kind,
    find_columns,
    places_of,
    read_as_trained,
    read_for_training,
    split_names,
    under_header,
)
from ...io import (
    IF_NO_HEADER,
    FastTextGrid,
    Sheet,
    check_first_line,
    column_numbers,
    looks_like_a_row,
)
from ...labels import (
    HOW_TO_NAME_TAGS,
    Labels,
    SheetLabels,
    added_places,
    columns_with_guesses,
    read_sheet_labels,
    read_sheet_tags,
    records_by,
    warn_of_a_row_for_each_tag,
    warn_of_more_tag_columns,
    with_added_columns_in_place,
)
from .._codebooks import codebook_of_nested_xml
from .._dataset import Dataset, make_dataset
from .._splitting import HOW_TO_NAME_LABELS, feature_columns, label_columns
from ._account import account_of, names_of
from ._source import Source, kept_places, label_places, xml_beside

_IGNORED = "it is ignored"


class SheetSource(Source):
    is_to_be_filled = False
    reads_with_codebook = True
    new_tags: Sequence[str] = ()  # Those that were added after some rows had been tagged.

    def __init__(self, path: str, options: ReadOptions, sheet: Sheet) -> None:
        super().__init__(path, options)
        self._names_its_tags = isinstance(sheet.grid, FastTextGrid)
        self._tags = "tags" if self._names_its_tags else options.tags
        self.lists_tags = self._tags is not None
        self._given, self._records = sheet, np.arange(len(sheet.rows))  # Before any are merged.
        self.sheet = sheet
        if options.merge_by:
            self._records, self.sheet = self._merged(options.merge_by)
        self.lines, self.empty_lines = self.sheet.lines, sheet.empty_lines

    def _merged(self, key: str) -> tuple[Array, Sheet]:
        if self.options.labels is not None:
            raise InputError("--merge-by joins the rows' tags, so it needs --tags and no --labels.")
        (index,) = find_columns([key], self._given.names, "--merge-by")
        # In a file to predict, nothing says which columns may differ.
        return records_by(self._given, index, self._feature_columns if self.lists_tags else [])

    def account(self, data: Dataset) -> list[str]:
        sheet, layout = self.sheet, self.sheet.grid.described()
        layout += [f"header on line {sheet.header_line}"] if sheet.header_line > 1 else []
        if n_empty := len(sheet.empty_lines):
            layout.append(f"{n_empty:,} empty {'rows' if n_empty > 1 else 'row'} skipped")
        labels = f"Labels: {names_of(data.label_names)}"
        if self.lists_tags:
            where = names_of(sheet.names[index] for index in self.label_columns)
            labels = f"Tags in {where}, {self.people.how}: {names_of(data.label_names)}"
        left_out = {sheet.names[index]: reason for index, reason in self._left_out.items()}
        return account_of(self.path, data, layout, labels, left_out)

    def _dataset(self, needs_labels: bool) -> Dataset:
        sheet, kinds = self.sheet, self._declared_kinds
        self._check_first_line(needs_labels)
        labels, features = self.people.labels, self._feature_columns
        columns = sheet.columns(features)
        columns = [
            replace(c, kind=kinds[c.position]) if c.position in kinds else c for c in columns
        ]
        if self.lists_tags:
            tags = [sheet.names[index] for index in self.label_columns]
            warn_of_more_tag_columns(tags, [column.name for column in columns])
        return make_dataset(self.name, read_for_training(columns, self.options), labels)

    def _check_first_line(self, needs_labels: bool) -> None:
        if needs_labels:
            self.check_has_labels()
        chosen, is_by_position = self.label_columns, isinstance(self.options.labels, Integral)
        if self.options.header_rows is None:
            check_first_line(self.sheet, chosen if is_by_position else [])

    def check_has_labels(self) -> None:
        if not (self.lists_tags or self._label_choice is not None):
            raise InputError(
                f"nothing says which columns are labels. {HOW_TO_NAME_LABELS} {HOW_TO_NAME_TAGS} "
                f"The columns are {listed(self.sheet.names, 12)}.{self._header_hint()}"
            )

    @cached_property
    def _declared_kinds(self) -> dict[int, Kind]:
        return {
            find_columns([name], self.sheet.names, "--type")[0]: declared_kind(name, word)
            for name, word in self.options.types.items()
        }

    def _feature_names(self) -> list[str]:
        self._check_first_line(needs_labels=False)
        return [self.sheet.names[index] for index in self._feature_columns]

    @cached_property
    def _left_out(self) -> dict[int, str]:
        """Why each column is neither a feature nor a label."""
        sheet, labels, names = self._given, self.label_columns, self._given.names
        beside = range(len(names) - sheet.n_beside, len(names))
        computed = sheet.grid.computed_from([sheet.places[index] for index in labels], sheet.rows)
        filled = columns_with_guesses(sheet)
        guessed = {
            "it stands beside the table": beside,
            "it is a formula of the tags": [n for n, p in enumerate(sheet.places) if p in computed],
        }
        reasons = {
            n: why for why, own in guessed.items() for n in own if n not in self._declared_kinds
        }
        # Its cells are a person's in some rows and guesses in others, so no figure would hold.
        reasons |= {n: "a model has filled it" for n, name in enumerate(names) if name in filled}
        tags = [names[index] for index in labels if self.lists_tags]
        reasons |= dict.fromkeys(added_places(names, tags), "added for tagging")
        reasons = dict.fromkeys(self._named(self.options.ignore, "--ignore"), _IGNORED) | reasons
        return {index: reasons[index] for index in sorted(reasons) if index not in labels}

    @cached_property
    def _feature_columns(self) -> list[int]:
        return feature_columns(self._given.names, [*self.label_columns, *self._left_out], ())

    @property
    def steady_columns(self) -> list[int]:
        """The features, and those that would be if they were not ignored."""
        skipped = {index for index, reason in self._left_out.items() if reason != _IGNORED}
        return sorted({*range(len(self._given.names))} - skipped - {*self.label_columns})

    def _label_names(self) -> list[str]:
        self.check_has_labels()
        if self.lists_tags:
            return self.people.labels.names
        return [self.sheet.names[index] for index in self.label_columns]

    @cached_property
    def _label_choice(self) -> LabelChoice | None:
        labels = self.options.labels
        return xml_beside(Path(self.path)) if labels is None else labels

    @cached_property
    def label_columns(self) -> list[int]:
        """Or the columns of tags."""
        labels, sheet = self.options.labels, self._given
        if self._names_its_tags and (
            labels is not None or self.options.tags not in (None, self._tags, (self._tags,))
        ):
            warn(f"--labels and --tags have no effect on {self.path}: its lines name their tags.")
        elif self.lists_tags and labels is not None:
            raise InputError("both --labels and --tags are given. Give one.")
        if self.lists_tags:
            return self._tag_columns()
        names, added = sheet.names, added_places(sheet.names)
        if isinstance(labels, Integral):  # -6 means the last of the table's own columns.
            names = names[: len(names) - sheet.n_beside]
            while len(names) - 1 in added:
                names = names[:-1]
        try:
            return label_columns(0 if self._label_choice is None else self._label_choice, names)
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
        sheet = self._given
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
        return read_as_trained(sheet.columns(places), header, self.options)

    @cached_property
    def aligned(self) -> Sheet:
        """The rows as given, each with its own cells of the columns that a model added."""
        return with_added_columns_in_place(self._given, self.options.tag_separator)

    @cached_property
    def people(self) -> SheetLabels:
        """What people have put in the labels."""
        if self.lists_tags:
            return self._read_tags(())
        indices = self.label_columns
        found = read_sheet_labels(self.aligned, indices, self.options, self.is_to_be_filled)
        codebook = self.codebook or codebook_of_nested_xml(self._label_choice)
        if not (codebook and indices):
            return found
        return found._replace(labels=codebook.applied(found.labels, adds_tags=False))

    def tag_cells(self, Y: Array, names: Sequence[str]) -> list[str]:
        if not (self.lists_tags and (cut := self.people.cut)):
            return super().tag_cells(Y, names)
        rows = ([names[label] for label in np.flatnonzero(row == 1).tolist()] for row in Y)
        return [cut.spelled(tags) if tags else "" for tags in rows]

    def _labels(self, known: Header) -> Labels:
        if self.lists_tags:
            return self._read_tags({label.name for label in known}).labels
        indices = label_places(known, self.sheet.names)
        found = read_sheet_labels(self.aligned, indices, self.options, self.is_to_be_filled)
        return replace(found.labels, header=known)

    def _read_tags(self, known: Collection[str]) -> SheetLabels:
        indices, options = self._tag_columns(), self.options
        found = read_sheet_tags(
            self.aligned,
            indices,
            self._records,
            options,
            known,
            self.is_to_be_filled,
            self.codebook,
            self.new_tags,
        )
        if not options.merge_by and found.labels.header:
            warn_of_a_row_for_each_tag(self.sheet, found.labels.on, self.steady_columns)
        return found

    def _typed(self, names: str | Sequence[str]) -> dict[str, Sequence[str]]:
        places = kept_places(names, self.sheet.names)
        return {self.sheet.names[place]: self.sheet.typed(place) for place in places}
