"""Rows that are copies of each other, as exports and merged sheets have them.

Two rows are *equal* if they have the same features. Letter case, spaces and columns that only name
a row make no difference. Equal rows are copies, and so are rows with the same main text.
"""

import hashlib
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from scipy import sparse

from .._table import Array, Column, Table, numbered
from ..data import repeats_short_values, words_of
from ..model import folded
from ._identifiers import identifier_columns

# A value that more different rows than this have is a category, or may be a stock phrase.
MANY_ROWS = 10
_WORDS_IN_A_PHRASE = 4
_SHARE_OF_A_PHRASE = 0.05
_FEW_VALUES = 20
_LEAST_FILL = 0.5
_CELLS_AT_ONCE = 1_000_000


@dataclass(frozen=True, eq=False)
class Copies:
    """The copies among a table's rows. Each array numbers its groups by their first rows."""

    table: Table

    @cached_property
    def equal(self) -> Array:
        """Each row's group of equal rows."""
        return numbered(_row_keys(self._features))

    @cached_property
    def groups(self) -> Array:
        """Each row's group of copies."""
        if (place := self._main_text) is None:
            return self.equal
        table, n_different = self._features, self.equal.max() + 1
        texts = plain_texts(table, place)
        spellings = dict(zip(texts, table.texts(place), strict=True))
        stock_phrases = {
            text
            for text, count in self.rows_with(texts).items()
            if count > MANY_ROWS
            and (
                count > _SHARE_OF_A_PHRASE * n_different
                or len(words_of(spellings[text])) <= _WORDS_IN_A_PHRASE
            )
        }
        return numbered(
            text if text and text not in stock_phrases else equal
            for text, equal in zip(texts, self.equal.tolist(), strict=True)
        )

    def rows_with(self, texts: Sequence[str]) -> Counter[str]:
        """For each text of a column, the number of different rows that have it."""
        return Counter(text for text, _ in set(zip(texts, self.equal.tolist(), strict=True)))

    def are_categories(self, texts: Sequence[str]) -> bool:
        """Whether most texts of a column are each in many different rows, like a form's choices."""
        return bool(np.median([*self.rows_with(texts).values()]) > MANY_ROWS)

    @cached_property
    def by_chance(self) -> bool:
        """Whether the columns have so few values that rows must repeat, as new ones will too.

        That is so if the distinct rows fill most of the possible combinations, or if they are each
        there more often than copying explains. The share that they fill is their number times the
        product, over the columns, of the sum of the squared shares of the values.
        """
        if self._text_columns:
            return False
        n_rows = self.table.n_rows
        distinct = self._features.take(np.unique(self.equal, return_index=True)[1])
        if sparse.issparse(distinct.values):  # It is read column by column.
            distinct = Table(sparse.csc_matrix(distinct.values), distinct.header)
        fill, repeat_often = float(distinct.n_rows), n_rows >= MANY_ROWS * distinct.n_rows
        for place in range(len(distinct.header)):
            counts = np.unique(distinct.cells(place), return_counts=True)[1]
            fill *= ((counts / distinct.n_rows) ** 2).sum()
            has_many_values = len(counts) > max(_FEW_VALUES, n_rows / MANY_ROWS)
            if has_many_values or not (repeat_often or fill >= _LEAST_FILL):
                return False
        return True

    @cached_property
    def sources(self) -> Array:
        """As ``groups``, but rows that are equal by chance are each a source of their own."""
        has_copies = self.groups.max() + 1 < self.table.n_rows
        return np.arange(self.table.n_rows) if has_copies and self.by_chance else self.groups

    def count_in(self, other: Table) -> int:
        """How many rows of another table, with the same columns, are copies of these."""
        both = Copies(_stacked(self.table, other)).groups
        return int(np.isin(both[self.table.n_rows :], both[: self.table.n_rows]).sum())

    @cached_property
    def _features(self) -> Table:
        left_out = set(identifier_columns(self.table))
        kept = [place for place in range(len(self.table.header)) if place not in left_out]
        return self.table.select(kept) if kept else self.table

    @cached_property
    def _main_text(self) -> int | None:
        """The column of free text with the most words, and not the sender or the link beside it."""
        table = self._features
        free = [n for n in self._text_columns if not self.are_categories(plain_texts(table, n))]
        if len(free) < 2:
            return next(iter(free), None)
        return max(free, key=lambda n: sum(len(words_of(text)) for text in {*table.texts(n)}))

    @cached_property
    def _text_columns(self) -> list[int]:
        table = self._features
        return [
            place
            for place, column in enumerate(table.header)
            if column.kind == "string" and not repeats_short_values(table.texts(place))
        ]


def plain_texts(table: Table, place: int) -> list[str]:
    """A column's texts without their case and their spaces."""
    return [*map(cache(_plain), table.texts(place))]


def _plain(text: str) -> str:
    return "".join(folded(text).split())


def _row_keys(table: Table) -> Iterator[Hashable]:
    spelled = [place for place, column in enumerate(table.header) if _goes_by_text(column)]
    others = table.select(np.delete(np.arange(len(table.header)), spelled).tolist())
    return zip(_digests(others), *(plain_texts(table, place) for place in spelled), strict=True)


def _goes_by_text(column: Column) -> bool:
    """Whether two of its codes may stand for one value."""
    return column.kind == "string" or not column.declared


def _digests(table: Table) -> Iterator[bytes]:
    """One for each row, and the same whether the table is sparse or dense."""
    step = max(1, _CELLS_AT_ONCE * table.n_rows // max(table.values.size, 1))
    for start in range(0, table.n_rows, step):
        rows = sparse.csr_matrix(table.values[start : start + step], copy=True)
        rows.eliminate_zeros()
        entries = np.c_[rows.indices, np.where(np.isnan(rows.data), np.inf, rows.data)]
        for row in np.split(entries, rows.indptr[1:-1]):
            yield hashlib.blake2b(row.tobytes(), digest_size=16).digest()


def _stacked(top: Table, bottom: Table) -> Table:
    """Each table has its own pool of texts, so the lower one's codes are moved past the upper's."""
    lower, header = sparse.csr_matrix(bottom.values), list(top.header)
    places = [place for place, column in enumerate(header) if column.kind == "string"]
    shifts = np.zeros((1, len(header)))
    for place in places:
        shifts[0, place] = len(header[place].values)
        header[place] = header[place]._replace(
            values=header[place].values + bottom.header[place].values
        )
    lower += sparse.csr_matrix(shifts)[np.zeros(bottom.n_rows, dtype=int)]
    return Table(sparse.vstack([sparse.csr_matrix(top.values), lower], "csr"), tuple(header))
