"""What every format offers, once its file is open."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from ..._errors import InputError, listed, naming, warn
from ..._read_options import ReadOptions, option
from ..._table import Array, Header, Table
from ...columns import cell_texts, find_columns, match_by_name, same_names, split_names
from ...io import bare_name
from ...labels import Codebook, Labels, tag_cells
from .._arrays import with_header
from .._dataset import Dataset, features_of, labels_of, make_dataset, with_labels
from .._splitting import feature_columns, split_table
from ._account import account_of, names_of


class Source:
    """A subclass gives the private methods. The public ones put the file's name before errors."""

    lists_tags = False  # Whether a label that no row mentions is simply off.
    lines: Sequence[int] = ()  # Where each row starts, if that is known.
    empty_lines: Sequence[int] = ()
    weights: Array | None = None
    codebook: Codebook | None = None
    reads_with_codebook = False  # Otherwise it is applied to the labels that were read.

    def __init__(self, path: str, options: ReadOptions) -> None:
        self.path = path
        self.name = bare_name(path).stem
        self.options = options

    def dataset(self, needs_labels: bool = True) -> Dataset:
        with naming(self.path):
            data = self._dataset(needs_labels)
            if self.reads_with_codebook or not (self.codebook and data.Y.shape[1]):
                return data
            return with_labels(data, self.codebook.applied(labels_of(data), self.lists_tags))

    def features(self, header: Header) -> Table:
        """A model's columns, whatever else the file holds."""
        with naming(self.path):
            return self._features(header)

    def by_position(self, header: Header) -> Header:
        """The columns of a model that has no names, under the names of this file's features."""
        with naming(self.path):
            names = self._feature_names()
            if len(names) != len(header):
                raise InputError(
                    f"the model has {len(header)} columns with no names, and this file has "
                    f"{len(names)}: {listed(names, 8)}. Give it just the model's, in their order; "
                    "--ignore leaves one out."
                )
        return tuple(c._replace(name=name) for c, name in zip(header, names, strict=True))

    def label_names(self) -> list[str]:
        with naming(self.path):
            return self._label_names()

    def test_set(self, features: Header, labels: Header) -> Dataset:
        """Rows to test a model on. Tags that it does not have come after its own."""
        with naming(self.path):
            table, own = self._features(features), self._labels(labels)
        names = {label.name for label in labels}
        if new := tuple(label for label in own.header if label.name not in names):
            warn(
                f"{self.path} has tags that training did not: {listed(c.name for c in new)}. "
                "They count as missed."
            )
        return make_dataset(self.name, table, own.under(labels + new).closed(), self.weights)

    def typed(self, names: str | Sequence[str]) -> dict[str, Sequence[str]]:
        """Some columns, as they stand in the file."""
        with naming(self.path):
            return self._typed(names) if names else {}

    def tag_cells(self, Y: Array, names: Sequence[str]) -> list[str]:
        """Each row's tags, spelled as this file spells them."""
        return tag_cells(Y, names, self.options.tag_separator)

    def account(self, data: Dataset) -> list[str]:
        """What was read, as lines for a person. ``data`` is what ``dataset`` has given."""
        return account_of(self.path, data, [], f"Labels: {names_of(data.label_names)}", {})

    def _dataset(self, needs_labels: bool) -> Dataset:
        raise NotImplementedError

    def _feature_names(self) -> list[str]:
        return self._dataset(needs_labels=False).feature_names

    def _label_names(self) -> list[str]:
        return self._dataset(needs_labels=True).label_names

    def _features(self, header: Header) -> Table:
        raise NotImplementedError

    def _labels(self, known: Header) -> Labels:
        raise NotImplementedError

    def _typed(self, names: str | Sequence[str]) -> dict[str, Sequence[str]]:
        raise NotImplementedError


class TableSource(Source):
    """A format that declares its columns' types."""

    table: Table

    def _features(self, header: Header) -> Table:
        return match_by_name(self.table, header)

    def _labels(self, known: Header) -> Labels:
        names = [self.table.names[index] for index in label_places(known, self.table.names)]
        return _labels_among(split_table(self.name, self.table, None, names, ()), known)

    def _typed(self, names: str | Sequence[str]) -> dict[str, Sequence[str]]:
        return typed_columns(self.table, names)

    def _refuse_sheet_options(self) -> None:
        options = self.options
        if options.tags or options.types or options.merge_by or options.header_rows:
            raise InputError(
                "--tags and --type, --merge-by and --header-rows are for CSV files and the like. "
                "Leave them out."
            )


class CatalogueSource(TableSource):
    def __init__(self, path: str, options: ReadOptions, data: Dataset) -> None:
        super().__init__(path, options)
        self.name, self.table, self.weights = data.name, features_of(data), data.weights
        self._data = data

    def account(self, data: Dataset) -> list[str]:
        return []  # Nothing was guessed.

    def _dataset(self, needs_labels: bool) -> Dataset:
        self._refuse_sheet_options()
        if self.options.labels is not None:
            warn(f"--labels has no effect on '{self.path}': the catalogue knows its labels.")
        kept = self.table.select(feature_columns(self.table.names, [], self.options.ignore))
        return replace(self._data, X=with_header(kept.values, kept.header))

    def _labels(self, known: Header) -> Labels:
        return _labels_among(self._data, known)


def label_places(known: Header, names: Sequence[str]) -> list[int]:
    """Where a model's labels stand among a file's columns."""
    place = same_names([label.name for label in known], names)
    if absent := [label.name for label in known if label.name not in place]:
        raise InputError(
            f"there is no column for the labels {listed(absent)}. Add them, or name a column of "
            f"tags with {option('tags')}."
        )
    return [place[label.name] for label in known]


def _labels_among(data: Dataset, known: Header) -> Labels:
    return Labels.of(np.asarray(data.Y)[:, label_places(known, data.label_names)], known)


def kept_places(wanted: str | Sequence[str], names: Sequence[str]) -> list[int]:
    """In the order in which they are asked for."""
    return [find_columns([name], names, "--keep")[0] for name in split_names(wanted, names)]


def typed_columns(table: Table, names: str | Sequence[str]) -> dict[str, Sequence[str]]:
    places = kept_places(names, table.names)
    return {table.header[place].name: cell_texts(table, place) for place in places}


def xml_beside(path: Path) -> Path | None:
    """Mulan's label file: medical.xml serves medical.arff and medical-train.arff alike."""
    stem = bare_name(path).stem
    while True:
        for ending in ("xml", "XML"):
            if (candidate := path.with_name(f"{stem}.{ending}")).is_file():
                return candidate
        stem, cuts = re.subn(r"[-_](train|test|sparse)$", "", stem, flags=re.IGNORECASE)
        if not cuts:
            return None
