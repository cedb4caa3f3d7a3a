"""What each kind of column does: it guesses in training, keeps the guess, and applies it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from .._read_options import ReadOptions
from .._table import Array, Column, Kind
from ._cells import RawColumn


@dataclass(frozen=True)
class Reading:
    """How one column is read. ``stored`` is all of that, and a model keeps it.

    ``alike`` are the table's columns of the same kind, which may settle what one leaves open.
    """

    kind: ClassVar[Kind]
    title: ClassVar[str]  # In an account of what was read.

    stored: Column

    @staticmethod
    def suits(column: RawColumn) -> bool:
        """Whether a column that nobody has declared is of this kind."""
        return True

    @classmethod
    def guess(
        cls, column: RawColumn, alike: Sequence[RawColumn], options: ReadOptions
    ) -> "Reading":
        return cls(Column(column.name, cls.kind, position=column.position))

    def prepared(self, column: RawColumn) -> RawColumn:
        """New rows' column, in the form that is quickest to read as this one."""
        return column

    def completed(
        self, column: RawColumn, alike: Sequence[RawColumn], options: ReadOptions
    ) -> "Reading":
        """For new rows: with what the user says, and what training left open."""
        return self

    def apply(self, column: RawColumn) -> tuple[Array, Column]:
        """The cells' values, and the column that says what those stand for."""
        raise NotImplementedError

    def detail(self) -> str:
        """What a person should know of the guess besides its kind."""
        return ""

    def storing(self, **changes: Any) -> "Reading":
        return replace(self, stored=self.stored._replace(**changes))
