"""Choosing each column's role and scale, from the training rows alone."""

import numpy as np
from scipy import sparse

from .._table import Array, Table

# A column's role, and the features that it gives.
NUMBER = 0  # Its standardised value, and whether it is missing.
CATEGORY = 1  # An indicator for each value.
AMOUNT = 2  # One of many that are mostly 0, like a word's count. Together they get length 1.
TERM = 3  # Weighed already, by the text encoder.

_MOST_FILLED = 0.2  # The share of a bag's cells that are not 0.
_FEWEST_AMOUNTS = 20
_MOST_MEASURES = 200
_USUAL_COUNT = 3  # A word that a text has at all, it has at most so often on average.
_LINEAR_SPREADS = 2
_HUGE = 1e300  # Sums of a few such values stay finite.
_MOST_SPREADS = 1e100


def damped(values: Array, centres: Array | float, spreads: Array | float) -> Array:
    """Nearly linear within the spread, and logarithmic beyond it."""
    with np.errstate(over="ignore"):
        return np.arcsinh(np.clip((values - centres) / spreads, -_MOST_SPREADS, _MOST_SPREADS))


def roles_of(table: Table, is_term: Array) -> Array:
    n_values = np.array([len(column.values) for column in table.header], dtype=int)
    is_nominal = np.array([column.kind == "nominal" for column in table.header], dtype=bool)
    roles = np.select([is_term, is_nominal], [TERM, CATEGORY], NUMBER)
    columns = np.flatnonzero(~is_term & (n_values <= 2))
    if len(columns) >= _FEWEST_AMOUNTS:
        cells = sparse.csc_matrix(table.values[:, columns])
        cells.eliminate_zeros()
        if cells.nnz < _MOST_FILLED * table.n_rows * len(columns):
            roles[columns] = AMOUNT
            # A length or a price beside a bag of words stays a number.
            for place in np.flatnonzero(2 * cells.getnnz(axis=0) > table.n_rows):
                if len(np.unique(cells[:, place].data)) > 2:
                    roles[columns[place]] = NUMBER
            # So do sums of money, whose size a bag would lose. Very many are weights of words.
            if (measured := _are_measured(cells)).sum() <= _MOST_MEASURES:
                roles[columns[measured]] = NUMBER
    return roles


def _are_measured(cells: sparse.csc_matrix) -> Array:
    """Which columns hold neither flags nor small counts."""
    sizes = abs(np.nan_to_num(cells.data)).clip(max=_HUGE)
    column = np.repeat(np.arange(cells.shape[1]), np.diff(cells.indptr))
    fractions, excess = (
        np.bincount(column, each, cells.shape[1]) for each in (sizes % 1, sizes - _USUAL_COUNT)
    )
    return (fractions > 0) | (excess > 0)


def scales_of(table: Table, roles: Array) -> Array:
    """The columns' centres, spreads, means and gains."""
    scales = np.tile([[0.0], [1.0], [0.0], [1.0]], len(roles))
    numbers = np.flatnonzero(roles == NUMBER)
    for column, cells in zip(numbers, table.select(numbers.tolist()).dense().T, strict=True):
        if len(known := cells[~np.isnan(cells)].clip(-_HUGE, _HUGE)):
            centre = np.median(known)
            spread = _LINEAR_SPREADS * _typical(known - centre)
            values = damped(known, centre, spread)
            scales[:, column] = (
                centre,
                spread,
                values.mean(),
                1 / values.std() if values.any() else 0,
            )
    if (is_amount := roles == AMOUNT).any():
        bag = sparse.csr_matrix(table.values[:, np.flatnonzero(is_amount)])
        amounts = np.nan_to_num(bag.data).clip(-_HUGE, _HUGE)
        scales[1, is_amount] = _LINEAR_SPREADS * _typical(amounts)
        if (amounts % 1 == 0).all():  # Other amounts have been weighed by whoever made them.
            rows_with = np.bincount(bag.indices, amounts != 0, bag.shape[1])
            scales[3, is_amount] = 1 + np.log((1 + table.n_rows) / (1 + rows_with))
    return scales


def _typical(values: Array) -> float:
    """The median size of those that are not 0."""
    return float(np.median(abs(values[values != 0]))) if values.any() else 1.0
