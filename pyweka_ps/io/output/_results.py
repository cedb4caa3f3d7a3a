"""A table of results beside the user's own columns, in the format that its name asks for."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, BinaryIO

import numpy as np

from ..._errors import warn
from ..._files import PathLike, atomic_write
from ..._table import Array, Column, Table, binary_column
from ...columns import TypedNumber
from ._arff import arff_header, arff_rows
from ._csv import csv_text, verbatim_if_harmless
from ._endings import format_of
from ._records import write_json, write_parquet
from ._workbook import fits_as_number, write_workbook

if TYPE_CHECKING:
    import pyarrow as pa

ResultColumn = Array | Sequence[str | float | None]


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
        self._kept: dict[str, Sequence[str]] = {}
        for name, values in results:
            self._results[self._unused(name)] = values
        for name, cells in kept.items():
            if (own := self._unused(name)) != name:
                warn(f"The results have a column '{name}' too, so yours is written as '{own}'.")
            self._kept[own] = cells

    def _unused(self, name: str) -> str:
        while name in self._results or name in self._kept:
            name += "_"
        return name

    def csv(self, with_header: bool = True, separator: str = ",") -> str:
        kept = {name: [*map(verbatim_if_harmless, cells)] for name, cells in self._kept.items()}
        return csv_text(_rows(kept | self._results, with_header), separator)

    def _typed_rows(self, with_header: bool) -> list[Sequence[object]]:
        kept = {name: [*map(_kept_value, cells)] for name, cells in self._kept.items()}
        return _rows(kept | self._results, with_header)

    def _arrow(self) -> "pa.Table":
        """A column's type must not depend on the rows, since a long file comes in parts."""
        import pyarrow as pa

        def array(cells: ResultColumn) -> "pa.Array":
            if isinstance(cells, np.ndarray):
                return pa.array(cells)
            return pa.array(cells, "string" if _has_texts(cells) else "float64")

        return pa.table(
            {name: array(cells) for name, cells in (self._kept | self._results).items()}
        )

    def write(self, path: PathLike) -> None:
        write_outputs([self], path)

    def _arff(self, n_before: int) -> tuple[str, Table]:
        columns: dict[str, ResultColumn] = {**self._results, **self._kept}
        if not self._kept and "row" not in [*columns][self._n_labels :]:
            # A multi-label ARFF file needs a column besides its labels.
            n_rows = len(next(iter(columns.values())))
            columns[self._unused("row")] = np.arange(n_rows) + n_before + 1
        header, values = zip(*map(_coded, columns, columns.values()), strict=True)
        labels = tuple(binary_column(column.name) for column in header[: self._n_labels])
        table = Table(np.column_stack(values), labels + header[self._n_labels :])
        return "predictions" + f": -C {len(labels)}" * bool(labels), table


def write_outputs(parts: Iterable[Output], path: PathLike) -> None:
    """The rows of each in turn, as one file."""
    form = format_of(path)

    def typed_rows() -> Iterator[Sequence[object]]:
        for number, part in enumerate(parts):
            yield from part._typed_rows(with_header=not number)

    with atomic_write(path) as file:
        if form == "arff":
            _write_arff(file, parts)
        elif form == "parquet":
            write_parquet(file, (part._arrow() for part in parts))
        elif form in ("json", "jsonl"):
            write_json(file, typed_rows(), as_list=form == "json")
        elif form == "xlsx":
            write_workbook(file, typed_rows())
        else:
            for number, part in enumerate(parts):
                file.write(part.csv(not number, "\t" if form == "tsv" else ",").encode())


def _write_arff(file: BinaryIO, parts: Iterable[Output]) -> None:
    n_before = 0
    for number, part in enumerate(parts):
        relation, table = part._arff(n_before)
        file.write(arff_header(relation, table.header) * (not number))
        file.writelines(arff_rows(table))
        n_before += table.n_rows


def _rows(
    columns: Mapping[str, Array | Sequence[object]], with_header: bool
) -> list[Sequence[object]]:
    cells = (each.tolist() if isinstance(each, np.ndarray) else each for each in columns.values())
    return [*[list(columns)] * with_header, *zip(*cells, strict=True)]


def _kept_value(cell: str) -> object:
    """A number is one only if its file said so."""
    if not isinstance(cell, TypedNumber):
        return cell
    number = int(cell) if cell.lstrip("-").isdecimal() else float(cell)
    return number if fits_as_number(number) else str(cell)


def _has_texts(cells: ResultColumn) -> bool:
    return not isinstance(cells, np.ndarray) and any(isinstance(cell, str) for cell in cells)


def _coded(name: str, cells: ResultColumn) -> tuple[Column, Array]:
    if not _has_texts(cells):
        return Column(name), np.array(cells, dtype=float)
    texts = tuple(str(cell or "") for cell in cells)
    return Column(name, "string", texts), np.arange(len(cells), dtype=float)
