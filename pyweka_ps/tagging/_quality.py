"""How good the written tags are on rows that were held out."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import betaincinv

from .._table import Array


class Share(NamedTuple):
    """So many of so many."""

    part: float
    total: float

    @property
    def value(self) -> float:
        return self.part / self.total

    @property
    def interval(self) -> tuple[float, float]:
        """Jeffreys's, at 95%."""
        low, high = betaincinv(self.part + 0.5, self.total - self.part + 0.5, [0.025, 0.975])
        return min(float(low), self.value), max(float(high), self.value)


@dataclass(frozen=True, eq=False)
class Quality:
    """Only known cells count, and copies of a row share one row's weight."""

    Y: Array  # NaN where unknown.
    written: Array
    weights: Array

    def precision(self, label: int | slice = slice(None)) -> Share:
        return self._hits_among(self.written & ~np.isnan(self.Y), label)

    def recall(self, label: int | slice = slice(None)) -> Share:
        return self._hits_among(self.Y == 1, label)

    def right_rows(self) -> Share:
        is_right = ((self.written == self.Y) | np.isnan(self.Y)).all(axis=1)
        weights = self.weights * ~np.isnan(self.Y).all(axis=1)
        return Share(float(weights @ is_right), float(weights.sum()))

    def f1(self) -> float:
        precision, recall = self.precision(), self.recall()
        return 2 * precision.part / max(precision.total + recall.total, 1e-9)

    def _hits_among(self, cells: Array, label: int | slice) -> Share:
        hits = self.written[:, label] & (self.Y[:, label] == 1)
        return Share(
            float(np.sum(self.weights @ hits)), float(np.sum(self.weights @ cells[:, label]))
        )
