"""Testing whether the rows that were measured are a random sample of those to fill.

The rows are seen in several views: their columns, their sentence vectors, their words, and their
words along the directions in which the tags and the order of the rows show. Each view gives two
statistics of the features' standardised differences in mean: the largest square, which finds a word
that people searched for, and the sum of squares, which finds a broad drift (Gretton et al. 2012).
Their distribution under chance comes from dealing the rows anew.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.linalg import block_diag
from scipy.stats import rankdata

from .._errors import listed
from .._sparse import squared_lengths, unit_rows
from .._table import Array, Csr, Table, Values
from ..encoding import count_terms, texts_of
from ..model import Meaning, Model

_MOST_ROWS = 1500  # Of each kind.
_DEALS = 2000
_OF_THE_RISK = 0.05  # For columns that say little of the tags, only a plain difference counts.
_ADDED_ROWS = 4  # To each variance, so that a word of two rows is no great evidence.
_MOST_WORDS, _MOST_LABELS = 3000, 30
_TOPICS = "what their texts are about"


class View(NamedTuple):
    features: Values  # Each from 0 to 1, or else on one scale.
    names: list[str]  # For each feature, what the rows differ in.
    is_standardised: bool = True


def difference(
    table: Table, Y: Array, model: Model, sides: tuple[Array, Array], risk: float, jobs: int
) -> str:
    """What the measured rows and those to fill differ in, or nothing if chance explains it."""
    random = np.random.default_rng(0)
    measured, to_fill = (random.permutation(side)[:_MOST_ROWS] for side in sides)
    rows = table.take(np.r_[measured, to_fill])
    is_measured = np.arange(rows.n_rows) < len(measured)
    # Each is centred within its side, so that it says nothing of the difference between the two.
    labels = Y[measured]
    commonest = np.argsort(-labels.sum(axis=0), kind="stable")[:_MOST_LABELS]
    covariates = block_diag(_centred(labels[:, commonest]), _centred(np.c_[rankdata(to_fill)]))
    deals = random.permuted(np.tile(is_measured, (_DEALS, 1)), axis=1)
    deals[0] = is_measured
    columns, texts = _of_columns(rows), [*_views_of_texts(rows, covariates, model, jobs)]
    assert model.familiarity is not None
    if set(model.familiarity.leans_on) - set(model.familiarity.texts):
        return _tested([columns, *texts], deals, risk)
    return _tested([columns], deals, risk * _OF_THE_RISK) or _tested(texts, deals, risk)


def _tested(views: list[View], deals: Array, risk: float) -> str:
    """The first deal is the real one."""
    if not views:
        return ""
    statistics, names = [], []
    for view in views:
        squares = _squared_differences(view, deals)
        statistics += [squares.max(axis=1), squares.sum(axis=1)]
        names += [view.names[squares[0].argmax()]] * 2
    # Each deal's smallest p-value, which allows for the number of tests (Westfall and Young 1993).
    ranks = rankdata(-np.array(statistics), "max", axis=1)
    is_rare = np.mean(ranks.min(axis=0) <= ranks[:, 0].min()) <= max(risk, 1 / len(deals))
    return names[ranks[:, 0].argmin()] if is_rare else ""


def _squared_differences(view: View, deals: Array) -> Array:
    """Of shape (n_deals, n_features)."""
    features, n_rows = view.features.astype(np.float32), deals.shape[1]
    means = np.asarray(features.mean(axis=0)).ravel()
    squares = (deals.astype(np.float32) @ features / deals[0].sum() - means) ** 2
    if view.is_standardised:
        own = features**2 if isinstance(features, np.ndarray) else features.power(2)
        squares /= np.asarray(own.mean(axis=0)).ravel() - means**2 + _ADDED_ROWS / n_rows
    return squares


def _views_of_texts(rows: Table, covariates: Array, model: Model, jobs: int) -> Iterator[View]:
    if words := _of_words(rows):
        yield words
        rarities = np.log(rows.n_rows / sparse.csr_matrix(words.features).getnnz(axis=0))
        yield _along(
            unit_rows(sparse.csr_matrix(words.features) @ sparse.diags(rarities)), covariates
        )
    for member in model.members:
        if isinstance(member, Meaning):
            own = rows.select([rows.names.index(each.name) for each in model.columns.features])
            features = member.features(own, jobs)
            yield View(features, [_TOPICS] * features.shape[1], is_standardised=False)


def _along(features: Csr, covariates: Array) -> View:
    """Each row's projection on each covariate's direction, as the other rows show that.

    The features are centred in the products, so that they stay sparse.
    """
    means = np.asarray(features.mean(axis=0)).ravel()
    directions = features.T @ covariates  # The covariates are centred already.
    lengths = squared_lengths(features) - 2 * (features @ means) + means @ means
    projections = features @ directions - means @ directions - np.c_[lengths] * covariates
    return View(projections / projections.std(axis=0).clip(1e-12), [_TOPICS] * covariates.shape[1])


def _centred(values: Array) -> Array:
    return values - values.mean(axis=0)


def _of_columns(rows: Table) -> View:
    features, names = [], []
    for place, column in enumerate(rows.header):
        cells, name = rows.cells(place), listed([column.name])
        own = [np.isnan(cells)]
        if column.kind == "string":
            cells, name = np.array([*map(len, rows.texts(place))]), f"the length of {name}"
        if column.kind == "nominal":
            values, counts = np.unique(cells, return_counts=True)
            own += [cells == value for value in values[counts > _ADDED_ROWS]]
        else:
            quantiles = rankdata(np.nan_to_num(cells)) / len(cells)
            own += [quantiles, 2 * abs(quantiles - 0.5)]
        features += own
        names += [name] * len(own)
    return View(np.column_stack(features), names)


def _of_words(rows: Table) -> View | None:
    features, names = [], []
    for place, column in enumerate(rows.header):
        if column.kind == "string":
            words: dict[str, int] = {}
            features.append(count_terms(texts_of(rows, place), "words", words, grow=True).sign())
            names += [f"the words of {listed([column.name])}, such as {listed([w])}" for w in words]
    if not names:
        return None
    joined = sparse.hstack(features, "csr")
    # Words that tie at the limit all go, since the earlier of them are the measured rows' own.
    counts = joined.getnnz(axis=0)
    commonest = np.flatnonzero(counts > np.sort(counts)[::-1][_MOST_WORDS:].max(initial=0))
    return View(joined[:, commonest], [names[w] for w in commonest]) if len(commonest) else None
