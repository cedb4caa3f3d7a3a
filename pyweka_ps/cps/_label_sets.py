"""The known label sets, and which of them each row has, or may have if some cells are unknown."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from .._sparse import with_values
from .._table import Array, Csr
from ..learning import count_label_sets

LEAST_COUNT = 0.3  # A set that fewer rows are expected to have is not known.
_MOST_SETS = 1000
_EM_STEPS = 60
_LEAST_SHARE = 0.02  # Smaller ones are dropped, which keeps the trees' leaves sparse.
_ROWS_AT_ONCE = 2000


class LabelSets(NamedTuple):
    sets: Array  # The most frequent ones.
    memberships: Csr  # For each row, the probability of each of those sets.
    labels: Csr  # For each row, the probability of each label.


def label_sets(Y: Array, known: Array, groups: Array) -> LabelSets:
    """The candidates are the rows' sets with their unknown cells off. No feature is looked at."""
    found = count_label_sets(Y)
    frequent = np.argsort(-found.counts, kind="stable")[:_MOST_SETS]
    own = sparse.identity(len(found.sets), format="csr")[found.set_of_row][:, frequent]
    if known.all():
        return LabelSets(found.sets[frequent], own, sparse.csr_matrix(Y))
    return _completed(Y, known, groups, found.sets[frequent], own)


def _completed(Y: Array, known: Array, groups: Array, sets: Array, own: Csr) -> LabelSets:
    """Expectation-maximisation, in which a row is judged by the counts of the other groups.

    A row has a set that agrees with its known cells, in proportion to that set's count. Or it has
    independent labels, in proportion to the number of such rows times the chance of its cells.
    """
    rates = (Y.sum(axis=0) + 0.5) / (known.sum(axis=0) + 1)
    is_whole, row_shares = np.asarray(known.all(axis=1)), 1 / np.bincount(groups)[groups]
    if_free = np.exp(Y @ np.log(rates) + (known & ~Y) @ np.log1p(-rates)).clip(1e-300)
    if_free[is_whole & (own.getnnz(axis=1) > 0)] = 0  # Such a row has its own set for certain.
    agreeing = agreeing_sets(Y, known, sparse.csr_matrix(sets, dtype=np.float32))
    rows, places = agreeing.nonzero()
    memberships, free = own, np.zeros(len(Y))
    for _ in range(_EM_STEPS):
        by_group = counts_by_group(memberships, groups)
        counts = np.asarray(by_group.sum(axis=0)).ravel()
        others = counts[places] - np.asarray(by_group[groups[rows], places]).ravel()
        masses = np.where(is_whole[rows], 1, others.clip(0))
        free_masses = if_free * (1 + free @ row_shares)
        totals = np.bincount(rows, masses, len(Y)) + free_masses
        memberships, free = with_values(agreeing, masses / totals[rows]), free_masses / totals
    labels = np.where(known, Y, memberships @ sets.astype(float) + np.outer(free, rates))
    # A row that is like no other still shows its own set, if its unknown cells are all off.
    memberships += sparse.diags(free * np.exp(~known @ np.log1p(-rates))) @ own
    counts = row_shares @ memberships
    kept = np.flatnonzero(counts >= min(LEAST_COUNT, counts.max()))
    return LabelSets(sets[kept], _thinned(memberships[:, kept]), _thinned(labels))


def agreeing_sets(Y: Array, known: Array, sets: Csr) -> Csr:
    """For each row, the sets that contradict none of its known cells."""
    parts = []
    for start in range(0, len(Y), _ROWS_AT_ONCE):
        on, is_known = Y[start : start + _ROWS_AT_ONCE], known[start : start + _ROWS_AT_ONCE]
        contradictions = np.c_[on.sum(axis=1)] + (is_known - np.float32(2) * on) @ sets.T
        parts.append(sparse.csr_matrix(contradictions == 0))
    return sparse.vstack(parts, format="csr")


def counts_by_group(memberships: Csr, groups: Array) -> Csr:
    """Each group's mean of its rows' memberships."""
    shares = 1 / np.bincount(groups)[groups]
    return sparse.csr_matrix((shares, (groups, np.arange(len(groups))))) @ memberships


def _thinned(shares: Array | Csr) -> Csr:
    thin = sparse.csr_matrix(shares)
    thin.data[thin.data < _LEAST_SHARE] = 0
    thin.eliminate_zeros()
    return thin
