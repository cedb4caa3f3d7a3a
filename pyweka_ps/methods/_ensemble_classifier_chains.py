"""Ensembles of classifier chains (ECC)."""

from dataclasses import replace

import numpy as np

from .._settings import MAX_SAMPLES, MEMBERS, SMO, LearnerLike, Seed, check_members
from .._table import Array
from ..learning import Problem, chain, draw_sample
from ..model import Chains
from ._base import Method


class EnsembleClassifierChains(Method):
    """Chains in random orders, on random samples, vote: ECC in Read et al. (2009).

    Parameters
    ----------
    n_estimators : int, default=10
        The number of chains. ``members_`` holds their links, chain after chain.
    max_samples : float, default=0.67
        The share of the rows that each chain draws, without replacement.
    threshold : float, "auto", "cardinality" or "top-K", default="auto"
        On the chains' mean probability of a label; under plain SMO, on its share of their votes.
        "auto" and "cardinality" use the out-of-bag votes.
    learner, engine, n_jobs, random_state
        As for ``EnsemblePrunedSets``.

    Attributes
    ----------
    members_, threshold_, engine_, label_names_, model_
        As for ``EnsemblePrunedSets``.

    References
    ----------
    Read, Pfahringer, Holmes and Frank (2009). Classifier chains for multi-label classification.

    Examples
    --------
    >>> from pyweka_ps import EnsembleClassifierChains, load_dataset
    >>> data = load_dataset("sample")
    >>> model = EnsembleClassifierChains(n_estimators=3).fit(data.X, data.Y)
    >>> len(model.members_)
    18
    """

    short_name = "ECC"
    draws_labels = True
    settings = (MEMBERS, MAX_SAMPLES)
    combiner = Chains()
    tunes_threshold = True

    def __init__(
        self,
        n_estimators: int = 10,
        max_samples: float = 0.67,
        threshold: float | str = "auto",
        *,
        learner: LearnerLike = SMO,
        engine: str = "fast",
        n_jobs: int | None = -1,
        random_state: Seed = 0,
    ) -> None:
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
            links = chain(Y[sample], random.permutation(Y.shape[1]))
            problems += [replace(link.on(sample), sample=sample) for link in links]
        return problems
