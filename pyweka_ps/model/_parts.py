"""The four kinds of part that a model is made of."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, ClassVar

import numpy as np

from .._errors import InputError
from .._table import Array, Header, Table


@dataclass(frozen=True, eq=False)
class Part:
    """A subclass is a frozen dataclass, stored as its tag and its fields.

    A field holds a number, a text, an array, a trained classifier, a part or a tuple of these.
    ``has_twin`` says whether Java has a class that gives its answers.
    """

    by_tag: ClassVar[dict[str, type["Part"]]] = {}
    tag: ClassVar[str] = ""
    has_twin: ClassVar[bool] = True

    def __init_subclass__(cls, tag: str = "") -> None:
        cls.tag = tag
        if not cls.__module__.startswith("pyweka_ps."):
            cls.has_twin = False
        if tag:
            Part.by_tag[tag] = cls

    def __post_init__(self) -> None:
        for field in fields(self):
            if isinstance(value := getattr(self, field.name), np.ndarray):
                frozen = value.view()
                frozen.flags.writeable = False
                object.__setattr__(self, field.name, frozen)

    def stored(self) -> dict[str, object]:
        if not self.tag:
            raise InputError(
                f"{type(self).__name__} is not a part that pyweka_ps.model has, so no file can "
                "hold it. Use one of those."
            )
        kept = (field.name for field in fields(self) if field.metadata.get("stored", True))
        return {name.lstrip("_"): getattr(self, name) for name in kept}

    @classmethod
    def from_stored(cls, values: dict[str, object]) -> "Part":
        names = {field.name.lstrip("_"): field.name for field in fields(cls)}
        return cls(**{names[name]: value for name, value in values.items()})


@dataclass(frozen=True, eq=False)
class Scores:
    """What a combiner makes of some rows."""

    labels: Array  # Of shape (n_rows, n_labels), from 0 to 1.


@dataclass(frozen=True)
class Features(Table):
    """What the encoders make of some rows, with those rows themselves."""

    rows: Table


class Encoder(Part):
    """Turns rows into the features that come next."""

    def header(self, given: Header) -> Header:
        raise NotImplementedError

    def encode(self, table: Table) -> Table:
        raise NotImplementedError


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

    def combine(self, members: Sequence[Any], table: Table, n_labels: int, jobs: int) -> Scores:
        raise NotImplementedError

    def cells_per_row(self, members: Sequence[Any]) -> int:
        """About how many numbers one row needs, which bounds a batch."""
        return len(members)

    def shares_out_batches(self, members: Sequence[Any]) -> bool:
        """Whether each thread takes whole batches, because the members use no threads."""
        return False


class Rule(Part):
    """Chooses each row's labels from that row's scores alone."""

    has_confidence: ClassVar[bool] = False

    def decide(self, scores: Scores) -> Array:
        raise NotImplementedError

    def confidence(self, scores: Scores) -> Array:
        """The score that each prediction is expected to get, with 1 for the best."""
        raise NotImplementedError
