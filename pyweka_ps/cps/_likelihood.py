"""The likelihood of whole label sets under the mixture, and its gradient.

For one row, f_l holds the features of label l, and g_s those of the known set s:

    k_l  = u . f_l + b_l                      a label's logit among the known sets
    z_s  = w . g_s + sum of k_l over l in s   a known set's logit
    q_s  = exp(z_s) / sum of exp(z_t) over t
    p_l  = sigmoid(v . f_l + c_l)             a label's probability, if labels are independent
    P(y) = (1 - e) Q + e prod_l p_l^y_l (1 - p_l)^(1 - y_l)

Q is the sum of q_s over the known sets that agree with the row's known cells, the product is over
those cells, and e is the free share. Let r be the second term's part of P(y). Then the loss
L = -log P(y) has these derivatives, and the rest follow by the chain rule:

    dL / dz_s       = (1 - r) (q_s - [s agrees] q_s / Q)
    dL / dlogit p_l = r (p_l - y_l), or 0 if the cell is unknown
    dL / dlogit e   = e - r
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from .._table import Array, Csr
from ..model import BARRED, MOST_LOG_ODDS


class Weights(NamedTuple):
    """What is fitted, in the shapes of Mixture's fields."""

    labels: Array  # The rows u and v.
    biases: Array  # The rows b and c.
    sets: Array  # w.
    free_log_odds: Array  # The logit of e.

    def flat(self) -> Array:
        return np.concatenate([np.ravel(each) for each in self], dtype=float)

    def like(self, flat: Array) -> "Weights":
        pieces = np.split(flat, np.cumsum([each.size for each in self])[:-1])
        return Weights(*(p.reshape(each.shape) for p, each in zip(pieces, self, strict=True)))

    def filled(self, *values: float | Array) -> Array:
        """A flat array in which each field has its one value."""
        return Weights(*(np.full(w.shape, v) for w, v in zip(self, values, strict=True))).flat()


@dataclass(frozen=True, eq=False)
class Likelihood:
    label_features: Array  # f, of shape (n_features, n_rows, n_labels).
    set_features: Array  # g, of shape (n_features, n_sets, n_rows), which suits SciPy's products.
    sets: Csr
    Y: Array
    is_known: Array  # For each cell of Y.
    row_weights: Array
    agreeing: tuple[Array, ...]  # Known sets, and the rows that they agree with.
    barred: tuple[Array, ...]  # Sets, and the rows to which they count as not known.

    def loss(self, weights: Weights) -> tuple[float, Weights]:
        """The weighted sum of L over the rows, and its gradient."""
        labels, biases, sets = (each.astype(np.float32) for each in weights[:3])
        known, free = np.tensordot(labels, self.label_features, 1) + biases[:, np.newaxis]
        logits = np.tensordot(sets, self.set_features, 1)
        logits += self.sets @ np.ascontiguousarray(known.T)
        logits[self.barred] = BARRED
        logits -= logits.max(axis=0)
        chances = np.maximum(logits, -MOST_LOG_ODDS)
        totals = np.exp(chances, out=chances).sum(axis=0)
        free = free.clip(-MOST_LOG_ODDS, MOST_LOG_ODDS)
        odds, free_share = np.exp(free), expit(weights.free_log_odds)

        # The logarithms of the two terms of P(y), and of their sum.
        rows, n_rows = self.agreeing[1], len(self.Y)
        best = np.full(n_rows, -np.inf)
        np.maximum.at(best, rows, logits[self.agreeing])
        relative = np.exp(logits[self.agreeing] - best[rows])
        sums = np.bincount(rows, relative, n_rows).clip(1)
        if_known = best + np.log(sums) - np.log(totals) + np.log1p(-free_share)
        by_cell = (self.Y * free - np.log1p(odds)) * self.is_known
        if_free = by_cell.sum(axis=1, dtype=float) + np.log(free_share)
        either = np.logaddexp(if_known, if_free)

        due_to_free = np.exp(if_free - either) * self.row_weights  # r, weighted.
        chances[self.agreeing] -= totals[rows] * relative / sums[rows]
        by_set = chances
        by_set *= ((self.row_weights - due_to_free) / totals).astype(np.float32)
        errors = (odds / (1 + odds) - self.Y) * self.is_known
        by_free = errors * due_to_free.astype(np.float32)[:, np.newaxis]
        by_label = np.stack([(self.sets.T @ by_set).T, by_free])
        flat_features = self.label_features.reshape(len(self.label_features), -1)
        return -either @ self.row_weights, Weights(
            labels=by_label.reshape(2, -1) @ flat_features.T,
            biases=by_label.sum(axis=1),
            sets=np.tensordot(self.set_features, by_set, 2),
            free_log_odds=(free_share * self.row_weights - due_to_free).sum(),
        )
