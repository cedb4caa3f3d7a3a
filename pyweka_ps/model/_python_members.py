"""Members that a scikit-learn classifier has learned."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from scipy.special import expit, softmax

from .._table import Array, Column, Table
from ._class_distribution import WithVotes
from ._members import ProblemMember
from ._parts import Combiner, Scores
from ._python_input import Form, Input, as_input, blaming, library_of

if TYPE_CHECKING:
    from sklearn.base import BaseEstimator


@dataclass(frozen=True, eq=False)
class PythonMember(ProblemMember, tag="python"):
    """A member whose learner is a scikit-learn classifier.

    Attributes
    ----------
    classifier : estimator or None
        The fitted learner, whose classes count from 0. None if there was only one class.
    parents : array or None
        In a chain, the labels before it, in the chain's order. They are its last features.
    """

    has_twin = False

    classifier: "BaseEstimator | None"
    form: Form
    parents: Array | None = None

    @property
    def engine(self) -> str:
        return "constant" if self.classifier is None else library_of(self.classifier)

    def prepared(self, table: Table) -> "PythonRows":
        return PythonRows(table, self.form)

    def classes(self, X: Input) -> Array:
        assert self.classifier is not None
        with blaming(self.classifier):
            return np.asarray(self.classifier.predict(X)).astype(int).ravel()

    def distribution(self, X: Input) -> Array:
        """Its probabilities; or else the softmax of its margins; or else 1 for its class."""
        with blaming(self.classifier):
            if ask := getattr(self.classifier, "predict_proba", None):
                return np.asarray(ask(X), dtype=float)
            ask = getattr(self.classifier, "decision_function", None)
            margins = np.asarray(ask(X), dtype=float) if ask else np.empty((0, 0))
        if margins.ndim == 1:
            return expit(np.column_stack([-margins, margins]))
        # An SVC can be set to give a margin for each pair of classes.
        is_by_pair = getattr(self.classifier, "decision_function_shape", None) == "ovo"
        if margins.shape[1] == self.n_classes and not is_by_pair:
            return softmax(margins, axis=1)
        return np.eye(self.n_classes)[self.classes(X)]


class PythonRows:
    """A table, converted once for all the members that take all of its rows."""

    def __init__(self, table: Table, form: Form) -> None:
        self.n_rows = table.n_rows
        self._table, self._form = table, form

    @cached_property
    def _whole(self) -> Input:
        return as_input(self._table, self._form)

    def take(self, rows: Array) -> Input:
        if np.array_equal(rows, np.arange(self.n_rows)):
            return self._whole
        return as_input(self._table.take(rows), self._form)

    def with_labels(self, labels: Array) -> "PythonRows":
        """They come last, as in scikit-learn's chains."""
        header = tuple(Column(f"parent_{place}") for place in range(labels.shape[1]))
        return PythonRows(self._table.beside(Table(labels, header)), self._form) if header else self

    def ask(
        self, members: Sequence[ProblemMember], rows: Sequence[Array], soft: bool, jobs: int
    ) -> list[Array]:
        return [self._answer(*each, soft) for each in zip(members, rows, strict=True)]

    def _answer(self, member: ProblemMember, rows: Array, soft: bool) -> Array:
        assert isinstance(member, PythonMember)
        if member.classifier is None or not len(rows):
            return np.ones((len(rows), member.n_classes)) if soft else np.zeros(len(rows), int)
        return member.distribution(self.take(rows)) if soft else member.classes(self.take(rows))


class EachLabel(Combiner, tag="each_label"):
    """Each label has one member, whose own ``predict`` decides it and feeds the chain, if any.

    That need not agree with its probability, as with ``FixedThresholdClassifier``.
    """

    has_twin = False

    def combine(
        self, members: Sequence[PythonMember], table: Table, n_labels: int, jobs: int
    ) -> Scores:
        features, rows = members[0].prepared(table), [np.arange(table.n_rows)]
        scores, decided = np.zeros((2, table.n_rows, n_labels))
        for member in members:
            parents = member.parents
            given = features if parents is None else features.with_labels(decided[:, parents])
            (shares,), (classes,) = (given.ask([member], rows, s, jobs) for s in (True, False))
            label, is_on = member.labels[0], member.table[:, 0]
            scores[:, label] = shares[:, is_on].sum(axis=1)
            decided[:, label] = is_on[classes]
        return WithVotes(scores, decided)
