"""Single-label problems, and the label sets that most of them are made from."""

import hashlib
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from .._errors import InputError
from .._table import Array

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


class Pruning(NamedTuple):
    """What pruning did."""

    sets: int
    sets_kept: int
    rows_kept: int
    rows_decomposed: int
    rows_dropped: int


@dataclass(frozen=True, eq=False)
class Problem:
    """One single-label problem for the learner.

    Parameters
    ----------
    rows : array of shape (n_examples,)
        Which training rows; a row may appear more than once.
    classes : array of shape (n_examples,)
        The class of each, counted from 0. Every class needs an example.
    table : boolean array of shape (n_classes, n_known)
        ``table[c, j]`` is true when class c stands for ``labels[j]``.
    labels : array of shape (n_known,)
        The labels that this problem knows.
    sample : array, optional
        The rows that it was made from, if they were drawn. If every problem has a sample,
        ``threshold="auto"`` uses the other rows' votes, and needs no extra training.
    pruning, parents : optional
        The package's own methods note here what pruning did, and a chain's earlier labels.
    """

    rows: Array
    classes: Array
    table: Array
    labels: Array
    sample: Array | None = None
    pruning: Pruning | None = None
    parents: Array | None = None  # In a chain: the labels before it, in their order.

    def __post_init__(self) -> None:
        for name, dtype in (("rows", int), ("classes", int), ("table", bool), ("labels", int)):
            object.__setattr__(self, name, np.asarray(getattr(self, name), dtype=dtype))

    @staticmethod
    def of_label_sets(Y: Array, labels: "ArrayLike | None" = None) -> "Problem":
        """The problem with a class for each distinct set of some labels, by default of all."""
        labels = np.arange(Y.shape[1])[slice(None) if labels is None else np.asarray(labels)]
        found = count_label_sets(Y[:, labels])
        problem = sets_as_classes(np.arange(len(Y)), found.set_of_row, found.sets)
        return replace(problem, labels=labels)

    def check(self, n_rows: int, n_labels: int) -> None:
        """Java trusts its problems, and anyone may write a method."""
        rows, labels = self.rows, self.labels
        if not (
            rows.shape == self.classes.shape == (rows.size,)
            and self.table.shape[1:] == labels.shape == np.unique(labels).shape
            and np.array_equal(np.unique(self.classes), np.arange(max(len(self.table), 1)))
            and ((rows >= 0) & (rows < n_rows)).all()
            and ((labels >= 0) & (labels < n_labels)).all()
        ):
            raise InputError(
                f"A Problem needs a class for each of its rows (0 to {n_rows - 1}), a row in each "
                f"class, and a table of its classes by its distinct labels (0 to {n_labels - 1})."
            )

    def on(self, rows: Array) -> "Problem":
        """The problem that was made from ``Y[rows]``, in terms of all of Y."""
        return replace(self, rows=rows[self.rows])

    def where_known(self, known: Array) -> "Problem":
        """Of the rows whose cells for its labels are all known, if there are any."""
        usable = known[np.ix_(self.rows, self.labels)].all(axis=1)
        if usable.all() or not usable.any():
            return self
        used, classes = np.unique(self.classes[usable], return_inverse=True)
        return replace(self, rows=self.rows[usable], classes=classes, table=self.table[used])

    def fingerprint(self) -> bytes:
        parts = [self.rows, self.classes, self.table, self.labels]
        parts += [] if self.parents is None else [self.parents]
        return b"".join(hashlib.sha256(part.tobytes()).digest() for part in parts)


def one_label(Y: Array, label: int) -> Problem:
    values, classes = np.unique(Y[:, label], return_inverse=True)
    return Problem(np.arange(len(Y)), classes, values[:, np.newaxis], np.array([label]))


def chain(Y: Array, order: Array) -> list[Problem]:
    return [
        replace(one_label(Y, label), parents=order[:place])
        for place, label in enumerate(order.tolist())
    ]


def draw_sample(n_rows: int, share: float, random: np.random.RandomState) -> Array:
    """Without replacement, and in the rows' order."""
    return np.sort(random.permutation(n_rows)[: max(1, round(share * n_rows))])


@dataclass(frozen=True, eq=False)
class LabelSets:
    """The distinct label sets. Of two sets of one size, the one with lower labels comes first."""

    sets: Array
    counts: Array
    set_of_row: Array


def count_label_sets(Y: Array) -> LabelSets:
    packed = np.ascontiguousarray(np.packbits(~Y, axis=1))
    keys = packed.view(f"V{packed.shape[1]}").ravel()
    _, first, inverse, counts = np.unique(
        keys, return_index=True, return_inverse=True, return_counts=True
    )
    return LabelSets(Y[first], counts, inverse)


def sets_as_classes(rows: Array, set_of_row: Array, sets: Array) -> Problem:
    """Make a class of each set in use, numbered by first appearance."""
    used, first, inverse = np.unique(set_of_row, return_index=True, return_inverse=True)
    order = np.argsort(first)
    return Problem(rows, np.argsort(order)[inverse], sets[used[order]], np.arange(sets.shape[1]))
