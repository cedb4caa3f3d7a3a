"""Choosing and fitting the encoders of text and dates, on the training rows alone."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from .._table import Csr, Table
from ..data import Examples, are_iso_dates, recode
from ..model import DateEncoder, Encoder, TextEncoder, Vocabulary, count_terms, texts_of
from ._identifiers import without_identifiers

MOST_WORDS = {"words": 3000}  # In Weka each pair of classes has its own weights, so terms are dear.
_WORDS_IN_A_CATEGORY = 3


def encoded(
    examples: Examples, kinds: Collection[str], most_terms: Mapping[str, int]
) -> tuple[Examples, tuple[Encoder, ...]]:
    """The examples with their columns of these kinds made numeric, and the encoders that do it.

    ``most_terms`` names the units that text is cut into, each with the most terms to keep.
    """
    encoders: list[Encoder] = []
    examples = _with_dates_parsed(examples) if "string" in kinds else examples
    if "string" in kinds and (texts := _texts_by_column(examples.table)):
        examples, dropped = without_identifiers(examples, texts)
        texts = {name: cells for name, cells in texts.items() if name not in dropped}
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


def _with_dates_parsed(examples: Examples) -> Examples:
    """pandas leaves a file's dates as text unless it is told otherwise."""
    table, columns = examples.table, examples.columns
    dated = [c.kind == "string" and are_iso_dates(c.values) for c in table.header]
    if not any(dated):
        return examples
    features = tuple(
        column._replace(kind="date") if is_date else column
        for column, is_date in zip(columns.features, dated, strict=True)
    )
    return replace(
        examples, table=recode(table, features), columns=replace(columns, features=features)
    )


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


def _fit_vocabulary(column: int, unit: str, texts: list[str], most: int) -> tuple[Vocabulary, Csr]:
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
