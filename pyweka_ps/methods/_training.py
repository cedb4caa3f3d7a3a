"""Training data that has crossed the bridge once, to serve any number of problems."""

from collections.abc import Sequence
from typing import Any

from .. import bridge
from .._errors import InputError
from .._table import Array
from ._checks import thread_count
from ._inputs import Examples
from ._problem import Problem
from ._voting import Member, Vote


def check_engine(engine: str) -> None:
    if engine not in ("fast", "stock"):
        raise InputError(f"engine must be 'fast' or 'stock', not {engine!r}.")


class Trainer:
    def __init__(self, examples: Examples, learner: Any, engine: str, n_jobs: int | None) -> None:
        self.Y = examples.Y
        self.schema = examples.schema
        self._fast = engine == "fast"
        self._jobs = thread_count(n_jobs)
        self._learner = bridge.Learner(learner)
        self._learner.check_columns(examples.table.header)
        self._table = bridge.JavaTable(examples.table, examples.weights)
        weighted = examples.weights is not None and (examples.weights != 1).any()
        if weighted and not self._learner.uses_weights:
            raise InputError(
                f"The learner '{bridge.command_line(learner)}' cannot use row weights. Remove "
                "them, or wrap it in Weka's WeightedInstancesHandlerWrapper."
            )

    def learn(self, problems: Sequence[Problem]) -> list[Member]:
        plain = [(problem.rows, problem.classes, len(problem.table)) for problem in problems]
        trained = self._learner.train(self._table, plain, self._fast, self._jobs)
        return [
            Member(problem.labels, problem.table, len(problem.rows), java, self.schema.features)
            for problem, java in zip(problems, trained, strict=True)
        ]

    def scores(
        self,
        vote: Vote,
        members: Sequence[Member],
        rows: Array,
        voting: Sequence[Array] | None = None,
    ) -> Array:
        return vote.scores(members, self._table, rows, self.Y.shape[1], self._jobs, voting)
