"""The rule that predicts the label set with the best expected score."""

from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np
from scipy import sparse

from .._table import Array, Csr
from ._parts import Rule, Scores
from ._rules import best_first
from ._set_scores import SetScores

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(32)
NODES, WEIGHTS = (_NODES + 1) / 2, _WEIGHTS / 2  # For integrals from 0 to 1.


@dataclass(frozen=True, eq=False)
class BestExpected(Rule, tag="best_expected"):
    """It holds what every objective needs, so that changing the objective needs no new fit."""

    has_confidence: ClassVar[bool] = True

    objective: str
    most_labels: int  # No larger set is tried.
    micro_threshold: float
    macro_thresholds: Array
    nodes: Array = field(default_factory=lambda: NODES)
    weights: Array = field(default_factory=lambda: WEIGHTS)
    # For each cut on a label's probability, the precision that it is sure of. Old models have none.
    cuts: Array = field(default_factory=lambda: np.empty(0))
    precisions: Array = field(default_factory=lambda: np.empty(0))
    known_candidates: int = 10
    sets_summed: int = 100

    def decide(self, scores: Scores) -> Array:
        assert isinstance(scores, SetScores)
        if self.objective == "exact_match":
            return scores.likeliest(1)[0][:, 0]
        if self.objective in ("accuracy", "f1_example"):
            return self._best_candidate(scores)
        thresholds = {"f1_micro": self.micro_threshold, "f1_macro": self.macro_thresholds}
        return scores.labels > thresholds.get(self.objective, 0.5)

    def confidence(self, scores: Scores, chosen: Array) -> Array:
        assert isinstance(scores, SetScores)
        if self.objective == "exact_match":
            return scores.chance_of(chosen)
        if self.objective == "hamming_loss":
            return np.where(chosen, scores.labels, 1 - scores.labels).mean(axis=1)
        return np.minimum(self._expected(scores, sparse.csr_matrix(chosen))[:, 0], 1)

    def _expected(self, scores: SetScores, candidates: Csr) -> Array:
        f1 = self.objective != "accuracy"
        return scores.expected(candidates, f1, self.sets_summed, self.nodes, self.weights)

    def _best_candidate(self, scores: SetScores) -> Array:
        """Tries the k likeliest labels for every k, and then the likeliest known sets."""
        n_rows, n_labels = scores.labels.shape
        size, place = np.tril_indices(self.most_labels + 1, -1)
        labels = best_first(scores.labels)[:, place]
        rows = np.arange(n_rows)[:, np.newaxis] * (self.most_labels + 1) + size
        tops = sparse.csr_matrix(
            (np.ones(labels.size), (rows.ravel(), labels.ravel())),
            (n_rows * (self.most_labels + 1), n_labels),
        )
        known = best_first(scores.known)[:, : self.known_candidates]
        picks = np.hstack([np.arange(tops.shape[0]).reshape(n_rows, -1), tops.shape[0] + known])
        every = sparse.vstack([tops, scores.sets], format="csr")
        expected = self._expected(scores, every[picks.ravel()])
        return every[picks[np.arange(n_rows), expected.argmax(axis=1)]].toarray() > 0
