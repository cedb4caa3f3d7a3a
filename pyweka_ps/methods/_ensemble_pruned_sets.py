"""Ensembles of Pruned Sets (EPS)."""

from dataclasses import replace

import numpy as np

from .._errors import UnusableSettingError, warn
from .._settings import (
    MAX_SAMPLES,
    MEMBERS,
    PRUNING,
    SMO,
    Candidates,
    LearnerLike,
    Seed,
    check_members,
)
from .._table import Array
from ..learning import Problem, draw_sample, pruned_sets
from ..model import VoteShare
from ._base import Method
from ._pruned_sets import PrunedSets


class EnsemblePrunedSets(Method):
    """PS models on random samples vote: EPS in Read, Pfahringer and Holmes (2008).

    Parameters
    ----------
    p, strategy, b
        As for ``PrunedSets``. Each member prunes by the counts in its own sample. A member whose
        sample has no frequent set is left out, with a warning.
    n_estimators : int, default=10
        The number of members.
    max_samples : float, default=0.632
        The share of the rows that each member draws, without replacement.
    threshold : float, "auto", "cardinality" or "top-K", default="auto"
        A label is predicted when its share of all votes is above the threshold. "auto" takes the
        most accurate one on the out-of-bag votes, and "cardinality" the one that predicts as many
        labels as the training rows have. "top-3" predicts each row's three best labels.
    learner : str or classifier, default="weka.classifiers.functions.SMO"
        Any Weka classifier's command line, such as ``"SMO -C 2"`` or ``"J48"``. It may also be a
        ``Classifier`` of python-weka-wrapper3, or a classifier or pipeline of scikit-learn.
    engine : {"fast", "stock"}, default="fast"
        "fast" gives stock SMO's answers sooner, and uses stock Weka for anything else.
    n_jobs : int, default=-1
        Threads; -1 is one for each core. Results do not depend on it.
    random_state : int, RandomState or None, default=0
        Seeds what the method draws. The learner's own seed is in its command line.

    Attributes
    ----------
    members_ : list
        Each has its ``labels``, its class-by-label ``table`` and its ``classifier``. That is a
        copy, whose class c stands for the labels ``table[c]``. One from the fast engine cannot be
        trained again. Its ``jobject`` has SMO's ``sparseWeights()``, ``sparseIndices()``,
        ``bias()`` and ``obtainVotes()``.
    threshold_ : float or str
        The threshold that was given or learned.
    engine_ : str
        The engine that ran: "fast", "stock", or "constant" if no member had two classes.
    label_names_ : list of str
        The names of the columns that ``predict`` returns.
    model_ : Model
        The fitted model, which predicts without its estimator.

    References
    ----------
    Read, Pfahringer and Holmes (2008). Multi-label classification using ensembles of pruned sets.

    Examples
    --------
    >>> from pyweka_ps import EnsemblePrunedSets, load_dataset
    >>> data = load_dataset("sample")
    >>> model = EnsemblePrunedSets().fit(data.X, data.Y)
    >>> len(model.members_), model.engine_
    (10, 'fast')
    """

    short_name = "EPS"
    settings = (*PRUNING, MEMBERS, MAX_SAMPLES)
    combiner = VoteShare()
    tunes_threshold = True

    def __init__(
        self,
        p: int = 1,
        strategy: str = "A",
        b: int = 2,
        n_estimators: int = 10,
        max_samples: float = 0.632,
        threshold: float | str = "auto",
        *,
        learner: LearnerLike = SMO,
        engine: str = "fast",
        n_jobs: int | None = -1,
        random_state: Seed = 0,
    ) -> None:
        self.p = p
        self.strategy = strategy
        self.b = b
        self.n_estimators = n_estimators
        self.max_samples = max_samples
        self.threshold = threshold
        self.learner = learner
        self.engine = engine
        self.n_jobs = n_jobs
        self.random_state = random_state

    def check_label_count(self, n_labels: int) -> None:
        check_members(self.n_estimators)

    def make_problems(self, Y: Array, random: np.random.RandomState) -> list[Problem]:
        self.check_label_count(Y.shape[1])
        problems = []
        for _ in range(self.n_estimators):
            sample = draw_sample(len(Y), self.max_samples, random)
            try:
                problem = pruned_sets(Y[sample], self.p, self.strategy, self.b).on(sample)
                problems.append(replace(problem, sample=sample))
            except UnusableSettingError as fault:
                refusal = fault
        if not problems:
            raise UnusableSettingError(f"In each member's sample, {refusal}")
        if left_out := self.n_estimators - len(problems):
            warn(f"Left out {left_out} of {self.n_estimators} members. In their samples, {refusal}")
        return problems

    def tuning_grid(self, n_labels: int) -> Candidates:
        return self.tuning_stand_in().tuning_grid(n_labels)

    def tuning_stand_in(self) -> Method:
        """The paper gives EPS the parameters that are best for a single PS."""
        return PrunedSets(learner=self.learner, engine=self.engine, random_state=self.random_state)
