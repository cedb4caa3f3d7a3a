"""Running a sentence encoder's network, with ONNX Runtime."""

import hashlib
import json
import threading
from collections import OrderedDict
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from .._errors import InputError
from .._progress import progress_bar
from .._table import Array
from .._threads import in_threads
from ._files import EncoderFiles
from ._telemetry import turn_telemetry_off

if TYPE_CHECKING:
    from tokenizers import Encoding

_MOST_KEPT_BYTES = 256 << 20
_MOST_CHARACTERS_PER_TOKEN = 30  # So that a huge text is cut before the tokenizer reads it all.
_TEXTS_FOR_A_BAR = 500


class SentenceEncoder:
    """It keeps the features that it has made, so a text is encoded once in a process.

    Attributes
    ----------
    name : str
        Its name on the hub, or its folder.
    revision : str
        Its commit on the hub, if it came from there.
    """

    def __init__(self, files: EncoderFiles, name: str, revision: str) -> None:
        turn_telemetry_off()
        import onnxruntime

        onnxruntime.disable_telemetry_events()  # Its builds for Windows may ignore the variable.
        self.name, self.revision, self.checksum = name, revision, files.checksum()
        self._files = files
        self._kept: OrderedDict[bytes, Array] = OrderedDict()
        self._kept_bytes, self._lock = 0, threading.Lock()
        self._names = lru_cache(maxsize=4)(self._encode_names)
        options = onnxruntime.SessionOptions()
        # Threads share out the texts instead. A pool of the runtime's would not survive a fork.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 4
        try:
            self._tokenize = _tokenizer(files)
            self._network = onnxruntime.InferenceSession(
                str(files.weights), options, ["CPUExecutionProvider"]
            )
            self._inputs = [each.name for each in self._network.get_inputs()]
            self._output = self._network.get_outputs()[0].name
            self._markers = self._tokenize("").ids  # Those that start and end every text.
            self.width = len(self._encode("a").vector)
        except Exception as fault:  # Neither library has a base class for its errors.
            reason = str(fault).strip().partition("\n")[0]
            raise InputError(
                f"{name} is damaged, or is no sentence encoder ({reason}). Copy or download it "
                "again, or give another."
            ) from None

    def features(self, texts: Sequence[str], names: Sequence[str], jobs: int = 1) -> Array:
        """For each text: its vector, and then two blocks with its likeness to each of the names.

        The vector has length 1, or 0 for an empty text. The first likeness is the cosine of the
        two vectors. The second finds the name's words in the text: it is the mean, over the name's
        tokens, of the highest cosine with any token of the text (Khattab and Zaharia 2020).
        """
        names = tuple(names)
        prefix, encoded_names = _digest(repr(names)), self._names(names)
        keys = [prefix + _digest(text) for text in texts]
        with self._lock:
            found = {key: self._kept[key] for key in keys if key in self._kept}
        new = {key: text for key, text in zip(keys, texts, strict=True) if key not in found}
        made = _mapped(lambda text: encoded_names.beside(self._encode(text)), [*new.values()], jobs)
        found.update(zip(new, made, strict=True))
        self._keep({key: found[key] for key in new})
        return np.array([found[key] for key in keys], dtype=float)

    def _keep(self, made: dict[bytes, Array]) -> None:
        with self._lock:
            for key, features in made.items():
                self._kept_bytes += features.nbytes * (key not in self._kept)
                self._kept[key] = features
            while self._kept_bytes > _MOST_KEPT_BYTES:
                self._kept_bytes -= self._kept.popitem(last=False)[1].nbytes

    def _encode_names(self, names: tuple[str, ...]) -> "_Names":
        encoded = [*map(self._encode, names)]
        none = np.empty((0, self.width), dtype=np.float32)
        return _Names(
            vectors=np.vstack([none, *(each.vector for each in encoded)]),
            tokens=np.vstack([none, *(each.tokens for each in encoded)]),
            sizes=np.array([len(each.tokens) for each in encoded], dtype=int),
        )

    def _encode(self, text: str) -> "_Encoded":
        """One text at a time, since padding it to a batch's length would change its last bits."""
        if not text:
            return _Encoded(np.zeros(self.width, np.float32), np.zeros((1, self.width), np.float32))
        text = text[: _MOST_CHARACTERS_PER_TOKEN * self._files.most_tokens]
        text = text.encode(errors="replace").decode()  # The tokenizer refuses half a character.
        tokens = self._tokenize(text.lower() if self._files.lowers_case else text)
        given = {
            "input_ids": tokens.ids,
            "attention_mask": tokens.attention_mask,
            "token_type_ids": tokens.type_ids,
            "position_ids": range(len(tokens.ids)),
        }
        inputs = {name: np.array([given[name]], dtype=np.int64) for name in self._inputs}
        states = self._network.run([self._output], inputs)[0][0].astype(np.float32)
        if states.ndim == 1:  # The network pools by itself.
            return _Encoded(_unit(states), _unit(states[np.newaxis]))
        is_word = ~np.isin(tokens.ids, self._markers)
        words = states[is_word] if is_word.any() else states
        return _Encoded(_unit(_pooled(states, self._files.pooling)), _unit(words))


class _Encoded(NamedTuple):
    vector: Array
    tokens: Array  # A vector for each.


class _Names(NamedTuple):
    vectors: Array
    tokens: Array  # Those of one name after another's.
    sizes: Array

    def beside(self, text: _Encoded) -> Array:
        cosines, best = self.vectors @ text.vector, (text.tokens @ self.tokens.T).max(axis=0)
        owners = np.repeat(np.arange(len(self.sizes)), self.sizes)
        matches = np.bincount(owners, best, len(self.sizes)) / self.sizes
        return np.concatenate([text.vector, cosines, matches], dtype=np.float32)


def _mapped(work: Callable[[str], Array], texts: list[str], jobs: int) -> list[Array]:
    # One BLAS thread, since its last bits depend on how many there are.
    with threadpool_limits(1), closing(in_threads(work, texts, jobs)) as made:
        if len(texts) < _TEXTS_FOR_A_BAR:
            return list(made)
        results = []
        with progress_bar("Encoding texts") as show:
            for result in made:
                results.append(result)
                show(len(results), len(texts))
        return results


def _digest(text: str) -> bytes:
    return hashlib.sha256(text.encode(errors="replace")).digest()[:16]


def _unit(vectors: Array) -> Array:
    return vectors / np.sqrt(np.square(vectors).sum(axis=-1, keepdims=True)).clip(1e-12)


def _tokenizer(files: EncoderFiles) -> "Callable[[str], Encoding]":
    from tokenizers import Tokenizer

    cut = {
        "max_length": files.most_tokens,
        "strategy": "LongestFirst",
        "direction": "Right",
        "stride": 0,
    }
    settings = json.loads(files.tokenizer.read_bytes()) | {"padding": None, "truncation": cut}
    tokenizer: Any = Tokenizer.from_str(json.dumps(settings))
    # Only version 1 of the library has this step, and other packages hold it at earlier ones.
    return getattr(tokenizer, "compile", lambda: tokenizer)().encode


def _pooled(states: Array, pooling: str) -> Array:
    """``states`` has a row for each token."""
    if pooling in ("cls", "lasttoken"):
        return states[0 if pooling == "cls" else -1]
    return states.max(axis=0) if pooling == "max" else states.mean(axis=0)
