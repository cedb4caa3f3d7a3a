"""Choosing and fitting the encoders of text and dates, on the training rows alone."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace

import numpy as np

from .._table import Array, Csr, Table
from ..data import Examples, repeats_short_values, with_iso_dates_read
from ..model import (
    DateEncoder,
    Encoder,
    TextEncoder,
    Vocabulary,
    count_terms,
    has_unspaced_sentences,
    texts_of,
)
from ._copies import Copies
from ._identifiers import without_identifiers
from ._privacy import FEWEST_SOURCES, sources_of_texts, sources_of_values

CountSources = Callable[[Copies, int], Array]
MOST_WORDS = {"words": 3000}  # Few, since each pair of classes has a weight for every term.


def encoded(
    examples: Examples,
    kinds: Collection[str],
    most_terms: Mapping[str, int],
    *,
    count_sources: CountSources = sources_of_texts,
) -> tuple[Examples, tuple[Encoder, ...]]:
    """The examples with their columns of these kinds made numeric, and the encoders that do it.

    ``most_terms`` names the units that text is cut into, each with the most terms to keep.
    ``count_sources`` says how much each row counts towards keeping its terms.
    """
    encoders: list[Encoder] = []
    examples = with_iso_dates_read(examples) if "string" in kinds else examples
    if "string" in kinds and (texts := _texts_by_column(examples.table)):
        examples, dropped = without_identifiers(examples, texts)
        texts = {name: cells for name, cells in texts.items() if name not in dropped}
        if any(column.kind == "string" for column in examples.table.header):
            encoder, table = _fit_text(examples.table, texts, most_terms, count_sources)
            examples = replace(examples, table=table)
            encoders.append(encoder)
    if "date" in kinds and any(column.kind == "date" for column in examples.table.header):
        encoders.append(DateEncoder())
        examples = replace(examples, table=encoders[-1].encode(examples.table))
    return examples, tuple(encoders)


def _texts_by_column(table: Table) -> dict[str, list[str]]:
    return {c.name: texts_of(table, n) for n, c in enumerate(table.header) if c.kind == "string"}


def _fit_text(
    table: Table,
    texts: Mapping[str, list[str]],
    most_terms: Mapping[str, int],
    count_sources: CountSources,
) -> tuple[TextEncoder, Table]:
    vocabularies, features, copies = [], [], Copies(table)
    for name, cells in texts.items():
        place = table.names.index(name)
        if repeats_short_values(cells):
            units: Mapping[str, int] = {"value": max(most_terms.values())}
            sources = sources_of_values(copies, cells)
        else:
            units, sources = most_terms, count_sources(copies, place)
        for unit, most in units.items():
            vocabulary, counts = _fit_vocabulary(place, unit, cells, sources, most)
            vocabularies.append(vocabulary)
            features.append(vocabulary.weigh(counts))
    encoder = TextEncoder(tuple(vocabularies))
    return encoder, encoder.joined(table, features)


def _fit_vocabulary(
    column: int, unit: str, texts: list[str], sources: Array, most: int
) -> tuple[Vocabulary, Csr]:
    places: dict[str, int] = {"": 0}  # So that even a column of blanks has a feature.
    counts = count_terms(texts, unit, places, grow=True)
    if unit == "words" and not has_unspaced_sentences(texts):  # Then spaces do mark its words.
        places = {term: place for term, place in places.items() if not term.startswith(" ")}
        counts = counts[:, list(places.values())]
    terms, has_term = list(places), counts.sign()
    rows_with = has_term.getnnz(axis=0)
    kept = _kept_terms(terms, rows_with, sources @ has_term, most)
    rarities = 1 + np.log((1 + len(texts)) / (1 + rows_with[kept]))
    vocabulary = Vocabulary(column, unit, tuple(terms[place] for place in kept), rarities)
    return vocabulary, counts[:, kept].sorted_indices()


def _kept_terms(terms: list[str], rows_with: Array, n_sources: Array, most: int) -> list[int]:
    """The commonest terms that several sources have. The empty term is always kept.

    They are sorted, since the order in which they were met would spell out the first texts.
    """
    shared = np.flatnonzero(n_sources >= FEWEST_SOURCES)
    commonest = shared[np.argsort(-rows_with[shared], kind="stable")[:most]]
    return sorted({0, *commonest.tolist()}, key=terms.__getitem__)
