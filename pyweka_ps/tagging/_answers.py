"""A model's answers for the open cells of rows, and the same job on held-out rows."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from .._progress import progress_bar
from .._table import Array
from ..data import Dataset, labels_of
from ..labels import Labels
from ..model import Model, Scores, SetScores

if TYPE_CHECKING:
    from ..cps import HeldOut


class Guesses(NamedTuple):
    labels: Array  # Boolean.
    chances: Array
    confidence: Array  # For each row.
    for_cut: Array  # The chances by which labels pass a cut for a precision.

    def take(self, rows: Array) -> "Guesses":
        return Guesses(*(each[rows] for each in self))


def guesses_for(model: Model, data: Dataset, n_jobs: int | None) -> Guesses:
    if not len(data.Y):
        none = np.zeros(data.Y.shape)
        return Guesses(none.astype(bool), none, np.zeros(0), none)
    found: list[Guesses] = []
    with progress_bar("Tagging") as show:
        for guesses in _by_batch(model, model.batches(data.X, n_jobs), labels_of(data)):
            found.append(guesses)
            show(sum(len(each.labels) for each in found), len(data.Y))
    return _joined(found)


def held_out_guesses(model: Model, held_out: "HeldOut", gaps: Array) -> tuple[Labels, Guesses]:
    """Each row has the cells hidden that some row to fill lacks. Returns those cells' truth too."""
    truth = held_out.labels
    hidden = np.ones(truth.on.shape, dtype=bool)
    if len(gaps):
        hidden = gaps[np.arange(len(truth)) * len(gaps) // len(truth)]
    return truth.hiding(~hidden), _joined(_by_batch(model, held_out.batches, truth.hiding(hidden)))


def _joined(batches: Iterable[Guesses]) -> Guesses:
    return Guesses(*map(np.concatenate, zip(*batches, strict=True)))


def _by_batch(model: Model, batches: Iterable[Scores], cells: Labels) -> Iterator[Guesses]:
    """A row's known cells say much of its others. Each of those gets its likelier value."""
    start = 0
    for scores in batches:
        assert isinstance(scores, SetScores)
        seen = cells.take(slice(start, start := start + len(scores.labels)))
        is_blank, given = ~seen.is_tagged, scores.given(seen)
        share_right = np.mean(np.maximum(given, 1 - given), axis=1, where=~seen.known)
        decided, rules = model.decide(scores), model.tag_rules
        chances = np.where(np.c_[is_blank], scores.labels, given)
        chosen = np.where(np.c_[is_blank], decided, given > 0.5)
        confidence = np.where(is_blank, model.rule.confidence(scores, decided), share_right)
        if rules:
            chances = rules.closed(Scores(chances)).labels
            chosen[~is_blank] = rules.mended(chosen[~is_blank], chances[~is_blank])
        yield Guesses(chosen, chances, confidence, model.for_cut(chosen, chances))
