"""What an encoder is, and fitting one after another on the training rows alone."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

from .._part import Part
from .._table import Header, Table
from ..data import Columns, Examples


class Encoder(Part):
    """Turns rows into the features that come next.

    A subclass has a static ``fit``, which takes an ``Encoded`` and adds itself if it has work.
    """

    def header(self, given: Header) -> Header:
        raise NotImplementedError

    def encode(self, table: Table) -> Table:
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class Encoded:
    """Training examples, with the encoders that their table has passed through."""

    examples: Examples
    encoders: tuple[Encoder, ...]
    given: Table  # Before any encoder. It may have columns that were left out since.

    @property
    def table(self) -> Table:
        return self.examples.table

    @property
    def columns(self) -> Columns:
        return self.examples.columns

    @cached_property
    def rows(self) -> Table:
        """In the model's columns, before any encoder."""
        place_of = {name: place for place, name in enumerate(self.given.names)}
        return self.given.select([place_of[column.name] for column in self.columns.features])

    def through(self, encoder: Encoder, table: Table | None = None) -> "Encoded":
        """``table`` is what the encoder makes of these rows, if fitting it has given that."""
        examples = replace(self.examples, table=table or encoder.encode(self.table))
        return Encoded(examples, (*self.encoders, encoder), self.given)


def encoded(examples: Examples, *fits: Callable[[Encoded], Encoded]) -> Encoded:
    data = Encoded(examples, (), examples.table)
    for fit in fits:
        data = fit(data)
    return data
