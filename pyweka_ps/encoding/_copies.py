"""Rows that are copies of each other, as exports and merged sheets have them.

Two rows are *equal* if they have the same features. Letter case, spaces and columns that only name
a row make no difference. Equal rows are copies, and so are rows with the same main text, or nearly
the same. But a *stock answer* is a text that many people gave, and each of its rows is evidence.
"""

import hashlib
import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property

import numpy as np
from scipy import sparse

from .._table import Array, Column, Table, numbered
from ..columns import repeats_short_values, words_of
from ._identifiers import identifier_columns
from ._near_copies import near_copy_groups
from ._terms import folded

MANY_ROWS = 10  # A value that more different rows have is a category.
# The rows that make a stock answer. Fewer do for a phrase, which people often give by chance.
_ROWS_OF_A_SENTENCE, _ROWS_OF_A_PHRASE, _WORDS_IN_A_PHRASE = MANY_ROWS + 1, 5, 4
_TIMES_THE_USUAL, _LARGE_SHARE = 4, 0.05
_NUMBER = re.compile(r"\d{3,}")
# Only at a text's ends, since :) and :( or 1.5 and 15 differ. NFKC has made most marks ASCII's.
_PUNCTUATION = re.compile(r"""^["'.,!-]+|["'.,!\u3002]+$""")
_OF_THE_MAIN = 0.25
_FEW_VALUES = 20
_LEAST_FILL = 0.5
_CELLS_AT_ONCE = 1_000_000


