"""Leaving out the columns that only name a row."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from .._errors import listed, warn
from .._table import Table
from ..data import Examples, share_words
from ..model import texts_of

_CODE = re.compile(r"(?!.*://)[!-~]{1,40}(?: [!-~]{1,20})?")
_ID_NAME = re.compile(r"(?:^|[\W_])(?i:id|uuid|guid|key)$|[a-z]I[Dd]$")
_WORD = re.compile(r"[a-z]{3,}")
_NEARLY_ALL = 0.9
_ROWS_TO_SHOW_A_FORM = 10


def without_identifiers(
    examples: Examples, texts: Mapping[str, list[str]]
) -> tuple[Examples, list[str]]:
    """The examples, and the names of the text columns that are not to be learned from."""
    return _without(examples, [name for name, cells in texts.items() if _is_code(name, cells)])


def without_row_numbers(examples: Examples) -> Examples:
    """Only CPS leaves these out: the papers' methods take every number, as Weka does."""
    table = examples.table
    names = [name for place, name in enumerate(table.names) if _numbers_rows(table, place)]
    return _without(examples, names)[0]


def identifier_columns(table: Table) -> list[int]:
    """Where the codes and the numbers that only name a row stand."""
    return [
        place
        for place, column in enumerate(table.header)
        if _numbers_rows(table, place)
        or (column.kind == "string" and _is_code(column.name, texts_of(table, place)))
    ]


def _numbers_rows(table: Table, place: int) -> bool:
    column = table.header[place]
    if column.kind != "numeric" or not _ID_NAME.search(column.name):
        return False
    cells = table.select([place]).dense()[:, 0]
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
    if _ID_NAME.search(name):
        return True
    return (numbered or one_length) and not share_words([_WORD.findall(cell) for cell in given])
