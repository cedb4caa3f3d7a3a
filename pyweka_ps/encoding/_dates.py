"""Date columns as numbers."""

import numpy as np
from scipy import sparse

from .._table import Array, Column, Header, Table
from ._encoder import Encoded, Encoder

_HOUR = 3_600_000
_DAY = 24 * _HOUR
_WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
_FIRST_WEEKDAY = 3  # Of 1 January 1970.


class DateEncoder(Encoder, tag="dates"):
    """A date counts as a number, and adds its month, weekday and hour in UTC as last columns."""

    @staticmethod
    def fit(data: Encoded) -> Encoded:
        has_dates = any(column.kind == "date" for column in data.table.header)
        return data.through(DateEncoder()) if has_dates else data

    def header(self, given: Header) -> Header:
        added = (
            part
            for column in given
            if column.kind == "date"
            for part in (
                Column(f"{column.name}: month"),
                Column(f"{column.name}: weekday", "nominal", _WEEKDAYS),
                Column(f"{column.name}: hour"),
            )
        )
        return (*(Column(c.name) if c.kind == "date" else c for c in given), *added)

    def encode(self, table: Table) -> Table:
        dates = table.select([n for n, column in enumerate(table.header) if column.kind == "date"])
        parts = [table.values, *map(_calendar, dates.dense().T)]
        if sparse.issparse(table.values):
            values = sparse.hstack([sparse.csr_matrix(part) for part in parts], format="csr")
        else:
            values = np.hstack(parts)
        return Table(values, self.header(table.header))


def _calendar(milliseconds: Array) -> Array:
    days = np.floor(np.nan_to_num(milliseconds) / _DAY).astype(np.int64)
    months = days.astype("datetime64[D]").astype("datetime64[M]").astype(np.int64) % 12 + 1
    parts = np.c_[months, (days + _FIRST_WEEKDAY) % 7, (milliseconds - days * _DAY) / _HOUR]
    return np.where(np.isnan(milliseconds)[:, np.newaxis], np.nan, parts)
