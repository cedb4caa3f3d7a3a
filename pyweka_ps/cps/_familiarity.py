"""Choosing how little of a text the vocabulary may know, and finding the columns that matter."""

from dataclasses import replace

import numpy as np
from scipy.special import bdtr

from .._table import Array
from ..encoding import (
    FEWEST_SOURCES,
    Copies,
    Encoded,
    Vocabulary,
    free_text_columns,
    vocabularies_of,
)
from ..learning import column_skills, count_label_sets
from ..model import Familiarity, Rule, known_shares
from ._held_out import HeldOut
from ._training_set import TrainingSet

_MOST_CAUGHT, _RISK = 0.025, 0.11  # Of ordinary rows, and that the cut catches more.
_OF_THE_USUAL = 0.5  # A text with more of the usual share is never caught.
# With fewer texts even the lowest score is too risky a cut, so the boundary and the cut move down.
_ENOUGH_TEXTS, _MARGIN = 130, 0.05
_MOST_TEXTS = 1000
_FEWEST_EMPTY, _TOLERANCE = 5, 0.1
_LEAST_SKILL = 0.1


def fit_familiarity(
    data: Encoded, training: TrainingSet, held_out: HeldOut, rule: Rule, copies: Copies
) -> Familiarity:
    """``copies`` are of the rows as they were given."""
    names = {copies.table.names[place] for place in copies.free_texts}
    texts = tuple(
        place for place in free_text_columns(data.encoders) if data.rows.names[place] in names
    )
    firsts = np.unique(training.groups, return_index=True)[1]
    rows = data.rows.take(training.order[firsts])
    skills = column_skills(rows, training.Y[firsts]).max(axis=1)
    useful = sorted({*np.flatnonzero(skills >= _LEAST_SKILL).tolist(), *texts})
    filled = tuple(place for place in useful if np.isnan(rows.cells(place)).mean() < 0.5)
    if not texts:
        return Familiarity(filled)
    tried = firsts[firsts < training.n_validation][:_MOST_TEXTS]
    known = _terms_of_other_groups(data, training, firsts)
    sample = rows.take(slice(len(tried)))
    shares, n_runs = known_shares(sample, texts, data.encoders, known.__getitem__)
    is_empty = n_runs == 0
    takes_empty = bool(is_empty.mean() >= 0.5) or _are_learned(tried[is_empty], held_out, rule)
    found = Familiarity(filled, texts, takes_empty)
    return found if is_empty.all() else _with_cut(found, shares[~is_empty], n_runs[~is_empty])


def _are_learned(rows: Array, held_out: HeldOut, rule: Rule) -> bool:
    """Whether these rows' held-out answers are about as good as their commonest set would be."""
    if len(rows) < _FEWEST_EMPTY:
        return False
    Y, chosen = (
        held_out.labels.on[rows],
        np.concatenate([*map(rule.decide, held_out.batches)])[rows],
    )
    hits, either = (Y & chosen).sum(axis=1), (Y | chosen).sum(axis=1)
    accuracy = np.where(either, hits / either.clip(1), 1).mean()
    return bool(accuracy >= count_label_sets(Y).counts.max() / len(rows) - _TOLERANCE)


def _terms_of_other_groups(
    data: Encoded, training: TrainingSet, firsts: Array
) -> dict[Vocabulary, set[str]]:
    """The terms that a vocabulary would have without any one of the rows that have them."""
    n_groups = iter(training.features[firsts].getnnz(axis=0)[training.terms].tolist())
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
