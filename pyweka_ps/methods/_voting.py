"""Members, and how their answers become one score for each label."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .. import bridge
from .._table import Array, Header


@dataclass(frozen=True, eq=False)
class Member:
    """One trained single-label classifier of a model.

    Attributes
    ----------
    labels : array of shape (n_known,)
        The labels that it knows.
    table : boolean array of shape (n_classes, n_known)
        The labels that each class stands for.
    n_rows : int
        The rows of its problem.
    """

    labels: Array
    table: Array
    n_rows: int
    _trained: bridge.Trained = field(repr=False)
    _header: Header = field(repr=False)

    @property
    def classifier(self) -> Any:
        """This member as a python-weka-wrapper3 ``Classifier``."""
        return self._trained.as_classifier(self._header)


@dataclass(frozen=True)
class Vote:
    soft: bool = False  # Members give class distributions, not classes.
    by_total: bool = False  # Divide by all votes cast, not by the members that know the label.
    keep_top: bool = False  # The best label is predicted whatever the threshold.

    def scores(
        self,
        members: Sequence[Member],
        table: bridge.JavaTable,
        rows: Array,
        n_labels: int,
        jobs: int,
        voting: Sequence[Array] | None = None,
    ) -> Array:
        """The scores of some rows. ``voting`` may limit each member to positions among them."""
        voting = voting or [np.arange(len(rows))] * len(members)
        trained = [member._trained for member in members]
        answers = bridge.predict(trained, table, [rows[at] for at in voting], self.soft, jobs)
        sums = np.zeros((len(rows), n_labels))
        for member, at, answer in zip(members, voting, answers, strict=True):
            if self.soft:  # Here no label belongs to two classes.
                classes, places = np.nonzero(member.table)
                sums[np.ix_(at, member.labels[places])] += answer[:, classes]
            else:
                voters, places = np.nonzero(member.table[answer])
                sums[at[voters], member.labels[places]] += 1
        known = np.concatenate([member.labels for member in members])
        return self.normalise(sums, np.bincount(known, minlength=n_labels))

    def normalise(self, sums: Array, members_knowing: Array) -> Array:
        divisor = sums.sum(axis=1, keepdims=True) if self.by_total else members_knowing
        return sums / np.maximum(divisor, 1)
