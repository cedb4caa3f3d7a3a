"""One row as its words and features, any of which can be taken out."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from .._table import Array, Header, Table
from ..columns import cell_text
from ..encoding import WORD_AS_READ, folded

_Pieces = list[tuple[str, int]]  # A text, cut up. Each piece has its part, or -1 if it stays.


@dataclass(frozen=True, eq=False)
class RowParts:
    """A word goes by deletion, and a sparse row's entry by becoming 0.

    Another category stands in for a category, since a missing one would count as the commonest.
    Any other value becomes missing.
    """

    header: Header
    is_sparse: bool
    columns: Array  # Those that the row has a value in.
    values: Array
    names: list[tuple[str, str]]  # Each part's column and value.
    part_of: dict[int, int]  # By place among ``columns``, for all but those of ``texts``.
    texts: dict[int, _Pieces]

    @staticmethod
    def of(table: Table, row: int, whole_values: Collection[int]) -> "RowParts":
        """``whole_values`` are the text columns that a model does not cut into words."""
        header, is_sparse = table.header, sparse.issparse(table.values)
        cells = table.take(slice(row, row + 1)).dense()[0]
        is_text = np.array([column.kind == "string" for column in header])
        columns = np.flatnonzero((cells != 0) | is_text) if is_sparse else np.arange(len(header))
        names: list[tuple[str, str]] = []
        part_of, texts = {}, {}
        for place, index in enumerate(columns.tolist()):
            if np.isnan(cells[index]):
                continue
            name, value = header[index].name, cell_text(header[index], cells[index])
            if is_text[index] and index not in whole_values:
                texts[place] = _cut(value, name, names)
            else:
                part_of[place] = len(names)
                names.append((name, value))
        return RowParts(header, is_sparse, columns, cells[columns], names, part_of, texts)

    def rows(self, present: Array, draws: Array) -> Table:
        """A row for each set of parts. Rows with the same draw get the same stand-ins."""
        header, values = list(self.header), np.tile(self.values, (len(present), 1))
        random = np.random.RandomState(0)
        for place, part in self.part_of.items():
            column = header[self.columns[place]]
            stand_in: Array | float = np.nan
            if self.is_sparse and column.kind != "string":
                stand_in = 0
            elif column.kind == "nominal":
                stand_in = random.permutation(draws.max() + 1)[draws] % len(column.values)
            values[:, place] = np.where(present[:, part], values[:, place], stand_in)
        for place, pieces in self.texts.items():
            texts = tuple(
                "".join(piece if part < 0 or kept[part] else " " for piece, part in pieces)
                for kept in present.tolist()
            )
            header[self.columns[place]] = header[self.columns[place]]._replace(values=texts)
            values[:, place] = np.arange(len(present))
        if not self.is_sparse:
            return Table(values, tuple(header))
        own = sparse.csr_matrix(values)
        entries = own.data, self.columns[own.indices], own.indptr
        return Table(sparse.csr_matrix(entries, (len(present), len(header))), tuple(header))


def _cut(text: str, column: str, names: list[tuple[str, str]]) -> _Pieces:
    """Adds a part to the names for each distinct word."""
    parts: dict[str, int] = {}
    pieces = []
    for number, piece in enumerate(WORD_AS_READ.split(text)):
        if number % 2 and folded(piece) not in parts:
            parts[folded(piece)] = len(names)
            names.append((column, piece))
        pieces.append((piece, parts[folded(piece)] if number % 2 else -1))
    return pieces
