"""Random k-labelsets (RAkEL)."""

from dataclasses import replace
from math import comb
from typing import Any

import numpy as np

from .._errors import InputError, UnusableSettingError
from .._table import Array
from ._base import SMO, Method
from ._checks import check_count
from ._problem import Problem, combinations_as_classes
from ._thresholds import Threshold


class RAkEL(Method):
    """CM models on distinct subsets of k labels vote: Tsoumakas and Vlahavas (2007).

    Parameters
    ----------
    k : int or None, default=None
        Labels in each subset. None is 3, or more if the members need that to cover every label,
        and never more than there are labels.
    n_estimators : int, default=10
        There are fewer members when there are fewer distinct subsets.
    sampling : {"balanced", "random"}, default="balanced"
        "balanced" draws the least-used labels first. "random" is the paper's, and may leave a
        label with no member; such a label is never predicted.
    threshold : float, "auto", "cardinality" or "top-K", default="auto"
        On the share of the members knowing a label that vote for it. "auto" and "cardinality" use
        3-fold cross-validation on the training rows.
    learner, engine, n_jobs, random_state
        As for ``EnsemblePrunedSets``.

    Examples
    --------
    >>> from pyweka_ps import load_dataset
    >>> data = load_dataset("sample")
    >>> model = RAkEL(k=4).fit(data.X, data.Y)
    >>> len(model.members_[0].labels)
    4
    """

    _name = "rakel"

    def __init__(
        self,
        k: int | None = None,
        n_estimators: int = 10,
        sampling: str = "balanced",
        threshold: Threshold = "auto",
        *,
        learner: Any = SMO,
        engine: str = "fast",
        n_jobs: int | None = -1,
        random_state: Any = 0,
    ) -> None:
        self.k = k
        self.n_estimators = n_estimators
        self.sampling = sampling
        self.threshold = threshold
        self.learner = learner
        self.engine = engine
        self.n_jobs = n_jobs
        self.random_state = random_state

    def _check_settings(self) -> None:
        super()._check_settings()
        if self.k is not None:
            check_count("k", self.k, least=1)
        check_count("n_estimators", self.n_estimators, least=1)
        if self.sampling not in ("balanced", "random"):
            raise InputError(f"sampling must be 'balanced' or 'random', not {self.sampling!r}.")

    def _subset_size(self, n_labels: int) -> int:
        k = self.k or min(n_labels, max(3, -(-n_labels // self.n_estimators)))
        if k > n_labels:
            raise UnusableSettingError(f"k={k} is above the {n_labels} labels. Use a lower k.")
        return k

    def _problems(self, Y: Array, random: np.random.RandomState) -> list[Problem]:
        n_labels = Y.shape[1]
        k = self._subset_size(n_labels)
        subsets = draw_subsets(n_labels, k, self.n_estimators, self.sampling == "balanced", random)
        return [replace(combinations_as_classes(Y[:, labels]), labels=labels) for labels in subsets]


def draw_subsets(
    n_labels: int, k: int, count: int, balanced: bool, random: np.random.RandomState
) -> list[Array]:
    subsets: dict[bytes, Array] = {}
    uses = np.zeros(n_labels, dtype=int)
    while len(subsets) < min(count, comb(n_labels, k)):
        order = random.permutation(n_labels)
        least_used = np.sort(order[np.argsort(uses[order], kind="stable")][:k])
        # The least-used labels may already be a subset; then any new one will do.
        is_new = balanced and least_used.tobytes() not in subsets
        labels = least_used if is_new else np.sort(order[:k])
        if labels.tobytes() not in subsets:
            subsets[labels.tobytes()] = labels
            uses[labels] += 1
    return list(subsets.values())
