"""How precise the labels above a cut on their probability are sure to be."""

from numbers import Real

import numpy as np
from scipy.special import betaincinv

from .._errors import InputError, warn
from .._table import Array
from ..labels import Labels
from ._objective import BestExpected
from ._parts import Rule

CUTS = np.r_[np.arange(5, 100) / 100, 0.995, 0.998, 0.999]
# That the true precision at a cut is below its bound. It is small, since the best of many cuts is
# taken, and since the new rows are a sample too.
_RISK = 0.002


def precision_bounds(chances: Array, truth: Labels, weights: Array) -> Array:
    """For each of CUTS, a lower confidence bound on the precision (Clopper and Pearson 1934).

    The probabilities are held-out ones. Each row has a weight.
    """
    rows, labels = np.nonzero(chances >= CUTS[0])
    n_passed = np.searchsorted(CUTS, chances[rows, labels], side="right")
    hits, misses = (
        np.bincount(n_passed, weights[rows] * cells, len(CUTS) + 1)[:0:-1].cumsum()[::-1]
        for cells in (truth.on[rows, labels], truth.off[rows, labels])
    )
    return np.where(hits > 0, betaincinv(hits.clip(1e-9), misses + 1, _RISK), 0)


def cut_for(rule: Rule, precision: float) -> float:
    """The lowest cut that is that precise. It is infinite if none is."""
    check_precision(precision)
    if not (isinstance(rule, BestExpected) and len(rule.cuts)):
        raise InputError(
            "A precision needs a model of cps from release 0.3.0 or later. Train one, with "
            "--method cps."
        )
    cut = lowest_cut(rule.precisions, precision, rule.cuts)
    if cut == np.inf:
        warn_of_no_cut(rule.precisions, precision)
    return cut


def lowest_cut(bounds: Array, precision: float, cuts: Array = CUTS) -> float:
    return float(cuts[bounds >= precision].min(initial=np.inf))


def warn_of_no_cut(bounds: Array, precision: float) -> None:
    best = int(100 * bounds.max()) / 100
    warn(
        f"The tagged rows cannot show a precision of {precision:g}, so every tag is only a "
        f"suggestion. Tag more rows{f', or ask for {best:g} or less' if best else ''}."
    )


def check_precision(precision: object) -> None:
    if not (isinstance(precision, Real) and 0 < float(precision) < 1):
        raise InputError(f"precision must be above 0 and below 1, such as 0.9, not {precision!r}.")
