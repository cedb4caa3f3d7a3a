"""Keeping what only one training row says out of the model, which its user may hand on."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from .._table import Array, Column, Table, numbered
from ..columns import WITHHELD, are_yes_and_no
from ..data import Examples
from ._copies import MANY_ROWS, Copies, plain_texts

FEWEST_SOURCES = 2  # Of a term or a category that a model may hold.
_SHORTEST_SECRET = 3  # A shorter category is a code, such as a grade.


def sources_of_texts(copies: Copies, place: int) -> Array:
    """For each row, how many sources its text in this column adds to the count of its terms.

    The first row with some letters and digits counts 1, and later ones with the same count 0.
    Where the texts are a form's choices, each different row that has one counts.
    """
    texts = plain_texts(copies.table, place)
    wordings = ["".join(filter(str.isalnum, text)) or text for text in texts]
    counts, firsts = np.zeros(len(texts)), np.unique(numbered(wordings), return_index=True)[1]
    counts[firsts] = 1
    if len(texts) > MANY_ROWS * len(firsts) and copies.are_categories(texts):
        n_rows = copies.rows_with(texts)
        counts[[row for row in firsts if n_rows[texts[row]] > MANY_ROWS]] = FEWEST_SOURCES
    return counts


def sources_with_stock_answers(copies: Copies, place: int) -> Array:
    """As ``sources_of_texts``, but by wording, and a stock answer's first rows all count.

    Only CPS counts so, since the papers' methods keep their results.
    """
    wordings = numbered(copies.wordings(place))
    order = np.argsort(wordings, kind="stable")
    n_earlier = np.argsort(order) - np.searchsorted(wordings[order], wordings)
    is_stock = copies.stock_answers(place) & (n_earlier < FEWEST_SOURCES)
    return np.maximum(sources_of_texts(copies, place) * (n_earlier == 0), is_stock)


def sources_of_values(copies: Copies, values: Sequence[str]) -> Array:
    """As ``sources_of_texts``, for a column of categories."""
    codes = numbered(values)
    return FEWEST_SOURCES * _are_shared(copies, codes, len(codes))[codes]


def _are_shared(copies: Copies, codes: Array, n_values: int) -> Array:
    """Which values several distinct rows have. A missing one has the code NaN."""
    pairs = np.c_[codes, copies.exact][~np.isnan(codes)].astype(int)
    shared = np.bincount(np.unique(pairs, axis=0)[:, 0], minlength=n_values) >= FEWEST_SOURCES
    if shared.all() or not len(pairs) or not copies.by_chance:
        return shared
    # Equal rows are then no copies, unless their value is much rarer than the others.
    n_rows = np.bincount(pairs[:, 0], minlength=n_values)
    return shared | (
        n_rows >= np.clip(np.median(n_rows[n_rows > 0]) / 2, FEWEST_SOURCES, MANY_ROWS)
    )


def with_rare_categories_withheld(examples: Examples) -> Examples:
    """A category of one row alone may be a name. It keeps its code, and loses its spelling.

    So the learner gets the same numbers. The values that an ARFF header declares stay as they are.
    """
    table, columns = examples.table, examples.columns
    places = [
        place
        for place, column in enumerate(table.header)
        if column.kind == "nominal" and not (column.declared or are_yes_and_no(column.values))
    ]
    if not places:
        return examples
    copies, header, features = Copies(table), list(table.header), list(columns.features)
    for place in places:
        header[place] = features[place] = _withheld(copies, place)
    return replace(
        examples,
        table=Table(table.values, tuple(header)),
        columns=replace(columns, features=tuple(features)),
    )


def _withheld(copies: Copies, place: int) -> Column:
    column, codes = copies.table.header[place], copies.table.cells(place)
    is_shared = _are_shared(copies, codes, len(column.values))
    values = (
        value if is_shared[code] or len(value) < _SHORTEST_SECRET else f"{WITHHELD}{code}"
        for code, value in enumerate(column.values)
    )
    return column._replace(values=tuple(values))
