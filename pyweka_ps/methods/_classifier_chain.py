"""Classifier chains (CC)."""

import numpy as np

from .._settings import SMO, Choice, LearnerLike, Seed
from .._table import Array
from ..learning import Problem, chain
from ..model import Chains
from ._base import Method


class ClassifierChain(Method):
    """Each label's classifier also gets the labels before it: Read et al. (2009).

    In training those are the true labels, and in prediction the chain's own decisions.

    Parameters
    ----------
    order : {"columns", "random"}, default="columns"
        The order of the labels in the chain.
    learner, engine, n_jobs, random_state
        As for ``EnsemblePrunedSets``.

    Attributes
    ----------
    members_, engine_, label_names_, model_
        As for ``EnsemblePrunedSets``.

    Notes
    -----
    A member has the labels ``member.parents`` as its first features.

    In column order, the predictions are those of MEKA's CC, as tested with SMO, J48 and NaiveBayes.
    They differ with a learner that derives its seed from a row's text, such as RandomForest.

    References
    ----------
    Read, Pfahringer, Holmes and Frank (2009). Classifier chains for multi-label classification.

    Examples
    --------
    >>> from pyweka_ps import ClassifierChain, load_dataset
    >>> data = load_dataset("sample")
    >>> model = ClassifierChain().fit(data.X, data.Y)
    >>> model.members_[2].parents.tolist()
    [0, 1]
    """

    short_name = "CC"
    settings = (Choice("order", ("columns", "random"), help="The order of the chain's labels."),)
    combiner = Chains()

    def __init__(
        self,
        order: str = "columns",
        *,
        learner: LearnerLike = SMO,
        engine: str = "fast",
        n_jobs: int | None = -1,
        random_state: Seed = 0,
    ) -> None:
        self.order = order
        self.learner = learner
        self.engine = engine
        self.n_jobs = n_jobs
        self.random_state = random_state

    def make_problems(self, Y: Array, random: np.random.RandomState) -> list[Problem]:
        labels = np.arange(Y.shape[1])
        return chain(Y, random.permutation(labels) if self.order == "random" else labels)
