"""Keeping a sheet's readings in a file, for the next run on that sheet."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from .._archives import ZIP_DAMAGE
from .._errors import warn
from .._files import atomic_write
from ._encoder import SOME_TEXT, SentenceEncoder
from ._kept import kept_for, key_of
from ._reading import Reading

_VERSION = 1
_FEWEST_TEXTS = 500  # Fewer are encoded in about a second.


def save_vectors(encoder: SentenceEncoder, texts: Iterable[str], path: Path) -> bool:
    """Of those texts that the encoder has read. It says whether they were enough for a file."""
    readings = encoder.kept.among(map(key_of, [SOME_TEXT, *texts]))
    if len(readings) < _FEWEST_TEXTS:
        return False
    vectors, tokens = zip(*readings.values(), strict=True)
    with atomic_write(path) as file:
        np.savez(
            file,
            version=_VERSION,
            checksum=encoder.identity.checksum,
            keys=np.array([np.frombuffer(key, np.uint8) for key in readings]),
            vectors=np.array(vectors),
            sizes=np.array([*map(len, tokens)]),
            tokens=np.concatenate(tokens),
        )
    return True


def load_vectors(path: Path) -> None:
    """The encoder that made them will find them, and no other."""
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file) as stored:
            if stored["version"] != _VERSION:
                raise ValueError("it is of a later release")
            tokens = np.split(stored["tokens"], stored["sizes"].cumsum()[:-1])
            rows = zip(stored["keys"], stored["vectors"], tokens, strict=True)
            readings = {key.tobytes(): Reading(*own) for key, *own in rows}
            kept_for(str(stored["checksum"])).add(readings)
    except ZIP_DAMAGE as fault:
        warn(f"{path} cannot be read ({fault}), so the texts are encoded again. Delete it.")
