"""Sentences that many texts share, such as a preamble. They would drown a text's own meaning."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

from ._kept import key_of

_SENTENCE = re.compile(r".+?(?:[.!?:।؟]+ |[\u3002\uff01\uff1f]+ ?|$)", re.DOTALL)
_LEAST_SHARE, _FEWEST_TEXTS = 0.2, 5


def boilerplate_of(texts: Sequence[str]) -> tuple[str, ...]:
    """The keys of those sentences."""
    distinct = set(texts)
    counts = Counter(key for text in distinct for key in set(map(_key, _SENTENCE.findall(text))))
    least = max(_LEAST_SHARE * len(distinct), _FEWEST_TEXTS)
    return tuple(sorted(key for key, count in counts.items() if count >= least))


def without_boilerplate(texts: Sequence[str], keys: Collection[str]) -> list[str]:
    """A text that has nothing else stays whole."""
    if not (shared := set(keys)):
        return list(texts)
    own = ("".join(s for s in _SENTENCE.findall(text) if _key(s) not in shared) for text in texts)
    return [rest.strip() or text for rest, text in zip(own, texts, strict=True)]


def _key(sentence: str) -> str:
    """The same for another date or case number."""
    return key_of(re.sub(r"\d+", "0", sentence.strip())).hex()