@dataclass(frozen=True, eq=False)
class Copies:
    """The copies among a table's rows. Each array numbers its groups by their first rows."""

    table: Table
    _wordings: dict[int, list[str]] = field(default_factory=dict, init=False)

    @cached_property
    def equal(self) -> Array:
        """Each row's group of equal rows."""
        return numbered(_row_keys(self._features))

    @cached_property
    def same(self) -> Array:
        """Each row's group of rows with the same main text or, if it has none, of equal rows."""
        if self.main_text is None:
            return self.equal
        pairs = zip(self.wordings(self.main_text), self.equal.tolist(), strict=True)
        return numbered(wording or equal for wording, equal in pairs)

    @cached_property
    def exact(self) -> Array:
        """Each row's group of copies, near ones aside."""
        return self._with_stock_answers_apart(self.same)

    @cached_property
    def groups(self) -> Array:
        """Each row's group of copies."""
        if self.main_text is None:
            return self.equal
        wordings = self.wordings(self.main_text)
        near = near_copy_groups([*dict.fromkeys(wordings)])[numbered(wordings)]
        near = numbered(near.tolist())
        # Many texts that are nearly the same are a common way to say something.
        stays_apart = self._are_many(near, _ROWS_OF_A_SENTENCE) | np.equal(wordings, "")
        return self._with_stock_answers_apart(np.where(stays_apart, -1 - self.same, near))

    def wordings(self, place: int) -> list[str]:
        """A column's texts without case, spaces, full stops, or a number that only one has."""
        if place not in self._wordings:
            texts = self.table.texts(place)
            plain = {text: _plain(text) for text in set(texts)}
            numbers = Counter(n for text in {*plain.values()} for n in {*_NUMBER.findall(text)})
            by_text = {text: _wording(own, numbers) for text, own in plain.items()}
            self._wordings[place] = [by_text[text] for text in texts]
        return self._wordings[place]

    def stock_answers(self, place: int) -> Array:
        """Which rows have a stock answer in this column. No text at all may be one too."""
        wordings = numbered(self.wordings(place))
        texts, firsts = self.table.texts(place), np.unique(wordings, return_index=True)[1]
        fewest = np.full(len(firsts), _ROWS_OF_A_SENTENCE)
        for group in np.flatnonzero(np.bincount(wordings) >= _ROWS_OF_A_PHRASE):
            if len(words_of(texts[firsts[group]])) <= _WORDS_IN_A_PHRASE:
                fewest[group] = _ROWS_OF_A_PHRASE
        return self._are_many(wordings, fewest)

    def _with_stock_answers_apart(self, groups: Array) -> Array:
        """A few equal rows among those of a stock answer are still copies."""
        if self.main_text is None:
            return groups
        is_stock, n_rows = self.stock_answers(self.main_text), self.table.n_rows
        if is_stock.any():
            is_apart = self._are_many(self.equal, _ROWS_OF_A_PHRASE)
            own = np.where(is_apart, n_rows + np.arange(n_rows), self.equal)
            groups = np.where(is_stock, n_rows + own, groups)
        return numbered(groups.tolist())

    def _are_many(self, groups: Array, fewest: int | Array) -> Array:
        """Which rows are in a group of more people than the copying of this file explains."""
        sizes = np.bincount(groups)
        if (sizes >= fewest).any():
            sizes = np.bincount(groups, self._people)
        usual = np.median(sizes)  # If most groups have just this size, the file was multiplied.
        is_unusual = sizes > _TIMES_THE_USUAL * (usual if np.mean(sizes == usual) > 0.5 else 1)
        is_large = sizes > max(MANY_ROWS, _LARGE_SHARE * sizes.sum())
        return ((sizes >= fewest) & (is_unusual | is_large))[groups]

    @cached_property
    def _people(self) -> Array:
        """1 for each row, but 0 for one that repeats an earlier row's exact time or amount too."""
        firsts = np.unique(self.equal, return_index=True)[1]
        places = [n for n, c in enumerate(self._features.header) if c.kind in ("numeric", "date")]
        cells = sparse.csc_matrix(self._features.select(places).values[firsts])
        has_own_value = np.zeros(len(firsts), dtype=bool)
        for place in np.flatnonzero(2 * cells.getnnz(axis=0) > len(firsts)):
            values = np.nan_to_num(cells[:, place].toarray().ravel())
            if 2 * len(np.unique(values)) > len(firsts):
                has_own_value |= values != 0
        return ~has_own_value[self.equal] | np.isin(np.arange(len(self.equal)), firsts)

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

    @property
    def repeats(self) -> Array:
        """As ``same``, but no row repeats another that it equals only by chance."""
        return self.sources if self.main_text is None else self.same

    def count_in(self, other: Table) -> int:
        """How many rows of another table, with the same columns, are copies of these."""
        both = Copies(_stacked(self.table, other)).groups
        return int(np.isin(both[self.table.n_rows :], both[: self.table.n_rows]).sum())

    @cached_property
    def free_texts(self) -> list[int]:
        """The columns of free text, from that with the most words.

        A form's choices are none, and nor is the sender or the link beside a much longer text.
        """
        table = self.table
        free = [n for n in self._text_columns if not self.are_categories(plain_texts(table, n))]
        if len(free) < 2:
            return free
        sizes = {n: sum(len(words_of(text)) for text in {*table.texts(n)}) for n in free}
        longest = sorted(free, key=lambda place: -sizes[place])
        return [place for place in longest if sizes[place] >= _OF_THE_MAIN * sizes[longest[0]]]

    @property
    def main_text(self) -> int | None:
        return next(iter(self.free_texts), None)

    @cached_property
    def _places(self) -> list[int]:
        """Of the columns that are no identifiers."""
        every, left_out = range(len(self.table.header)), set(identifier_columns(self.table))
        return [place for place in every if place not in left_out] or list(every)

    @cached_property
    def _features(self) -> Table:
        return self.table.select(self._places)

    @cached_property
    def _text_columns(self) -> list[int]:
        table = self.table
        return [
            place
            for place in self._places
            if table.header[place].kind == "string" and not repeats_short_values(table.texts(place))
        ]


def plain_texts(table: Table, place: int) -> list[str]:
    """A column's texts without their case and their spaces."""
    return [*map(cache(_plain), table.texts(place))]


def _plain(text: str) -> str:
    return "".join(folded(text).split())


def _wording(plain: str, numbers: Counter[str]) -> str:
    """A text of only a number or a mark keeps it."""
    rest = _NUMBER.sub(lambda found: found[0] if numbers[found[0]] > 1 else "", plain)
    return _PUNCTUATION.sub("", rest) or plain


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
