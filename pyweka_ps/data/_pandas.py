"""pandas' sparse frames, and a table as a frame."""

import sys
from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse

from .._errors import SetupError
from .._table import Array, Column, Table
from ..io import is_pandas_frame

if TYPE_CHECKING:
    import pandas as pd


def sparse_table(value: object) -> Table | None:
    """A pandas DataFrame whose columns are all sparse, as a table that is sparse too."""
    if not (is_pandas_frame(value) and value.shape[1]):
        return None
    kind = sys.modules["pandas"].SparseDtype
    if not all(isinstance(dtype, kind) and dtype.fill_value == 0 for dtype in value.dtypes):
        return None
    header = tuple(Column(str(name)) for name in value.columns)
    return Table(sparse.csr_matrix(value.sparse.to_coo(), dtype=float), header)


def make_frame(table: Table) -> "pd.DataFrame":
    try:
        import pandas
    except ImportError:
        raise SetupError("A DataFrame needs pandas. Run: pip install pandas") from None

    def series(column: Column, cells: Array) -> object:
        if column.kind == "date":
            return (cells * 1000).round().astype("datetime64[us]")
        if column.kind == "numeric":
            return pandas.arrays.SparseArray(cells, fill_value=0.0) if is_sparse else cells
        codes = np.nan_to_num(cells, nan=-1).astype(int)
        coded = pandas.Categorical.from_codes(codes, column.values)
        return coded if column.kind == "nominal" else np.asarray(coded, dtype=object)

    is_sparse = sparse.issparse(table.values)
    if is_sparse:
        columns = (column.toarray()[0] for column in sparse.csr_matrix(table.values.T))
    else:
        columns = (column for column in table.values.T)
    return pandas.DataFrame(dict(zip(table.names, map(series, table.header, columns), strict=True)))
