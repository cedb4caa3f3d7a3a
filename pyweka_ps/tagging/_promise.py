"""Which rows the figures are measured on, and whether those can speak for the rows to fill."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .._errors import listed
from .._table import Array, Table
from ..encoding import Copies
from ..labels import DRAWN, MEASURED
from ..model import Model
from ._answers import Guesses
from ._difference import difference
from ._drift import is_less_sure, tags_drift

# That rows which were drawn at random are taken to differ. A sample that we drew is known to be
# random, unless the sheet has changed since.
_RISK, _RISK_OF_A_SAMPLE = 0.03, 0.002
USUAL_SAMPLE = 100
_NEARLY_ALL = 0.9
_ROWS_OF_A_STOCK_ANSWER = 5
_MOST_FOREIGN, _FEWEST_FOREIGN = 0.1, 10


class Sample(NamedTuple):
    """The rows that were drawn at random for a person to check."""

    marks: Array  # For each row DRAWN, MEASURED or nothing.

    @property
    def n_waiting(self) -> int:
        return int((self.marks == DRAWN).sum())

    def settled(self, is_checked: Array) -> "Sample":
        """A draw counts once it is checked. A part of it might be the easy rows, or the wrong."""
        is_drawn, marks = self.marks == DRAWN, self.marks.copy()
        if is_drawn.any() and is_checked[is_drawn].mean() >= _NEARLY_ALL:
            marks[is_drawn & is_checked] = MEASURED
        return Sample(marks)

    def with_more(
        self, count: int, rows: Array, is_outdated: bool, random: np.random.RandomState
    ) -> "Sample":
        """So that ``count`` of these rows wait to be checked."""
        marks = np.where(is_outdated & (self.marks == MEASURED), "", self.marks)
        marks[random.permutation(rows[marks[rows] == ""])[: max(count - self.n_waiting, 0)]] = DRAWN
        return Sample(marks)


@dataclass(frozen=True, eq=False)
class Comparison:
    """The rows that were measured beside those to fill, without any that repeat a tagged text."""

    table: Table
    Y: Array  # Which labels are on.
    copies: Copies
    model: Model
    measured: Array
    held_out: Guesses  # For those.
    to_fill: Array
    guesses: Guesses
    n_foreign: int  # The blank rows that were left so for their language.

    def doubt(self, is_a_sample: bool, jobs: int) -> str:
        """How they differ, or nothing."""
        n_blank = self.n_foreign + len(self.to_fill)
        if not is_a_sample and self.n_foreign >= max(_FEWEST_FOREIGN, _MOST_FOREIGN * n_blank):
            return f"{self.n_foreign:,} blank rows are unlike any of them"
        if not (len(self.measured) and len(self.to_fill)):
            return ""
        if skipped := self._skipped_answer():
            return skipped
        risk = _RISK_OF_A_SAMPLE if is_a_sample else _RISK
        old, new = self._one_of_each(self.measured), self._one_of_each(self.to_fill)
        rows = self.measured[old], self.to_fill[new]
        guesses = self.held_out.take(old), self.guesses.take(new)
        if found := difference(self.table, self.Y, self.model, rows, risk, jobs):
            return f"they differ from the blank rows in {found}"
        if is_a_sample:
            return ""
        if is_less_sure(guesses):
            return "the model is less sure of the blank rows than of them"
        if tags_drift(self.Y, rows, guesses):
            return "they stand at one end of a sheet whose tags change from top to bottom"
        return ""

    def _one_of_each(self, rows: Array) -> Array:
        """Places among these rows. Copies are one piece of evidence, however many there are."""
        places = np.arange(len(rows))
        for groups in (self.copies.sources, self.copies.repeats):
            places = places[np.unique(groups[rows[places]], return_index=True)[1]]
        return places

    def _skipped_answer(self) -> str:
        if self.copies.main_text is None:
            return ""
        texts = self.copies.repeats[self.to_fill]
        sizes, share = np.bincount(texts), len(texts) / (len(texts) + len(self.measured))
        n_large = (sizes >= _ROWS_OF_A_STOCK_ANSWER).sum()
        if not n_large or n_large * share ** sizes.max() > _RISK_OF_A_SAMPLE:
            return ""
        row = self.to_fill[texts == sizes.argmax()][:1]
        (text,) = self.copies.table.take(row).texts(self.copies.main_text)
        return f"none of them has the text {listed([text[:60]])}, as {sizes.max():,} blank rows do"
