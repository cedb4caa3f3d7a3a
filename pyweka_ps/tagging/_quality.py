"""How good the written tags are on rows that were held out."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import betaincinv

from .._table import Array
from ..labels import Labels


class Share(NamedTuple):
    """So many of so many, counted in independent trials."""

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
    """Only known cells count."""

    truth: Labels
    written: Array
    weights: Array  # In proportion to the rows to fill that each row stands for.
    groups: Array  # The rows of a group are right or wrong together.
    n_to_fill: float = np.inf  # They are a sample too, so few of them widen an interval.

    def precision(self, label: int | slice = slice(None)) -> Share:
        return self._hits_among(self.written & self.truth.known, label)

    def recall(self, label: int | slice = slice(None)) -> Share:
        return self._hits_among(self.truth.on, label)

    def right_rows(self) -> Share:
        is_right = ((self.written == self.truth.on) | ~self.truth.known).all(axis=1)
        counts = self.truth.is_tagged
        return self._share(is_right & counts, counts)

    def _hits_among(self, cells: Array, label: int | slice) -> Share:
        hits = self.written[:, label] & self.truth.on[:, label]
        return self._share(np.c_[hits].sum(axis=1), np.c_[cells[:, label]].sum(axis=1))

    def _share(self, hits: Array, counts: Array) -> Share:
        """The number of trials is the effective one (Korn and Graubard 1998).

        For a group g, h_g and c_g are its weighted hits and counts, and w_g is its weight. The
        share p = sum h / sum c has the variance sum (h_g - p c_g)^2 / (sum c)^2, and at least the
        variance that independent cells of those weights would give.
        """
        h, c, w = (np.bincount(self.groups, self.weights * each) for each in (hits, counts, 1))
        if not c.sum():
            return Share(0, 0)
        p, trials = h.sum() / c.sum(), c.sum() ** 2 / (c @ w)
        if (variance := ((h - p * c) ** 2).sum() / c.sum() ** 2) > 1e-12:
            trials = min(trials, p * (1 - p) / variance)
        trials /= 1 + effective_count(w) / self.n_to_fill
        return Share(float(p * trials), float(trials))


def effective_count(weights: Array) -> float:
    """Kish's: so many rows of equal weight would be as good a sample."""
    return float(weights.sum() ** 2 / (weights @ weights))
