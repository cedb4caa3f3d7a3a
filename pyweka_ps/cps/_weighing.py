"""Fitting the mixture to the experts' held-out opinions, by the likelihood of whole label sets."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import optimize, sparse
from scipy.special import expit, logit

from .._table import Array
from ..model import (
    LOGITS_PER_MARGIN,
    MOST_LOG_ODDS,
    BestExpected,
    Matrix,
    Mixture,
    Opinion,
    label_clues,
    set_clues,
)
from ._lesson import Lesson

_WEIGHT_PENALTY, _VOTE_PENALTY, _BIAS_PENALTY = 0.4, 3.6, 2.0  # On squares, from the defaults.
_MOST_STEPS = 60
_LEAST_THRESHOLD = 0.05  # Below it, the best F1 of a hopeless label comes from always giving it.


class Weights(NamedTuple):
    """What is fitted, in the shapes of Mixture's fields."""

    labels: Array
    biases: Array
    sets: Array
    free_log_odds: Array

    def flat(self) -> Array:
        return np.concatenate([np.ravel(each) for each in self], dtype=float)

    def like(self, flat: Array) -> "Weights":
        pieces = np.split(flat, np.cumsum([each.size for each in self])[:-1])
        return Weights(*(p.reshape(each.shape) for p, each in zip(pieces, self, strict=True)))

    def filled(self, *values: float | Array) -> Array:
        return Weights(*(np.full(w.shape, v) for w, v in zip(self, values, strict=True))).flat()


def fit_mixture(lesson: Lesson, opinions: Sequence[Opinion]) -> Mixture:
    """A row is left out of its own set's count, and a set that only it has is not known to it."""
    n_rows, n_sets = len(lesson.Y), len(lesson.sets)
    counts = lesson.targets[:, :n_sets].getnnz(axis=0).astype(float)
    base_margins = logit((lesson.weights @ lesson.Y + 0.5) / (n_rows + 1)) / LOGITS_PER_MARGIN
    judged = lesson.judged()
    rows, own = judged.targets[:, :n_sets].nonzero()
    of_sets = np.array(set_clues(opinions, counts), dtype=np.float32)
    of_sets[-1, rows, own] = np.log(np.maximum(counts[own] - 1, 1))
    shared = counts[own] > 1
    likelihood = _Likelihood(
        np.array(label_clues(opinions, base_margins), dtype=np.float32),
        of_sets,
        sparse.csr_matrix(lesson.sets, dtype=np.float32),
        *(judged.Y.astype(np.float32), judged.weights),
        *((rows[shared], own[shared]), (rows[~shared], own[~shared])),
    )
    best = _maximise(likelihood, len(opinions))
    fitted = best.labels, best.biases, best.sets, float(expit(best.free_log_odds))
    return Mixture(Matrix.of(lesson.sets), counts, base_margins, *fitted)


@dataclass(frozen=True, eq=False)
class _Likelihood:
    of_labels: Array  # Of shape (n_clues, n_rows, n_labels).
    of_sets: Array  # Of shape (n_clues, n_rows, n_sets).
    sets: sparse.csr_matrix
    Y: Array
    row_weights: Array
    true_sets: tuple[Array, Array]  # The rows whose set is known, and those sets.
    barred: tuple[Array, Array]

    def loss(self, weights: Weights) -> tuple[float, Weights]:
        """The negative log likelihood, and its gradient."""
        labels, biases, sets = (each.astype(np.float32) for each in weights[:3])
        known, free = np.tensordot(labels, self.of_labels, 1) + biases[:, np.newaxis]
        merits = np.tensordot(sets, self.of_sets, 1) + known @ self.sets.T
        merits[self.barred] = -1e6
        merits -= merits.max(axis=1, keepdims=True)
        chances = np.exp(np.maximum(merits, -MOST_LOG_ODDS))
        totals = chances.sum(axis=1, keepdims=True)
        chances /= totals
        free = free.clip(-MOST_LOG_ODDS, MOST_LOG_ODDS)
        odds, free_share = np.exp(free), expit(weights.free_log_odds)

        rows = self.true_sets[0]
        if_known = np.full(len(merits), -np.inf)
        if_known[rows] = merits[self.true_sets] - np.log(totals[rows, 0]) + np.log1p(-free_share)
        if_free = (self.Y * free - np.log1p(odds)).sum(axis=1, dtype=float) + np.log(free_share)
        either = np.logaddexp(if_known, if_free)

        due_to_free = np.exp(if_free - either) * self.row_weights
        chances[self.true_sets] -= 1
        by_set = chances * (self.row_weights - due_to_free).astype(np.float32)[:, np.newaxis]
        by_free = (odds / (1 + odds) - self.Y) * due_to_free.astype(np.float32)[:, np.newaxis]
        by_label = np.stack([by_set @ self.sets, by_free])
        return -either @ self.row_weights, Weights(
            by_label.reshape(2, -1) @ self.of_labels.reshape(len(self.of_labels), -1).T,
            by_label.sum(axis=1),
            np.tensordot(self.of_sets, by_set, 2),
            (free_share * self.row_weights - due_to_free).sum(),
        )


def _maximise(likelihood: _Likelihood, n_experts: int) -> Weights:
    """Weights shrink towards defaults, for small data. An expert's is never below 0."""
    is_expert = np.arange(len(likelihood.of_labels)) < n_experts
    is_vote = np.arange(len(likelihood.of_sets))[::-1] > 0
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


def fit_rule(
    lesson: Lesson, mixture: Mixture, opinions: Sequence[Opinion], objective: str
) -> BestExpected:
    chances = mixture.weigh(opinions).labels
    by_label = np.array([_f1_threshold(each) for each in chances.T])
    most_labels = int(lesson.Y.sum(axis=1).max())
    return BestExpected(objective, most_labels, _f1_threshold(chances.ravel()), by_label)


def _f1_threshold(chances: Array) -> float:
    """Half the best F1 that these probabilities promise (Lipton, Elkan and Naryanaswamy 2014)."""
    hits = np.sort(chances)[::-1].cumsum()
    return max(float((hits / (np.arange(len(hits)) + 1 + hits[-1])).max()), _LEAST_THRESHOLD)
