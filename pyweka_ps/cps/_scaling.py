"""Choosing each column's role and scale, from the training rows alone."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from .._table import Array, Csr, Table
from ..data import Columns, Examples
from ..learning import (
    encoded,
    sources_with_stock_answers,
    with_rare_categories_withheld,
    without_row_numbers,
)
from ..model import AMOUNT, CATEGORY, NUMBER, TERM, Encoder, Scaling, damped, vocabularies_of

_MOST_TERMS = {"phrases": 200_000, "letters": 200_000}
_MOST_FILLED = 0.2  # The share of a bag's cells that are not 0.
_FEWEST_AMOUNTS = 20
_MOST_MEASURES = 200
_USUAL_COUNT = 3  # A word that a text has at all, it has at most so often on average.
_LINEAR_SPREADS = 2
_HUGE = 1e300  # Sums of a few such values stay finite.
_PLAIN_PER_TEXT = 10  # A text or a bag weighs at least as much as so many plain columns.


@dataclass(frozen=True, eq=False)
class Scaled:
    columns: Columns
    encoders: tuple[Encoder, ...]
    features: Csr  # Its rows are about 1 from their mean.
    counted: Array  # Which features are amounts or the terms of a free text.
    terms: Array  # Which are such terms.
    rows: Table  # In the model's columns, before any encoder.
    text_columns: list[int]  # Which of those hold free text.


def scaled(examples: Examples) -> Scaled:
    examples = with_rare_categories_withheld(without_row_numbers(examples))
    given = examples.table
    examples, encoders = encoded(
        examples, ("string", "date"), _MOST_TERMS, count_sources=sources_with_stock_answers
    )
    table = examples.table
    vocabularies = vocabularies_of(encoders)
    # Terms follow the given columns that are not text.
    first = sum(column.kind != "string" for column in examples.columns.features)
    units = np.full(len(table.header), "", dtype=object)
    for each in vocabularies:
        units[first : (first := first + len(each.terms))] = each.unit
    roles, terms = _roles(table, units != ""), np.isin(units, list(_MOST_TERMS))
    counted = terms | (roles == AMOUNT)

    n_values = sum(each.unit == "value" for each in vocabularies)  # Categories, held as text.
    n_blocks = (len(vocabularies) - n_values) // len(_MOST_TERMS) + (roles == AMOUNT).any()
    n_plain = n_values + np.isin(roles, (NUMBER, CATEGORY)).sum()
    plain_share = 1 / max(n_plain, _PLAIN_PER_TEXT if n_blocks else 1)
    shares = np.select([terms, counted], [1 / len(_MOST_TERMS), 1], plain_share)
    factors = np.sqrt(shares / max(n_blocks + n_plain * plain_share, 1))

    sizes = np.where(roles == NUMBER, 2, 1)
    for column in np.flatnonzero(roles == CATEGORY):
        sizes[column] = max(len(table.header[column].values), 1)
    centres, spreads, means, gains = _scales(table, roles)
    scaling = Scaling(roles, np.r_[0, sizes.cumsum()], centres, spreads, means, gains, factors)
    by_feature = np.repeat(counted, sizes), np.repeat(terms, sizes)
    features = scaling.encode(table).values
    place_of = {name: place for place, name in enumerate(given.names)}
    rows = given.select([place_of[column.name] for column in examples.columns.features])
    texts = sorted({each.column for each in vocabularies if each.unit != "value"})
    return Scaled(examples.columns, (*encoders, scaling), features, *by_feature, rows, texts)


def _roles(table: Table, is_term: Array) -> Array:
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


def _scales(table: Table, roles: Array) -> Array:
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
