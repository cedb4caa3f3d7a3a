"""Training data that crosses the bridge once, to serve any number of problems."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from .. import bridge
from .._errors import InputError, UnusableSettingError
from .._settings import LearnerLike, Seed, generator, thread_count
from .._table import Array, Header
from ..data import Examples
from ..model import Encoder, Link, Vote, WekaMember
from ._encoding import MOST_WORDS, encoded
from ._privacy import with_rare_categories_withheld
from ._problem import Problem

_THRESHOLD_FOLDS = 3


def _member(problem: Problem, trained: bridge.Trained, features: Header) -> WekaMember:
    fields = problem.labels, problem.table, len(problem.rows), trained, features
    if problem.parents is None:
        return WekaMember(*fields)
    return Link(*fields, parents=problem.parents)


class Trainer:
    def __init__(
        self, examples: Examples, learner: LearnerLike, engine: str, n_jobs: int | None
    ) -> None:
        self.examples = examples
        self.Y = examples.Y
        self._command = bridge.command_line(learner)
        self._fast = engine == "fast"
        self._jobs = thread_count(n_jobs)

    @cached_property
    def _learner(self) -> bridge.Learner:
        learner = bridge.Learner(self._command)
        weights = self.examples.weights
        if weights is not None and (weights != 1).any() and not learner.uses_weights:
            raise InputError(
                f"The learner '{self._command}' cannot use row weights. Remove them, or wrap it in "
                "Weka's WeightedInstancesHandlerWrapper."
            )
        return learner

    @cached_property
    def encoding(self) -> tuple[Examples, tuple[Encoder, ...]]:
        """The examples as the learner gets them, and the encoders of what it does not take."""
        present = {column.kind for column in self.examples.table.header}
        # A text column may turn out to hold dates.
        kinds = ("string", "date") if "string" in present else present & {"date"}
        examples = with_rare_categories_withheld(self.examples)
        return encoded(examples, [k for k in kinds if not self._learner.takes(k)], MOST_WORDS)

    @cached_property
    def _table(self) -> bridge.JavaTable:
        return bridge.JavaTable(self.encoding[0].table, self.examples.weights)

    def learn(self, problems: Sequence[Problem]) -> list[WekaMember]:
        if not problems:
            raise InputError("The method made no problem. Return at least one.")
        for problem in problems:
            problem.check(*self.Y.shape)
        if (known := self.examples.known) is not None:
            problems = [problem.where_known(known) for problem in problems]
        plain = [(problem.rows, problem.classes, len(problem.table)) for problem in problems]
        work = self._table, plain, self._fast, self._jobs
        if problems[0].parents is None:
            trained = self._learner.train(*work)
        else:
            labels = [label.name for label in self.examples.columns.labels], self.Y
            parents = [problem.parents for problem in problems if problem.parents is not None]
            trained = self._learner.train_links(*work, labels, parents)
        examples, encoders = self.encoding
        features = examples.table.header if encoders else examples.columns.features
        return [_member(*each, features) for each in zip(problems, trained, strict=True)]

    def scores(
        self,
        vote: Vote,
        members: Sequence[WekaMember],
        rows: Array,
        voting: Sequence[Array] | None = None,
    ) -> Array:
        return vote.tally(members, self._table, rows, self.Y.shape[1], self._jobs, voting)

    def out_of_bag_scores(
        self, vote: Vote, members: Sequence[WekaMember], problems: Sequence[Problem]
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
        members: Sequence[WekaMember],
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
