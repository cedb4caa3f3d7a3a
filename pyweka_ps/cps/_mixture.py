"""Fitting the mixture to the experts' held-out opinions, by maximum likelihood."""

from collections.abc import Sequence

import numpy as np
from scipy import optimize, sparse
from scipy.special import expit

from .._table import Array
from ..model import LOGITS_PER_MARGIN, Matrix, Mixture, Opinion, label_features, set_features
from ._label_sets import LEAST_COUNT, agreeing_sets, counts_by_group
from ._likelihood import Likelihood, Weights
from ._training_set import TrainingSet

_WEIGHT_PENALTY, _VOTE_PENALTY, _BIAS_PENALTY = 0.4, 3.6, 2.0  # On squares, from the defaults.
_MOST_STEPS = 60


def fit_mixture(
    training: TrainingSet, opinions: Sequence[Opinion], without: Array | None = None
) -> Mixture:
    """Each validation row, but those ``without``, is treated as a new one would be.

    So its group is left out of the sets' counts, and a set that only it has is not known to it.
    """
    validation = training.validation()
    row_weights = validation.weights.copy()
    if without is not None:
        row_weights[without] = 0
    by_group = counts_by_group(training.memberships, training.groups)
    totals = np.asarray(by_group.sum(axis=0)).ravel()
    counts, base_margins = totals.clip(1), training.base_log_odds() / LOGITS_PER_MARGIN
    own = by_group[validation.groups].tocoo()
    others = totals[own.col] - own.data
    of_sets = np.array(set_features(opinions, counts), dtype=np.float32)
    of_sets[-1, own.row, own.col] = np.log(others.clip(1))
    is_barred = np.zeros(own.shape, dtype=bool)
    is_barred[own.row, own.col] = others < LEAST_COUNT
    agrees = agreeing_sets(validation.Y, validation.known, training.sets).toarray()
    likelihood = Likelihood(
        label_features=np.array(label_features(opinions, base_margins), dtype=np.float32),
        set_features=of_sets,
        sets=sparse.csr_matrix(training.sets, dtype=np.float32),
        Y=validation.Y.astype(np.float32),
        is_known=validation.known,
        row_weights=row_weights,
        agreeing=np.where(agrees & ~is_barred),
        barred=np.where(is_barred),
    )
    best = _maximise(likelihood, len(opinions))
    fitted = best.labels, best.biases, best.sets, float(expit(best.free_log_odds))
    return Mixture(Matrix.of(training.sets), counts, base_margins, *fitted)


def _maximise(likelihood: Likelihood, n_experts: int) -> Weights:
    """Weights are shrunk towards defaults, which helps on few rows. No expert's is below 0."""
    is_expert = np.arange(len(likelihood.label_features)) < n_experts
    is_vote = np.arange(len(likelihood.set_features))[::-1] > 0
    n_rows, n_labels = likelihood.Y.shape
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
    by_label = 1 + likelihood.Y.sum(axis=0) / 5
    curvature = default.filled(
        n_rows / 10, by_label, np.where(is_vote, 9, 1) * n_rows / 10, n_rows / 10
    )
    units = 1 / np.sqrt(curvature + 2 * penalties)

    def penalised(steps: Array) -> tuple[float, Array]:
        change = steps * units
        loss, gradient = likelihood.loss(default.like(start + change))
        return loss + penalties @ change**2, (gradient.flat() + 2 * penalties * change) * units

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
