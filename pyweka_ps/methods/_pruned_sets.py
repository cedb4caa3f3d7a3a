"""Pruned Sets (PS)."""

import numpy as np

from .._settings import PRUNING, SCORES_FROM, SMO, Candidates, LearnerLike, Seed
from .._table import Array
from ..learning import Problem, pruned_sets
from ._label_set_method import LabelSetMethod

_P_VALUES = (5, 4, 3, 2, 1)
_STRATEGIES = (("A", 1), ("A", 2), ("A", 3), ("B", 3), ("B", 2), ("B", 1))


class PrunedSets(LabelSetMethod):
    """Each frequent label set is a class: PS in Read, Pfahringer and Holmes (2008).

    Parameters
    ----------
    p : int, default=1
        A label set is frequent when it occurs more than ``p`` times.
    strategy : {"A", "B"}, default="A"
        A row with any other set is replaced by copies with frequent subsets of it. A keeps the top
        ``b`` subsets by size and count; B keeps all with more than ``b`` labels.
    b : int, default=2
    scores_from : {"winner", "distribution"}, default="winner"
        ``predict_proba`` gives the winning class's labels, as 0 and 1, or each label's share of
        the class distribution. ``predict`` is the same under both.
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

    short_name = "PS"
    settings = (*PRUNING, SCORES_FROM)

    def __init__(
        self,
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
        self.p = p
        self.strategy = strategy
        self.b = b
        self.scores_from = scores_from
        self.learner = learner
        self.engine = engine
        self.n_jobs = n_jobs
        self.random_state = random_state

    def make_problems(self, Y: Array, random: np.random.RandomState) -> list[Problem]:
        return [pruned_sets(Y, self.p, self.strategy, self.b)]

    def tuning_grid(self, n_labels: int) -> Candidates:
        return [{"p": p, "strategy": s, "b": b} for p in _P_VALUES for s, b in _STRATEGIES]
