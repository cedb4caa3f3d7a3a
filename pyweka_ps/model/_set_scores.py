"""A probability for every label set, and what follows from it."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from .._sparse import product
from .._table import Array, Csr
from ..labels import Labels
from ._parts import Scores
from ._rules import best_first
from ._tag_rules import TagRules


@dataclass(frozen=True, eq=False)
class SetScores(Scores):
    """P(set) = known[set] + free_share * P(set, if labels were independent with chances free)."""

    sets: Csr  # The known sets, of shape (n_sets, n_labels).
    known: Array  # Of shape (n_rows, n_sets). Each row sums to 1 - free_share.
    free: Array  # Of shape (n_rows, n_labels), strictly between 0 and 1.
    free_share: float

    @staticmethod
    def of(sets: Csr, known: Array, free: Array, free_share: float) -> "SetScores":
        labels = product(known, sets) + free_share * free
        return SetScores(np.minimum(labels, 1), sets, known, free, free_share)

    def given(self, seen: Labels) -> Array:
        """Each label's probability once a row's known cells are seen."""
        on, off = seen.on.astype(float), seen.off.astype(float)
        contradictions = on.sum(axis=1, keepdims=True) + product(off - on, self.sets.T)
        known = self.known * (contradictions == 0)
        if_free = (on * np.log(self.free) + off * np.log1p(-self.free)).sum(axis=1, keepdims=True)
        free = (self.free_share * np.exp(if_free)).clip(1e-300)
        chances = (product(known, self.sets) + free * self.free) / (
            known.sum(axis=1, keepdims=True) + free
        )
        return np.where(seen.known, on, np.minimum(chances, 1))

    def chance_of(self, chosen: Array) -> Array:
        """The probability of each row's chosen set."""
        contradictions = chosen.sum(axis=1, keepdims=True) + product(1.0 - 2 * chosen, self.sets.T)
        if_free = np.where(chosen, self.free, 1 - self.free).prod(axis=1)
        return (self.known * (contradictions == 0)).sum(axis=1) + self.free_share * if_free

    def likeliest(self, count: int, rules: TagRules | None = None) -> tuple[Array, Array]:
        """Each row's likeliest sets, as (n_rows, count, n_labels), and their probabilities.

        A set that the rules forbid has the probability 0.
        """
        n_rows, n_labels = self.free.shape
        count = min(count, 2**n_labels)
        odds = np.log(self.free) - np.log1p(-self.free)
        empty = np.log1p(-self.free).sum(axis=1, keepdims=True)
        of_known = self.known + self.free_share * np.exp(empty + odds @ self.sets.T)
        best = best_first(of_known)[:, :count]
        known_sets = self.sets[best.ravel()].toarray().reshape(n_rows, -1, n_labels) > 0
        # Any other set among the likeliest is among the likeliest under independence.
        free_sets = _likeliest_independent(odds, count)
        of_free = self.free_share * np.exp(empty + (free_sets * odds[:, np.newaxis]).sum(axis=2))
        seen = {row.tobytes() for row in np.packbits(self.sets.toarray() > 0, axis=1)}
        packed = np.packbits(free_sets, axis=2)
        of_free[np.array([[each.tobytes() in seen for each in row] for row in packed])] = -1
        chances = np.hstack([np.take_along_axis(of_known, best, axis=1), of_free])
        sets = np.hstack([known_sets, free_sets])
        if rules:
            obey = [
                (rules.mended(some, self.labels) == some).all(1) for some in sets.swapaxes(0, 1)
            ]
            chances = np.minimum(chances, np.transpose(obey))
        rows, order = np.arange(n_rows)[:, np.newaxis], best_first(chances)[:, :count]
        return sets[rows, order], chances[rows, order]

    def expected(
        self, candidates: Csr, f1: bool, sets_summed: int, nodes: Array, weights: Array
    ) -> Array:
        """The expected Jaccard index, or F1, of each row's candidates, as (n_rows, n_candidates).

        ``candidates`` is a CSR matrix with as many sets for each row, one row's after another's.
        Only the likeliest known sets are summed. The nodes and weights integrate from 0 to 1.
        """
        n_rows = len(self.free)
        sizes = np.diff(candidates.indptr).reshape(n_rows, -1)
        apart = _by_block(candidates, n_rows)
        free = self._expected_free(apart, sizes, f1, nodes, weights)
        return self._expected_known(apart, sizes, f1, sets_summed) + self.free_share * free

    def _expected_known(self, apart: Csr, sizes: Array, f1: bool, sets_summed: int) -> Array:
        best = best_first(self.known)[:, :sets_summed]
        chances = np.take_along_axis(self.known, best, axis=1)
        chances *= (1 - self.free_share) / chances.sum(axis=1, keepdims=True)
        truths = self.sets[best.ravel()]
        true_sizes = np.diff(truths.indptr)
        shared = (apart @ _by_block(truths, len(best)).T).sorted_indices().tocoo()
        total = sizes.ravel()[shared.row] + true_sizes[shared.col]
        score = 2 * shared.data / total if f1 else shared.data / (total - shared.data)
        sums = np.bincount(shared.row, score * chances.ravel()[shared.col], sizes.size)
        empty = (chances * (true_sizes.reshape(best.shape) == 0)).sum(axis=1, keepdims=True)
        return np.where(sizes == 0, empty, sums.reshape(sizes.shape))

    def _expected_free(
        self, apart: Csr, sizes: Array, f1: bool, nodes: Array, weights: Array
    ) -> Array:
        """1/n is the integral of t**(n-1), and E[t**n] is a product over independent labels."""
        free = self.free[:, :, np.newaxis]
        factors = 1 - free * (1 - nodes)
        logs = np.log(factors)

        def inside(values: Array) -> Array:
            return (apart @ values.reshape(self.free.size, -1)).reshape(*sizes.shape, -1)

        whole = logs.sum(axis=1, keepdims=True) + sizes[:, :, np.newaxis] * np.log(nodes)
        if f1:
            integrand = 2 * np.exp(whole) * inside(free / factors)
        else:
            integrand = np.exp(whole - inside(logs)) / nodes * inside(free)
        empty = np.exp(np.log1p(-self.free).sum(axis=1, keepdims=True))
        return np.where(sizes == 0, empty, (integrand * weights).sum(axis=2))


def _by_block(sets: Csr, n_rows: int) -> Csr:
    """Each row's sets get columns of their own, so that one product serves all rows."""
    n_sets, n_labels = sets.shape
    row = np.repeat(np.arange(n_sets) // (n_sets // n_rows), np.diff(sets.indptr))
    entries = np.ones(sets.nnz), sets.indices + row * n_labels, sets.indptr
    return sparse.csr_matrix(entries, (n_sets, n_rows * n_labels))


def _likeliest_independent(odds: Array, count: int) -> Array:
    """The likeliest set has every label on its likelier side. The next flip the least sure ones."""
    rows = np.arange(len(odds))[:, np.newaxis]
    sets, costs = (odds > 0)[:, np.newaxis], np.zeros((len(odds), 1))
    for label in best_first(-abs(odds)).T[: count - 1, :, np.newaxis]:
        flipped = sets ^ (np.arange(odds.shape[1]) == label)[:, np.newaxis]
        costs = np.hstack([costs, costs + abs(odds[rows, label])])
        kept = best_first(-costs)[:, :count]
        sets, costs = np.hstack([sets, flipped])[rows, kept], costs[rows, kept]
    return sets
