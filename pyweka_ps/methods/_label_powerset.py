"""The combination method (CM)."""

import numpy as np

from .._settings import SCORES_FROM, SMO, LearnerLike, Seed
from .._table import Array
from ..learning import Problem
from ._label_set_method import LabelSetMethod


class LabelPowerset(LabelSetMethod):
    """Each distinct label set is a class: CM in Read, Pfahringer and Holmes (2008).

    Parameters
    ----------
    scores_from
        As for ``PrunedSets``.
    learner, engine, n_jobs, random_state
        As for ``EnsemblePrunedSets``.

    Attributes
    ----------
    members_, engine_, label_names_, model_
        As for ``EnsemblePrunedSets``.

    References
    ----------
    Read, Pfahringer and Holmes (2008). Multi-label classification using ensembles of pruned sets.

    Examples
    --------
    >>> from pyweka_ps import LabelPowerset, load_dataset
    >>> data = load_dataset("sample")
    >>> model = LabelPowerset().fit(data.X, data.Y)
    >>> model.predict(data.X).shape
    (400, 6)
    """

    short_name = "CM"
    settings = (SCORES_FROM,)

    def __init__(
        self,
        *,
        scores_from: str = "winner",
        learner: LearnerLike = SMO,
        engine: str = "fast",
        n_jobs: int | None = -1,
        random_state: Seed = 0,
    ) -> None:
        self.scores_from = scores_from
        self.learner = learner
        self.engine = engine
        self.n_jobs = n_jobs
        self.random_state = random_state

    def make_problems(self, Y: Array, random: np.random.RandomState) -> list[Problem]:
        return [Problem.of_label_sets(Y)]
