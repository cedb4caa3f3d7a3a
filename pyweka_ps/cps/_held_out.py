"""What the whole of CPS says of the validation rows, each as if it were new."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .._table import Array
from .._threads import in_threads
from ..model import Mixture, Opinion, SetScores
from ._label_sets import LEAST_COUNT, counts_by_group
from ._mixture import fit_mixture
from ._training_set import TrainingSet

# With more rows, having seen a row makes no difference to the mixture's few weights.
_MOST_ROWS_TO_FIT_AGAIN = 500
_ROWS_AT_ONCE = 100
_BARRED = -1e6


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Rows of the training data, with probabilities from fits that did not see them."""

    Y: Array  # NaN where unknown.
    weights: Array
    batches: list[SetScores]
    places: Array  # For each row that was given to learn from, its place here, or else -1.

    @property
    def chances(self) -> Array:
        return np.concatenate([batch.labels for batch in self.batches])


def held_out(
    training: TrainingSet, opinions: Sequence[Opinion], mixture: Mixture, merged: Array, jobs: int
) -> HeldOut:
    """``merged`` gives each row's number among those that are left once copies are merged."""
    validation, places = training.validation(), np.argsort(training.order)[merged]
    return HeldOut(
        Y=np.where(validation.known, validation.Y, np.float32(np.nan)),
        weights=validation.weights,
        batches=_scores(training, opinions, mixture, jobs),
        places=np.where(places < training.n_validation, places, -1),
    )


def _scores(
    training: TrainingSet, opinions: Sequence[Opinion], mixture: Mixture, jobs: int
) -> list[SetScores]:
    by_group = counts_by_group(training.memberships, training.groups)
    totals = np.asarray(by_group.sum(axis=0))
    fits_again = training.n_validation <= _MOST_ROWS_TO_FIT_AGAIN

    def scores_of(fold: Array) -> list[SetScores]:
        own = fit_mixture(training, opinions, 1, without=fold) if fits_again else mixture
        batches = []
        for rows in np.array_split(fold, 1 + len(fold) // _ROWS_AT_ONCE):
            others = totals - by_group[training.groups[rows]].toarray()
            offsets = own.set_weights[-1] * np.log(others.clip(1) / own.counts)
            offsets[others < LEAST_COUNT] = _BARRED
            batches.append(own.weigh([each.take(rows) for each in opinions], offsets))
        return batches

    folds = [fold for _, fold in training.folds()]
    return [batch for batches in in_threads(scores_of, folds, jobs) for batch in batches]
