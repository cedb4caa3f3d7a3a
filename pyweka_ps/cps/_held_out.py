"""What the whole of CPS says of the validation rows, each as if it were new."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .._table import Array
from .._threads import in_threads
from ..labels import Labels
from ..model import Opinion, SetScores, TagRules
from ._mixture import fit_mixture
from ._training_set import TrainingSet

_FEW_ROWS, _MOST_FITTED_ROWS = 500, 1000
_ROWS_AT_ONCE = 100


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Rows of the training data, with probabilities from fits that did not see them."""

    labels: Labels
    weights: Array
    groups: Array  # Copies have the same number.
    batches: list[SetScores]
    places: Array  # For each row that was given to learn from, its place here, or else -1.

    @property
    def chances(self) -> Array:
        return np.concatenate([batch.labels for batch in self.batches])

    def by_row(self, values: Array) -> Array:
        """For each row that was given to learn from. One that was not held out gets 0."""
        return values[self.places] * np.c_[self.places >= 0]


def held_out(
    training: TrainingSet,
    opinions: Sequence[Opinion],
    merged: Array,
    jobs: int,
    tag_rules: TagRules | None = None,
) -> HeldOut:
    """``merged`` gives each row's number among those that are left once copies are merged."""

    def scores_of(fold: tuple[Array, Array]) -> list[SetScores]:
        mixture, tested = fit_mixture(training, opinions, 1, fold[0]), fold[1]
        return [
            mixture.weigh([each.take(rows) for each in opinions], training.set_counts_without(rows))
            for rows in np.array_split(tested, 1 + len(tested) // _ROWS_AT_ONCE)
        ]

    def closed(scores: SetScores) -> SetScores:
        return tag_rules.closed(scores) if tag_rules else scores

    validation, places = training.validation(), np.argsort(training.order)[merged]
    return HeldOut(
        labels=validation.labels,
        weights=validation.weights,
        groups=validation.groups,
        batches=[
            closed(b)
            for batches in in_threads(scores_of, _folds(validation), jobs)
            for b in batches
        ],
        places=np.where(places < training.n_validation, places, -1),
    )


def _folds(validation: TrainingSet) -> list[tuple[Array, Array]]:
    """The rows to fit a mixture to, and those for it to score. Its few weights need few rows."""
    if validation.n_groups <= _FEW_ROWS:
        return validation.folds()
    is_early = validation.groups < validation.n_groups // 2
    early, late = np.flatnonzero(is_early), np.flatnonzero(~is_early)
    return [(late[:_MOST_FITTED_ROWS], early), (early[:_MOST_FITTED_ROWS], late)]
