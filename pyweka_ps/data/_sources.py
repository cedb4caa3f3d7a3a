"""DATA as commands and studies take it: a catalogue name, an ARFF file or a CSV file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from .._errors import InputError, did_you_mean, listed, naming, warn
from .._table import Header, Table
from ._arff import load_arff, read_arff
from ._arrays import with_header
from ._catalogue import NAMES, load_dataset
from ._csv import load_csv, read_labels
from ._csv_cells import read_features
from ._csv_rows import Sheet, read_sheet
from ._dataset import Dataset, features_of, has_all_labels, make_dataset
from ._labels import Labels, feature_columns, split_table
from ._matching import match_by_name, match_labels
from ._text import bare_name, read_text

_NO_SEPARATOR = "\x1f"
_SHEET_ENDINGS = (".csv", ".tsv", ".tab", ".txt", ".xlsx", ".xls", ".ods")


@dataclass(frozen=True)
class Reading:
    """How to read files; see ``load_csv``."""

    labels: Labels | None = None
    tags: str | None = None
    ignore: Sequence[str] = ()
    types: Mapping[str, str] = field(default_factory=dict)
    separator: str | None = None
    decimal: str | None = None

    def load(self, source: str) -> Dataset:
        form = _form(source)
        if form == "csv":
            return load_csv(source, **vars(self))
        if self.tags or self.types:
            raise InputError(f"{source}: --tags and --type are for CSV files. Leave them out.")
        if form == "arff":
            return load_arff(source, self.labels, ignore=self.ignore)
        if self.labels is not None:
            warn(f"--labels has no effect on '{source}': the catalogue knows its labels.")
        data = load_dataset(source)
        kept = features_of(data).select(feature_columns(data.feature_names, [], self.ignore))
        return replace(data, X=with_header(kept.values, kept.header))

    def load_pair(self, train_source: str, test_source: str) -> tuple[Dataset, Dataset]:
        """Training data, and test data with the same columns in the same order."""
        train = self.load(train_source)
        with naming(test_source):
            test = self._load_test(test_source, train)
        if self.tags:
            names = {column.name: column for column in (*train.Y.header, *test.Y.header)}
            train, test = (_with_labels(data, tuple(names.values())) for data in (train, test))
        with naming(test_source):
            features = match_by_name(features_of(test), train.X.header)
            Y = match_labels(test.Y, train.Y.header)
        return train, make_dataset(test.name, features, Y, train.Y.header, test.weights)

    def _load_test(self, source: str, train: Dataset) -> Dataset:
        if _form(source) == "catalogue":
            return load_dataset(source)
        if _form(source) == "arff":
            table, weights, _ = read_arff(Path(source))
            return split_table(bare_name(source).stem, table, weights, train.label_names, ())
        sheet = read_sheet(read_text(source), self.separator)
        Y, labels, _ = read_labels(sheet, None if self.tags else train.label_names, self.tags)
        features = self._sheet_features(sheet, train.X.header)
        return make_dataset(bare_name(source).stem, features, Y, labels)

    def load_features(self, source: str, header: Header) -> Table:
        """The header's columns from a file, whatever else it holds."""
        form = _form(source)
        if form == "catalogue":
            table = features_of(load_dataset(source))
        with naming(source):
            if form == "arff":
                table = read_arff(Path(source))[0]
            elif form == "csv":
                text = read_text(source)
                one_column = text.partition("\n")[0].strip(' "') == header[0].name
                sheet = read_sheet(text, self.separator or (_NO_SEPARATOR if one_column else None))
                if sheet.empty_lines:
                    warn(f"Empty rows get no prediction: lines {listed(sheet.empty_lines)}.")
                table = self._sheet_features(sheet, header)
            return match_by_name(table, header)

    def _sheet_features(self, sheet: Sheet, header: Header) -> Table:
        types = {column.name: column.kind for column in header}
        wanted = [index for index, name in enumerate(sheet.names) if name in types]
        if not wanted:
            raise InputError(f"the model needs the columns {listed(types)}. Add them.")
        return read_features(sheet, wanted, types, self.decimal, header[0].decimal)


def _with_labels(data: Dataset, header: Header) -> Dataset:
    """A tag that a file never mentions is off in all its rows."""
    Y = np.zeros((len(data.Y), len(header)))
    Y[:, [header.index(column) for column in data.Y.header]] = data.Y
    Y[~has_all_labels(data.Y)] = np.nan
    return make_dataset(data.name, features_of(data), Y, header, data.weights)


def _form(source: str) -> str:
    path = Path(source)
    if path.exists() and not path.is_dir():
        return "csv" if bare_name(path).suffix.lower() in _SHEET_ENDINGS else "arff"
    if source.lower() in NAMES:
        return "catalogue"
    raise InputError(
        f"There is no file '{source}', and no such data set.{did_you_mean(source, NAMES)} "
        f"The catalogue has {', '.join(NAMES)}."
    )
