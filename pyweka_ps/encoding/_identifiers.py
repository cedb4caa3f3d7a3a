"""Leaving out the columns that only name a row."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from .._errors import listed, warn
from .._table import Table
from ..columns import ID_NAME, share_words
from ..data import Examples
from ._terms import folded

_CODE = re.compile(r"(?!.*://)[!-~]{1,40}(?: [!-~]{1,20})?")
_INDEX_NAME = re.compile(
    r"(?i)unnamed: \d+|index|(?:row|line|record)(?:[ _]?(?:no|nr|number))?|n[or]\.?|#"
)
_WORD = re.compile(r"[a-z]{3,}")
_DIGITS, _LETTERS = re.compile(r"\d+"), re.compile(r"[^\W\d_]{3,}")
_SERIAL = re.compile(r"\d{3}|\d[^\d.,]+\d")  # Not the 12 or the 12.9 of a product.
_LONGEST_RECORD, _MOST_PARTS = 60, 3
_NEARLY_ALL = 0.9
_ROWS_TO_SHOW_A_FORM = 10
_FEWEST_NAMED_CODES = 3
_MOST_ROWS_PER_CODE = 4


def without_identifiers(
    examples: Examples, texts: Mapping[str, list[str]]
) -> tuple[Examples, list[str]]:
    """The examples, and the names of the text columns that are not to be learned from."""
    table = examples.table
    names = [
        name
        for name, cells in texts.items()
        if _is_code(name, cells) or _holds_record_numbers(table, table.names.index(name))
    ]
    return _without(examples, names)


def without_row_numbers(examples: Examples) -> Examples:
    """Only CPS leaves these out: the papers' methods take every number, as Weka does."""
    table = examples.table
    names = [name for place, name in enumerate(table.names) if _numbers_rows(table, place)]
    return _without(examples, names)[0]


def identifier_columns(table: Table) -> list[int]:
    """Where the columns stand that may only name a row, in a table whose rows may be repeated."""
    return [place for place in range(len(table.header)) if _may_name_rows(table, place)]


def _may_name_rows(table: Table, place: int) -> bool:
    column = table.header[place]
    is_named_so = ID_NAME.search(column.name) or _INDEX_NAME.fullmatch(column.name)
    if not is_named_so and column.kind != "string" and column.declared:
        return False
    cells = table.cells(place)
    distinct = np.unique(cells[~np.isnan(cells)])
    fewest = _FEWEST_NAMED_CODES if is_named_so else _ROWS_TO_SHOW_A_FORM
    if len(distinct) < max(fewest, table.n_rows / _MOST_ROWS_PER_CODE):
        return False
    if is_named_so:
        return not (distinct % 1).any()
    values = [folded(column.values[int(code)]) for code in distinct]
    return _is_code(column.name, values) or _holds_record_numbers(table, place, are_repeated=True)


def _numbers_rows(table: Table, place: int) -> bool:
    column = table.header[place]
    if column.kind != "numeric" or not ID_NAME.search(column.name):
        return False
    cells = table.cells(place)
    return len(np.unique(cells)) == len(cells) >= _ROWS_TO_SHOW_A_FORM and not any(cells % 1)


def _without(examples: Examples, names: list[str]) -> tuple[Examples, list[str]]:
    table = examples.table
    if not 0 < len(names) < len(table.header):
        return examples, []
    warn(
        f"Left out {listed(names)}: it looks like an identifier, which says nothing of new rows. "
        "To silence this, use --ignore (in Python, ignore= when loading, or drop the column). To "
        "keep it, make it nominal."
    )
    if examples.columns.named:  # Rows to predict then need not have it.
        kept = [number for number, name in enumerate(table.names) if name not in names]
        features = tuple(examples.columns.features[number] for number in kept)
        columns = replace(examples.columns, features=features)
        examples = replace(examples, table=table.select(kept), columns=columns)
    return examples, names


def _is_code(name: str, cells: Sequence[str]) -> bool:
    """Short codes that hardly repeat, and are numbered, of one length or under such a name."""
    given = [cell for cell in cells if cell]
    most = _NEARLY_ALL * len(given)
    if not given or len(set(given)) < most or sum(bool(_CODE.fullmatch(c)) for c in given) < most:
        return False
    numbered = sum(any(map(str.isdigit, cell)) for cell in given) >= most
    one_length = len(given) >= _ROWS_TO_SHOW_A_FORM and len(set(map(len, given))) == 1
    if ID_NAME.search(name):
        return True
    return (numbered or one_length) and not share_words([_WORD.findall(cell) for cell in given])


def _holds_record_numbers(table: Table, place: int, are_repeated: bool = False) -> bool:
    """Such as WARD B 528 - Q1: a few short forms, whose rows only their numbers tell apart.

    In small letters that could be a message, unless a longer text stands beside it.
    """
    cells = [cell for cell in table.texts(place) if cell]
    distinct = set(cells)
    fewest = max(_ROWS_TO_SHOW_A_FORM, 0 if are_repeated else _NEARLY_ALL * len(cells))
    forms = [_DIGITS.sub("0", cell) for cell in distinct if _has_form_of_a_record(cell)]
    if len(forms) < max(fewest, _NEARLY_ALL * len(distinct)) or 2 * len(set(forms)) > len(forms):
        return False
    lengths = [
        sum(map(len, table.texts(n))) for n, c in enumerate(table.header) if c.kind == "string"
    ]
    return all(form == form.upper() for form in forms) or max(lengths, default=0) > sum(
        map(len, cells)
    )


def _has_form_of_a_record(cell: str) -> bool:
    if len(cell) > _LONGEST_RECORD or not _SERIAL.search(cell):
        return False
    return max(len(_LETTERS.findall(cell)), len(_DIGITS.findall(cell))) <= _MOST_PARTS
