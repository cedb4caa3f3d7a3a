"""What every expert learns from, and what it gives back."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeVar

import numpy as np
from scipy import sparse

from .._table import Array
from ..learning import count_label_sets
from ..model import Expert, Opinion
from ._scaling import Scaled

T = TypeVar("T")

FOLDS = 5
MOST_JUDGED = 6000  # Kernel values take the square of this.
_FEWEST_JUDGED = 500
_MOST_JUDGED_CELLS = 5_000_000
_MOST_SETS = 1000
_LEAST_WEIGHT = 1e-30  # LIBLINEAR takes a row whose weight has vanished for no row.


class Learned(NamedTuple):
    expert: Expert
    # By name, in the expert's order: opinions of the judged rows, each formed without that row.
    held_out: dict[str, Opinion]


@dataclass(frozen=True, eq=False)
class Lesson:
    """The training rows, shuffled. The experts are judged on the first ``n_judged``."""

    features: Any
    counted: Array
    terms: Array
    Y: Array
    weights: Array  # With a mean of 1.
    targets: Any  # A CSR matrix. Each row marks its set among the known ones, and its labels.
    sets: Array  # The known sets: the most frequent ones.
    n_judged: int
    seed: int
    jobs: int
    advance: Callable[[float], None] = lambda share: None

    @staticmethod
    def of(data: Scaled, Y: Array, weights: Array | None, random: Any, jobs: int) -> "Lesson":
        n_rows, n_labels = Y.shape
        order = random.permutation(n_rows)
        weights = np.ones(n_rows) if weights is None else weights[order] / weights.max()
        Y, weights = Y[order], weights.clip(_LEAST_WEIGHT)
        found = count_label_sets(Y)
        known = np.argsort(-found.counts, kind="stable")[:_MOST_SETS]
        marks = sparse.identity(len(found.sets), format="csr")[found.set_of_row][:, known]
        return Lesson(
            *(data.features[order], data.counted, data.terms, Y, weights / weights.mean()),
            sparse.hstack([marks, sparse.csr_matrix(Y)], format="csr"),
            found.sets[known],
            min(n_rows, MOST_JUDGED, max(_MOST_JUDGED_CELLS // n_labels, _FEWEST_JUDGED)),
            random.randint(2**31),
            jobs,
        )

    def judged(self) -> "Lesson":
        """The lesson of the judged rows alone."""
        by_row = "features", "Y", "weights", "targets"
        return replace(self, **{name: getattr(self, name)[: self.n_judged] for name in by_row})

    def folds(self) -> list[tuple[Array, Array]]:
        """The (learning, held-out) rows of as many folds as hold out every judged row."""
        rows = np.arange(len(self.Y))
        if len(rows) == 1:
            return [(rows, rows)]
        parts = (part[part < self.n_judged] for part in np.array_split(rows, FOLDS))
        return [(np.delete(rows, part), part) for part in parts if len(part)]

    def shares(self, groups: Array, rows: Array, n_groups: int) -> Any:
        """For each group of rows, the shares of the known sets and the labels in it."""
        weights = self.weights[rows] / np.bincount(groups, self.weights[rows], n_groups)[groups]
        return sparse.csr_matrix((weights, (groups, rows)), (n_groups, len(self.Y))) @ self.targets

    def on_threads(self, work: Callable[[Any], T], items: Iterable[Any]) -> Iterator[T]:
        """The results, in order. Ctrl-C waits only for the items that have begun."""
        pool = ThreadPoolExecutor(self.jobs)
        try:
            yield from pool.map(work, items)
        finally:
            pool.shutdown(cancel_futures=True)


def joined(parts: Iterable[Opinion]) -> Opinion:
    """One opinion of all the parts' rows."""
    margins, votes = zip(*parts, strict=True)
    return Opinion(np.vstack(margins), None if votes[0] is None else np.vstack(votes))
