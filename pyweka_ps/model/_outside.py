"""A multi-label estimator from elsewhere, as the one member of a model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import expit

from .._errors import InputError
from .._table import Array, Table
from ..data import Answers, as_array
from ._class_distribution import WithVotes
from ._estimator import Estimator
from ._parts import Combiner, Member, Scores
from ._python_input import Form, as_input, blaming, library_of

_SURE = 1e9


@dataclass(frozen=True, eq=False)
class OutsideMember(Member, tag="outside"):
    """A fitted estimator that answers for many labels.

    Attributes
    ----------
    labels : array
        The label of each column that it was trained on. A single label is given twice.
    ever_on, varies : boolean arrays of shape (n_labels,)
        Whether any training row has the label, and whether only some have.
    """

    has_twin = False

    estimator: Estimator
    form: Form
    labels: Array
    ever_on: Array
    varies: Array

    @property
    def engine(self) -> str:
        return library_of(self.estimator)

    @property
    def gives_margins(self) -> bool:
        """Whether its scores are on no scale from 0 to 1."""
        # OneVsRestClassifier shows the methods of its first label's copy, which may be a constant.
        estimator = self.estimator
        if type(estimator).__name__ == "OneVsRestClassifier" and hasattr(estimator, "estimator"):
            estimator = estimator.estimator
        return hasattr(estimator, "decision_function") and not hasattr(estimator, "predict_proba")

    def answers(self, table: Table) -> Answers:
        """Without scores of its own, an estimator's scores are its labels."""
        X = as_input(table, self.form)
        with blaming(self.estimator):
            labels = self._by_label(self.estimator.predict(X), table.n_rows)
            ask = "decision_function" if self.gives_margins else "predict_proba"
            scorer = getattr(self.estimator, ask, None)
            scores = self._by_label(scorer(X), table.n_rows) if scorer else labels
        if not np.isin(labels, (-1, 0, 1)).all():
            raise InputError(f"{self._name}.predict gives more than 0 and 1. Use a classifier.")
        if self.gives_margins:  # A label that never varied has its value, which is no margin.
            is_fixed = ~self.varies & (scores == self.ever_on).all(axis=0)
            scores = np.where(is_fixed, np.where(self.ever_on, _SURE, -_SURE), scores)
        return Answers((labels == 1).astype(int), scores)

    @property
    def _name(self) -> str:
        return type(self.estimator).__name__

    def _by_label(self, given: Any, n_rows: int) -> Array:
        """Forests and the like give each label an array, with a column for each class they saw."""
        n_labels, ever_on = len(self.labels), self.ever_on[self.labels]
        is_listed = isinstance(given, list) and given and np.ndim(given[0]) == 2
        if is_listed or (np.ndim(given) == 3 and np.shape(given)[:2] == (n_labels, n_rows)):
            given = np.column_stack(
                [np.asarray(each)[:, -1] * on for each, on in zip(given, ever_on, strict=True)]
            )
        answers = as_array(given)
        answers = answers[:, :, -1] if answers.ndim == 3 else answers
        if answers.shape != (n_rows, n_labels):
            raise InputError(
                f"{self._name} answers in the shape {answers.shape} for {n_rows} rows and "
                f"{n_labels} labels. It must give each row a column for each label."
            )
        every = np.tile(self.ever_on.astype(float), (n_rows, 1))
        every[:, self.labels[::-1]] = answers[:, ::-1]  # Of a doubled label, the first counts.
        return every


class OwnAnswers(Combiner, tag="own_answers"):
    """The member's labels and scores. Margins pass through the logistic function."""

    has_twin = False

    def combine(
        self, members: Sequence[OutsideMember], table: Table, n_labels: int, jobs: int
    ) -> Scores:
        (member,) = members
        labels, scores, _ = member.answers(table)
        if np.isnan(scores).any():
            raise InputError(f"{member._name}'s scores hold NaN. Give each label a number.")
        return WithVotes(expit(scores) if member.gives_margins else scores.clip(0, 1), labels)
