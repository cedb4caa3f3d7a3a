"""The rule that predicts the label set with the best expected score."""

from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np
from scipy import sparse

from .._table import Array
from ._parts import Rule, Scores
from ._rules import best_first
from ._set_scores import NODES, WEIGHTS, SetScores

_KNOWN_CANDIDATES = 10


@dataclass(frozen=True, eq=False)
class BestExpected(Rule, tag="best_expected"):
    """It holds what every objective needs, so that changing the objective needs no new fit."""

    has_confidence: ClassVar[bool] = True

    objective: str
    most_labels: int  # No larger set is tried.
    micro_threshold: float
    macro_thresholds: Array
    # The integration rule, for Java.
    nodes: Array = field(default_factory=lambda: NODES)
    weights: Array = field(default_factory=lambda: WEIGHTS)
    # For each cut on a label's probability, the precision that it is sure of. Old models have none.
    cuts: Array = field(default_factory=lambda: np.empty(0))
    precisions: Array = field(default_factory=lambda: np.empty(0))

    def decide(self, scores: Scores) -> Array:
        assert isinstance(scores, SetScores)
        if self.objective == "exact_match":
            return scores.likeliest(1)[0][:, 0]
        if self.objective in ("accuracy", "f1_example"):
            return self._best_candidate(scores)[0]
        thresholds = {"f1_micro": self.micro_threshold, "f1_macro": self.macro_thresholds}
        return scores.labels > thresholds.get(self.objective, 0.5)

    def confidence(self, scores: Scores) -> Array:
        assert isinstance(scores, SetScores)
        if self.objective == "exact_match":
            return scores.likeliest(1)[1][:, 0]
        if self.objective in ("accuracy", "f1_example"):
            return self._best_candidate(scores)[1]
        chosen = self.decide(scores)
        if self.objective == "hamming_loss":
            return np.where(chosen, scores.labels, 1 - scores.labels).mean(axis=1)
        return scores.expected(sparse.csr_matrix(chosen), f1=True)[:, 0]

    def _best_candidate(self, scores: SetScores) -> tuple[Array, Array]:
        """Tries the k likeliest labels for every k, and then the likeliest known sets."""
        n_rows, n_labels = scores.labels.shape
        size, place = np.tril_indices(self.most_labels + 1, -1)
        labels = best_first(scores.labels)[:, place]
        rows = np.arange(n_rows)[:, np.newaxis] * (self.most_labels + 1) + size
        tops = sparse.csr_matrix(
            (np.ones(labels.size), (rows.ravel(), labels.ravel())),
            (n_rows * (self.most_labels + 1), n_labels),
        )
        known = best_first(scores.known)[:, :_KNOWN_CANDIDATES]
        picks = np.hstack([np.arange(tops.shape[0]).reshape(n_rows, -1), tops.shape[0] + known])
        every = sparse.vstack([tops, scores.sets], format="csr")
        expected = scores.expected(every[picks.ravel()], f1=self.objective == "f1_example")
        best = np.arange(n_rows), expected.argmax(axis=1)
        return every[picks[best]].toarray() > 0, np.minimum(expected[best], 1)
