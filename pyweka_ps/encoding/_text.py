"""Text columns as TF-IDF features."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from .._part import Part
from .._sparse import unit_rows, with_values
from .._table import Array, Column, Csr, Header, Table
from ..columns import repeats_short_values
from ..data import with_iso_dates_read
from ._copies import Copies
from ._encoder import Encoded, Encoder
from ._identifiers import without_identifiers
from ._privacy import FEWEST_SOURCES, sources_of_texts, sources_of_values
from ._terms import count_terms, has_unspaced_sentences, texts_of

_MOST_WORDS = {"words": 3000}  # Few, since each pair of classes has a weight for every term.


@dataclass(frozen=True, eq=False)
class Vocabulary(Part, tag="vocabulary"):
    """The terms of one column, by one way of cutting it."""

    column: int
    unit: str  # "words", "phrases" of one or two words, runs of "letters", or the whole "value".
    terms: tuple[str, ...]
    rarities: Array  # Inverse document frequencies.

    @staticmethod
    def fit(
        column: int, unit: str, texts: list[str], sources: Array, most: int
    ) -> tuple["Vocabulary", Csr]:
        """Also returns the texts' features."""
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
        return vocabulary, vocabulary.weigh(counts[:, kept].sorted_indices())

    @cached_property
    def places(self) -> dict[str, int]:
        return {term: place for place, term in enumerate(self.terms)}

    def weigh(self, counts: Csr) -> Csr:
        weights = (1 + np.log(counts.data)) * self.rarities[counts.indices]
        return unit_rows(with_values(counts, weights))

    def encode(self, texts: Sequence[str]) -> Csr:
        return self.weigh(count_terms(texts, self.unit, self.places, grow=False))


@dataclass(frozen=True, eq=False)
class TextEncoder(Encoder, tag="text"):
    """Takes every text column out, and adds a feature for each term after the other columns."""

    vocabularies: tuple[Vocabulary, ...]

    @staticmethod
    def fit(
        data: Encoded,
        most_terms: Mapping[str, int] = _MOST_WORDS,
        count_sources: Callable[[Copies, int], Array] = sources_of_texts,
    ) -> Encoded:
        """``most_terms`` names the units that text is cut into, each with the most terms to keep.

        ``count_sources`` says how much each row counts towards keeping its terms.
        """
        examples = with_iso_dates_read(data.examples)
        table = examples.table
        texts = {
            c.name: texts_of(table, n) for n, c in enumerate(table.header) if c.kind == "string"
        }
        examples, identifiers = without_identifiers(examples, texts)
        data, table = replace(data, examples=examples), examples.table
        if not any(column.kind == "string" for column in table.header):
            return data
        fitted, copies = [], Copies(table)
        for name, cells in texts.items():
            if name in identifiers:
                continue
            place = table.names.index(name)
            if repeats_short_values(cells):
                units: Mapping[str, int] = {"value": max(most_terms.values())}
                sources = sources_of_values(copies, cells)
            else:
                units, sources = most_terms, count_sources(copies, place)
            fitted += [Vocabulary.fit(place, unit, cells, sources, units[unit]) for unit in units]
        encoder = TextEncoder(tuple(vocabulary for vocabulary, _ in fitted))
        return data.through(encoder, encoder.joined(table, [terms for _, terms in fitted]))

    def header(self, given: Header) -> Header:
        # A model's columns never change, and naming 100,000 terms for each batch would be slow.
        if "_header" not in self.__dict__:
            self.__dict__["_header"] = tuple(c for c in given if c.kind != "string") + tuple(
                Column(f"{given[each.column].name}: {each.unit} '{term}'")
                for each in self.vocabularies
                for term in each.terms
            )
        return self.__dict__["_header"]

    def encode(self, table: Table) -> Table:
        texts = {
            column: texts_of(table, column) for column in {v.column for v in self.vocabularies}
        }
        return self.joined(table, [each.encode(texts[each.column]) for each in self.vocabularies])

    def joined(self, table: Table, terms: Sequence[Csr]) -> Table:
        others = table.select(
            [n for n, column in enumerate(table.header) if column.kind != "string"]
        )
        if not terms:
            return others
        values = sparse.hstack([sparse.csr_matrix(others.values), *terms], format="csr")
        return Table(values.sorted_indices(), self.header(table.header))


def vocabularies_of(encoders: Sequence[Encoder]) -> list[Vocabulary]:
    return [v for each in encoders if isinstance(each, TextEncoder) for v in each.vocabularies]


def free_text_columns(encoders: Sequence[Encoder]) -> list[int]:
    return sorted({each.column for each in vocabularies_of(encoders) if each.unit != "value"})


def _kept_terms(terms: list[str], rows_with: Array, n_sources: Array, most: int) -> list[int]:
    """The commonest terms that several sources have. The empty term is always kept.

    They are sorted, since the order in which they were met would spell out the first texts.
    """
    shared = np.flatnonzero(n_sources >= FEWEST_SOURCES)
    commonest = shared[np.argsort(-rows_with[shared], kind="stable")[:most]]
    return sorted({0, *commonest.tolist()}, key=terms.__getitem__)
