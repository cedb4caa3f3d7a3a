"""Training data that is prepared once for a learner, to serve any number of problems."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Protocol

import numpy as np

from .. import bridge
from .._errors import InputError, UnusableSettingError
from .._settings import LearnerLike, Seed, generator, thread_count
from .._table import Array, Table
from ..data import Examples
from ..encoding import Encoded
from ..model import MemberRows, ProblemMember, Vote
from ._estimators import as_numbers
from ._problem import Problem
from ._python_learner import PythonLearner, is_python_learner
from ._weka_learner import WekaLearner

_THRESHOLD_FOLDS = 3


class Learner(Protocol):
    """A learner with its training rows."""

    @property
    def encoding(self) -> Encoded:
        """The examples as the learner gets them."""

    @property
    def rows(self) -> MemberRows: ...

    def train(self, problems: Sequence[Problem]) -> list[ProblemMember]: ...


def learner_key(learner: LearnerLike) -> str:
    """It differs between learners that may learn differently."""
    if not is_python_learner(learner):
        return bridge.command_line(learner)
    settings = learner.get_params() if hasattr(learner, "get_params") else vars(learner)
    return repr((type(learner), settings))


class Trainer:
    def __init__(
        self, examples: Examples, learner: LearnerLike, engine: str, n_jobs: int | None, seed: Seed
    ) -> None:
        self.examples = examples
        self.Y = examples.Y
        self._engine, self._jobs, self._seed = engine, thread_count(n_jobs), seed
        self.learner_key = ""
        self.use(learner)

    def use(self, learner: LearnerLike) -> None:
        """Train with this learner from now on. A tuning grid may hold several."""
        self._given = learner
        if (key := learner_key(learner)) != self.learner_key:
            self.learner_key = key
            vars(self).pop("_learner", None)

    @cached_property
    def _learner(self) -> Learner:
        """Made on first use, since CPS needs none."""
        if is_python_learner(self._given):
            return PythonLearner(self.examples, self._given, self._seed)
        command = bridge.command_line(self._given)
        return WekaLearner(self.examples, command, self._engine, self._jobs)

    @property
    def encoding(self) -> Encoded:
        return self._learner.encoding

    @cached_property
    def numbers(self) -> Table:
        """The features for ``make_problems``, whatever the learner."""
        return as_numbers(self.examples, fills_numbers=True).table

    def learn(self, problems: Sequence[Problem]) -> list[ProblemMember]:
        if not problems:
            raise InputError("The method made no problem. Return at least one.")
        for problem in problems:
            problem.check(*self.Y.shape)
        if not (labels := self.examples.labels).are_all_known:
            problems = [problem.where_known(labels.known) for problem in problems]
        return self._learner.train(problems)

    def scores(
        self,
        vote: Vote,
        members: Sequence[ProblemMember],
        rows: Array,
        voting: Sequence[Array] | None = None,
    ) -> Array:
        return vote.tally(members, self._learner.rows, rows, self.Y.shape[1], self._jobs, voting)

    def out_of_bag_scores(
        self, vote: Vote, members: Sequence[ProblemMember], problems: Sequence[Problem]
    ) -> tuple[Array, Array] | None:
        """The rows that some member did not draw, and their scores from such members."""
        samples = [problem.sample for problem in problems if problem.sample is not None]
        if len(samples) < len(problems):
            return None
        rows = np.arange(len(self.Y))
        out_of_bag = [np.delete(rows, sample) for sample in samples]
        voted_on = np.unique(np.concatenate(out_of_bag))
        if not len(voted_on):
            return None
        return voted_on, self.scores(vote, members, rows, out_of_bag)[voted_on]

    def cross_validated_scores(
        self,
        vote: Vote,
        members: Sequence[ProblemMember],
        problems_on: Callable[[Array], list[Problem]],
        random_state: Seed,
    ) -> tuple[Array, Array]:
        """All rows, and their scores from members that did not learn from them."""
        rows = np.arange(len(self.Y))
        if len(rows) >= _THRESHOLD_FOLDS:
            from sklearn.model_selection import KFold  # Slow to import, and EPS needs none.

            folds = KFold(_THRESHOLD_FOLDS, shuffle=True, random_state=generator(random_state))
            scores = np.zeros(self.Y.shape)
            try:
                for train, test in folds.split(rows):
                    scores[test] = self.scores(vote, self.learn(problems_on(train)), test)
                return rows, scores
            except UnusableSettingError:
                pass
        return rows, self.scores(vote, members, rows)  # Too few rows to hold any out.
