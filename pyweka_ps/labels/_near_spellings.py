"""Noticing tags that are probably one tag, spelled in two ways."""

import re
from collections import Counter
from collections.abc import Iterator

from .._errors import listed, warn

_RARER = 3  # A slip is at least so many times rarer than the right spelling.
_SHORTEST_WORD = 5  # Shorter ones often differ by one letter, as sad and bad do.


def warn_of_near_spellings(column: str, counts: Counter[str]) -> None:
    """Such as card and cards, log-in and log in, or refund and refnud."""
    by_stem: dict[str, str] = {}
    pairs = []
    for name, _ in counts.most_common():
        stem = re.sub(r"(?<=[^\W\d_])[\s_-]+(?=[^\W\d_])|(?<=[a-z]{3})s$", "", name.lower())
        if (usual := by_stem.setdefault(stem, name)).lower() != name.lower():
            pairs.append((name, usual))
    pairs += _slips(list(by_stem.values()), counts)
    if pairs:
        said = listed((f"'{rare}' beside '{usual}'" for rare, usual in pairs), 6, quote="")
        warn(
            f"Column '{column}' holds tags that are spelled nearly alike, and count as different: "
            f"{said}. If they are one, spell them alike."
        )


def _slips(names: list[str], counts: Counter[str]) -> Iterator[tuple[str, str]]:
    """``names`` are from the commonest. A slip adds, drops, changes or swaps one letter."""
    common = [name for name in names if counts[name] >= _RARER]
    rare = [name for name in names if common and _RARER * counts[name] <= counts[common[0]]]
    if not rare:
        return
    from rapidfuzz import distance, process

    for name in rare:
        near = process.extract(name, common, scorer=distance.OSA.distance, score_cutoff=1)
        for usual, *_ in near:
            words = set(re.split(r"[\W_]+", name)) ^ set(re.split(r"[\W_]+", usual))
            are_words = all(w.isascii() and w.isalpha() for w in words) and len(words) == 2
            is_long = max(map(len, words), default=0) >= _SHORTEST_WORD
            if are_words and is_long and _RARER * counts[name] <= counts[usual]:
                yield name, usual
