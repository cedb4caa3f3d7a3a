"""Writing ARFF, with numbers at full precision and text kept as text."""

import math
import re
from collections.abc import Iterator

import numpy as np

from ..._files import PathLike, atomic_write
from ..._table import Array, Column, Header, Table
from ...columns import cell_text, number_text

_ESCAPES = str.maketrans({"\\": "\\\\", "'": "\\'", "\n": "\\n", "\r": "\\r", "\t": "\\t"})
_DATE_FORMAT = "yyyy-MM-dd'T'HH:mm:ss.SSSX"


def write_arff(path: PathLike, relation: str, table: Table, weights: Array | None = None) -> None:
    with atomic_write(path) as file:
        file.write(arff_header(relation, table.header))
        file.writelines(arff_rows(table, weights))


def arff_header(relation: str, header: Header) -> bytes:
    columns = "".join(f"@attribute {_quoted(column.name)} {_type(column)}\n" for column in header)
    return f"@relation {_quoted(relation)}\n\n{columns}\n@data\n".encode()


def arff_rows(table: Table, weights: Array | None = None) -> Iterator[bytes]:
    for index, row in enumerate(_rows(table)):
        weight = 1 if weights is None else weights[index]
        yield (f"{row}\n" if weight == 1 else f"{row},{{{number_text(weight)}}}\n").encode()


def _quoted(text: str) -> str:
    return text if re.fullmatch(r"[\w.+-]+", text) else f"'{text.translate(_ESCAPES)}'"


def _type(column: Column) -> str:
    if column.kind == "nominal":
        return "{" + ",".join(map(_quoted, column.values)) + "}"
    return f"date {_quoted(_DATE_FORMAT)}" if column.kind == "date" else column.kind


def _rows(table: Table) -> Iterator[str]:
    header = table.header
    if isinstance(table.values, np.ndarray):
        for row in table.values:
            yield ",".join(map(_cell, header, row.tolist()))
        return
    # A reader numbers texts as it meets them, so an omitted one would come back as another.
    texts = {index: 0.0 for index, column in enumerate(header) if column.kind == "string"}
    matrix = table.values
    for start, stop in zip(matrix.indptr, matrix.indptr[1:], strict=False):
        stored = zip(matrix.indices[start:stop].tolist(), matrix.data[start:stop], strict=True)
        entries = sorted((texts | dict(stored)).items())
        yield "{" + ",".join(f"{i} {_cell(header[i], value)}" for i, value in entries) + "}"


def _cell(column: Column, value: float) -> str:
    is_text = column.values and not math.isnan(value)
    return _quoted(cell_text(column, value)) if is_text else cell_text(column, value)
