"""The papers' combiners: members vote for labels."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from .._table import Array, Table
from ._members import MemberRows, ProblemMember
from ._parts import Combiner, Scores


class Vote(Combiner, tag="vote"):
    """Each member votes for the labels of the class that it predicts.

    A label's score is its share of the votes of the members that were trained on it.
    """

    _asks_distribution: ClassVar[bool] = False

    def combine(
        self, members: Sequence[ProblemMember], table: Table, n_labels: int, jobs: int
    ) -> Scores:
        rows = np.arange(table.n_rows)
        return Scores(self.tally(members, members[0].prepared(table), rows, n_labels, jobs))

    def tally(
        self,
        members: Sequence[ProblemMember],
        table: MemberRows,
        rows: Array,
        n_labels: int,
        jobs: int,
        voting: Sequence[Array] | None = None,
    ) -> Array:
        """The scores of some rows. ``voting`` may limit each member to positions among them."""
        voting = voting or [np.arange(len(rows))] * len(members)
        answers = self._answers(members, table, [rows[at] for at in voting], jobs)
        sums = np.zeros((len(rows), n_labels))
        for member, at, answer in zip(members, voting, answers, strict=True):
            self._add(sums, member, at, answer)
        if all(len(at) == len(rows) for at in voting):
            known = np.concatenate([member.labels for member in members])
            return self._normalise(sums, np.bincount(known, minlength=n_labels))
        knowing = np.zeros_like(sums)
        for member, at in zip(members, voting, strict=True):
            knowing[np.ix_(at, member.labels)] += 1
        return self._normalise(sums, knowing)

    def _answers(
        self,
        members: Sequence[ProblemMember],
        table: MemberRows,
        asked: Sequence[Array],
        jobs: int,
    ) -> list[Array]:
        return table.ask(members, asked, self._asks_distribution, jobs)

    def _add(self, sums: Array, member: ProblemMember, at: Array, answer: Array) -> None:
        voters, places = np.nonzero(member.table[answer])
        sums[at[voters], member.labels[places]] += 1

    def _normalise(self, sums: Array, members_knowing: Array) -> Array:
        return sums / np.maximum(members_knowing, 1)


class VoteShare(Vote, tag="vote_share"):
    """As ``Vote``, but a score is the label's share of all votes cast."""

    def _normalise(self, sums: Array, members_knowing: Array) -> Array:
        return sums / np.maximum(sums.sum(axis=1, keepdims=True), 1)


class SoftVote(Vote, tag="soft_vote"):
    """As ``Vote``, but each member spreads its vote by its class distribution."""

    _asks_distribution = True

    def _add(self, sums: Array, member: ProblemMember, at: Array, answer: Array) -> None:
        # Class by class: two may share a label, and an indexed += would count only one of them.
        for shares, stands_for in zip(answer.T, member.table, strict=True):
            for label in member.labels[stands_for]:
                sums[at, label] += shares
