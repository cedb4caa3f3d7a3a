"""A table of results beside the user's own columns, as CSV or ARFF."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np

from ..._errors import warn
from ..._files import PathLike, atomic_write
from ..._table import Array, Column, Table
from .._labels import binary_column
from ._arff import arff_header, arff_rows
from ._csv import csv_text, verbatim_if_harmless

ResultColumn = Array | Sequence[str | float | None]

_OTHER_FORMATS = (".tsv", ".xlsx", ".xls", ".ods", ".json", ".jsonl", ".parquet")


class Output:
    """Numbers come as arrays and texts as lists. The first ``n_labels`` results are labels."""

    def __init__(
        self,
        results: Iterable[tuple[str, ResultColumn]],
        kept: Mapping[str, Sequence[str]],
        n_labels: int = 0,
    ) -> None:
        self._n_labels = n_labels
        self._results: dict[str, ResultColumn] = {}
        self._kept: dict[str, ResultColumn] = {}
        for name, values in results:
            self._results[self._unused(name)] = values
        for name, cells in kept.items():
            if (own := self._unused(name)) != name:
                warn(f"The results have a column '{name}' too, so yours is written as '{own}'.")
            self._kept[own] = [*map(verbatim_if_harmless, cells)]

    def _unused(self, name: str) -> str:
        while name in self._results or name in self._kept:
            name += "_"
        return name

    def csv(self, with_header: bool = True) -> str:
        columns = self._kept | self._results
        cells = (
            each.tolist() if isinstance(each, np.ndarray) else each for each in columns.values()
        )
        return csv_text([*[list(columns)] * with_header, *zip(*cells, strict=True)])

    def write(self, path: PathLike) -> None:
        write_outputs([self], path)

    def _arff(self, n_before: int) -> tuple[str, Table]:
        columns = self._results | self._kept
        if not self._kept and "row" not in [*columns][self._n_labels :]:
            # A multi-label ARFF file needs a column besides its labels.
            n_rows = len(next(iter(columns.values())))
            columns[self._unused("row")] = np.arange(n_rows) + n_before + 1
        header, values = zip(*map(_coded, columns, columns.values()), strict=True)
        labels = tuple(binary_column(column.name) for column in header[: self._n_labels])
        table = Table(np.column_stack(values), labels + header[self._n_labels :])
        return "predictions" + f": -C {len(labels)}" * bool(labels), table


def write_outputs(parts: Iterable[Output], path: PathLike) -> None:
    """The rows of each in turn, as one file: ARFF if its name says so, and else CSV."""
    ending, n_before = Path(path).suffix.lower(), 0
    if ending in _OTHER_FORMATS:
        warn(f"{path} is written as CSV, whatever its name says. End it in .csv or .arff.")
    with atomic_write(path) as file:
        for number, part in enumerate(parts):
            if ending != ".arff":
                file.write(part.csv(with_header=not number).encode())
                continue
            relation, table = part._arff(n_before)
            file.write(arff_header(relation, table.header) * (not number))
            file.writelines(arff_rows(table))
            n_before += table.n_rows


def _coded(name: str, cells: ResultColumn) -> tuple[Column, Array]:
    if isinstance(cells, np.ndarray) or not any(isinstance(cell, str) for cell in cells):
        return Column(name), np.array(cells, dtype=float)
    texts = tuple(str(cell or "") for cell in cells)
    return Column(name, "string", texts), np.arange(len(cells), dtype=float)
