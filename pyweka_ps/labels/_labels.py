"""Some rows' labels: their names, which are on, and which are known."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from .._errors import InputError, listed, warn
from .._table import Array, Header, binary_column
from ._hierarchy import Hierarchy

Tag = TypeVar("Tag", str, int)

MAX_LABEL_CELLS = 500_000_000
MOST_WIDE_LABEL_CELLS = 2_000_000
_USE_CPS = "Use cps (in Python, CalibratedPrunedSets) or bm, which learn from every known cell."


@dataclass(frozen=True, eq=False)
class Labels:
    """Users give and get a matrix with NaN for unknown. Only ``of`` and ``matrix`` know that."""

    header: Header
    on: Array  # Boolean, of shape (n_rows, n_labels). An unknown cell is not on.
    _known: Array | None = None  # None if all are.

    @staticmethod
    def of(Y: Array, header: Header = ()) -> "Labels":
        """Without a header, the labels are named by their number."""
        Y = np.asarray(Y)
        header = header or tuple(binary_column(f"label{number}") for number in range(Y.shape[1]))
        labels = Labels(header, Y == 1)
        return labels.hiding(Y != Y) if Y.dtype.kind in "fO" else labels

    @staticmethod
    def of_tags(rows: Sequence[Collection[Tag] | None], tags: Sequence[Tag]) -> "Labels":
        """A label for each tag. None is a row whose tags are unknown."""
        check_label_cells(len(rows), len(tags))
        on, place = np.zeros((len(rows), len(tags)), bool), {tag: n for n, tag in enumerate(tags)}
        numbers = [row for row, own in enumerate(rows) for _ in own or ()]
        on[numbers, [place[tag] for own in rows for tag in own or ()]] = True
        labels = Labels(tuple(binary_column(str(tag)) for tag in tags), on)
        return labels.hiding(np.c_[[own is None for own in rows]])

    @staticmethod
    def joined(parts: Sequence["Labels"]) -> "Labels":
        """The rows of each in turn."""
        labels = Labels(parts[0].header, np.concatenate([part.on for part in parts]))
        return labels.hiding(~np.concatenate([part.known for part in parts]))

    def matrix(self) -> Array:
        """A large one gets the smallest type in which no product of it with itself overflows."""
        dtype: type = int if self.are_all_known else float
        if self.on.size > MOST_WIDE_LABEL_CELLS:
            dtype = (
                np.float32
                if dtype is float
                else np.int16
                if max(self.on.shape) < 2**15
                else np.int32
            )
        Y: Array = np.zeros(self.on.shape, dtype)  # Its untouched pages take no memory.
        Y[self.on] = 1
        if not self.are_all_known:
            Y[~self.known] = np.nan
        return Y

    def __len__(self) -> int:
        return len(self.on)

    @property
    def names(self) -> list[str]:
        return [label.name for label in self.header]

    @property
    def are_all_known(self) -> bool:
        return self._known is None

    @property
    def known(self) -> Array:
        return np.broadcast_to(True, self.on.shape) if self._known is None else self._known

    @property
    def off(self) -> Array:
        return self.known & ~self.on

    @property
    def is_whole(self) -> Array:
        """For each row, whether all its labels are known."""
        return np.ones(len(self), bool) if self._known is None else np.asarray(self._known.all(1))

    @property
    def is_tagged(self) -> Array:
        """For each row, whether any of its labels is known."""
        return np.ones(len(self), bool) if self._known is None else np.asarray(self._known.any(1))

    def take(self, rows: Array | slice) -> "Labels":
        labels = Labels(self.header, self.on[rows])
        return labels if self._known is None else labels.hiding(~self._known[rows])

    def hiding(self, cells: Array) -> "Labels":
        """With these cells unknown. A column stands for whole rows."""
        if not (cells.any() and self.on.size):
            return self
        return Labels(self.header, self.on & ~cells, self.known & ~cells)

    def with_off(self, cells: Array) -> "Labels":
        """With those of these cells that are unknown taken as off."""
        return Labels(self.header, self.on).hiding(~(self.known | cells))

    def under(self, header: Header) -> "Labels":
        """In this order. A label that it lacks is off in each row that is wholly known."""
        place = {label.name: number for number, label in enumerate(header)}
        own, on = [place[name] for name in self.names], np.zeros((len(self), len(header)), bool)
        on[:, own] = self.on
        if self._known is None:
            return Labels(header, on)
        known = np.tile(np.c_[self.is_whole], len(header))
        known[:, own] = self._known
        return Labels(header, on, known)

    def closed(self) -> "Labels":
        """The parent of a label that is on is on, and the child of one that is off is off."""
        if not (hierarchy := Hierarchy.of(self.header)):
            return self
        on = hierarchy.closed(self.on)
        known = self.known | on
        for parent, children in reversed(hierarchy.children.items()):
            known[:, children] |= np.c_[known[:, parent] & ~on[:, parent]]
        return Labels(self.header, on).hiding(~known)

    def tagged_rows(self, source: str) -> Array:
        """Warns with the count of the others."""
        rows = np.flatnonzero(self.is_tagged)
        if not len(rows):
            raise InputError(f"{source} has no row with any label known. Use labelled data.")
        if len(rows) < len(self):
            n_others = len(self) - len(rows)
            warn(f"Left out {n_others} of {len(self)} rows of {source}: labels are missing.")
        return rows

    def whole_rows(self, source: str) -> Array:
        """The rows for a method that needs whole label sets. Says what leaving out others loses."""
        rows = np.flatnonzero(self.is_whole)
        if len(rows) == len(self):
            return rows
        positives, kept = self.on.sum(axis=0), self.on[rows].sum(axis=0)
        fault = (
            f"This method needs whole label sets, and {len(self) - len(rows)} of {len(self)} rows "
            f"of {source} have an unknown label."
        )
        if not len(rows):
            raise InputError(f"{fault} {_USE_CPS}")
        if lost := [self.header[n].name for n in np.flatnonzero((positives > 0) & (kept == 0))]:
            raise InputError(
                f"{fault} Without them, no example is left of {listed(lost)}. {_USE_CPS}"
            )
        share = 1 - kept.sum() / positives.sum() if positives.any() else 0
        warn(f"{fault} Leaving them out loses {share:.0%} of the positives. {_USE_CPS}")
        return rows


def check_label_cells(n_rows: int, n_labels: int) -> None:
    if n_rows * n_labels > MAX_LABEL_CELLS:
        raise InputError(
            f"{n_rows:,} rows times {n_labels:,} labels is past the limit of "
            f"{MAX_LABEL_CELLS:,}. Use fewer rows or labels."
        )
