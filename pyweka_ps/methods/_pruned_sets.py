"""Pruned Sets (PS)."""

from typing import Any

import numpy as np

from .._table import Array
from ._base import SMO, Method
from ._problem import Problem
from ._pruning import check_pruning, pruned_sets


class PrunedSets(Method):
    """Each frequent label set is a class: PS in Read, Pfahringer and Holmes (2008).

    Parameters
    ----------
    p : int, default=1
        A label set is frequent when it occurs more than ``p`` times.
    strategy : {"A", "B"}, default="A"
        A row with any other set is replaced by copies with frequent subsets of it. A keeps the top
        ``b`` subsets by size and count; B keeps all with more than ``b`` labels.
    b : int, default=2
    learner, engine, n_jobs, random_state
        As for ``EnsemblePrunedSets``.

    Examples
    --------
    >>> from pyweka_ps import load_dataset
    >>> data = load_dataset("sample")
    >>> model = PrunedSets(p=2).fit(data.X, data.Y)
    >>> model.predict(data.X).shape
    (400, 6)
    """

    _name = "ps"

    def __init__(
        self,
        p: int = 1,
        strategy: str = "A",
        b: int = 2,
        *,
        learner: Any = SMO,
        engine: str = "fast",
        n_jobs: int | None = -1,
        random_state: Any = 0,
    ) -> None:
        self.p = p
        self.strategy = strategy
        self.b = b
        self.learner = learner
        self.engine = engine
        self.n_jobs = n_jobs
        self.random_state = random_state

    def _check_settings(self) -> None:
        super()._check_settings()
        check_pruning(self.p, self.strategy, self.b)

    def _problems(self, Y: Array, random: np.random.RandomState) -> list[Problem]:
        return [pruned_sets(Y, self.p, self.strategy, self.b)]
