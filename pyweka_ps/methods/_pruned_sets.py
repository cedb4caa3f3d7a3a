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
        A label set is frequent when it occurs more than ``p`` times. With 0, PS is CM.
    strategy : {"A", "B"}, default="A"
        A row with any other set is replaced by copies with frequent subsets of it. A keeps the top
        ``b`` subsets by size and count; B keeps all with more than ``b`` labels.
    b : int, default=2
        The strategy's parameter.
    scores_from : {"winner", "distribution"}, default="winner"
        ``predict_proba`` gives the winning class's labels, as 0 and 1, or each label's share of
        the class distribution. ``predict`` is the same under both. Plain SMO spreads its votes over
        all classes, so use "distribution" with a learner that gives probabilities.
    learner, engine, n_jobs, random_state
        As for ``EnsemblePrunedSets``.

    Attributes
    ----------
    members_, engine_, label_names_, model_
        As for ``EnsemblePrunedSets``.

    Notes
    -----
    1. A label set is frequent when more than ``p`` rows have it. Row weights do not affect that.
    2. A row with a frequent label set is kept.
    3. Any other row is replaced by one copy for each chosen frequent subset of its label set, or
       is dropped if none is chosen. Subsets are ranked by size, then by count, then by lowest label
       indices. The empty set is never chosen.
    4. Rows keep their order, and classes are numbered in order of first appearance, because SMO's
       result depends on both.

    In every method, a problem with only one class always predicts that class, and ties go to the
    class or label with the lowest index.

    References
    ----------
    Read, Pfahringer and Holmes (2008). Multi-label classification using ensembles of pruned sets.

    Examples
    --------
    >>> from pyweka_ps import PrunedSets, load_dataset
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
