"""Random k-labelsets (RAkEL)."""

from math import comb

import numpy as np

from .._errors import UnusableSettingError
from .._settings import MEMBERS, SMO, Candidates, Choice, Count, LearnerLike, Seed, check_members
from .._table import Array
from ..learning import Problem
from ._base import Method

_FEW_LABELS = 14


class RAkEL(Method):
    """CM models on distinct subsets of k labels vote: Tsoumakas and Vlahavas (2007).

    Parameters
    ----------
    k : int or None, default=None
        Labels in each subset. None is 3, or more if the members need that to cover every label,
        and never more than there are labels.
    n_estimators : int, default=10
        The number of members. There are fewer when there are fewer distinct subsets.
    sampling : {"balanced", "random"}, default="balanced"
        "balanced" draws the least-used labels first. "random" is the paper's, and may leave a
        label with no member; such a label is never predicted.
    threshold : float, "auto", "cardinality" or "top-K", default="auto"
        A label's score is its share of the votes of the members that were trained on it. "auto"
        and "cardinality" use 3-fold cross-validation on the training rows.
    learner, engine, n_jobs, random_state
        As for ``EnsemblePrunedSets``.

    Attributes
    ----------
    members_, threshold_, engine_, label_names_, model_
        As for ``EnsemblePrunedSets``.

    Notes
    -----
    The 2008 paper draws the subsets at random, so its results vary widely with the seed.

    References
    ----------
    Tsoumakas and Vlahavas (2007). Random k-labelsets: an ensemble method for multilabel
    classification.

    Examples
    --------
    >>> from pyweka_ps import RAkEL, load_dataset
    >>> data = load_dataset("sample")
    >>> model = RAkEL(k=4).fit(data.X, data.Y)
    >>> len(model.members_[0].labels)
    4
    """

    short_name = "RAkEL"
    draws_labels = True
    settings = (
        Count("k", least=1, optional=True, help="Labels in each subset; by default 3 or more."),
        MEMBERS,
        Choice("sampling", ("balanced", "random"), help="How the subsets are drawn."),
    )
    tunes_threshold = True

    def __init__(
        self,
        k: int | None = None,
        n_estimators: int = 10,
        sampling: str = "balanced",
        threshold: float | str = "auto",
        *,
        learner: LearnerLike = SMO,
        engine: str = "fast",
        n_jobs: int | None = -1,
        random_state: Seed = 0,
    ) -> None:
        self.k = k
        self.n_estimators = n_estimators
        self.sampling = sampling
        self.threshold = threshold
        self.learner = learner
        self.engine = engine
        self.n_jobs = n_jobs
        self.random_state = random_state

    def check_label_count(self, n_labels: int) -> None:
        if self.k and self.k > n_labels:
            raise UnusableSettingError(f"k={self.k} is above the {n_labels} labels. Use a lower k.")
        check_members(min(self.n_estimators, comb(n_labels, self._size(n_labels))))

    def _size(self, n_labels: int) -> int:
        return self.k or min(n_labels, max(3, -(-n_labels // self.n_estimators)))

    def make_problems(self, Y: Array, random: np.random.RandomState) -> list[Problem]:
        n_labels = Y.shape[1]
        self.check_label_count(n_labels)
        k = self._size(n_labels)
        subsets = draw_subsets(n_labels, k, self.n_estimators, self.sampling == "balanced", random)
        return [Problem.of_label_sets(Y, labels) for labels in subsets]

    def tuning_grid(self, n_labels: int) -> Candidates:
        step = 2 if n_labels > _FEW_LABELS else 1
        return [{"k": k} for k in range(min(2, n_labels), n_labels + 1, step)]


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
