"""Fitting the mixture to the experts' held-out opinions, by maximum likelihood."""

from collections.abc import Sequence

import numpy as np
from scipy import optimize, sparse
from scipy.special import expit

from .._table import Array
from .._threads import in_threads
from ..model import (
    LOGITS_PER_MARGIN,
    Matrix,
    Mixture,
    Opinion,
    label_features,
    set_features,
)
from ._label_sets import agreeing_sets
from ._likelihood import Likelihood, Weights
from ._training_set import TrainingSet

_BENDS, _UNVOTED_SHARE = np.array([-1, -0.5, 0, 0.5]), 0.001
_WEIGHT_PENALTY, _VOTE_PENALTY, _BIAS_PENALTY = 0.4, 3.6, 2.0  # On squares, from the defaults.
_LEAST_SLOPE, _FALL_PENALTY = 0.02, 200
_MOST_STEPS = 60
_CELLS_AT_ONCE = 500_000  # With fewer, the threads wait for each other between NumPy's steps.


def fit_mixture(
    training: TrainingSet, opinions: Sequence[Opinion], jobs: int, rows: Array | None = None
) -> Mixture:
    """On the validation rows, or on some of them. Each is treated as a new row would be.

    So its group is left out of the sets' counts, and a set that only it has is not known to it.
    """
    base_margins = training.base_log_odds(slice(None) if rows is None else rows) / LOGITS_PER_MARGIN
    rows = np.arange(training.n_validation) if rows is None else rows
    sets = sparse.csr_matrix(training.sets, dtype=np.float32)

    def likelihood_of(some: Array) -> Likelihood:
        own = [opinion.take(some) for opinion in opinions]
        Y, known, counts = training.Y[some], training.known[some], training.set_counts_without(some)
        of_sets = set_features(own, counts, _UNVOTED_SHARE)
        agrees = agreeing_sets(Y, known, sets).toarray() & (counts > 0)
        return Likelihood(
            label_features=np.array(label_features(own, base_margins, _BENDS), dtype=np.float32),
            set_features=np.array([each.T for each in of_sets], dtype=np.float32),
            sets=sets,
            Y=Y,
            is_known=known,
            row_weights=training.weights[some],
            agreeing=np.where(agrees.T),
            barred=np.where(counts.T == 0),
        )

    n_parts = 1 + len(rows) * sum(sets.shape) // _CELLS_AT_ONCE
    parts = [*in_threads(likelihood_of, np.array_split(rows, n_parts), jobs)]
    best = _maximise(parts, len(opinions), min(jobs, n_parts))
    fitted = best.labels, best.biases, best.sets, float(expit(best.free_log_odds))
    counts = training.set_counts.clip(1)
    return Mixture(Matrix.of(sets), counts, base_margins, *fitted, _BENDS, _UNVOTED_SHARE)


def _maximise(parts: list[Likelihood], n_experts: int, jobs: int) -> Weights:
    """Weights are shrunk towards defaults, which helps on few rows.

    More evidence for a label never makes it less likely: no weight of an expert or of the counts
    is below 0, and the bends may flatten the curve but not turn it down. Where people tag as many
    rows of each set, a held-out row's own set is the rarest among the others, and a falling curve
    would find it.
    """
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
    floors = np.where(default.filled(is_expert, False, True, False), 0, -np.inf)
    # Steps in units of the rough curvature take far fewer iterations.
    by_label = 1 + sum(part.Y.sum(axis=0) for part in parts) / 5
    curvature = default.filled(
        n_rows / 10, by_label, np.where(is_vote, 9, 1) * n_rows / 10, n_rows / 10
    )
    units = 1 / np.sqrt(curvature + 2 * penalties)
    to_slopes = _slopes_in_margins(len(is_expert), n_experts)

    def penalised(steps: Array) -> tuple[float, Array]:
        change = steps * units
        weights = default.like(start + change)
        falls = np.minimum(weights.labels @ to_slopes - _LEAST_SLOPE, 0)
        loss = penalties @ change**2 + _FALL_PENALTY * (falls**2).sum()
        gradient = 2 * penalties * change
        gradient[: weights.labels.size] += 2 * _FALL_PENALTY * (falls @ to_slopes.T).ravel()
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


def _slopes_in_margins(n_features: int, n_experts: int) -> Array:
    """Weights times this give a logit's slopes in each expert's margin.

    There is one for each stretch between the bends, for a row's top label and for the others.
    """
    features, first_bend = np.eye(n_features), n_features - len(_BENDS)
    passed = np.vstack([np.zeros(n_features), features[first_bend:].cumsum(axis=0)])
    through_mean = np.vstack([passed, passed + features[first_bend - 1]]) / n_experts
    return (features[:n_experts, np.newaxis] + through_mean).reshape(-1, n_features).T
