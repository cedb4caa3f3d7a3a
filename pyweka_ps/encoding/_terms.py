"""Cutting texts into terms, and counting those."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise

import numpy as np
from scipy import sparse

from .._table import Csr, Table

# Spelled as ranges, since \s and \w differ between Python, Java and versions of Unicode.
_SPACES = r"\x00-\x20\x7f-\xa0\u2028\u2029\u200b\ufeff"
_STANDALONE = (
    r"!-/:-@\[-^`{-~\xa1-\xbf\xd7\xf7\u060c\u061b\u061f\u0964\u0965"  # Punctuation,
    r"\u2010-\u2027\u2030-\u2bff\ufe00-\ufe0f\U0001f000-\U0001faff"  # symbols and emoji,
    r"\u2e00-\u9fff\U00020000-\U0003ffff"  # and scripts that put no space between words.
)
_CHUNK = re.compile(f"[^{_SPACES}]+")
_WORD = re.compile(f"[^{_SPACES}{_STANDALONE}]+|[{_STANDALONE}]")
# Thai, Lao, Tibetan, Burmese and Khmer put no space between words of several signs.
_UNSPACED = r"\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff"
_UNSPACED_RUN = re.compile(f"[{_UNSPACED}]+")
_MARKS = "".join(c for c in map(chr, range(0xE00, 0x1800)) if unicodedata.category(c)[0] == "M")
_LETTERS = f"[^{_SPACES}{_STANDALONE}{_UNSPACED}]+"
# For explanations. It keeps don't whole, and cuts an unspaced script every three letters.
WORD_AS_READ = re.compile(
    f"((?:[{_UNSPACED}][{_MARKS}]*){{1,3}}|{_LETTERS}(?:['\u2019.]{_LETTERS})*|[{_STANDALONE}])"
)
_LETTER_RUNS = range(2, 6)
_LONGEST_WORD = 15


def folded(text: str) -> str:
    """Case and the spelling of accents make no difference."""
    lower = unicodedata.normalize("NFKC", text).lower()
    # Python and Java disagree on where a sigma is final.
    return lower.replace("\N{GREEK SMALL LETTER FINAL SIGMA}", "\N{GREEK SMALL LETTER SIGMA}")


def _words(text: str) -> list[str]:
    """Every three signs of an unspaced script count as a word too.

    They start with a space, as no word does, so a vocabulary that lacks them counts as before.
    """
    runs = _UNSPACED_RUN.findall(text)
    return _WORD.findall(text) + [f" {run[i : i + 3]}" for run in runs for i in range(len(run) - 2)]


def has_unspaced_sentences(texts: Iterable[str]) -> bool:
    return any(len(run) > _LONGEST_WORD for text in texts for run in _UNSPACED_RUN.findall(text))


def _words_and_pairs(text: str) -> list[str]:
    words = _WORD.findall(text)
    return words + [f"{first} {second}" for first, second in pairwise(words)]


def _whole(text: str) -> list[str]:
    return [" ".join(_CHUNK.findall(text))]


def _letter_runs(chunk: str) -> list[str]:
    padded = f" {chunk} "
    return [padded[i : i + size] for size in _LETTER_RUNS for i in range(len(padded) - size + 1)]


def count_terms(texts: Sequence[str], unit: str, places: dict[str, int], grow: bool) -> Csr:
    """How often each folded text has each term. With ``grow``, new terms get new places."""
    if unit == "letters":  # Cut each distinct word only once.
        chunks: dict[str, int] = {}
        in_texts = _counts(map(_CHUNK.findall, texts), chunks, grow=True)
        return (in_texts @ _counts(map(_letter_runs, chunks), places, grow)).sorted_indices()
    cuts: dict[str, Callable[[str], list[str]]] = {
        "words": _words,
        "phrases": _words_and_pairs,
        "value": _whole,
    }
    return _counts(map(cuts[unit], texts), places, grow)


def _counts(rows: Iterable[list[str]], places: dict[str, int], grow: bool) -> Csr:
    found: list[int] = []
    starts = [0]
    for terms in rows:
        if grow:
            found += [places.setdefault(term, len(places)) for term in terms]
        else:
            found += [places[term] for term in terms if term in places]
        starts.append(len(found))
    counts = sparse.csr_matrix((np.ones(len(found)), found, starts), (len(starts) - 1, len(places)))
    counts.sum_duplicates()
    return counts


def texts_of(table: Table, column: int) -> list[str]:
    """Folded; a missing text is empty."""
    return [*map(folded, table.texts(column))]
