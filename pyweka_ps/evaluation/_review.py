"""The rows whose given tags the held-out answers doubt.

A person's slip drops a tag, adds one, or does both. With o_l the odds of label l for a row, f_l
that label's share of the other rows' tags, and k the number of the row's given tags, each slip
makes the given tags this much likelier than they are with no slip:

    drop = sum of o_l over the labels that are off, / (k + 1)
    add  = sum of f_l / o_l over the labels that are on
    both = drop * add * (k + 1) / k

So a tag that is too rare to be learned is not doubted: its odds are low, and so is its share.
"""

from typing import NamedTuple

import numpy as np

from .._table import Array

_SLIP_RATE = 0.05
_LEAST_DOUBT = 0.1
_LEAST_CHANCE = 0.001
_MOST_SHARE, _ALWAYS_ROOM = 0.1, 10  # Scores that are votes would doubt most rows.
_SECOND_SLIP = 2  # Odds from which a tag is named though it is not the main doubt.


class Doubts(NamedTuple):
    """From the most doubted row."""

    rows: Array
    doubt: Array  # The probability of a slip in the row.
    missing: Array  # The labels that seem to be missing,
    wrong: Array  # and those that seem to be given wrongly.


def doubts(Y: Array, tested: Array, scores: Array) -> Doubts:
    """``scores`` are of the rows ``tested``. A row tested several times gets its mean."""
    rows, which, counts = np.unique(tested, return_inverse=True, return_counts=True)
    sums = np.zeros((len(rows), scores.shape[1]))
    np.add.at(sums, which, scores)
    chances = (sums / counts[:, np.newaxis]).clip(_LEAST_CHANCE, 1 - _LEAST_CHANCE)
    odds, on, off = chances / (1 - chances), np.asarray(Y)[rows] == 1, np.asarray(Y)[rows] == 0
    sizes = on.sum(axis=1)
    dropped, added = off * odds, on * ((on.sum(axis=0) - 1) / max(on.sum(), 1)) / odds
    drop, add = dropped.sum(axis=1) / (sizes + 1), added.sum(axis=1)
    ratios = (drop + add + drop * add * (sizes + 1) / sizes.clip(1)) / 3
    doubt = _SLIP_RATE * ratios / (_SLIP_RATE * ratios + 1 - _SLIP_RATE)
    room = max(int(_MOST_SHARE * len(rows)), _ALWAYS_ROOM)
    order = np.argsort(-doubt, kind="stable")[: min((doubt >= _LEAST_DOUBT).sum(), room)]
    missing, wrong = _named(dropped, drop >= add), _named(added, add > drop)
    return Doubts(rows[order], doubt[order], missing[order], wrong[order])


def _named(odds: Array, is_main: Array) -> Array:
    is_highest = (odds == odds.max(axis=1, keepdims=True)) & (odds > 0)
    return (is_highest & is_main[:, np.newaxis]) | (odds >= _SECOND_SLIP)
