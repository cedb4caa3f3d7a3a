"""The rows that every expert learns from, and their folds."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from .._table import Array, Csr
from ..learning import count_label_sets
from ._scaling import Scaled

FOLDS = 5
MOST_VALIDATION_ROWS = 6000  # Kernel values take the square of this.
_FEWEST_VALIDATION_ROWS = 500
_MOST_VALIDATION_CELLS = 5_000_000
_MOST_SETS = 1000
_LEAST_WEIGHT = 1e-30  # LIBLINEAR drops a row whose weight has underflowed to 0.


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """The training rows, shuffled.

    The first ``n_validation`` are the validation rows. Every expert gives an opinion of each that
    was formed without it, and the mixture is fitted to those opinions.
    """

    features: Csr
    counted: Array  # Which features are amounts or the terms of a free text.
    terms: Array  # Which are such terms.
    Y: Array
    weights: Array  # With a mean of 1.
    targets: Csr  # A column for each known set, and then one for each label.
    sets: Array  # The known sets: the most frequent ones.
    n_validation: int
    seed: int

    @staticmethod
    def of(
        data: Scaled, Y: Array, weights: Array | None, random: np.random.RandomState
    ) -> "TrainingSet":
        n_rows, n_labels = Y.shape
        order = random.permutation(n_rows)
        weights = np.ones(n_rows) if weights is None else weights[order] / weights.max()
        Y, weights = Y[order], weights.clip(_LEAST_WEIGHT)
        found = count_label_sets(Y)
        known = np.argsort(-found.counts, kind="stable")[:_MOST_SETS]
        own_sets = sparse.identity(len(found.sets), format="csr")[found.set_of_row][:, known]
        affordable = max(_MOST_VALIDATION_CELLS // n_labels, _FEWEST_VALIDATION_ROWS)
        return TrainingSet(
            features=data.features[order],
            counted=data.counted,
            terms=data.terms,
            Y=Y,
            weights=weights / weights.mean(),
            targets=sparse.hstack([own_sets, sparse.csr_matrix(Y)], format="csr"),
            sets=found.sets[known],
            n_validation=min(n_rows, MOST_VALIDATION_ROWS, affordable),
            seed=random.randint(2**31),
        )

    def validation(self) -> "TrainingSet":
        """The validation rows alone."""
        rows = slice(self.n_validation)
        return replace(
            self,
            features=self.features[rows],
            Y=self.Y[rows],
            weights=self.weights[rows],
            targets=self.targets[rows],
        )

    def folds(self) -> list[tuple[Array, Array]]:
        """The (training, held-out) rows of as many folds as hold out every validation row."""
        rows = np.arange(len(self.Y))
        if len(rows) == 1:
            return [(rows, rows)]
        parts = (part[part < self.n_validation] for part in np.array_split(rows, FOLDS))
        return [(np.delete(rows, part), part) for part in parts if len(part)]

    def shares(self, groups: Array, rows: Array, n_groups: int) -> Csr:
        """For each group of rows, the shares of the known sets and of the labels in it."""
        weights = self.weights[rows] / np.bincount(groups, self.weights[rows], n_groups)[groups]
        return sparse.csr_matrix((weights, (groups, rows)), (n_groups, len(self.Y))) @ self.targets
