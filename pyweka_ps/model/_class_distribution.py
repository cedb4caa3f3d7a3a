"""Graded scores for the methods that predict one class's label set."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .._table import Array, Table
from ._members import ProblemMember
from ._parts import Combiner, Rule, Scores
from ._votes import SoftVote, Vote


@dataclass(frozen=True, eq=False)
class WithVotes(Scores):
    votes: Array


class ClassDistribution(Combiner, tag="class_distribution"):
    """A label's score is the share of the distribution that its classes have."""

    def combine(
        self, members: Sequence[ProblemMember], table: Table, n_labels: int, jobs: int
    ) -> Scores:
        asked = members, members[0].prepared(table), np.arange(table.n_rows), n_labels, jobs
        # The shares' sum may round to just above 1.
        return WithVotes(np.minimum(SoftVote().tally(*asked), 1), Vote().tally(*asked))

    def cells_per_row(self, members: Sequence[ProblemMember]) -> int:
        return sum(member.n_classes for member in members)


class WinningClass(Rule, tag="winning_class"):
    """The labels of the winning class, whatever they score."""

    def decide(self, scores: Scores) -> Array:
        assert isinstance(scores, WithVotes)
        return scores.votes > 0.5
