"""Running an encoder's network on one text, with ONNX Runtime."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from .._errors import InputError, warn
from .._files import atomic_write, cache_folder
from .._table import Array
from ._files import ROUNDED, START_ONLY, EncoderFiles, Layer
from ._reading import Reading, unit
from ._telemetry import turn_telemetry_off

_MOST_TOKENS_READ, _FEWEST_PARTS = 1024, 2
_MOST_CHARACTERS_PER_TOKEN = 30  # So that a huge text is cut before the tokenizer reads it all.
_INPUTS = "input_ids", "attention_mask", "token_type_ids", "position_ids"
_POOLED = "sentence_embedding"
_ACTIVATIONS: dict[str, Callable[[Array], Array]] = {
    "Identity": lambda x: x,
    "Tanh": np.tanh,
    "ReLU": lambda x: x.clip(0),
}


class Network:
    """It reads one text at a time, since a batch would change that text's last bits."""

    def __init__(self, files: EncoderFiles, name: str, checksum: str) -> None:
        self._files, self._is_start_only = files, files.reading == START_ONLY
        self._most_parts = max(_MOST_TOKENS_READ // files.most_tokens, _FEWEST_PARTS)
        with _as_damage(name):
            self._tokenize = _tokenizer(files.tokenizer)
            self._layers = [*map(_layer, files.layers)]
            graph = _built(files, checksum) if files.config else files.network
            self._session = _session(graph, is_optimal=bool(files.config))
            # The markers that stand before and after every text.
            marked, bare = self._tokenize("a", True), self._tokenize("a", False)
            start = marked.index(bare[0])
            self._before, self._after = marked[:start], marked[start + len(bare) :]
            self._inputs = [each.name for each in self._session.get_inputs()]
            if unknown := sorted({*self._inputs} - {*_INPUTS}):
                raise InputError(
                    f"The encoder {name} cannot be run: its graph asks for {', '.join(unknown)}, "
                    "which a transformer's does not. Give another."
                )
            self._outputs = self._outputs_to_use()
            self._n_prompt = len(self._ids(files.prompt))
            self._room = files.most_tokens - len(marked) + len(bare) - self._n_prompt
            self.read("a")

    def _outputs_to_use(self) -> list[str]:
        """The tokens' vectors, and then the text's if the graph pools by itself."""
        names = [each.name for each in self._session.get_outputs()]
        if self._is_start_only or _POOLED not in names:
            return names[:1]
        return [*(n for n in names if n in ("token_embeddings", "last_hidden_state")), _POOLED]

    def read(self, text: str) -> Reading:
        """A long text's vector is the mean of its parts', each weighed by its length."""
        ids = self._ids(self._files.prompt + self._shortened(text))
        prompt, words = ids[: self._n_prompt], ids[self._n_prompt :]
        parts = [words[at : at + self._room] for at in range(0, len(words) or 1, self._room)]
        if self._is_start_only:
            return self._read_part(prompt, parts[0])
        if len(parts) == 1:
            return self._read_part(prompt, parts[0]).rounded()
        if len(parts) > self._most_parts:  # Evenly spread, from the text's start to its end.
            starts = np.linspace(0, len(words) - self._room, self._most_parts).astype(int)
            parts = [words[at : at + self._room] for at in starts]
        vectors, tokens = zip(*(self._read_part(prompt, part) for part in parts), strict=True)
        vector = unit(np.array([*map(len, parts)], np.float32) @ np.array(vectors))
        return Reading(vector, np.vstack(tokens)).rounded()

    def _shortened(self, text: str) -> str:
        most = _MOST_CHARACTERS_PER_TOKEN * self._files.most_tokens
        if self._is_start_only:
            return text[:most]
        most *= self._most_parts
        return text if len(text) <= 2 * most else f"{text[:most]} {text[-most:]}"

    def _ids(self, text: str) -> list[int]:
        text = text.encode(errors="replace").decode()  # The tokenizer refuses half a character.
        return self._tokenize(text.lower() if self._files.lowers_case else text, False)

    def _read_part(self, prompt: list[int], words: list[int]) -> Reading:
        ids = np.array([self._before + prompt + words + self._after], dtype=np.int64)
        positions = np.arange(ids.size, dtype=np.int64)[np.newaxis]
        given = dict(zip(_INPUTS, (ids, np.ones_like(ids), 0 * ids, positions), strict=True))
        results = self._session.run(self._outputs, {name: given[name] for name in self._inputs})
        states, vector = (results[at][0].astype(np.float32, copy=False) for at in (0, -1))
        first = len(self._before) + len(prompt)
        if vector.ndim > 1:  # A graph that pools by itself has the later layers too.
            skipped = first if prompt and not self._files.pools_prompt else 0
            vector = _pooled(states[skipped:], self._files.pooling)
            for layer in self._layers:
                vector = layer(vector)
        vector = unit(vector[: self._files.most_dimensions])
        if states.ndim == 1:
            return Reading(vector, vector[np.newaxis])
        markers = self._before + self._after
        of_words = [first + place for place, word in enumerate(words) if word not in markers]
        return Reading(vector, unit(states[of_words] if of_words else states))


@contextmanager
def _as_damage(name: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as fault:  # None of the libraries has a base class for its errors.
        reason = str(fault).strip().partition("\n")[0]
        raise InputError(
            f"{name} is damaged, or is no sentence encoder ({reason}). Copy or download it "
            "again, or give another."
        ) from None


def _built(files: EncoderFiles, checksum: str) -> Path | bytes:
    """The graph, which is built once and then kept in the cache."""
    path = cache_folder() / "encoders" / f"{checksum}.onnx"
    if path.is_file():
        return path
    from ._bert import built_graph

    assert files.config
    graph = built_graph(
        files.network, json.loads(files.config.read_bytes()), files.reading == ROUNDED
    )
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(path) as file:
            file.write(graph)
    except (OSError, InputError):
        warn(
            f"The encoder's graph cannot be kept in {path.parent}, so each run builds it again. "
            "Let PYWEKA_PS_CACHE name a folder that you can write to."
        )
    return graph


def _session(graph: Path | bytes, is_optimal: bool) -> Any:
    turn_telemetry_off()
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # Its builds for Windows may ignore the variable.
    options = onnxruntime.SessionOptions()
    # Threads share out the texts instead. A pool of the runtime's would not survive a fork.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4
    if is_optimal:
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])


