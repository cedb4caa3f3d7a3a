"""How the quality grows with the number of tagged rows."""

import warnings
from typing import NamedTuple

import numpy as np
from sklearn.base import clone

from .._errors import PywekaWarning
from .._progress import progress_bar
from .._settings import generator
from .._table import Array
from ..data import features_of, labels_of
from ..encoding import Copies
from ..labels import Labels
from ._filling import Filling

_FITS = {8: 4, 4: 4, 2: 2}  # For each number of parts, how many of those parts are learned from.
_FEWEST_ROWS, _MOST_TEST_ROWS = 10, 1000
_HELD_IN = 0.8  # The share of the rows behind a held-out answer.


class Point(NamedTuple):
    rows: int
    f1: float


def learning_curve(filling: Filling) -> list[Point]:
    """CPS learns from a part of the tagged rows, and is tested on the others.

    The last point is from the held-out answers of the model itself.
    """
    data, random = filling.tagged, generator(filling.method.random_state)
    groups = Copies(features_of(data)).sources
    n_groups, order = groups.max() + 1, random.permutation(len(groups))
    ranks = random.permutation(n_groups)[groups][order]
    plans = {parts: fits for parts, fits in _FITS.items() if n_groups // parts >= _FEWEST_ROWS}
    points, done = [], 0
    with warnings.catch_warnings(), progress_bar("Learning curve") as show:
        warnings.simplefilter("ignore", PywekaWarning)  # The whole fit has said what matters.
        for n_parts, n_fits in plans.items():
            scores = []
            for part in range(n_fits):
                is_in = ranks % n_parts == part
                test = data.take(order[~is_in][:_MOST_TEST_ROWS])
                chosen = clone(filling.method).fit(data.take(order[is_in])).predict(test.X)
                truth = labels_of(test)
                scores.append(_f1(truth, chosen == 1, np.ones(len(truth))))
                show(done := done + 1, sum(plans.values()))
            points.append(Point(n_groups // n_parts, float(np.mean(scores))))
    held_out, model = filling.held_out, filling.method.model_
    whole = _f1(
        held_out.labels, np.concatenate([*map(model.decide, held_out.batches)]), held_out.weights
    )
    return [*points, Point(round(_HELD_IN * n_groups), whole)]


def _f1(truth: Labels, chosen: Array, weights: Array) -> float:
    """Micro F1, over the known cells."""
    hits, n_true = (chosen & truth.on).sum(axis=1), truth.on.sum(axis=1)
    n_chosen = (chosen & truth.known).sum(axis=1)
    return float(2 * weights @ hits / max(weights @ (n_chosen + n_true), 1e-9))


def gain_of_doubling(points: list[Point]) -> float | None:
    """The slope over the last three points, against the logarithm of the rows."""
    if len(points) < 2:
        return None
    rows, scores = np.transpose(points[-3:])
    return float(np.clip(np.polyfit(np.log2(rows), scores, 1)[0], 0, (1 - scores[-1]) / 2))
