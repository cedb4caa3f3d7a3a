"""What any sentence encoder gives CPS: a text's vector, and its likeness to the tags' names."""

from collections.abc import Sequence
from contextlib import closing
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from .._progress import progress_bar
from .._table import Array
from .._threads import in_threads, one_blas_thread
from ._kept import Kept, key_of
from ._reading import Reading

SOME_TEXT = "a"  # Its vector shows how wide they all are.
_TEXTS_FOR_A_BAR = 500


class Identity(NamedTuple):
    """What a model stores to find its encoder again."""

    name: str  # On the hub, or its folder, or an object's class.
    revision: str  # Its commit on the hub, if it came from there.
    checksum: str
    reading: str  # How its network is run.


class SentenceEncoder:
    """It keeps what it has read, so a text is encoded once in a process."""

    _texts_at_once = 16

    def __init__(self, identity: Identity, kept: Kept) -> None:
        self.identity, self.kept = identity, kept
        self._names = lru_cache(maxsize=4)(self._read_names)

    def has_checksum(self, checksum: str) -> bool:
        return checksum == self.identity.checksum

    def _read(self, texts: list[str]) -> list[Reading]:
        raise NotImplementedError

    @cached_property
    def _of_no_text(self) -> Reading:
        (some,) = self._readings([SOME_TEXT])
        return Reading(0 * some.vector, 0 * some.tokens[:1])

    def features(self, texts: Sequence[str], names: Sequence[str], jobs: int = 1) -> Array:
        """For each text: its vector, and then two blocks with its likeness to each of the names.

        The vector has length 1, or 0 for an empty text. The first likeness is the cosine of the
        two vectors. The second finds the name's words in the text: it is the mean, over the name's
        tokens, of the highest cosine with any token of the text (Khattab and Zaharia 2020).
        """
        distinct, step = list(dict.fromkeys(texts)), self._texts_at_once
        batches = [distinct[at : at + step] for at in range(0, len(distinct), step)]
        made: list[Array] = []
        with one_blas_thread(), progress_bar("Encoding texts") as show:
            beside = self._names(tuple(names)).beside
            work = in_threads(lambda some: [*map(beside, self._readings(some))], batches, jobs)
            with closing(work):
                for features in work:
                    made += features
                    if len(distinct) >= _TEXTS_FOR_A_BAR:
                        show(len(made), len(distinct))
        by_text = dict(zip(distinct, made, strict=True))
        return np.array([by_text[text] for text in texts], dtype=float)

    def _readings(self, texts: Sequence[str]) -> list[Reading]:
        keys = {text: key_of(text) for text in texts if text}
        found = self.kept.among(keys.values())
        if new := [text for text, key in keys.items() if key not in found]:
            made = dict(zip(map(keys.__getitem__, new), self._read(new), strict=True))
            self.kept.add(made)
            found |= made
        return [found[keys[text]] if text else self._of_no_text for text in texts]

    def _read_names(self, names: tuple[str, ...]) -> "_Names":
        readings, empty = self._readings(names), self._of_no_text
        return _Names(
            vectors=np.vstack([empty.vector, *(each.vector for each in readings)])[1:],
            tokens=np.vstack([empty.unit_tokens, *(each.unit_tokens for each in readings)])[1:],
            sizes=np.array([len(each.tokens) for each in readings], dtype=int),
        )


class _Names(NamedTuple):
    vectors: Array
    tokens: Array  # Those of one name after another's.
    sizes: Array

    def beside(self, text: Reading) -> Array:
        cosines, best = self.vectors @ text.vector, (text.unit_tokens @ self.tokens.T).max(axis=0)
        owners = np.repeat(np.arange(len(self.sizes)), self.sizes)
        matches = np.bincount(owners, best, len(self.sizes)) / self.sizes
        return np.concatenate([text.vector, cosines, matches], dtype=np.float32)
