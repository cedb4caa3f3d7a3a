"""The experts' opinions, weighed into a probability for every label set."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, softmax

from .._sparse import product
from .._table import Array, Table
from ._experts import Expert, Opinion
from ._matrix import Matrix
from ._objective import NODES
from ._parts import Combiner
from ._set_scores import SetScores

MOST_LOG_ODDS = 30
BARRED = -1e6  # The logit of a set that a row cannot have.
_CANDIDATES_TIMES_SETS = 2500  # About so many scores are summed to decide a row.


def label_features(opinions: Sequence[Opinion], base_margins: Array, bends: Array) -> list[Array]:
    """Each is of shape (n_rows, n_labels). The experts' margins come first."""
    margins = [opinion.margins for opinion in opinions]
    mean = np.add.reduce(margins) / len(margins)
    context = 1.0, base_margins, mean.max(axis=1, keepdims=True)
    beyond = (np.maximum(mean - bend, 0) for bend in bends.tolist())
    return [*margins, *(np.broadcast_to(each, mean.shape) for each in context), *beyond]


def set_features(opinions: Sequence[Opinion], counts: Array, unvoted_share: float) -> list[Array]:
    """Each is of shape (n_rows, n_sets). The sets' counts come last; each row may have its own."""
    counts = counts.clip(1)
    floor = unvoted_share * counts / counts.sum(axis=-1, keepdims=True)
    votes = [np.log(each.votes + floor) for each in opinions if each.votes is not None]
    shape = len(opinions[0].margins), counts.shape[-1]
    return [*votes, np.broadcast_to(np.log(counts), shape)]


@dataclass(frozen=True, eq=False)
class Mixture(Combiner, tag="mixture"):
    """A softmax over the known sets, mixed with a model in which labels are independent."""

    shares_out_batches = True

    sets: Matrix
    counts: Array
    base_margins: Array
    label_weights: Array  # A row for the known sets and one for free labels; a column a feature.
    biases: Array  # The same rows; a column a label.
    set_weights: Array
    free_share: float
    bends: Array  # The mean margins at which a logit may change its slope.
    unvoted_share: float  # What the sets get, by their counts, besides an expert's votes.

    def combine(
        self, members: Sequence[Expert], table: Table, n_labels: int, jobs: int
    ) -> SetScores:
        return self.weigh([each for m in members for each in m.opinions_of(table, n_labels, jobs)])

    def weigh(self, opinions: Sequence[Opinion], counts: Array | None = None) -> SetScores:
        """``counts`` gives each row its own counts of the known sets. A 0 bars a set."""
        counts = self.counts if counts is None else counts
        features = label_features(opinions, self.base_margins, self.bends)
        known, free = (
            _weighed(weights, features) + biases
            for weights, biases in zip(self.label_weights, self.biases, strict=True)
        )
        logits = product(known, self.sets.rows.T)
        logits += _weighed(self.set_weights, set_features(opinions, counts, self.unvoted_share))
        logits += BARRED * (counts == 0)
        chances = expit(free.clip(-MOST_LOG_ODDS, MOST_LOG_ODDS))
        known = softmax(logits, axis=1) * (1 - self.free_share)
        return SetScores.of(self.sets.rows, known, chances, self.free_share)

    def cells_per_row(self, members: Sequence[Expert]) -> int:
        n_sets, n_labels = self.sets.shape
        deciding = n_sets + n_labels * len(NODES) + _CANDIDATES_TIMES_SETS
        return deciding + max(member.cells_per_row for member in members)


def _weighed(weights: Array, features: Sequence[Array]) -> Array:
    total = np.zeros(features[0].shape)
    for weight, feature in zip(weights, features, strict=True):
        total += weight * feature
    return total
