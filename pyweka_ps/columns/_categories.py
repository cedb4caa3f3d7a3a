"""A column of categories: its values, and finding a cell among them."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from decimal import Decimal

import numpy as np

from .._errors import listed, warn
from .._read_options import ReadOptions
from .._table import UNKNOWN, Array, Column
from ._cells import BLANKS, RawColumn, looked_up, present, tidy
from ._parsed_cells import holds_parsed, typed_column
from ._reading import Reading

# YesAndNo.java has the same words. N beside F could be near and far, so there are two families.
_YES_AND_NO = (
    {"yes": True, "no": False, "y": True, "n": False, "true": True, "false": False},
    {"true": True, "false": False, "t": True, "f": False},
)
_ONE_AND_ZERO = {"1": True, "0": False, "1.0": True, "0.0": False}
_TRUTH = _YES_AND_NO[0] | _YES_AND_NO[1] | _ONE_AND_ZERO
WITHHELD = "(withheld) "  # With a number, it stands for a value that a model must not hold.
_PLAIN_NUMBER = re.compile(r"-?[0-9]{1,40}(?:\.[0-9]{1,40})?")


class Categories(Reading):
    kind, title = "nominal", "Categories"

    @classmethod
    def guess(cls, column: RawColumn, alike: Sequence[RawColumn], options: ReadOptions) -> Reading:
        return super().guess(column, alike, options).storing(values=_values(column), declared=False)

    def prepared(self, column: RawColumn) -> RawColumn:
        """A column that is declared as numbers, and holds just 0 and 1, is of those two values."""
        parsed = holds_parsed(column, "numeric")
        if parsed and column.kind and np.array_equal(np.unique(parsed.values), (0, 1)):
            return typed_column(Column(column.name, "nominal", ("0", "1")), parsed.values)
        return column

    def apply(self, column: RawColumn) -> tuple[Array, Column]:
        return _codes(column, self.stored.values), self.stored


def are_yes_and_no(values: Sequence[str]) -> bool:
    words = {value.lower() for value in present(values)}
    return any(words <= family.keys() for family in (*_YES_AND_NO, _ONE_AND_ZERO))


def _values(column: RawColumn) -> tuple[str, ...]:
    """The declared values, or else the sorted ones. Yes and no each keep their first spelling."""
    if parsed := holds_parsed(column, "nominal"):
        return parsed.column.values
    values = [cell for cell in dict.fromkeys(column.cells) if cell not in BLANKS]
    if are_yes_and_no(values):
        first_spellings: dict[bool | str, str] = {}
        for value in values:
            first_spellings.setdefault(_TRUTH.get(value.lower(), value), value)
        values = list(first_spellings.values())
    if len(values) == 1 and values[0].lower() in ("true", "false"):
        # A boolean column has both values, whichever its rows show.
        other = "False" if _TRUTH[values[0].lower()] else "True"
        values.append(other.lower() if values[0].islower() else other)
        return tuple(sorted(values, key=str.lower))
    warn_of_lookalikes(column.name, sorted(values))
    return tuple(sorted(map(str, values)))


def warn_of_lookalikes(column: str, values: Sequence[str]) -> None:
    first: dict[str, str] = {}
    for value in values:
        plain = unicodedata.normalize("NFKC", value).casefold().rstrip(".")
        plain = re.sub(r"^(\d+)\.0$", r"\1", plain)
        if first.setdefault(plain, value) != value:
            warn(
                f"Column '{column}' holds both '{first[plain]}' and '{value}', which count as "
                "different values. If they are one, spell them alike."
            )
            return


def _codes(column: RawColumn, values: tuple[str, ...]) -> Array:
    """Each cell's index among the values. A new value counts as missing."""
    parsed = holds_parsed(column, "nominal")
    if parsed and parsed.column.values == values:
        return parsed.values
    codes = {value: float(code) for code, value in enumerate(values) if value}
    distinct = _distinct_cells(column)
    new = [cell for cell in distinct if cell not in codes and cell not in BLANKS]
    for key_of in _other_spellings(column, values):
        if not new:
            break
        codes_by_key = defaultdict(list)
        for code, value in enumerate(values):
            codes_by_key[key_of(value)].append(float(code))
        codes_by_key.pop(None, None)
        for cell in new:
            if len(fitting := codes_by_key.get(key_of(cell), [])) == 1:
                codes[cell] = fitting[0]
        new = [cell for cell in new if cell not in codes]
    new = [cell for cell in new if cell.lower() not in UNKNOWN]
    if new and not (parsed and _is_header_of_training(parsed.column.values, values)):
        _warn_of_new_values(column.name, new, values)
    if parsed:  # Each of its own values is looked up once. The last place is for a missing one.
        by_code = looked_up([*parsed.column.values, ""], codes)
        return by_code[np.nan_to_num(parsed.values, nan=-1).astype(int)]
    return looked_up(column.cells, codes)


def _distinct_cells(column: RawColumn) -> list[str]:
    if parsed := holds_parsed(column, "nominal"):
        used = np.unique(parsed.values[~np.isnan(parsed.values)])
        return [parsed.column.values[int(code)] for code in used]
    return list(dict.fromkeys(column.cells))


def _is_header_of_training(own: Sequence[str], trained: Sequence[str]) -> bool:
    """Then these are other rows of the training file, as in a fold, and no value is a surprise."""
    return len(own) == len(trained) and all(
        value == known or known.startswith(WITHHELD)
        for value, known in zip(own, trained, strict=True)
    )


def _warn_of_new_values(column: str, new: Sequence[str], values: Sequence[str]) -> None:
    kept = [value for value in values if not value.startswith(WITHHELD)]
    knows = f"only {listed(kept, 10)}" if kept else "no value"
    why = " It keeps no value that only one training row had." if len(kept) < len(values) else ""
    warn(
        f"Column '{column}' holds {listed(new)}, but the model knows {knows}.{why} A new value "
        "counts as missing."
    )


def _other_spellings(column: RawColumn, values: Sequence[str]) -> list[Callable[[str], Hashable]]:
    """Keys under which a cell may equal a value, from the strictest. None equals nothing."""
    lost_its_spelling = column.kind == "numeric"

    def trimmed(text: str) -> str:
        return tidy([text])[0]

    def in_any_case(text: str) -> str:
        return trimmed(text).casefold()

    def as_number(text: str) -> Decimal | None:
        """pandas makes 7.0 of 007. But the versions 1.1 and 1.10, as texts, are not equal."""
        if not _PLAIN_NUMBER.fullmatch(text):
            return None
        number = Decimal(text)
        return number if lost_its_spelling or number == int(number) else None

    def as_truth(text: str) -> bool | None:
        return _TRUTH.get(in_any_case(text))

    keys: list[Callable[[str], Hashable]] = [trimmed, in_any_case, as_number]
    return [*keys, as_truth] if are_yes_and_no(values) else keys
