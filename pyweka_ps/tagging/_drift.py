"""Two signs of a biased sample that the tags and the model's answers give.

Each pair holds something of the measured rows, and then the same of the rows to fill.
"""

import numpy as np

from .._table import Array
from ._answers import Guesses

_CLEAR_DROP = 0.02  # The held-out answers come from other fits, so a smaller one means nothing.
_ERRORS_OF_A_DROP, _ERRORS_OF_A_SHIFT = 2.5, 1.3
_AT_ONE_END = 0.25  # The share of pairs of rows that are in the other order.
_FEWEST_DISTINCT = 20
_CHANGES_PER_SET = 1.5
_DEALS, _RISK = 1000, 0.015


def is_less_sure(guesses: tuple[Guesses, Guesses]) -> bool:
    """As it is if people tagged the easy rows."""
    old, new = (each.confidence for each in guesses)
    if len(np.unique(new)) < _FEWEST_DISTINCT:  # Then only the fits differ, and not the rows.
        return False
    drop = old.mean() - new.mean()
    return bool(drop > max(_CLEAR_DROP, _ERRORS_OF_A_DROP * _standard_error(old, new)))


def tags_drift(Y: Array, rows: tuple[Array, Array], guesses: tuple[Guesses, Guesses]) -> bool:
    """Whether the measured rows stand at one end, and their tags change along them.

    They are then the oldest or the newest, unless they were moved there. In that case the model's
    probabilities show that the change does not go on in the blank rows.
    """
    old, new = rows
    share_later = np.searchsorted(np.sort(old), new).mean() / len(old)
    if _AT_ONE_END < share_later < 1 - _AT_ONE_END:
        return False
    labels = Y[old]
    if _are_sorted(labels[np.argsort(old)]):
        return False
    onwards = (np.argsort(np.argsort(old)) - (len(old) - 1) / 2) * np.sign(share_later - 0.5)
    deals = np.random.default_rng(0).permuted(np.tile(onwards, (_DEALS, 1)), axis=1)
    scales = labels.std(axis=0) + 1 / np.sqrt(len(old))
    trend, by_chance = onwards @ labels / scales, deals @ labels / scales
    if np.mean(np.square(by_chance).sum(axis=1) >= trend @ trend) > _RISK:
        return False
    before, beyond = (each.chances @ (trend / scales) for each in guesses)
    expected = before[onwards > 0].mean() - before[onwards <= 0].mean()
    margin = _ERRORS_OF_A_SHIFT * _standard_error(before, beyond)
    return bool(beyond.mean() - before.mean() > min(margin, expected - margin))


def _are_sorted(labels: Array) -> bool:
    """By their tags, so that equal sets stand together."""
    n_changes = (labels[1:] != labels[:-1]).any(axis=1).sum()
    return bool(n_changes < _CHANGES_PER_SET * len(np.unique(labels, axis=0)) < len(labels))


def _standard_error(first: Array, second: Array) -> float:
    """Of the difference between their means."""
    return float(np.r_[first, second].std() * np.sqrt(1 / len(first) + 1 / len(second)))
