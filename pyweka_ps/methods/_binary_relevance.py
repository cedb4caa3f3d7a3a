"""The binary method (BM)."""

import numpy as np

from .._settings import SMO, LearnerLike, Seed
from .._table import Array
from ..learning import Problem, one_label
from ..model import SoftVote
from ._base import Method


class BinaryRelevance(Method):
    """One classifier for each label: BM in Read, Pfahringer and Holmes (2008).

    Parameters
    ----------
    threshold : float, "auto", "cardinality" or "top-K", default=0.5
        On each classifier's probability of its label. Plain SMO gives only 0 and 1.
    learner, engine, n_jobs, random_state
        As for ``EnsemblePrunedSets``.

    Attributes
    ----------
    members_, threshold_, engine_, label_names_, model_
        As for ``EnsemblePrunedSets``.

    References
    ----------
    Read, Pfahringer and Holmes (2008). Multi-label classification using ensembles of pruned sets.

    Examples
    --------
    >>> from pyweka_ps import BinaryRelevance, load_dataset
    >>> data = load_dataset("sample")
    >>> model = BinaryRelevance().fit(data.X, data.Y)
    >>> len(model.members_)
    6
    """

    short_name = "BM"
    combiner = SoftVote()
    needs_whole_sets = False

    def __init__(
        self,
        threshold: float | str = 0.5,
        *,
        learner: LearnerLike = SMO,
        engine: str = "fast",
        n_jobs: int | None = -1,
        random_state: Seed = 0,
    ) -> None:
        self.threshold = threshold
        self.learner = learner
        self.engine = engine
        self.n_jobs = n_jobs
        self.random_state = random_state

    def make_problems(self, Y: Array, random: np.random.RandomState) -> list[Problem]:
        return [one_label(Y, label) for label in range(Y.shape[1])]
