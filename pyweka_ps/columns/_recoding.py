"""A table that is read already, such as an ARFF file's, in the columns of a model."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from .._read_options import ReadOptions
from .._table import Array, Column, Header, Table, Values
from ._names import places_of
from ._parsed_cells import typed_column
from ._reader import read_as_trained, under_header


def match_by_name(table: Table, header: Header) -> Table:
    """The table with the header's columns, in its order and coded as it codes them."""
    return recode(table.select(places_of(header, table.names)), header)


def recode(table: Table, header: Header) -> Table:
    """The columns that are coded otherwise go through the reader again."""
    places = [n for n, own in enumerate(table.header) if not _is_coded_alike(own, header[n])]
    if not places:
        return under_header(table, header)
    differing = table.select(places)
    columns = [*map(typed_column, differing.header, differing.dense().T)]
    read = read_as_trained(columns, tuple(header[place] for place in places), ReadOptions())
    own_header = list(table.header)
    for place, column in zip(places, read.header, strict=True):
        own_header[place] = column
    values = _with_columns(table.values, places, read.dense())
    return under_header(Table(values, tuple(own_header)), header)


def _is_coded_alike(own: Column, trained: Column) -> bool:
    if own.kind != trained.kind:
        return False
    if own.kind == "numeric":
        return not own.unit or own.unit == trained.unit or trained.unit is None
    return own.kind != "nominal" or own.values == trained.values


def _with_columns(values: Values, places: Sequence[int], block: Array) -> Values:
    if isinstance(values, np.ndarray):
        values = values.copy()
        values[:, places] = block
        return values
    order = np.arange(values.shape[1])
    order[places] = values.shape[1] + np.arange(len(places))
    both = sparse.hstack([values, sparse.csr_matrix(block)], format="csr")
    return both[:, order].sorted_indices()
