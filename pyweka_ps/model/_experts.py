"""Members that give opinions about scaled rows, for a mixture to weigh."""

from collections.abc import Sized
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import logit

from .._sparse import product
from .._table import Array, Csr, Table, Values
from ._matrix import Matrix
from ._parts import Member

LOGITS_PER_MARGIN = 3  # About; it puts every expert on the scale of an SVM.
SMOOTHING = 0.005  # It keeps the logit of a share of 0 or 1 finite.


class Opinion(NamedTuple):
    margins: Array  # Of shape (n_rows, n_labels).
    votes: Array | None = None  # The shares of the known sets, of shape (n_rows, n_sets).

    def take(self, rows: Array) -> "Opinion":
        return Opinion(self.margins[rows], None if self.votes is None else self.votes[rows])

    @staticmethod
    def of_shares(
        shares: Array,
        n_labels: int,
        smoothing: float = SMOOTHING,
        logits_per_margin: float = LOGITS_PER_MARGIN,
    ) -> "Opinion":
        """``shares`` has a column for each known set, and then one for each label."""
        smooth = (shares[:, -n_labels:] + smoothing) / (1 + 2 * smoothing)
        return Opinion(logit(smooth) / logits_per_margin, shares[:, :-n_labels])


class Expert(Member):
    @property
    def engine(self) -> str:
        return "numpy"

    def opinions(self, inputs: Values, n_labels: int) -> list[Opinion]:
        raise NotImplementedError

    def opinions_of(self, features: Table, n_labels: int, jobs: int) -> list[Opinion]:
        return self.opinions(features.values, n_labels)

    @property
    def cells_per_row(self) -> int:
        return 0


@dataclass(frozen=True, eq=False)
class Linear(Expert, tag="linear"):
    """A weighted sum of its inputs for each label."""

    weights: Matrix
    biases: Array

    def placed(self, features: Sized, n_labels: int) -> "Linear":
        self.weights.check(len(self.biases), len(features))
        return self

    @cached_property
    def _by_input(self) -> Csr:
        return self.weights.rows.T.tocsr()

    def sums(self, inputs: Values) -> Array:
        return product(inputs, self._by_input) + self.biases

    def opinions(self, inputs: Values, n_labels: int) -> list[Opinion]:
        return [Opinion(self.sums(inputs))]


@dataclass(frozen=True, eq=False)
class Trees(Expert, tag="trees"):
    """Trees whose nodes are numbered through. The first arrays have an entry for each node."""

    splits: Array  # Which of the features it tests.
    thresholds: Array
    lower: Array  # The child for values up to the threshold; -1 in a leaf.
    higher: Array
    values: Matrix  # What a leaf adds to a row's sums.
    roots: Array
    features: Array
    votes: bool  # Whether the sums are shares of the known sets and the labels, or else margins.
    smoothing: float = SMOOTHING
    logits_per_margin: float = LOGITS_PER_MARGIN

    @property
    def cells_per_row(self) -> int:
        return len(self.roots) + len(self.features)

    def placed(self, features: Sized, n_labels: int) -> "Trees":
        inner = np.flatnonzero(self.lower >= 0)
        children = np.c_[self.lower, self.higher][inner].T
        leads_down = ((children > inner) & (children < self.values.rows.shape[0])).all()
        if not (leads_down and self.features.max(initial=-1) < len(features)):
            raise ValueError("a tree does not fit its model")
        return self

    def opinions(self, inputs: Values, n_labels: int) -> list[Opinion]:
        cells, n_trees = sparse.csr_matrix(inputs)[:, self.features].toarray(), len(self.roots)
        nodes = np.tile(self.roots, len(cells))
        moving = np.arange(len(nodes))
        while len(moving := moving[self.lower[nodes[moving]] >= 0]):
            at = nodes[moving]
            is_lower = cells[moving // n_trees, self.splits[at]] <= self.thresholds[at]
            nodes[moving] = np.where(is_lower, self.lower[at], self.higher[at])
        entries = np.ones(len(nodes)), nodes, np.arange(len(cells) + 1) * n_trees
        leaves = sparse.csr_matrix(entries, (len(cells), len(self.lower)))
        sums = product(leaves, self.values.rows)
        if not self.votes:
            return [Opinion(sums)]
        return [Opinion.of_shares(sums, n_labels, self.smoothing, self.logits_per_margin)]
