"""A user's own encoder: any object that has ``encode``."""

import re
import threading
import weakref
from typing import Any

import numpy as np

from .._errors import InputError
from .._settings import Encodes
from .._table import Array
from ._encoder import Identity, SentenceEncoder
from ._kept import Kept
from ._reading import Reading, in_bytes, unit

OBJECT = "object"  # As a reading.
# An object's weights are out of reach, so its vector for this text stands for a checksum.
_PROBE = "On 3 May the parcel came late and broken, but the driver was kind. ¿Y el reembolso? 谢谢"
_LEAST_COSINE = 0.999  # Another device, or half precision, moves a vector by less.
_WORD, _MOST_WORDS = re.compile(r"[^\s.,;:!?()\"]+"), 256

_kept: dict[tuple[int, str], Kept] = {}  # By an object's id and checksum, while it lives.
_lock = threading.Lock()  # An object need not be safe for threads.


class ObjectEncoder(SentenceEncoder):
    _texts_at_once = 1024

    def __init__(self, given: Encodes) -> None:
        self._given, self._name = given, type(given).__name__
        self._probe = in_bytes(self._vectors([_PROBE]))[0]
        key = id(given), self._probe.tobytes().hex()
        if key not in _kept and type(given).__weakrefoffset__:
            _kept[key] = Kept()
            weakref.finalize(given, _kept.pop, key, None)
        super().__init__(Identity(self._name, "", key[1], OBJECT), _kept.get(key) or Kept())

    def has_checksum(self, checksum: str) -> bool:
        if checksum == self.identity.checksum or len(checksum) != len(self.identity.checksum):
            return checksum == self.identity.checksum
        other = np.frombuffer(bytes.fromhex(checksum), np.int8)
        return bool(unit(1.0 * other) @ unit(1.0 * self._probe) >= _LEAST_COSINE)

    def _read(self, texts: list[str]) -> list[Reading]:
        """An object gives no vectors of tokens, so those of the words by themselves stand in."""
        words = [list(dict.fromkeys(_WORD.findall(text.lower())))[:_MOST_WORDS] for text in texts]
        # A text of one word is its own token, which also ends the recursion.
        words = [[] if own == [text] else own for text, own in zip(texts, words, strict=True)]
        distinct = list({word: None for own in words for word in own})
        of_word = dict(zip(distinct, self._readings(distinct), strict=True))
        return [
            Reading(vector, np.array([of_word[w].vector for w in own] or [vector])).rounded()
            for vector, own in zip(self._vectors(texts), words, strict=True)
        ]

    def _vectors(self, texts: list[str]) -> Array:
        with _lock:
            answer: Any = self._given.encode(texts)
        wanted = f"{self._name}.encode must give a row of finite numbers for each text of a list"
        try:
            vectors = np.array(answer, dtype=np.float32)
        except (TypeError, ValueError) as fault:
            raise InputError(f"{wanted}, but gave a {type(answer).__name__} ({fault}).") from None
        if vectors.ndim != 2 or len(vectors) != len(texts) or not vectors.size:
            raise InputError(f"{wanted}, but gave the shape {vectors.shape} for {len(texts)}.")
        if not np.isfinite(vectors).all():
            raise InputError(f"{wanted}, but gave NaN or infinity.")
        return unit(vectors)
