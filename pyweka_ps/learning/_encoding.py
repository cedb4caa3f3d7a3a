"""Choosing and fitting the encoders of text and dates, on the training rows alone."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from .._errors import listed, warn
from .._table import Table
from ..data import Examples
from ..model import DateEncoder, Encoder, TextEncoder, Vocabulary, count_terms, texts_of

_CODE = re.compile(r"(?!.*://)[!-~]{1,40}(?: [!-~]{1,20})?")
_ID_NAME = re.compile(r"(?:^|[\W_])(?i:id|uuid|guid|key)$|[a-z]I[Dd]$")
_NEARLY_ALL = 0.9
_ROWS_TO_SHOW_A_FORM = 10
_WORDS_IN_A_CATEGORY = 3


def encoded(
    examples: Examples, kinds: Collection[str], most_terms: Mapping[str, int]
) -> tuple[Examples, tuple[Encoder, ...]]:
    """The examples with their columns of these kinds made numeric, and the encoders that do it.

    ``most_terms`` names the units that text is cut into, each with the most terms to keep.
    """
    encoders: list[Encoder] = []
    if "string" in kinds and (texts := _texts_by_column(examples.table)):
        examples, texts = _without_identifiers(examples, texts)
        if any(column.kind == "string" for column in examples.table.header):
            encoder, table = _fit_text(examples.table, texts, most_terms)
            examples = replace(examples, table=table)
            encoders.append(encoder)
    if "date" in kinds and any(column.kind == "date" for column in examples.table.header):
        encoders.append(DateEncoder())
        examples = replace(examples, table=encoders[-1].encode(examples.table))
    return examples, tuple(encoders)


def _texts_by_column(table: Table) -> dict[str, list[str]]:
    return {c.name: texts_of(table, n) for n, c in enumerate(table.header) if c.kind == "string"}


def _without_identifiers(
    examples: Examples, texts: dict[str, list[str]]
) -> tuple[Examples, dict[str, list[str]]]:
    table = examples.table
    names = [name for name, cells in texts.items() if _is_identifier(name, cells)]
    if not 0 < len(names) < len(table.header):
        return examples, texts
    warn(
        f"Left out {listed(names)}: it looks like an identifier, which says nothing of new rows. "
        "To silence this, use --ignore (in Python, ignore= when loading, or drop the column)."
    )
    if examples.columns.named:  # Rows to predict then need not have it.
        kept = [number for number, name in enumerate(table.names) if name not in names]
        features = tuple(examples.columns.features[number] for number in kept)
        columns = replace(examples.columns, features=features)
        examples = replace(examples, table=table.select(kept), columns=columns)
    return examples, {name: cells for name, cells in texts.items() if name not in names}


def _is_identifier(name: str, cells: Sequence[str]) -> bool:
    """Short codes that hardly repeat, and are numbered, of one length or under such a name."""
    given = [cell for cell in cells if cell]
    most = _NEARLY_ALL * len(given)
    if not given or len(set(given)) < most or sum(bool(_CODE.fullmatch(c)) for c in given) < most:
        return False
    numbered = sum(any(map(str.isdigit, cell)) for cell in given) >= most
    one_length = len(given) >= _ROWS_TO_SHOW_A_FORM and len(set(map(len, given))) == 1
    return numbered or one_length or bool(_ID_NAME.search(name))


def _is_category(cells: Sequence[str]) -> bool:
    """pandas holds categories as text unless it is told otherwise."""
    distinct = set(cells)
    is_short = sum(len(cell.split()) for cell in distinct) <= _WORDS_IN_A_CATEGORY * len(distinct)
    # Length tells the sentences of scripts that have no spaces.
    return is_short and 4 * len(distinct) <= len(cells) and max(map(len, distinct)) <= 40


def _fit_text(
    table: Table, texts: Mapping[str, list[str]], most_terms: Mapping[str, int]
) -> tuple[TextEncoder, Table]:
    vocabularies, features = [], []
    for name, cells in texts.items():
        units = {"value": max(most_terms.values())} if _is_category(cells) else most_terms
        for unit, most in units.items():
            vocabulary, counts = _fit_vocabulary(table.names.index(name), unit, cells, most)
            vocabularies.append(vocabulary)
            features.append(vocabulary.weigh(counts))
    encoder = TextEncoder(tuple(vocabularies))
    return encoder, encoder.joined(table, features)


def _fit_vocabulary(column: int, unit: str, texts: list[str], most: int) -> tuple[Vocabulary, Any]:
    """Keeps the terms that most rows have. A run of letters needs two rows."""
    places: dict[str, int] = {"": 0}  # So that even a column of blanks has a feature.
    counts = count_terms(texts, unit, places, grow=True)
    rows_with = np.bincount(counts.indices, minlength=len(places))
    kept = np.sort(np.argsort(-rows_with, kind="stable")[:most])
    kept = kept[(rows_with[kept] >= (2 if unit == "letters" else 1)) | (kept == 0)]
    terms = list(places)
    rarities = 1 + np.log((1 + len(texts)) / (1 + rows_with[kept]))
    vocabulary = Vocabulary(column, unit, tuple(terms[place] for place in kept.tolist()), rarities)
    return vocabulary, counts[:, kept].sorted_indices()
