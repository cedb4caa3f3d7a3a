"""The combination method (CM)."""

from typing import Any

import numpy as np

from .._settings import SMO
from .._table import Array
from ..learning import Problem
from ._base import Method


class LabelPowerset(Method):
    """Each distinct label set is a class: CM in Read, Pfahringer and Holmes (2008).

    Parameters
    ----------
    learner, engine, n_jobs, random_state
        As for ``EnsemblePrunedSets``.

    Examples
    --------
    >>> from pyweka_ps import load_dataset
    >>> data = load_dataset("sample")
    >>> model = LabelPowerset().fit(data.X, data.Y)
    >>> model.predict(data.X).shape
    (400, 6)
    """

    short_name = "CM"

    def __init__(
        self,
        *,
        learner: Any = SMO,
        engine: str = "fast",
        n_jobs: int | None = -1,
        random_state: Any = 0,
    ) -> None:
        self.learner = learner
        self.engine = engine
        self.n_jobs = n_jobs
        self.random_state = random_state

    def make_problems(self, Y: Array, random: np.random.RandomState) -> list[Problem]:
        return [Problem.of_label_sets(Y)]
