"""Keeping what only one training row says out of the model, which its user may hand on."""

from collections import Counter
from dataclasses import replace

import numpy as np

from .._table import Array, Column, Table
from ..data import WITHHELD, Examples, are_yes_and_no
from ._copies import MOST_ROWS_OF_A_TEXT, Copies, plain_texts

FEWEST_SOURCES = 2  # Of a term or a category that a model may hold.
_SHORTEST_SECRET = 3  # A shorter category is a code, such as a grade.


def sources_of_texts(copies: Copies, place: int) -> Array:
    """For each row, how many sources its text in this column adds to the count of its terms.

    The first row with a text counts 1 and its copies 0. A stock phrase is no one row's secret.
    """
    texts = plain_texts(copies.table, place)
    n_sources = Counter(text for text, _ in set(zip(texts, copies.sources.tolist(), strict=True)))
    counts = np.zeros(len(texts))
    for row, text in enumerate(texts):
        if text in n_sources:
            counts[row] = FEWEST_SOURCES if n_sources.pop(text) > MOST_ROWS_OF_A_TEXT else 1
    return counts


def sources_of_values(copies: Copies) -> Array:
    """As ``sources_of_texts``, for a column of categories: each group of copies counts once."""
    counts = np.zeros(copies.table.n_rows)
    counts[np.unique(copies.sources, return_index=True)[1]] = 1
    return counts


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
    sources, header, features = Copies(table).sources, list(table.header), list(columns.features)
    for place in places:
        header[place] = features[place] = _withheld(table, place, sources)
    return replace(
        examples,
        table=Table(table.values, tuple(header)),
        columns=replace(columns, features=tuple(features)),
    )


def _withheld(table: Table, place: int, sources: Array) -> Column:
    column, codes = table.header[place], table.select([place]).dense()[:, 0]
    pairs = np.unique(np.c_[codes, sources][~np.isnan(codes)].astype(int), axis=0)
    n_sources = np.bincount(pairs[:, 0], minlength=len(column.values))
    values = (
        value
        if n_sources[code] >= FEWEST_SOURCES or len(value) < _SHORTEST_SECRET
        else f"{WITHHELD}{code}"
        for code, value in enumerate(column.values)
    )
    return column._replace(values=tuple(values))
