"""The share of the rows that have each tag, by prediction-powered inference.

People's tags are counted. For the other rows, with the probabilities f, the measured rows show how
far f is from the truth y (Angelopoulos, Duchi and Zrnic 2023):

    share = mean of y in the measured rows + slope * (mean of f here - mean of f there)

The slope is that of y on f. It leaves the part r of y's variance, so n measured rows are worth
n / r counted ones. An interval is binomial, for that effective number (Korn and Graubard 1998), and
so holds for rare tags and small segments too.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import betaincinv
from scipy.stats import hypergeom

from .._table import Array
from ..evaluation import holm_corrected
from ..labels import Hierarchy, Labels

_RISK = 0.05
# What the model expects of itself weighs as much as so many rows with the tag. On its own, a rare
# tag would settle neither the slope nor r.
_PRIOR_ROWS = 4
_LEAST_RESIDUAL_SHARE = 0.05
_ROWS_OF_OWN_ERROR = 10  # With so many measured rows, a segment is corrected half by its own.
_TINY = 1e-12


class Estimate(NamedTuple):
    """Each has an entry for each label."""

    share: Array
    low: Array
    high: Array
    # For tests: the share that the segment's own rows give, and how many rows it is worth.
    direct: Array
    worth: Array


@dataclass(frozen=True, eq=False)
class Evidence:
    """Each array has a row for each row of the sheet."""

    labels: Labels  # The cells that are counted as they are.
    chances: Array  # Of the other cells. Those of the measured cells are held out.
    is_measured: Array  # The known cells that are a random sample of the others.
    is_counted: Array  # For each row.
    said: Labels  # All that people have said, which bounds a share.

    @cached_property
    def _fit(self) -> tuple[Array, Array, Array]:
        """For each label: the slope, r, and the mean of y - slope * f."""
        y, f, used = self.labels.on, self.chances, self.is_measured
        n_rows = used.sum(axis=0).clip(1)
        mean_y, mean_f = _means(y, used), _means(f, used)
        spread, of_y = _means((f - mean_f) ** 2, used), mean_y * (1 - mean_y)
        trust = n_rows * of_y / (n_rows * of_y + _PRIOR_ROWS)
        seen_slope = _means((f - mean_f) * (y - mean_y), used) / (spread + _TINY)
        slope = (trust * seen_slope + 1 - trust).clip(0, 1.5)
        errors = y - mean_y - slope * (f - mean_f)
        seen = _means(errors**2, used) / (of_y + _TINY)
        expected = 1 - spread / (mean_f * (1 - mean_f) + _TINY)
        # If the model is good, few errors are seen, and by chance often too few.
        residual = np.maximum(trust * seen + (1 - trust) * expected, (seen + expected) / 2)
        residual = residual.clip(_LEAST_RESIDUAL_SHARE, 1)
        return slope, residual, mean_y - slope * mean_f

    def estimate(self, in_segment: Array) -> Estimate:
        rows = np.flatnonzero(in_segment & self.is_counted)
        slope, residual, offset = self._fit
        own, f, used = self.labels.take(rows), self.chances[rows], self.is_measured[rows]
        n_measured, n_open = used.sum(axis=0), (~own.known).sum(axis=0)
        predicted = slope * _means(f, ~own.known) + offset
        error = _means(own.on - slope * f - offset, used)
        direct = (predicted + error).clip(0, 1)
        # Few rows say little of a segment's own error, but its interval does not rely on that.
        best = (predicted + error * n_measured / (n_measured + _ROWS_OF_OWN_ERROR)).clip(0, 1)
        trials = n_measured * n_open / (n_measured + n_open).clip(1) / residual
        low, high = _interval(direct, trials)
        # Rows are whole, and a rare tag may well be in none of a small segment's.
        low = np.floor(np.minimum(low, best) * n_open) / n_open.clip(1)
        high = np.ceil(np.maximum(high, best) * n_open) / n_open.clip(1)

        def of_all_rows(share: Array) -> Array:
            return (own.on.sum(axis=0) + n_open * share) / max(len(rows), 1)

        said, found = self.said.take(rows), np.array([*map(of_all_rows, (best, low, high))])
        found = found.clip(*(each.sum(axis=0) / max(len(rows), 1) for each in (said.on, ~said.off)))
        best, low, high = Hierarchy.of(own.header).closed(found)
        # The rows are themselves a sample of what their segment might have said.
        of_open = (n_open / max(len(rows), 1)) ** 2 / (trials + _TINY)
        return Estimate(best, low, high, of_all_rows(direct), 1 / (of_open + 1 / max(len(rows), 1)))


def _means(values: Array, used: Array) -> Array:
    return (values * used).sum(axis=0) / used.sum(axis=0).clip(1)


def _interval(share: Array, trials: Array) -> tuple[Array, Array]:
    """Halfway between Jeffreys's, which is too short for few hits, and Clopper and Pearson's."""
    hits, misses = share * trials, (1 - share) * trials
    low = betaincinv(hits + 0.25, misses + 0.75, _RISK / 2)
    high = betaincinv(hits + 0.75, misses + 0.25, 1 - _RISK / 2)
    # The model may be as wrong about a segment with no measured row as it can be.
    return np.where(trials > 0, low, 0), np.where(trials > 0, high, 1)


def differences(segments: list[Estimate], others: list[Estimate]) -> Array:
    """For each segment and label: 1 or -1 if its share is above or below the other rows', or 0.

    It is Fisher's exact test on the effective counts, with Holm's allowance for their number.
    """
    sizes, other_sizes = (np.array([e.worth for e in each]).round() for each in (segments, others))
    hits = (np.array([each.direct for each in segments]) * sizes).round()
    other_hits = (np.array([each.direct for each in others]) * other_sizes).round()
    drawn = hypergeom((sizes + other_sizes).clip(1), hits + other_hits, sizes)
    above, below = drawn.sf(hits - 1), drawn.cdf(hits)
    # With two segments, the second's tests are the first's.
    p = (2 * np.minimum(above, below))[: 1 if len(segments) == 2 else None]
    return np.where(above < below, 1, -1) * (holm_corrected(p) <= _RISK)
