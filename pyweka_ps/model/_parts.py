"""The kinds of part that follow a model's encoders."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from .._part import Part
from .._table import Array, Header, Table


@dataclass(frozen=True, eq=False)
class Scores:
    """What a combiner makes of some rows."""

    labels: Array  # Of shape (n_rows, n_labels), from 0 to 1.


@dataclass(frozen=True)
class Features(Table):
    """What the encoders make of some rows, with those rows themselves."""

    rows: Table


class Member(Part):
    """Something that was learned from the features."""

    @property
    def engine(self) -> str:
        """What trained it."""
        raise NotImplementedError

    def holds_rows(self) -> bool:
        """Whether it keeps the features of training rows."""
        return False

    def placed(self, features: Header, n_labels: int) -> "Member":
        """This member, read from a file, in a model of these columns."""
        return self

    def named(self, label_names: Sequence[str]) -> "Member":
        """This member in a model of these labels."""
        return self


class Combiner(Part):
    """Asks the members, in whatever order it needs, and joins their answers."""

    # Whether each thread takes whole batches, because the members make little use of threads.
    shares_out_batches: ClassVar[bool] = False

    def combine(self, members: Sequence[Any], table: Table, n_labels: int, jobs: int) -> Scores:
        raise NotImplementedError

    def cells_per_row(self, members: Sequence[Any]) -> int:
        """About how many numbers one row needs, which bounds a batch."""
        return len(members)


class Rule(Part):
    """Chooses each row's labels from that row's scores alone."""

    has_confidence: ClassVar[bool] = False

    def decide(self, scores: Scores) -> Array:
        raise NotImplementedError

    def confidence(self, scores: Scores, chosen: Array) -> Array:
        """The score that each row's chosen labels are expected to get, with 1 for the best."""
        raise NotImplementedError
