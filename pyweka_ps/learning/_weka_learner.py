"""A Weka classifier as a method's learner. The rows cross the bridge once, for all problems."""

from collections.abc import Collection, Sequence

import numpy as np

from .. import bridge
from .._errors import InputError
from ..data import Examples
from ..encoding import DateEncoder, Encoded, TextEncoder, encoded, with_rare_categories_withheld
from ..model import Link, ProblemMember, WekaMember, WekaRows
from ._problem import Problem


def encoded_for_weka(examples: Examples, untaken: Collection[str]) -> Encoded:
    """``untaken`` are the kinds of column that the classifier cannot read by itself."""
    fits = {"string": TextEncoder.fit, "date": DateEncoder.fit}
    examples = with_rare_categories_withheld(examples)
    return encoded(examples, *(fit for kind, fit in fits.items() if kind in untaken))


class WekaLearner:
    def __init__(self, examples: Examples, command: str, engine: str, jobs: int) -> None:
        self._learner = bridge.Learner(command)
        self._fast, self._jobs = engine == "fast", jobs
        weights = examples.weights
        if weights is not None and (weights != 1).any() and not self._learner.uses_weights:
            raise InputError(
                f"The learner '{command}' cannot use row weights. Remove them, or wrap it in "
                "Weka's WeightedInstancesHandlerWrapper."
            )
        present = {column.kind for column in examples.table.header}
        self._has_text = "string" in present
        # A text column may turn out to hold dates.
        kinds = ("string", "date") if self._has_text else present & {"date"}
        untaken = [kind for kind in kinds if not self._learner.takes(kind)]
        self.encoding = encoded_for_weka(examples, untaken)
        self.rows = WekaRows(bridge.JavaTable(self.encoding.table, weights))

    def train(self, problems: Sequence[Problem]) -> list[ProblemMember]:
        examples, encoders = self.encoding.examples, self.encoding.encoders
        features = examples.table.header if encoders else examples.columns.features
        plain = [(problem.rows, problem.classes, len(problem.table)) for problem in problems]
        work = self.rows.table, plain, self._fast, self._jobs
        if problems[0].parents is None:
            members = self._learner.train(*work)
            if not self._has_text:  # No file may hold a row's words.
                members = [member.saved_with_rows() for member in members]
            return [
                WekaMember(p.labels, p.table, len(p.rows), trained, features)
                for p, trained in zip(problems, members, strict=True)
            ]
        # A link has its parents in the order of their columns, as in MEKA.
        parents = [np.sort(p.parents) for p in problems if p.parents is not None]
        labels = [label.name for label in examples.columns.labels], examples.Y
        links = self._learner.train_links(*work, labels, parents)
        return [
            Link(p.labels, p.table, len(p.rows), trained, features, parents=own)
            for p, trained, own in zip(problems, links, parents, strict=True)
        ]
