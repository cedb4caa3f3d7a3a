"""Telling the rows that a model has nothing to go by for, from its vocabulary alone.

A text's share s is the mean of two: how many of its words the vocabulary has, and how many of its
runs of three to five letters. A long text's share is the surer, so with n runs the text scores
(s - boundary) n^power. It is unfamiliar if that is below a cut.
"""

import unicodedata
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

import numpy as np

from .._part import Part
from .._table import Array, Table
from ..encoding import Encoder, Vocabulary, count_terms, texts_of, vocabularies_of

FAMILIAR, EMPTY, FOREIGN = range(3)
_SHORTEST_RUN = 3

KnownTerms = Callable[[Vocabulary], Collection[str]]


@dataclass(frozen=True, eq=False)
class Familiarity(Part, tag="familiarity"):
    """What the training rows were like. No answer depends on it, and it holds no row."""

    has_twin = False

    leans_on: tuple[int, ...]  # The columns that say much of the labels, and were mostly filled.
    texts: tuple[int, ...] = ()  # The columns of free text.
    takes_empty: bool = True  # Whether the model has learned what to say of a row with no words.
    boundary: float = 0
    cut: float = 0
    power: float = 0.3
    most_runs: int = 300

    def verdicts(self, rows: Table, encoders: Sequence[Encoder]) -> Array:
        """FAMILIAR, EMPTY or FOREIGN, for each row. It needs some ``texts``."""
        shares, n_runs = known_shares(rows, self.texts, encoders, lambda each: each.places)
        if_filled = np.where(self.scores(shares, n_runs) < self.cut, FOREIGN, FAMILIAR)
        return np.where(n_runs, if_filled, FAMILIAR if self.takes_empty else EMPTY)

    def scores(self, shares: Array, n_runs: Array) -> Array:
        return (shares - self.boundary) * n_runs.clip(max=self.most_runs) ** self.power


def known_shares(
    rows: Table, columns: Collection[int], encoders: Sequence[Encoder], known: KnownTerms
) -> tuple[Array, Array]:
    """Each row's share s, and its number of runs."""
    counts = {unit: np.zeros((rows.n_rows, 2)) for unit in ("phrases", "letters")}  # Known, all.
    for each in vocabularies_of(encoders):
        if each.column in columns:
            terms: dict[str, int] = {}
            unit = "letters" if each.unit == "letters" else "words"
            found = count_terms(texts_of(rows, each.column), unit, terms, grow=True)
            counts[each.unit] += found @ _flags(terms, unit, known(each))
    shares = [each[:, 0] / each[:, 1].clip(1) for each in counts.values()]
    return np.mean(shares, axis=0), counts["letters"][:, 1]


def _flags(terms: Collection[str], unit: str, known: Collection[str]) -> Array:
    """For each term, whether it counts and is known, and whether it counts."""
    if unit == "letters":
        has_form = [len(term) >= _SHORTEST_RUN for term in terms]
    else:
        has_form = [not term.startswith(" ") for term in terms]
    telling = set(filter(_says_something, set("".join(terms))))
    counts = np.array(has_form, bool) & ~np.array([*map(telling.isdisjoint, terms)], bool)
    return np.c_[counts & np.array([term in known for term in terms], bool), counts].astype(float)


def _says_something(character: str) -> bool:
    """A letter or an emoji does. All languages share their digits and punctuation."""
    return character.isalpha() or unicodedata.category(character) == "So"
