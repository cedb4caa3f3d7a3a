"""Whether a sheet's first line holds names, or is a row like the others."""

from collections.abc import Sequence

from ..._errors import warn
from ...columns import NOT_AVAILABLE, is_date, is_number, label_value, present, spaces_in, tidy
from ._finding import IF_NO_HEADER, values_for_names
from ._header import shape_of
from ._sheet import Sheet, column_numbers

_NAME, _UNCLEAR, _VALUE = range(3)


def check_first_line(sheet: Sheet, labels: Sequence[int]) -> None:
    """``labels`` are columns that were chosen by position, so that no name vouches for the line."""
    counted = [column_numbers(len(sheet.names), first) for first in (0, 1)]  # As pandas writes.
    if not sheet.header_line or (len(sheet.names) > 2 and sheet.names in counted):
        return
    names = [sheet.names[index] for index in labels]
    if labels and all(_is_mark(sheet.names[index], sheet.cells(index)) for index in labels):
        others = {_sign(sheet, index) for index in {*range(len(sheet.names))} - {*labels}}
        could_be_names = "".join(names).isalpha() or names in (["0"], ["1"], ["0", "1"])
        if _NAME not in others and (_VALUE in others or not could_be_names):
            raise values_for_names(sheet.header_line)
    elif not looks_like_a_row(sheet):
        return
    warn(f"Took line {sheet.header_line} for names, though it looks like a row. {IF_NO_HEADER}")


def looks_like_a_row(sheet: Sheet) -> bool:
    n_values = 0
    for index in range(len(sheet.names)):
        if (sign := _sign(sheet, index)) == _NAME:
            return False
        n_values += sign == _VALUE
    return 2 * n_values > len(sheet.names)


def _is_mark(name: str, cells: Sequence[str]) -> bool:
    """Whether a label's name is what its cells could hold. A letter such as y is a usual name."""
    if len(name) == 1 and name.isalpha():
        return label_value(name) is not None and any(len(c) == 1 and c.isalpha() for c in cells)
    return label_value(name) is not None or name.lower() in NOT_AVAILABLE


def _sign(sheet: Sheet, index: int) -> int:
    name, cells = sheet.names[index], present(sheet.first_cells(index))
    if name.lower() in NOT_AVAILABLE or not cells:
        return _UNCLEAR
    for fits in (is_number, is_date):
        if all(map(fits, cells)):
            return _VALUE if fits(name) else _NAME
    is_sentence = min(spaces_in(name), max(map(spaces_in, cells))) >= 3
    is_code = shape_of(name) != name and shape_of(name) in map(shape_of, cells)
    return _VALUE if is_sentence or is_code or name in tidy(sheet.typed(index)) else _UNCLEAR
