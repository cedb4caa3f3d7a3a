"""Fitting the mixture to the experts' held-out opinions, by maximum likelihood."""

from collections.abc import Sequence

import numpy as np
from scipy import optimize, sparse
from scipy.special import expit

from .._table import Array
from .._threads import in_threads
from ..model import LOGITS_PER_MARGIN, Matrix, Mixture, Opinion, label_features, set_features
from ._label_sets import LEAST_COUNT, agreeing_sets, counts_by_group
from ._likelihood import Likelihood, Weights
from ._training_set import TrainingSet

_WEIGHT_PENALTY, _VOTE_PENALTY, _BIAS_PENALTY = 0.4, 3.6, 2.0  # On squares, from the defaults.
_MOST_STEPS = 60
_CELLS_AT_ONCE = 250_000  # They stay in the processor's cache.


def fit_mixture(
    training: TrainingSet, opinions: Sequence[Opinion], jobs: int, without: Array | None = None
) -> Mixture:
    """Each validation row, but those ``without``, is treated as a new one would be.

    So its group is left out of the sets' counts, and a set that only it has is not known to it.
    """
    row_weights = training.weights[: training.n_validation].copy()
    if without is not None:
        row_weights[without] = 0
    by_group = counts_by_group(training.memberships, training.groups)
    totals = np.asarray(by_group.sum(axis=0)).ravel()
    counts, base_margins = totals.clip(1), training.base_log_odds() / LOGITS_PER_MARGIN
    sets = sparse.csr_matrix(training.sets, dtype=np.float32)

    def likelihood_of(rows: Array) -> Likelihood:
        own_opinions = [opinion.take(rows) for opinion in opinions]
        own = by_group[training.groups[rows]].tocoo()
        others = totals[own.col] - own.data
        of_sets = np.array(set_features(own_opinions, counts), dtype=np.float32)
        of_sets[-1, own.row, own.col] = np.log(others.clip(1))
        is_barred = np.zeros(own.shape, dtype=bool)
        is_barred[own.row, own.col] = others < LEAST_COUNT
        Y, known = training.Y[rows], training.known[rows]
        return Likelihood(
            label_features=np.array(label_features(own_opinions, base_margins), dtype=np.float32),
            set_features=of_sets,
            sets=sets,
            Y=Y,
            is_known=known,
            row_weights=row_weights[rows],
            agreeing=np.where(agreeing_sets(Y, known, sets).toarray() & ~is_barred),
            barred=np.where(is_barred),
        )

    n_parts = 1 + training.n_validation * sum(sets.shape) // _CELLS_AT_ONCE
    rows = np.array_split(np.arange(training.n_validation), n_parts)
    best = _maximise([*in_threads(likelihood_of, rows, jobs)], len(opinions), min(jobs, n_parts))
    fitted = best.labels, best.biases, best.sets, float(expit(best.free_log_odds))
    return Mixture(Matrix.of(sets), counts, base_margins, *fitted)


def _maximise(parts: list[Likelihood], n_experts: int, jobs: int) -> Weights:
    """Weights are shrunk towards defaults, which helps on few rows. No expert's is below 0."""
    is_expert = np.arange(len(parts[0].label_features)) < n_experts
    is_vote = np.arange(len(parts[0].set_features))[::-1] > 0
    n_rows, n_labels = sum(len(part.Y) for part in parts), parts[0].Y.shape[1]
    default = Weights(
        np.outer([2, LOGITS_PER_MARGIN], is_expert / n_experts),
        np.zeros((2, n_labels)),
        np.where(is_vote, 0.17, 0.3),
        np.zeros(()),
    )
    start = default.flat()
    of_sets = np.where(is_vote, _VOTE_PENALTY, _WEIGHT_PENALTY)
    penalties = default.filled(_WEIGHT_PENALTY, _BIAS_PENALTY, of_sets, _WEIGHT_PENALTY)
    floors = np.where(default.filled(is_expert, False, is_vote, False), 0, -np.inf)
    # Steps in units of the rough curvature take far fewer iterations.
    by_label = 1 + sum(part.Y.sum(axis=0) for part in parts) / 5
    curvature = default.filled(
        n_rows / 10, by_label, np.where(is_vote, 9, 1) * n_rows / 10, n_rows / 10
    )
    units = 1 / np.sqrt(curvature + 2 * penalties)

    def penalised(steps: Array) -> tuple[float, Array]:
        change = steps * units
        weights = default.like(start + change)
        loss, gradient = penalties @ change**2, 2 * penalties * change
        for own_loss, own_gradient in in_threads(lambda part: part.loss(weights), parts, jobs):
            loss, gradient = loss + own_loss, gradient + own_gradient.flat()
        return loss, gradient * units

    ceilings = default.filled(np.inf, np.inf, np.inf, 12)  # Neither part's share reaches 0.
    floors[-1] = -12
    found = optimize.minimize(
        penalised,
        np.zeros(len(start)),
        jac=True,
        method="L-BFGS-B",
        bounds=optimize.Bounds((floors - start) / units, (ceilings - start) / units),
        options={"maxiter": _MOST_STEPS, "maxcor": 30, "ftol": 1e-6},
    )
    return default.like(start + found.x * units)
