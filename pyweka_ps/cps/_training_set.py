"""The rows that every expert learns from, and their folds."""

from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
from scipy import sparse
from scipy.special import logit

from .._table import Array, Csr
from ..data import Examples
from ..encoding import (
    DateEncoder,
    Encoded,
    Scaling,
    TextEncoder,
    counted_features,
    encoded,
    sources_with_stock_answers,
    with_rare_categories_withheld,
    without_row_numbers,
)
from ..labels import Labels
from ._label_sets import LEAST_COUNT, counts_by_group, label_sets

FOLDS = 5
_MANY_ROWS, _FOLDS_OF_MANY_ROWS = 2000, 3
MOST_VALIDATION_ROWS = 6000  # Kernel values take the square of this.
_FEWEST_VALIDATION_ROWS = 500
_MOST_VALIDATION_CELLS = 5_000_000
_MOST_DENSE_CELLS, _MOST_DENSE_FEATURES = 50_000_000, 5000
_LEAST_WEIGHT = 1e-30  # In single precision, a smaller one would soon underflow to 0.
_MOST_TERMS = {"phrases": 200_000, "letters": 200_000}


def scaled(examples: Examples) -> Encoded:
    examples = with_rare_categories_withheld(without_row_numbers(examples))
    text = partial(
        TextEncoder.fit, most_terms=_MOST_TERMS, count_sources=sources_with_stock_answers
    )
    return encoded(examples, text, DateEncoder.fit, Scaling.fit)


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """The training rows, shuffled.

    The first ``n_validation`` are the validation rows. Every expert gives an opinion of each that
    was formed without it or its copies, and the mixture is fitted to those opinions.
    """

    features: Csr
    counted: Array  # Which features are amounts or the terms of a free text.
    terms: Array  # Which are such terms.
    labels: Labels
    groups: Array  # Copies have one group, and stand together. The groups count up from 0.
    weights: Array  # Their sum is the number of groups.
    # A row's probability of each known set, and then of each label. It is 0 or 1 if all is known.
    targets: Csr
    sets: Array  # The known sets: the most frequent ones.
    order: Array  # Each row's number before the shuffle.
    n_validation: int
    seed: int

    @staticmethod
    def of(
        data: Encoded,
        examples: Examples,
        groups: Array,
        random: np.random.RandomState,
        wanted: Array | None = None,
    ) -> "TrainingSet":
        """If not all rows can be validation rows, the ``wanted`` ones come first."""
        (n_rows, n_labels), n_groups = examples.Y.shape, int(groups.max()) + 1
        affordable = max(_MOST_VALIDATION_CELLS // n_labels, _FEWEST_VALIDATION_ROWS)
        n_validation = min(n_rows, MOST_VALIDATION_ROWS, affordable)
        shuffled = random.permutation(n_groups)
        if wanted is not None and n_validation < n_rows:
            shuffled = shuffled[np.argsort(~np.isin(shuffled, groups[wanted]), kind="stable")]
        groups = np.argsort(shuffled)[groups]
        order = np.argsort(groups, kind="stable")
        labels, groups = examples.labels.take(order), groups[order]
        weights = np.ones(n_rows) if examples.weights is None else examples.weights[order]
        weights = (weights / weights.max()).clip(_LEAST_WEIGHT)
        found = label_sets(labels.on, labels.known, groups)
        counted, terms = counted_features(data)
        return TrainingSet(
            features=data.table.values[order],
            counted=counted,
            terms=terms,
            labels=labels,
            groups=groups,
            weights=weights / (weights.sum() / n_groups),
            targets=sparse.hstack([found.memberships, found.labels], format="csr"),
            sets=found.sets,
            order=order,
            n_validation=n_validation,
            seed=random.randint(2**31),
        )

    @property
    def Y(self) -> Array:
        return self.labels.on

    @property
    def known(self) -> Array:
        return self.labels.known

    @property
    def n_groups(self) -> int:
        return int(self.groups[-1]) + 1

    @property
    def memberships(self) -> Csr:
        return self.targets[:, : len(self.sets)]

    @property
    def expected_labels(self) -> Csr:
        """Y with each unknown cell's probability, for the experts that learn all labels at once."""
        return self.targets[:, len(self.sets) :]

    @cached_property
    def set_counts(self) -> Array:
        """How many groups have each known set."""
        return np.asarray(self._counts_by_group.sum(axis=0)).ravel()

    def set_counts_without(self, rows: Array) -> Array:
        """For each of these rows, the counts of the other groups. A set that they lack has 0."""
        others = self.set_counts - self._counts_by_group[self.groups[rows]].toarray()
        return np.where(others < LEAST_COUNT, 0, others)

    @cached_property
    def _counts_by_group(self) -> Csr:
        return counts_by_group(self.memberships, self.groups)

    @cached_property
    def single_features(self) -> Csr:
        """The features in single precision."""
        return self.features.astype(np.float32)

    def dense(self, usable: Array) -> tuple[Array, Array]:
        """For trees: the usable features that are most often filled, and their values."""
        filled = self.features.getnnz(axis=0) * usable
        most = min(np.count_nonzero(filled), _MOST_DENSE_FEATURES, _MOST_DENSE_CELLS // len(self.Y))
        features = np.sort(np.argsort(-filled, kind="stable")[: max(most, 1)])
        return features, self.single_features[:, features].toarray(order="F")

    def base_log_odds(self, rows: Array | slice = slice(None)) -> Array:
        """Of each label, among its known cells."""
        weights = self.weights[rows]
        # einsum, since @ would first make floats of all the cells.
        n_on, n_known = (np.einsum("i,ij", weights, each[rows]) for each in (self.Y, self.known))
        return logit((n_on + 0.5) / (n_known + 1))

    def validation(self) -> "TrainingSet":
        """The validation rows alone."""
        return self.take(slice(self.n_validation))

    def take(self, rows: Array | slice) -> "TrainingSet":
        return replace(
            self,
            features=self.features[rows],
            labels=self.labels.take(rows),
            groups=self.groups[rows],
            weights=self.weights[rows],
            targets=self.targets[rows],
        )

    def folds(self) -> list[tuple[Array, Array]]:
        """The (training, held-out) rows of as many folds as hold out every validation row."""
        rows = np.arange(len(self.Y))
        if self.n_groups == 1:
            return [(rows, rows[: self.n_validation])]
        folds, n_folds = [], FOLDS if self.n_groups < _MANY_ROWS else _FOLDS_OF_MANY_ROWS
        for groups in np.array_split(np.arange(self.n_groups), n_folds):
            is_held_out = np.isin(self.groups, groups)
            if len(validated := np.flatnonzero(is_held_out[: self.n_validation])):
                is_held_out &= self.groups <= self.groups[validated[-1]]
                folds.append((rows[~is_held_out], validated))
        return folds

    def shares(self, groups: Array, rows: Array, n_groups: int) -> Csr:
        """For each group of rows, the shares of the known sets and of the labels in it."""
        weights = self.weights[rows] / np.bincount(groups, self.weights[rows], n_groups)[groups]
        return sparse.csr_matrix((weights, (groups, rows)), (n_groups, len(self.Y))) @ self.targets
