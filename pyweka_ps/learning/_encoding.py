"""Choosing and fitting the encoders of text and dates, on the training rows alone."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np

from .._table import Csr, Table
from ..data import Examples, repeats_short_values, with_iso_dates_read
from ..model import DateEncoder, Encoder, TextEncoder, Vocabulary, count_terms, texts_of
from ._identifiers import without_identifiers

MOST_WORDS = {"words": 3000}  # Few, since each pair of classes has a weight for every term.


def encoded(
    examples: Examples, kinds: Collection[str], most_terms: Mapping[str, int]
) -> tuple[Examples, tuple[Encoder, ...]]:
    """The examples with their columns of these kinds made numeric, and the encoders that do it.

    ``most_terms`` names the units that text is cut into, each with the most terms to keep.
    """
    encoders: list[Encoder] = []
    examples = with_iso_dates_read(examples) if "string" in kinds else examples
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


def _fit_text(
    table: Table, texts: Mapping[str, list[str]], most_terms: Mapping[str, int]
) -> tuple[TextEncoder, Table]:
    vocabularies, features = [], []
    for name, cells in texts.items():
        units = {"value": max(most_terms.values())} if repeats_short_values(cells) else most_terms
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
