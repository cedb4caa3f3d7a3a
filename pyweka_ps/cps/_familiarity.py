"""Choosing how little of a text the vocabulary may know, and finding the columns that matter."""

from dataclasses import replace

import numpy as np
from scipy.special import bdtr

from .._table import Array
from ..learning import FEWEST_SOURCES, Copies, column_skills
from ..model import Familiarity, Vocabulary, known_shares, vocabularies_of
from ._scaling import Scaled

_MOST_CAUGHT, _RISK = 0.025, 0.11  # Of ordinary rows, and that the cut catches more.
_OF_THE_USUAL = 0.5  # A text with more of the usual share is never caught.
# With fewer texts even the lowest score is too risky a cut, so the boundary and the cut move down.
_ENOUGH_TEXTS, _MARGIN = 130, 0.05
_MOST_TEXTS = 1000
_FEWEST_EMPTY = 5
_LEAST_SKILL = 0.1


def fit_familiarity(data: Scaled, Y: Array, groups: Array, copies: Copies) -> Familiarity:
    """``copies`` are of the rows as they were given, and ``groups`` of those of the data."""
    names = {copies.table.names[place] for place in copies.free_texts}
    texts = tuple(place for place in data.text_columns if data.rows.names[place] in names)
    firsts = np.unique(groups, return_index=True)[1]
    rows = data.rows.take(firsts)
    useful = np.flatnonzero(column_skills(rows, Y[firsts]).max(axis=1) >= _LEAST_SKILL).tolist()
    filled = [n for n in sorted({*useful, *texts}) if np.isnan(rows.cells(n)).mean() < 0.5]
    if not texts:
        return Familiarity(tuple(filled))
    sample = rows.take(np.random.RandomState(0).permutation(rows.n_rows)[:_MOST_TEXTS])
    known = _terms_of_other_groups(data, firsts)
    shares, n_runs = known_shares(sample, texts, data.encoders, known.__getitem__)
    takes_empty = bool((n_runs == 0).sum() >= min(_FEWEST_EMPTY, len(n_runs) / 2))
    found = Familiarity(tuple(filled), texts, takes_empty)
    return _with_cut(found, shares[n_runs > 0], n_runs[n_runs > 0]) if n_runs.any() else found


def _terms_of_other_groups(data: Scaled, firsts: Array) -> dict[Vocabulary, set[str]]:
    """The terms that a vocabulary would have without any one of the rows that have them."""
    n_groups = iter(data.features[firsts].getnnz(axis=0)[data.terms].tolist())
    return {
        each: {term for term in each.terms if next(n_groups) > FEWEST_SOURCES}
        for each in vocabularies_of(data.encoders)
        if each.unit != "value"
    }


def _with_cut(found: Familiarity, shares: Array, n_runs: Array) -> Familiarity:
    """The cut is a tolerance limit: an order statistic of the held-out scores (Wilks 1941)."""
    n_texts = len(shares)
    enough = min(n_texts / _ENOUGH_TEXTS, 1)
    found = replace(found, boundary=float(enough**0.25 * _OF_THE_USUAL * np.median(shares)))
    n_below = max((bdtr(np.arange(n_texts), n_texts, _MOST_CAUGHT) <= _RISK).sum() - 1, 0)
    limit = min(float(np.sort(found.scores(shares, n_runs))[n_below]), 0)
    return replace(found, cut=limit - _MARGIN * (1 - enough))
