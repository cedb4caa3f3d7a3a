"""What an encoder makes of a text."""

from typing import NamedTuple

import numpy as np

from .._table import Array

_LARGEST_BYTE = 127


class Reading(NamedTuple):
    vector: Array  # Of length 1.
    tokens: Array  # A vector for each: of length 1, or rounded.

    def rounded(self) -> "Reading":
        """With its tokens in a byte a number, so that those of many texts can be kept."""
        return Reading(self.vector, in_bytes(self.tokens))

    @property
    def unit_tokens(self) -> Array:
        return unit(self.tokens.astype(np.float32)) if self.tokens.dtype == np.int8 else self.tokens

    @property
    def n_bytes(self) -> int:
        return self.vector.nbytes + self.tokens.nbytes


def unit(vectors: Array) -> Array:
    return vectors / np.sqrt(np.square(vectors).sum(axis=-1, keepdims=True)).clip(1e-12)


def in_bytes(vectors: Array) -> Array:
    """Each row keeps its direction, and loses its length."""
    scales = _LARGEST_BYTE / abs(vectors).max(axis=1, keepdims=True).clip(1e-12)
    return np.rint(vectors * scales).astype(np.int8)
