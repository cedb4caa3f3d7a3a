"""The encoder whose files are on this machine."""

import threading
from functools import lru_cache

from ._encoder import Identity, SentenceEncoder
from ._files import Stamp, stamp_of
from ._hub import Found
from ._kept import kept_for
from ._network import Network
from ._reading import Reading


class _FileEncoder(SentenceEncoder):
    def __init__(self, found: Found) -> None:
        files, checksum = found.files, found.files.checksum()
        identity = Identity(found.name, found.revision, checksum, files.reading)
        super().__init__(identity, kept_for(checksum))
        self._files, self._lock = files, threading.Lock()
        self._network: Network | None = None  # Not loaded while every text is kept.

    def _read(self, texts: list[str]) -> list[Reading]:
        with self._lock:
            if self._network is None:
                self._network = Network(self._files, self.identity.name, self.identity.checksum)
        return [*map(self._network.read, texts)]


def encoder_of_files(found: Found) -> SentenceEncoder:
    return _loaded(found, tuple(map(stamp_of, found.files.paths)))


@lru_cache(maxsize=2)
def _loaded(found: Found, stamps: tuple[Stamp, ...]) -> SentenceEncoder:
    return _FileEncoder(found)
