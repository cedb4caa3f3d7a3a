"""A file of LIBSVM's as multi-label data."""

import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ..._errors import InputError, listed, warn
from ..._read_options import ReadOptions
from ..._table import Column, Header, Table
from ...columns import match_by_name
from ...io import SIZES, check_width, parse_libsvm
from ...labels import Labels
from .._dataset import Dataset, make_dataset
from .._splitting import feature_columns
from ._source import Source, typed_columns

_FEATURE = re.compile(r"f\d+")


class LibsvmSource(Source):
    """A feature is named by its index as written, so f1 is the same in every file."""

    lists_tags = True

    def __init__(self, path: str, options: ReadOptions, text: str) -> None:
        super().__init__(path, options)
        sizes = SIZES.match(text)
        rows, self.empty_lines = _rows_in(text, int(sizes[1]) if sizes else None)
        if not rows:
            raise InputError("there are no rows. Add some.")
        self.lines = [number for number, _ in rows]
        self._X, self._tags = parse_libsvm(rows)
        self._label_numbers: Sequence[int] = sorted(set().union(*self._tags))
        self._first = int(self._X.indices.min(initial=1) > 0)  # LIBSVM counts from 1.
        if sizes:
            self._adopt_sizes(*map(int, sizes.groups()))
        check_width(self._X.shape[1])

    def _adopt_sizes(self, n_rows: int, n_features: int, n_labels: int) -> None:
        is_past = self._X.shape[1] > n_features + self._first or not all(
            0 <= number <= n_labels for number in self._label_numbers
        )
        if is_past or n_rows != self._X.shape[0]:
            raise InputError(
                f"the first line promises {n_rows} rows, {n_features} features and {n_labels} "
                f"labels, but there are {self._X.shape[0]} rows, features up to "
                f"{self._X.shape[1] - 1} and labels up to {max(self._label_numbers, default=0)}. "
                "Get the whole file, or remove that line."
            )
        check_width(n_features)
        self._first = int(self._X.shape[1] > n_features)
        self._X.resize(n_rows, n_features + self._first)
        if n_labels not in self._label_numbers:
            self._label_numbers = range(n_labels)

    @cached_property
    def _table(self) -> Table:
        return self._widened([])

    def _widened(self, names: Sequence[str]) -> Table:
        """A feature that a file never mentions is 0 in all its rows."""
        wanted = [int(name[1:]) for name in names if _FEATURE.fullmatch(name)]
        first, X = min([self._first, *wanted]), self._X.copy()
        X.resize(X.shape[0], max([X.shape[1] - 1, *wanted]) + 1)
        header = tuple(Column(f"f{n}", position=n) for n in range(first, X.shape[1]))
        return Table(X[:, first:], header)

    def _dataset(self, needs_labels: bool) -> Dataset:
        if self.options.labels is not None or self.options.tags is not None:
            warn(f"--labels and --tags have no effect on {self.path}: its lines start with them.")
        if needs_labels and not self._label_numbers:
            raise InputError("no line has a label. Start each with its labels, such as 3,7.")
        features = self._table.select(feature_columns(self._table.names, [], self.options.ignore))
        return make_dataset(self.name, features, self._labels(()))

    def _features(self, header: Header) -> Table:
        names = [column.name for column in header]
        table = self._widened(names)
        features = match_by_name(table, header)
        if features.values.size < table.values.size and not self.options.ignore:
            known, used = set(names), (f"f{n}" for n in np.unique(self._X.indices))
            new = listed(name for name in used if name not in known)
            warn(
                f"{self.path}: the model does not have the features {new}, so they count for none."
            )
        return features

    def _labels(self, known: Header) -> Labels:
        return Labels.of_tags(self._tags, self._label_numbers)

    def _typed(self, names: str | Sequence[str]) -> dict[str, Sequence[str]]:
        return typed_columns(self._table, names)


def _rows_in(text: str, promised: int | None) -> tuple[list[tuple[int, str]], list[int]]:
    """The numbered rows, and the empty lines between them.

    A row with no label and no feature is written as a space. An empty line is one only if the line
    of sizes needs it.
    """
    lines = dict(enumerate(text.removesuffix("\n").split("\n"), start=1))
    filled = [number for number, line in lines.items() if line.partition("#")[0].strip()]
    start = filled.pop(0) if promised is not None else 0
    spaces = [number for number, line in lines.items() if line.isspace() and number > start]
    empty = [number for number, line in lines.items() if not line.strip() and number > start]
    blank_rows = (
        empty if promised == len(filled) + len(empty) else spaces * (promised != len(filled))
    )
    if promised is None and (odd := [number for number in blank_rows if lines[number] != " "]):
        warn(f"Line {odd[0]} has only spaces, and is read as a row. If it is none, remove it.")
    rows = sorted([*((n, lines[n]) for n in filled), *((n, "0:0") for n in blank_rows)])
    inside = range(rows[0][0], rows[-1][0]) if rows else ()
    return rows, sorted(n for n in set(empty) - set(blank_rows) if n in inside)
