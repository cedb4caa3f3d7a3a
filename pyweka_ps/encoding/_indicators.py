"""Categories as numbers, for Python's estimators. Weka's learners take them as they are."""

from dataclasses import dataclass, field

import numpy as np

from .._table import Array, Column, Header, Table
from ._encoder import Encoded, Encoder

_YEAR = 365.2425 * 24 * 3_600_000


@dataclass(frozen=True, eq=False)
class Indicators(Encoder, tag="indicators"):
    """Gives some columns an indicator for each value, after the others. A missing value has none.

    Attributes
    ----------
    spread : array
        The columns that become indicators.
    fill : array of shape (n_other_columns,)
        What a missing value becomes in each of the others. It may be NaN.
    dates : array
        Which of the others count milliseconds. They become years, since a value of 10^12 would
        drown every other feature of a linear model.
    """

    has_twin = False

    spread: Array
    fill: Array
    dates: Array = field(default_factory=lambda: np.empty(0, dtype=int))

    @staticmethod
    def fit(data: Encoded, fills_numbers: bool) -> Encoded:
        """A category of two values is one number already, unless some are missing."""
        table = data.table
        dates = {column.name for column in data.columns.features if column.kind == "date"}
        is_nominal = np.array([column.kind == "nominal" for column in table.header], dtype=bool)
        has_many = np.array([len(column.values) > 2 for column in table.header], dtype=bool)
        is_date = np.array([name in dates for name in table.names], dtype=bool)
        n_missing, sums = _missing_and_sums(table)
        is_spread = is_nominal & (has_many | (n_missing > 0))
        means = sums / np.maximum(table.n_rows - n_missing, 1)
        fill = np.where(is_nominal, 0, means if fills_numbers else np.nan)
        others = fill[~is_spread], np.flatnonzero(is_date[~is_spread])
        return data.through(Indicators(np.flatnonzero(is_spread), *others))

    def _others(self, given: Header) -> list[int]:
        return np.delete(np.arange(len(given)), self.spread).tolist()

    def header(self, given: Header) -> Header:
        indicators = (column for place in self.spread for column in _indicators_of(given[place]))
        return (*(given[place] for place in self._others(given)), *indicators)

    def encode(self, table: Table) -> Table:
        others = table.select(self._others(table.header))
        values = others.values.copy()
        units = np.ones(len(self.fill))
        units[self.dates] = _YEAR
        if isinstance(values, np.ndarray):
            values = np.where(np.isnan(values), self.fill, values) / units
        else:
            values.data = np.where(np.isnan(values.data), self.fill[values.indices], values.data)
            values.data /= units[values.indices]
        joined = Table(values, others.header)
        for place in self.spread.tolist():
            columns = _indicators_of(table.header[place])
            is_value = table.cells(place)[:, np.newaxis] == np.arange(len(columns))
            joined = joined.beside(Table(is_value, columns))
        return joined


def _indicators_of(column: Column) -> Header:
    return tuple(Column(f"{column.name}={value}") for value in column.values)


def _missing_and_sums(table: Table) -> tuple[Array, Array]:
    """For each column: how many values are missing, and the sum of the others."""
    values, width = table.values, len(table.header)
    if isinstance(values, np.ndarray):
        return np.isnan(values).sum(axis=0), np.nansum(values, axis=0)
    is_missing = np.isnan(values.data)
    return (
        np.bincount(values.indices[is_missing], minlength=width),
        np.bincount(values.indices, np.where(is_missing, 0, values.data), minlength=width),
    )
