"""Rows that were tagged before a tag was added: learning from them, and suggesting it for them."""

import warnings
from typing import TYPE_CHECKING, cast

import numpy as np
from sklearn.base import clone

from .._errors import PywekaWarning
from .._table import Array
from ..data import Dataset, labels_of, with_labels
from ..methods import CalibratedPrunedSets, fit_holding_out
from ..model import BestExpected

if TYPE_CHECKING:
    from ..cps import HeldOut

_FEWEST_OFF = 20
_OF_THE_SPIES = 0.15


def with_likely_negatives(
    tagged: Dataset, unchecked: Array, method: CalibratedPrunedSets
) -> Dataset:
    """If hardly any row is known to lack a new tag, the model would give it to all.

    So a first model takes the unchecked cells for off. Those that it rates below nearly all of the
    rows that have the tag stay off, as in the spy method of Liu, Lee, Yu and Li (2002).
    """
    labels = labels_of(tagged)
    n_on, n_off = labels.on.sum(axis=0), labels.off.sum(axis=0)
    presumed = unchecked & (n_off < np.maximum(n_on, _FEWEST_OFF))
    if not presumed.any():
        return tagged
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", PywekaWarning)  # The next fit says the same.
        first = fit_holding_out(clone(method), with_labels(tagged, labels.with_off(presumed)))
    chances = first.by_row(first.chances)
    for label in np.flatnonzero(presumed.any(axis=0)).tolist():
        spies = chances[labels.on[:, label] & (first.places >= 0), label]
        least = np.quantile(spies, _OF_THE_SPIES) if len(spies) else np.inf
        # Rare tags score low everywhere, and at least half of the rows are needed as examples.
        presumed[:, label] &= chances[:, label] <= max(least, np.median(chances[:, label]))
    return with_labels(tagged, labels.with_off(presumed))


def suggested_new_tags(
    method: CalibratedPrunedSets, held_out: "HeldOut", tagged: Dataset, unchecked: Array
) -> Array:
    """The unchecked cells that are likely enough to be worth a look."""
    if not unchecked.any():
        return unchecked
    chances, unseen = held_out.by_row(held_out.chances), np.flatnonzero(held_out.places < 0)
    if len(unseen):
        chances[unseen] = method.predict_proba(tagged.take(unseen).X)
    return unchecked & (chances > cast(BestExpected, method.model_.rule).macro_thresholds)
