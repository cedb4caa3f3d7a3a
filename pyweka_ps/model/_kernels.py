"""Experts that compare a row with the training rows."""

from collections.abc import Sized
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .._sparse import product, squared_lengths, unit_rows, with_values
from .._table import Array, Csr, Values
from ._experts import LOGITS_PER_MARGIN, SMOOTHING, Expert, Linear, Opinion
from ._matrix import Matrix

_MOST_LOG_ODDS = 50
_ROWS_PER_ENTRY = 16


def emphasised(features: Csr, emphasis: Array, unit: bool) -> Csr:
    weighed = with_values(features, features.data * emphasis[features.indices])
    return unit_rows(weighed) if unit else weighed


def _common_columns(features: Csr) -> Array:
    """Those that are filled often enough to be multiplied faster as dense ones."""
    return features.getnnz(axis=0) * _ROWS_PER_ENTRY > features.shape[0]


@dataclass(frozen=True, eq=False)
class Pairs(Expert, tag="pairs"):
    """Pruned Sets: a machine for each pair of classes, coupled into a share for each class."""

    machines: Linear  # In favour of the first of (0, 1), (0, 2) ... (1, 2) ...
    shares: Matrix  # Of the known sets and the labels, among the rows that made each class.
    sharpness: float = 4  # The log odds that a margin of 1 stands for.
    smoothing: float = SMOOTHING
    logits_per_margin: float = LOGITS_PER_MARGIN

    @property
    def cells_per_row(self) -> int:
        return self.shares.shape[0] ** 2

    def placed(self, features: Sized, n_labels: int) -> "Pairs":
        n_classes = self.shares.rows.shape[0]
        self.machines.weights.check(n_classes * (n_classes - 1) // 2, len(features))
        return self

    def opinions(self, inputs: Values, n_labels: int) -> list[Opinion]:
        odds = np.exp(
            (self.sharpness * self.machines.sums(inputs)).clip(-_MOST_LOG_ODDS, _MOST_LOG_ODDS)
        )
        n_classes = self.shares.shape[0]
        first, second = np.triu_indices(n_classes, 1)
        against = np.ones((len(odds), n_classes, n_classes))
        against[:, first, second], against[:, second, first] = 1 / odds, odds
        chances = 1 / against.sum(axis=2)
        chances /= chances.sum(axis=1, keepdims=True)
        shares = product(chances, self.shares.rows)
        return [Opinion.of_shares(shares, n_labels, self.smoothing, self.logits_per_margin)]


@dataclass(frozen=True, eq=False)
class Kernel(Expert, tag="kernel"):
    """Each head takes a row's RBF kernel values against the points, with its own gamma."""

    points: Matrix  # Emphasised already.
    emphasis: Array  # A weight for each feature.
    unit: bool  # Whether rows then get length 1.
    gammas: Array
    heads: tuple[Linear | Pairs, ...]

    @property
    def engine(self) -> str:
        return "fast"

    @property
    def cells_per_row(self) -> int:
        return self.points.shape[0] + sum(head.cells_per_row for head in self.heads)

    def holds_rows(self) -> bool:
        return True

    def placed(self, features: Sized, n_labels: int) -> "Kernel":
        self.points.check(None, len(features))
        for head in self.heads:
            head.placed(range(self.points.shape[0]), n_labels)
        return self

    @cached_property
    def _by_feature(self) -> tuple[Array, Array, Csr, Array]:
        points = self.points.rows
        common = _common_columns(points)
        dense, rest = points[:, common].T.toarray(order="C"), points[:, ~common].T.tocsr()
        return common, dense, rest, squared_lengths(points)

    def opinions(self, inputs: Values, n_labels: int) -> list[Opinion]:
        rows = emphasised(inputs, self.emphasis, self.unit)
        common, dense, rest, lengths = self._by_feature
        dots = product(rows[:, common], dense) + product(rows[:, ~common], rest)
        distances = squared_lengths(rows)[:, np.newaxis] + lengths - 2 * dots
        return [
            opinion
            for gamma, head in zip(self.gammas, self.heads, strict=True)
            for opinion in head.opinions(np.exp(-gamma * distances), n_labels)
        ]