def _tokenizer(path: Path) -> Callable[[str, bool], list[int]]:
    """From a text, and whether to add the markers, to all its tokens."""
    from tokenizers import Tokenizer

    loaded: Any = Tokenizer.from_file(str(path))
    if hasattr(loaded, "compile"):  # Version 1. Other packages hold the library at earlier ones.
        loaded.padding = loaded.truncation = None
        loaded = loaded.compile()
    else:
        loaded.no_padding()
        loaded.no_truncation()
    return lambda text, is_marked: loaded.encode(text, add_special_tokens=is_marked).ids


def _pooled(states: Array, pooling: str) -> Array:
    """``states`` has a row for each token."""
    if pooling in ("cls", "lasttoken"):
        return states[0 if pooling == "cls" else -1]
    if pooling == "mean_sqrt_len_tokens":
        return states.sum(axis=0) / len(states) ** 0.5
    return states.max(axis=0) if pooling == "max" else states.mean(axis=0)


def _layer(layer: Layer) -> Callable[[Array], Array]:
    if layer.weights is None:
        return unit
    from safetensors.numpy import load_file

    tensors = {name: each.astype(np.float32) for name, each in load_file(layer.weights).items()}
    weights, biases = tensors["linear.weight"], tensors.get("linear.bias", 0)
    return lambda vector: _ACTIVATIONS[layer.kind](weights @ vector + biases)
