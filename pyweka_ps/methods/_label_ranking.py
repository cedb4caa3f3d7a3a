"""The ranking method (RM)."""

import numpy as np

from .._errors import UnusableSettingError
from .._settings import SMO, LearnerLike, Seed
from .._table import Array
from ..learning import Problem
from ..model import SoftVote
from ._base import Method


class LabelRanking(Method):
    """Each label is a class, and a row appears once for each of its labels: RM in the 2008 paper.

    Parameters
    ----------
    threshold : float, "auto", "cardinality" or "top-K", default="auto"
        On each label's share of the distribution. The top label is always predicted. "auto" and
        "cardinality" use 3-fold cross-validation on the training rows.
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
    >>> from pyweka_ps import LabelRanking, load_dataset
    >>> data = load_dataset("sample")
    >>> model = LabelRanking().fit(data.X, data.Y)
    >>> int(model.predict(data.X).sum(axis=1).min())
    1
    """

    short_name = "RM"
    combiner = SoftVote()
    keeps_top_label = tunes_threshold = True

    def __init__(
        self,
        threshold: float | str = "auto",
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
        rows, labels = np.nonzero(Y)
        if not len(rows):
            raise UnusableSettingError(
                f"None of the {len(Y)} sample(s) has a label, so RM has no class. Check Y."
            )
        present, classes = np.unique(labels, return_inverse=True)
        return [Problem(rows, classes, np.eye(len(present), dtype=bool), present)]
