"""Whether texts are in English, in other languages too, or in none."""

import re
import threading
from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache
from string import punctuation
from typing import Any

ENGLISH, OTHER, NO_LANGUAGE = "en", "other", "zxx"
_MOST_TEXTS, _MOST_CHARACTERS = 500, 400
_MOST_POOLED_CHARACTERS = 20_000
_CLOSE_LANGUAGES = 3  # Such as Bosnian, Croatian and Serbian, which share one text's probability.
_LEAST_IN_A_LANGUAGE, _MOST_STRAYS = 0.2, 0.05
_BETWEEN_WORDS = re.compile(r"[\s/_.,;<>-]+")
_WORD = re.compile(r"[A-Za-z']{2,24}|[\x00-\x7f]*[^\x00-\x7f].*")

_lock = threading.Lock()


def language_of(texts: Sequence[str]) -> str:
    """Each text has a vote. Those that are too short to tell are read as one."""
    distinct = sorted({text for text in texts if text})
    sample = distinct[:: len(distinct) // _MOST_TEXTS + 1]
    worded = [words for text in sample if (words := _words_of(text))]
    verdicts = [*map(_verdict, worded)]
    unsure = (text for text, verdict in zip(worded, verdicts, strict=True) if not verdict)
    # Words that are of no one language are mostly names, which the English encoder knows.
    of_the_rest = _verdict(" ".join(unsure)[:_MOST_POOLED_CHARACTERS]) or ENGLISH
    votes = Counter(verdict or of_the_rest for verdict in verdicts)
    in_a_language = votes[ENGLISH] + votes[OTHER]
    if in_a_language <= _LEAST_IN_A_LANGUAGE * len(sample):
        return NO_LANGUAGE
    # One text alone may be a name, or a mistake of the identifier's.
    strays = max(_MOST_STRAYS * in_a_language, min(votes[ENGLISH], 1))
    return OTHER if votes[OTHER] > strays else ENGLISH


def _words_of(text: str) -> str:
    """Its start, without the codes, numbers and formulas that would mislead the identifier."""
    parts = (
        part.strip(punctuation) for part in _BETWEEN_WORDS.split(text[:_MOST_POOLED_CHARACTERS])
    )
    return " ".join(filter(_WORD.fullmatch, parts))[:_MOST_CHARACTERS]


@lru_cache(maxsize=4 * _MOST_TEXTS)
def _verdict(text: str) -> str:
    """Or nothing, if it is unsure."""
    likeliest = dict(_identifier().rank(text.lower())[:_CLOSE_LANGUAGES])
    if likeliest.pop(NO_LANGUAGE, 0) > 0.5:
        return NO_LANGUAGE
    if sum(likeliest.values()) <= 0.5:
        return ""
    return ENGLISH if likeliest.get(ENGLISH, 0) > 0.05 else OTHER


def load_identifier_meanwhile() -> None:
    """Unpacking its tables takes half a second, in which Python is free for other work."""
    threading.Thread(target=_identifier, daemon=True).start()


def _identifier() -> Any:
    with _lock:
        return _loaded_identifier()


@cache
def _loaded_identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
