"""A model's answers for the open cells of rows, and the same job on held-out rows."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from .._table import Array
from ..data import Dataset
from ..model import Model, Scores, SetScores

if TYPE_CHECKING:
    from ..cps import HeldOut


class Guesses(NamedTuple):
    labels: Array  # Boolean.
    chances: Array
    confidence: Array  # For each row.

    def take(self, rows: Array) -> "Guesses":
        return Guesses(*(each[rows] for each in self))


def guesses_for(model: Model, data: Dataset, n_jobs: int | None) -> Guesses:
    if not len(data.Y):
        return Guesses(np.zeros(data.Y.shape, dtype=bool), np.zeros(data.Y.shape), np.zeros(0))
    return _guesses(model, model.batches(data.X, n_jobs), np.asarray(data.Y, dtype=float))


def held_out_guesses(model: Model, held_out: "HeldOut", gaps: Array) -> tuple[Array, Guesses]:
    """Each row has the cells hidden that some row to fill lacks. Returns those cells' truth too."""
    n_rows = len(held_out.Y)
    hidden = np.ones(held_out.Y.shape, dtype=bool)
    if len(gaps):
        hidden = gaps[np.arange(n_rows) * len(gaps) // n_rows]
    guesses = _guesses(model, held_out.batches, np.where(hidden, np.nan, held_out.Y))
    return np.where(hidden, held_out.Y, np.nan), guesses


def _guesses(model: Model, batches: Iterable[Scores], cells: Array) -> Guesses:
    return Guesses(*map(np.concatenate, zip(*_by_batch(model, batches, cells), strict=True)))


def _by_batch(model: Model, batches: Iterable[Scores], cells: Array) -> Iterator[Guesses]:
    """A row's known cells say much of its others. Each of those gets its likelier value."""
    start = 0
    for scores in batches:
        assert isinstance(scores, SetScores)
        Y = cells[start : (start := start + len(scores.labels))]
        is_blank, given = np.isnan(Y).all(axis=1), scores.given(Y)
        share_right = np.mean(np.maximum(given, 1 - given), axis=1, where=np.isnan(Y))
        yield Guesses(
            np.where(np.c_[is_blank], model.rule.decide(scores), given > 0.5),
            np.where(np.c_[is_blank], scores.labels, given),
            np.where(is_blank, model.rule.confidence(scores), share_right),
        )
