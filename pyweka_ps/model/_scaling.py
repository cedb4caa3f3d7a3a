"""Columns of any kind as numbers of like size."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from .._table import Array, Column, Header, Table
from ._matrix import unit_rows, with_values
from ._parts import Encoder

# A column's role, and the features that it gives.
NUMBER = 0  # Its standardised value, and whether it is missing.
CATEGORY = 1  # An indicator for each value.
AMOUNT = 2  # One of many that are mostly 0, like a word's count. Together they get length 1.
TERM = 3  # Weighed already, by the text encoder.

_HUGE = 1e100


def damped(values: Array, centres: Array | float, spreads: Array | float) -> Array:
    """Nearly linear within the spread, and logarithmic beyond it."""
    with np.errstate(over="ignore"):
        return np.arcsinh(np.clip((values - centres) / spreads, -_HUGE, _HUGE))


@dataclass(frozen=True, eq=False)
class Scaling(Encoder, tag="scaling"):
    """Each array has an entry for each column."""

    roles: Array
    starts: Array  # Where its features start. One more entry gives their count.
    centres: Array
    spreads: Array
    means: Array  # Of a number, once it is damped. For an amount, 0.
    gains: Array  # One over a number's deviation, or an amount's rarity.
    factors: Array  # Its weight among the columns.
    most_deviations: float = 4  # A number is clipped there.

    def header(self, given: Header) -> Header:
        arrays = self.roles, self.starts[1:], self.centres, self.spreads, self.means, self.gains
        if any(len(each) != len(given) for each in (*arrays, self.factors)):
            raise ValueError("the scaling does not fit its columns")
        return self._features

    @cached_property
    def _features(self) -> Header:
        return (Column("scaled"),) * int(self.starts[-1])

    def encode(self, table: Table) -> Table:
        """The features are a CSR matrix."""
        features = self._filled(table, NUMBER) + self._filled(table, CATEGORY)
        features += self._stored(table)
        features.eliminate_zeros()
        return Table(features.sorted_indices(), self._features)

    def _filled(self, table: Table, role: int) -> sparse.csr_matrix:
        """Numbers and categories give one feature in every row."""
        columns = np.flatnonzero(self.roles == role)
        cells = table.select(columns.tolist()).dense()
        missing, cells = np.isnan(cells), np.nan_to_num(cells)
        if role == NUMBER:
            values = self._standardised(cells, columns)
            values = values.clip(-self.most_deviations, self.most_deviations)
            values, places = np.where(missing, 1, values), missing
        else:
            values, places = ~missing, cells.astype(int)
        entries = (values * self.factors[columns]).ravel(), (self.starts[columns] + places).ravel()
        starts = np.arange(table.n_rows + 1) * len(columns)
        return sparse.csr_matrix((*entries, starts), (table.n_rows, len(self._features)))

    def _stored(self, table: Table) -> sparse.csr_matrix:
        """Amounts and terms give a feature only where they are not 0."""
        cells = sparse.csr_matrix(table.values)
        columns, values = cells.indices, np.nan_to_num(cells.data)
        is_amount, amounts = self.roles[columns] == AMOUNT, np.zeros(cells.nnz)
        amounts[is_amount] = self._standardised(values[is_amount], columns[is_amount])
        values = (
            unit_rows(with_values(cells, amounts)).data + values * (self.roles == TERM)[columns]
        )
        entries = values * self.factors[columns], self.starts[columns], cells.indptr
        return sparse.csr_matrix(entries, (table.n_rows, len(self._features)))

    def _standardised(self, values: Array, columns: Array) -> Array:
        values = damped(values, self.centres[columns], self.spreads[columns])
        return (values - self.means[columns]) * self.gains[columns]
