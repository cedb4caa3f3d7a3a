"""Numbers with a unit, such as 12 kg or $5, and converting them to a model's unit."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from .._errors import InputError, listed, warn
from .._table import Array
from ._cells import RawColumn, present, without_marks
from ._figures import is_number
from ._parsed_cells import holds_parsed

_MONEY = r"(?:US|R|[AC])?\$|[€£¥₹₩₽]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|Rs\.?|kr\.?|zł"
_WITH_UNIT = re.compile(
    rf"(?P<sign>[-+\u2212]?)(?:(?P<before>{_MONEY})\s?)?(?P<figure>[-+\u2212]?[\d.,'\s]{{0,30}}\d)"
    rf"(?:\s?(?!(?:st|nd|rd|th|(?<=0)s)$)(?P<after>{_MONEY}|[%‰°]\D?|"
    rf"[^\W\d_][^\d\s]{{0,11}}(?: \w\w)?|m[23]))?"
)
_MEASURE = re.compile(
    rf"{_MONEY}|[%‰]|°[CF]?|[kmµ]?g|lbs?|oz|[kcmµn]?m[23²³]?|in|ft|mi|sq ?ft|m?l|km/h|m/s|mph"
    r"|ms|secs?|mins?|h|hrs?|hours|days|weeks|months|years|yrs|[kMGT]B|[kMG]?Hz|kWh?|kcal"
)
_MOST_UNITS = 3

# For each quantity, the size of each unit, under all its spellings in lower case.
_SIZES = {
    "mass": {
        "mg": "0.001",
        "g gram grams": "1",
        "kg kgs kilo kilos kilogram kilograms": "1000",
        "oz ounce ounces": "28.349523125",
        "lb lbs pound pounds": "453.59237",
    },
    "length": {
        "mm": "0.001",
        "cm": "0.01",
        "m metre metres meter meters": "1",
        "km": "1000",
        "in inch inches": "0.0254",
        "ft foot feet": "0.3048",
        "mi mile miles": "1609.344",
    },
    "volume": {"ml": "0.001", "cl": "0.01", "l litre litres liter liters": "1"},
    "time": {
        "ms": "0.001",
        "s sec secs second seconds": "1",
        "min mins minute minutes": "60",
        "h hr hrs hour hours": "3600",
        "day days": "86400",
        "week weeks": "604800",
    },
    "months": {"month months": "1", "yr yrs year years": "12"},
    "euros": {"€ eur": "1"},
    "sterling": {"£ gbp pound pounds": "1"},
}
_UNITS = [
    {name: Fraction(size) for names, size in sizes.items() for name in names.split()}
    for sizes in _SIZES.values()
]


class _Measure(NamedTuple):
    figure: str
    unit: str


class Figures(NamedTuple):
    """A column without its units, and what brings each number to the model's unit."""

    column: RawColumn
    factors: Sequence[Fraction] = ()  # One for each row, or one for all, or none.

    def converted(self, numbers: Array) -> Array:
        if not self.factors:
            return numbers
        # In two steps, so that 900 g is exactly what 0.9 kg is.
        above, below = np.array([each.as_integer_ratio() for each in self.factors], float).T
        return numbers * above / below


def _measures(cells: Sequence[str]) -> dict[str, _Measure]:
    """Each cell that is a figure with a unit."""
    measures = {}
    for cell in cells:
        found = None if is_number(cell) else _WITH_UNIT.fullmatch(cell)
        if found and bool(found["before"]) != bool(found["after"]):
            figure = found["sign"] + found["figure"].strip()
            if is_number(figure):
                measures[cell] = _Measure(figure, found["before"] or found["after"])
    return measures


def _factor(unit: str, wanted: str) -> Fraction | None:
    """What a number of ``unit`` is multiplied by to be one of ``wanted``."""
    if unit == wanted:
        return Fraction(1)
    have, want = unit.lower(), wanted.lower()
    # The other unit tells whether pounds are a mass or money.
    return next((size[have] / size[want] for size in _UNITS if have in size and want in size), None)


def has_a_usual_unit(cell: str) -> bool:
    units = [each.unit for each in _measures([cell]).values()]
    return any(_MEASURE.fullmatch(u) or any(u.lower() in size for size in _UNITS) for u in units)


def holds_measures(column: RawColumn) -> bool:
    """Whether the cells are numbers of one usual unit. Warns of those that only look so."""
    cells = present(column.cells)
    measures = _measures(cells)
    if 2 * len(measures) <= len(cells):
        return False
    units = Counter(each.unit for each in measures.values())
    are_usual = all(map(_MEASURE.fullmatch, units))
    if are_usual and len(units) == 1 and all(c in measures or is_number(c) for c in cells):
        return True
    # Not codes such as 4K and 12A, which are few, or have many endings.
    fewest = len(units) + 1 if any(map(str.isspace, "".join(measures))) else 5 * len(units)
    if are_usual or (len(units) <= _MOST_UNITS and len(measures) > fewest):
        warn(
            f"{column.place(next(iter(measures)))} looks like a number of {listed(units)}, but is "
            f"not read as one. For numbers, {column.how_to_declare('numeric')}. To silence this, "
            f"{column.how_to_declare('nominal')}."
        )
    return False


def unit_of(column: RawColumn) -> str:
    """The commonest unit, if most of the distinct cells have one."""
    if parsed := holds_parsed(column, "numeric"):
        return parsed.column.unit or ""
    cells = present(column.cells)
    units = Counter(each.unit for each in _measures(cells).values())
    return units.most_common(1)[0][0] if 2 * units.total() > len(cells) else ""


def place_of_a_unit(column: RawColumn) -> str | None:
    """Where the first cell with a unit stands, if there is one."""
    if parsed := holds_parsed(column, "numeric"):
        return f"column '{column.name}'" if parsed.column.unit else None
    return next(map(column.place, _measures(present(column.cells))), None)


def figures_in(column: RawColumn, unit: str) -> Figures:
    """A bare number counts as one of ``unit``. If that is empty, every cell stays as it is."""
    if parsed := holds_parsed(column, "numeric"):
        own = parsed.column.unit
        if not (own and unit) or own == unit:
            return Figures(column)
        return Figures(column, [_known_factor(f"column '{column.name}'", own, unit)])
    cells = without_marks(column.cells) if column.origin.has_typed_numbers else column.cells
    measures = _measures(present(cells)) if unit else {}
    factors = {}
    for cell, (_, own) in measures.items():
        if own not in factors:
            factors[own] = _known_factor(column.place(cell), own, unit)
    figures = tuple(measures[cell].figure if cell in measures else cell for cell in cells)
    if set(factors.values()) <= {1}:
        return Figures(replace(column, cells=figures))
    by_row = [factors[measures[cell].unit] if cell in measures else Fraction(1) for cell in cells]
    return Figures(replace(column, cells=figures), by_row)


def _known_factor(place: str, unit: str, wanted: str) -> Fraction:
    if (factor := _factor(unit, wanted)) is None:
        raise InputError(
            f"{place} is in '{unit}', which cannot be converted to '{wanted}', the column's unit "
            f"in training. Write it in '{wanted}'."
        )
    return factor
