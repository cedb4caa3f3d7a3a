"""A column of text: telling it from categories, and reading it."""

import re
from collections import Counter
from collections.abc import Sequence

from .._errors import warn
from .._table import Array, Column
from ._cells import BLANKS, NOT_AVAILABLE, RawColumn, looked_up, present
from ._parsed_cells import holds_parsed
from ._reading import Reading

_MOST_CATEGORIES = 20  # With more values than this, a column must show that they are categories.
_MOST_UNREPEATED_CATEGORIES = 9
_MOST_WORDS_IN_A_CATEGORY = 3  # On average.
_ROWS_PER_CATEGORY = 4
_LONGEST_CATEGORY = 40
_VALUES_SAMPLED = 2000
_NEARLY_ALL = 0.9

# Scripts that put no space between words are cut at about the length of one.
_HAN_AND_KANA = r"\u3040-\u30ff\u3400-\u9fff"
_THAI_TO_KHMER = r"\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"
_WORD = re.compile(
    rf"[{_HAN_AND_KANA}]{{1,2}}|[{_THAI_TO_KHMER}]{{1,4}}|[^\s{_HAN_AND_KANA}{_THAI_TO_KHMER}]+"
)
_NESTED = re.compile(r"""\[[-+\d.e\s,]*\d[.\s]*\]|\{\s*["'][^"']*["']\s*:.*\}""", re.DOTALL)


class Texts(Reading):
    kind, title = "string", "Text"

    @staticmethod
    def suits(column: RawColumn) -> bool:
        distinct = present(column.cells)
        if all(map(_NESTED.fullmatch, distinct)):
            cure = "leave it out with --ignore" if column.origin.lines else "drop it"
            warn(
                f"{column.place(distinct[0])} is a list of numbers or an object, but is read as "
                f"text. Give each of its values a column, or {cure}."
            )
        return _holds_text(column.cells)

    def apply(self, column: RawColumn) -> tuple[Array, Column]:
        """Each cell's index among the distinct texts. A ? is missing, unless training had it."""
        if parsed := holds_parsed(column, "string") or holds_parsed(column, "nominal"):
            return parsed.values, self.stored._replace(values=parsed.column.values)
        blanks = {""} if "?" in self.stored.values else BLANKS
        texts = tuple(sorted(map(str, set(column.cells) - blanks)))
        codes = looked_up(column.cells, {text: code for code, text in enumerate(texts)})
        return codes, self.stored._replace(values=texts)


def _holds_text(cells: Sequence[str]) -> bool:
    """Whether cells that are neither numbers nor dates are text, and not categories.

    Sentences are text however often they repeat. Shorter values are text if they seldom repeat,
    or if there are many that are put together from the same words.
    """
    counts = Counter(cell for cell in cells if cell.lower() not in NOT_AVAILABLE)
    if not counts:
        return False
    sample = sorted(counts)[:: 1 + len(counts) // _VALUES_SAMPLED]
    words = [words_of(value) for value in sample]
    words_per_value = sum(map(len, words)) / len(sample)
    rows_per_value = counts.total() / len(counts)
    if words_per_value > _MOST_WORDS_IN_A_CATEGORY:
        return True
    if words_per_value >= 2 and rows_per_value < _ROWS_PER_CATEGORY:
        return True
    if rows_per_value == 1:
        return len(counts) > _MOST_UNREPEATED_CATEGORIES
    return len(counts) > _MOST_CATEGORIES and (rows_per_value < 2 or share_words(words))


def words_of(value: str) -> list[str]:
    return [word for word in _WORD.findall(value.lower()) if any(map(str.isalpha, word))]


def share_words(words: Sequence[Sequence[str]]) -> bool:
    """Whether most of these values have a word in common with some others.

    So do iPhone 12, iPhone 13, Galaxy S9 and Galaxy S10. A word that all have tells nothing.
    """
    counts = Counter(word for each in words for word in set(each))
    telling = {word for word, count in counts.items() if 2 < count < _NEARLY_ALL * len(words)}
    return 2 * sum(not telling.isdisjoint(each) for each in words) > len(words)


def repeats_short_values(texts: Sequence[str]) -> bool:
    """Whether a column that is declared as text, such as an ARFF string, holds categories."""
    distinct = set(texts)
    n_words = sum(len(text.split()) for text in distinct)
    return (
        n_words <= _MOST_WORDS_IN_A_CATEGORY * len(distinct)
        and len(texts) >= _ROWS_PER_CATEGORY * len(distinct)
        and max(map(len, distinct)) <= _LONGEST_CATEGORY
        and not _holds_text(texts)
    )
