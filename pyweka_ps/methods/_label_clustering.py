"""Label clustering (AlgL)."""

from functools import lru_cache
from itertools import combinations
from math import comb

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from .._errors import UnusableSettingError
from .._settings import PRUNING, SCORES_FROM, SMO, Candidates, Count, LearnerLike, Seed
from .._table import Array
from ..learning import Problem, pruned_sets
from ._label_set_method import LabelSetMethod
from ._pruned_sets import PrunedSets

_HARMLESS_GROWTH = 3
_MOST_GROWTH = 50
_ALWAYS_ALLOWED_ROWS = 10_000
_MOST_WORK = 30_000_000  # Rows times classes: about how many examples SMO's pairs hold in all.


class LabelClustering(LabelSetMethod):
    """PS on rows enriched with subsets of clustered labels: AlgL in Gupta and Anand (2013).

    Parameters
    ----------
    min_size : int, default=3
        The fewest labels in an added subset: the paper's t.
    max_cluster_size : int or None, default=10
        Larger clusters add no subsets. None lifts the limit, though the root is never used.
    p, strategy, b, scores_from
        As for ``PrunedSets``.
    learner, engine, n_jobs, random_state
        As for ``EnsemblePrunedSets``.

    Attributes
    ----------
    members_, engine_, label_names_, model_
        As for ``EnsemblePrunedSets``.

    Notes
    -----
    Each label is represented by its column of 0 and 1, and 2-means clusters the labels recursively.
    A row gets a copy for each proper subset of its labels that lies inside one cluster and has at
    least ``min_size`` labels. PS is then trained on the enlarged data.

    Settings that would make the training set too large are refused before training. It is too large
    if it grows more than 50-fold and past 10,000 rows, or if it grows more than 3-fold and its rows
    times its classes exceed 30 million.

    References
    ----------
    Gupta and Anand (2013). Multi label classification using label clustering.

    Examples
    --------
    >>> from pyweka_ps import LabelClustering, load_dataset
    >>> data = load_dataset("sample")
    >>> model = LabelClustering(min_size=2).fit(data.X, data.Y)
    >>> model.predict(data.X).shape
    (400, 6)
    """

    short_name = "AlgL"
    settings = (
        *PRUNING,
        Count("min_size", least=1, help="The fewest labels in an added subset: the paper's t."),
        Count("max_cluster_size", least=1, optional=True, help="A number of labels, or none."),
        SCORES_FROM,
    )

    def __init__(
        self,
        min_size: int = 3,
        max_cluster_size: int | None = 10,
        p: int = 1,
        strategy: str = "A",
        b: int = 2,
        *,
        scores_from: str = "winner",
        learner: LearnerLike = SMO,
        engine: str = "fast",
        n_jobs: int | None = -1,
        random_state: Seed = 0,
    ) -> None:
        self.min_size = min_size
        self.max_cluster_size = max_cluster_size
        self.p = p
        self.strategy = strategy
        self.b = b
        self.scores_from = scores_from
        self.learner = learner
        self.engine = engine
        self.n_jobs = n_jobs
        self.random_state = random_state

    def make_problems(self, Y: Array, random: np.random.RandomState) -> list[Problem]:
        largest = self.max_cluster_size or Y.shape[1]
        seed = random.randint(2**31 - 1)
        clusters = _remembered_clusters(np.packbits(Y).tobytes(), Y.shape, largest, seed)
        size = enriched_size(Y, clusters, self.min_size)
        if size > max(_ALWAYS_ALLOWED_ROWS, _MOST_GROWTH * len(Y)):
            raise self._explosion(len(Y), f"{size:,} rows")
        rows, enriched = add_subsets(Y, clusters, self.min_size)
        problem = pruned_sets(enriched, self.p, self.strategy, self.b).on(rows)
        if size > _HARMLESS_GROWTH * len(Y) and size * len(problem.table) > _MOST_WORK:
            raise self._explosion(len(Y), f"{size:,} rows in {len(problem.table):,} classes")
        return [problem]

    def tuning_grid(self, n_labels: int) -> Candidates:
        pruning = PrunedSets().tuning_grid(n_labels)
        return [{"min_size": size} | each for each in pruning for size in (4, 3, 2)]

    def _explosion(self, n_rows: int, size: str) -> UnusableSettingError:
        return UnusableSettingError(
            f"AlgL would grow {n_rows:,} rows to {size}. Lower max_cluster_size (now "
            f"{self.max_cluster_size}) or raise min_size (now {self.min_size})."
        )


@lru_cache(maxsize=10)
def _remembered_clusters(
    bits: bytes, shape: tuple[int, int], largest: int, seed: int
) -> list[Array]:
    """Tuning asks for each fold's clusters once for every candidate."""
    Y = np.unpackbits(np.frombuffer(bits, np.uint8), count=shape[0] * shape[1]).reshape(shape)
    return cluster_labels(Y.astype(bool), largest, np.random.RandomState(seed))


def cluster_labels(Y: Array, largest: int, random: np.random.RandomState) -> list[Array]:
    """The top clusters below the root that are small enough. Deeper ones add no new subset."""
    from sklearn.cluster import KMeans  # Slow to import, and only AlgL needs it.

    vectors = sparse.csr_matrix(Y.T, dtype=float)
    clusters: list[Array] = []
    pending = [np.arange(Y.shape[1])] if Y.shape[1] > 1 else []
    # Threads would sum in another order on another machine.
    with threadpool_limits(1, user_api="openmp"):
        while pending:
            labels = pending.pop()
            if (Y[:, labels] == Y[:, labels[:1]]).all():
                side = np.arange(len(labels)) % 2
            else:
                side = KMeans(2, n_init=1, random_state=random).fit_predict(vectors[labels])
            for half in (labels[side == 0], labels[side == 1]):
                (clusters if len(half) <= largest else pending).append(half)
    return sorted(clusters, key=min)


def enriched_size(Y: Array, clusters: list[Array], min_size: int) -> int:
    size = len(Y)
    for cluster in clusters:
        inside = Y[:, cluster].sum(axis=1)
        for count, rows in enumerate(np.bincount(inside).tolist()):
            size += rows * sum(comb(count, part) for part in range(min_size, count + 1))
        size -= int(((inside == Y.sum(axis=1)) & (inside >= min_size)).sum())  # Not proper.
    return size


def add_subsets(Y: Array, clusters: list[Array], min_size: int) -> tuple[Array, Array]:
    """Algorithm 1: each row, then a copy for each proper subset of its labels in one cluster."""
    sizes = Y.sum(axis=1)
    rows, added = list(range(len(Y))), []
    for cluster in clusters:
        for row in np.flatnonzero(Y[:, cluster].sum(axis=1) >= min_size).tolist():
            inside = cluster[Y[row, cluster]].tolist()
            for size in range(min_size, min(len(inside) + 1, sizes[row])):
                for subset in combinations(inside, size):
                    rows.append(row)
                    added.append(subset)
    enriched = np.vstack([Y, np.zeros((len(added), Y.shape[1]), dtype=bool)])
    for copy, subset in enumerate(added, start=len(Y)):
        enriched[copy, subset] = True
    order = np.argsort(rows, kind="stable")
    return np.array(rows)[order], enriched[order]
