"""A column of numbers."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from .._errors import InputError, note, warn
from .._read_options import ReadOptions
from .._table import Array, Column
from ._cells import RawColumn, looked_up, present
from ._dates import warn_of_dates_as_numbers
from ._figures import figure_value, is_number
from ._parsed_cells import BOOLEANS, holds_parsed, typed_column, with_numbers_parsed
from ._reading import Reading
from ._units import Figures, figures_in, has_a_usual_unit, holds_measures, place_of_a_unit, unit_of

_MOST_STRAYS = 0.1  # The share of a column's cells that may be something else, such as 11-12.


class Numbers(Reading):
    kind, title = "numeric", "Numbers"

    @staticmethod
    def suits(column: RawColumn) -> bool:
        """A typo, or a unit on a few, still leaves a column numeric, so that it gets reported."""
        if not holds_parsed(column, "numeric"):
            cells = present(column.cells)
            are_most = 2 * sum(map(_resembles_a_number, cells)) > len(cells) or not cells
            if not (are_most or holds_measures(column)):
                return False
        warn_of_dates_as_numbers(column)
        return True

    @classmethod
    def guess(cls, column: RawColumn, alike: Sequence[RawColumn], options: ReadOptions) -> Reading:
        unit, parsed = unit_of(column), holds_parsed(column, "numeric")
        if unit and column.kind is None:
            warn(
                f"{place_of_a_unit(column)} and those below it are read as numbers of '{unit}'. To "
                f"silence this, {column.how_to_declare('numeric')}. For categories, "
                f"{column.how_to_declare('nominal')}."
            )
        was_empty = bool(np.isnan(parsed.values).all()) if parsed else not present(column.cells)
        return super().guess(column, alike, options).storing(unit=unit, was_empty=was_empty)

    def prepared(self, column: RawColumn) -> RawColumn:
        parsed = holds_parsed(column, "nominal")
        if parsed and parsed.column.values == BOOLEANS:
            return typed_column(Column(column.name), parsed.values)
        column = with_numbers_parsed(column)
        if self.stored.was_empty and not holds_parsed(column, "numeric"):
            return replace(column, cells=[cell if is_number(cell) else "" for cell in column.cells])
        return column

    def completed(
        self, column: RawColumn, alike: Sequence[RawColumn], options: ReadOptions
    ) -> Reading:
        if self.stored.unit or not (place := place_of_a_unit(column)):
            return self.storing(unit=self.stored.unit or "")
        if self.stored.unit is not None:
            raise InputError(
                f"{place} has a unit, but the column had none in training, so it cannot be "
                "converted. Write bare numbers, on the scale of the training rows."
            )
        unit = unit_of(column)
        if unit and column.kind is None and column.name not in options.types:
            warn(
                f"{place} and those below it are read as numbers of '{unit}'. This model's file is "
                "too old to hold the unit of training, so train it again to have units checked."
            )
        return self.storing(unit=unit)

    def figures(self, column: RawColumn) -> Figures:
        return figures_in(column, self.stored.unit or "")

    def apply(self, column: RawColumn) -> tuple[Array, Column]:
        figures = self.figures(column)
        return figures.converted(_values(figures.column, self.stored.decimal or ".")), self.stored

    def detail(self) -> str:
        return self.stored.unit or ""


def _resembles_a_number(cell: str) -> bool:
    # Ledgers write 2.50- for a debit. A mark such as 2- is too short to be one.
    bare = cell.removesuffix("-") if len(cell) > 2 else cell
    return is_number(bare.strip("%$€£¥()' \u00a0"))


def _values(column: RawColumn, decimal: str) -> Array:
    """A few stray cells are missing. A number in another form is not dropped, but refused."""
    parsed = holds_parsed(column, "numeric")
    if parsed and parsed.column.decimal in ("", decimal):
        return parsed.values
    found = {cell: figure_value(cell, decimal) for cell in present(column.cells)}
    values = looked_up(column.cells, {cell: n for cell, n in found.items() if n is not None})
    if not (strays := [cell for cell, number in found.items() if number is None]):
        return values
    n_strays = sum(found.get(cell, 0) is None for cell in column.cells)
    misspelled = [cell for cell in strays if _resembles_a_number(cell) or has_a_usual_unit(cell)]
    cure = f"To train on the column as categories, {column.how_to_declare('nominal')}."
    if misspelled or n_strays > _MOST_STRAYS * (n_strays + np.isfinite(values).sum()):
        place = column.place((misspelled or strays)[0])
        raise InputError(f"{place} is not a number like 1{decimal}5. Correct it. {cure}")
    more = f", as do {n_strays - 1} more cells" if n_strays > 1 else ""
    say = note if column.origin.lines else warn  # Rows in memory have no account of the reading.
    say(f"{column.place(strays[0])} is no number, so it counts as missing{more}. {cure}")
    return values
