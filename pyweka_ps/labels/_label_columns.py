"""A sheet's label columns, by the words and numbers in their cells."""

import re
from collections.abc import Sequence

import numpy as np

from .._errors import InputError, listed
from .._read_options import option
from .._table import UNKNOWN, binary_column
from ..columns import (
    IF_A_FRACTION,
    NOT_AVAILABLE,
    NumberCells,
    RawColumn,
    check_minus_one,
    is_fraction,
    label_value,
    number_of,
)
from ._labels import Labels

HOW_TO_NAME_TAGS = f"For one column of tags such as work;home, use {option('tags')}."
_DENIAL = re.compile(r"(?:no|not|absent|negative|never|unknown|unsure|maybe|missing)\b|-\d")
_OFF_OR_UNKNOWN = NOT_AVAILABLE - UNKNOWN - {""}


def read_label_columns(columns: Sequence[RawColumn]) -> Labels:
    """An empty cell is unknown."""
    Y = np.empty((len(columns[0].cells), len(columns)))
    spellings: dict[str, RawColumn] = {}
    own_words = ticks_of(columns)
    for place, column in enumerate(columns):
        cells = column.cells
        if isinstance(cells, NumberCells) and np.isin(cells.values, (0, 1)).all():
            Y[:, place] = cells.values
            spellings |= {} if cells.values.all() else {"0": column}
            continue
        meaning = {
            c: 1 if c.lower() == own_words.get(place) else label_value(c)
            for c in dict.fromkeys(cells)
        }
        for cell, value in meaning.items():
            if value is None and cell.lower() not in NOT_AVAILABLE:
                cure = f"Correct it, or check --labels. {HOW_TO_NAME_TAGS}"
                raise InputError(
                    f"{column.origin.where(cells.index(cell))}: '{cell[:60]}' in the label column "
                    f"'{column.name}' is not 0 or 1, yes or no, or true or false. "
                    + (IF_A_FRACTION if is_fraction(cell) else cure)
                )
            spellings.setdefault(cell, column)
        Y[:, place] = np.array([meaning[cell] for cell in cells], dtype=float)
    check_minus_one(spellings, lambda cell: spellings[cell].place(cell))
    unclear = {cell.lower() for cell in spellings} & _OFF_OR_UNKNOWN
    if unclear and (Y == 1).any() and not (Y == 0).any():
        raise InputError(
            f"no label is marked as off, and {listed(sorted(unclear))} could mean off or unknown. "
            "Write 0 for off, or ? for unknown."
        )
    return Labels.of(Y, tuple(binary_column(column.name, column.position) for column in columns))


def ticks_of(columns: Sequence[RawColumn]) -> dict[int, str]:
    """In a survey, a ticked cell holds its choice's text. By column, that text in lower case.

    Each column then has at most one word besides those for off, and no word is in two columns.
    """
    words, offs = {}, set()
    for index, column in enumerate(columns):
        cells = column.cells
        if isinstance(cells, NumberCells) and (cells.values == 0).any():
            return {}
        spelled = {cell.lower() for cell in set(cells)}
        offs |= {cell for cell in spelled if label_value(cell) == 0}
        others = spelled - NOT_AVAILABLE - offs
        if len(others) > 1 or others == spelled or any(map(_DENIAL.match, others)):
            return {}
        if others:
            words[index] = others.pop()
    is_named_so = all(word in columns[n].name.lower() for n, word in words.items())
    # Among 0 and 1, a lone word is a typo. Numbers are choices' codes only if there are several.
    could_be_slips = any(number_of(word) is not None for word in (*offs, *words.values()))
    are_codes = len(words) > 1 and not offs and not any(map(is_fraction, words.values()))
    are_own = len(set(words.values())) == len(words) and (are_codes or not could_be_slips)
    return words if (is_named_so and not could_be_slips) or are_own else {}
