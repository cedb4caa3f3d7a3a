"""Single-label problems, and the label sets that most of them are made from."""

import hashlib
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from .._table import Array


class Pruning(NamedTuple):
    """What pruning did."""

    sets: int
    sets_kept: int
    rows_kept: int
    rows_decomposed: int
    rows_dropped: int


@dataclass(frozen=True, eq=False)
class Problem:
    rows: Array  # Which training rows; a row may appear more than once.
    classes: Array  # The class of each.
    table: Array  # table[c, j] is True when class c stands for labels[j].
    labels: Array  # The labels that this problem knows.
    sample: Any = None  # The rows that it was made from, dropped ones too, if they were drawn.
    pruning: Pruning | None = None

    def on(self, rows: Array) -> "Problem":
        """The problem that was made from ``Y[rows]``, in terms of all of Y."""
        return replace(self, rows=rows[self.rows])

    def fingerprint(self) -> bytes:
        parts = (self.rows, self.classes, self.table, self.labels)
        return b"".join(hashlib.sha256(part.tobytes()).digest() for part in parts)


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


def combinations_as_classes(Y: Array) -> Problem:
    found = count_label_sets(Y)
    return sets_as_classes(np.arange(len(Y)), found.set_of_row, found.sets)
