"""The texts that an encoder has read, so that it need not read them again."""

import hashlib
import threading
from collections import OrderedDict
from collections.abc import Iterable, Mapping
from functools import lru_cache

from ._reading import Reading

_MOST_BYTES = 512 << 20


class Kept:
    """Readings by their texts' keys. Those that were used longest ago make room."""

    def __init__(self) -> None:
        self._readings: OrderedDict[bytes, Reading] = OrderedDict()
        self._n_bytes, self._lock = 0, threading.Lock()

    def among(self, keys: Iterable[bytes]) -> dict[bytes, Reading]:
        with self._lock:
            found = {key: self._readings[key] for key in keys if key in self._readings}
            for key in found:
                self._readings.move_to_end(key)
        return found

    def add(self, readings: Mapping[bytes, Reading]) -> None:
        with self._lock:
            for key, reading in readings.items():
                self._n_bytes += reading.n_bytes * (key not in self._readings)
                self._readings[key] = reading
            while self._n_bytes > _MOST_BYTES:
                self._n_bytes -= self._readings.popitem(last=False)[1].n_bytes


@lru_cache(maxsize=3)
def kept_for(checksum: str) -> Kept:
    return Kept()


def key_of(text: str) -> bytes:
    return hashlib.sha256(text.encode(errors="replace")).digest()[:16]
