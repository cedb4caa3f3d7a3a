"""How much each column alone says of the labels.

A column's values, or the quantile bins of its numbers, predict each label: a row gets the label's
rate among the other rows of its bin. The skill is 1 less the Brier score over that of the base
rate. A bin of n rows, c of which have the label, adds c (n - c) n / (n - 1)^2 to the Brier score.
"""

import numpy as np
from scipy import sparse

from .._errors import listed
from .._table import Array, Csr, Table
from ..data import Dataset, features_of, labels_of
from ..encoding import Copies, count_terms, texts_of
from ..labels import Labels

_MOST_COLUMNS, _MOST_ROWS = 500, 3000
_BINS = 20
_FEWEST_ROWS = 5  # With the label, and without it.
_DECIDES = 0.9


def column_skills(table: Table, Y: Array) -> Array:
    """Of shape (n_columns, n_labels). It is all 0 for a very wide table. ``Y`` is boolean."""
    skills = np.zeros((len(table.header), Y.shape[1]))
    if len(table.header) > _MOST_COLUMNS:
        return skills
    rows = np.random.RandomState(0).permutation(table.n_rows)[:_MOST_ROWS]
    cells, labels = table.take(rows).dense(), sparse.csr_matrix(Y[rows], dtype=float).tocoo()
    for place, column in enumerate(table.header):
        bins = _bins(cells[:, place], column.kind in ("numeric", "date"))
        skills[place] = _skill_of_bins(bins, labels)
    return skills


def said_of_deciding_columns(data: Dataset) -> str:
    """A sentence that names them, if there are any. The only column is meant to decide."""
    table = features_of(data)
    is_searched = 1 < len(table.header) <= _MOST_COLUMNS
    if not (found := is_searched and _deciding_columns(table, labels_of(data))):
        return ""
    tags = [data.label_names[n] for n in sorted({n for each in found.values() for n in each})]
    subject = "The column" if len(found) == 1 else "Each of"
    return (
        f"{subject} {listed(found)} alone decides {listed(tags)}. If it is filled in from the "
        "tags, or after them, new rows will not have it, and no figure holds. Then leave it out "
        "with --ignore."
    )


def _deciding_columns(table: Table, given: Labels) -> dict[str, list[int]]:
    """By name, the columns that alone decide some labels, with those labels.

    The main text is passed over, since it is meant to decide.
    """
    copies, firsts = Copies(table), np.flatnonzero(given.is_whole)
    if not copies.by_chance:
        firsts = firsts[np.unique(copies.exact[firsts], return_index=True)[1]]
    if not len(firsts):
        return {}
    rows, on = table.take(firsts), given.on[firsts]
    skills, found = column_skills(rows, on), {}
    for place, column in enumerate(table.header):
        if place == copies.main_text:
            continue
        if column.kind == "string":
            words = count_terms(texts_of(rows, place), "words", {}, grow=True).sign()
            skills[place] = np.maximum(skills[place], _skill_of_words(words, on))
        if len(labels := np.flatnonzero(skills[place] >= _DECIDES)):
            found[column.name] = labels.tolist()
    return found


def _bins(cells: Array, is_ordered: bool) -> Array:
    """Missing cells have a bin of their own."""
    values, bins, sizes = np.unique(cells, return_inverse=True, return_counts=True)
    if not is_ordered or len(values) <= _BINS:
        return bins
    quantiles = (sizes.cumsum() - sizes / 2) * _BINS // len(cells)
    return np.where(np.isnan(values), _BINS, quantiles).astype(int)[bins]


def _skill_of_bins(bins: Array, labels: sparse.coo_matrix) -> Array:
    """A row that is alone in its bin shows nothing, so most rows must not be."""
    sizes, n_labels = np.bincount(bins), labels.shape[1]
    n_rows, is_used = sizes[sizes > 1].sum(), sizes[bins[labels.row]] > 1
    if 2 * n_rows <= len(bins):
        return np.zeros(n_labels)
    pairs = (bins[labels.row] * n_labels + labels.col)[is_used]
    pairs, c = np.unique(pairs, return_counts=True)
    n, label = sizes[pairs // n_labels], pairs % n_labels
    errors = np.bincount(label, c * (n - c) * n / (n - 1) ** 2, n_labels)
    n_on = np.bincount(label, c, n_labels)
    skills = 1 - errors / (n_on * (n_rows - n_on) / n_rows).clip(1e-9)
    return np.where(np.minimum(n_on, n_rows - n_on) >= _FEWEST_ROWS, skills, 0)


def _skill_of_words(words: Csr, Y: Array) -> Array:
    """For each label, its squared correlation with the word that goes best with it."""
    n_rows, n_on, n_with = len(Y), Y.sum(axis=0), words.getnnz(axis=0)
    both = (words.T @ sparse.csr_matrix(Y, dtype=float)).tocoo()
    word_rates, rates = n_with[both.row] / n_rows, n_on[both.col] / n_rows
    variances = word_rates * (1 - word_rates) * rates * (1 - rates)
    squares = (both.data / n_rows - word_rates * rates) ** 2 / variances.clip(1e-12)
    best = np.zeros(Y.shape[1])
    np.maximum.at(best, both.col, squares)
    return np.where(np.minimum(n_on, n_rows - n_on) >= _FEWEST_ROWS, best, 0)
