"""Columns of any kind as numbers of like size."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from .._sparse import unit_rows, with_values
from .._table import Array, Column, Header, Table
from ._encoder import Encoded, Encoder
from ._roles import AMOUNT, CATEGORY, NUMBER, TERM, damped, roles_of, scales_of
from ._text import free_text_columns, vocabularies_of

_PLAIN_PER_TEXT = 10  # A text or a bag weighs at least as much as so many plain columns.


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

    @staticmethod
    def fit(data: Encoded) -> Encoded:
        """The features' rows are about 1 from their mean. Each text or bag weighs the same."""
        table, vocabularies = data.table, vocabularies_of(data.encoders)
        units = _units(data, len(table.header))
        roles, is_term = roles_of(table, units != ""), ~np.isin(units, ("", "value"))
        n_values = sum(each.unit == "value" for each in vocabularies)  # Categories, held as text.
        n_blocks = len(free_text_columns(data.encoders)) + (roles == AMOUNT).any()
        n_plain = n_values + np.isin(roles, (NUMBER, CATEGORY)).sum()
        plain_share = 1 / max(n_plain, _PLAIN_PER_TEXT if n_blocks else 1)
        term_share = 1 / max(len(set(units[is_term])), 1)
        shares = np.select([is_term, roles == AMOUNT], [term_share, 1], plain_share)
        factors = np.sqrt(shares / max(n_blocks + n_plain * plain_share, 1))

        sizes = np.where(roles == NUMBER, 2, 1)
        for column in np.flatnonzero(roles == CATEGORY):
            sizes[column] = max(len(table.header[column].values), 1)
        centres, spreads, means, gains = scales_of(table, roles)
        starts = np.r_[0, sizes.cumsum()]
        return data.through(Scaling(roles, starts, centres, spreads, means, gains, factors))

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


def counted_features(data: Encoded) -> tuple[Array, Array]:
    """Of scaled rows: which features are amounts or terms of a free text, and which are terms."""
    scaling = data.encoders[-1]
    assert isinstance(scaling, Scaling)
    is_term = ~np.isin(_units(data, len(scaling.roles)), ("", "value"))
    sizes = np.diff(scaling.starts)
    return np.repeat(is_term | (scaling.roles == AMOUNT), sizes), np.repeat(is_term, sizes)


def _units(data: Encoded, n_columns: int) -> Array:
    """Of each column that is a term. Terms follow the given columns that are not text."""
    units = np.full(n_columns, "", dtype=object)
    first = sum(column.kind != "string" for column in data.columns.features)
    for each in vocabularies_of(data.encoders):
        units[first : (first := first + len(each.terms))] = each.unit
    return units
