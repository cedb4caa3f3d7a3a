"""What an encoder's own files say: where its weights are, and what comes before and after them."""

import hashlib
import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from .._errors import InputError
from ._families import n_positions, why_not_built

# How a network is run. A model stores its own, and so keeps its answers.
BUILT = "32-bit"  # The graph that is built from the safetensors.
ROUNDED = "8-bit"  # The same with whole numbers, which is several times faster.
EXPORTED = "onnx"  # The publisher's graph.
START_ONLY = "start"  # The same, on the start of a text, with no prompt and no later layer.

TOKENIZER, MODULES, POOLING = "tokenizer.json", "modules.json", "1_Pooling/config.json"
_GRAPHS, _TENSORS = ("onnx/model.onnx", "model.onnx"), "model.safetensors"
_CONFIG, _OF_SENTENCES = "config.json", "sentence_bert_config.json"
_OF_PROMPTS = "config_sentence_transformers.json"

_POOLINGS = {
    "mean_tokens": "mean",
    "mean_sqrt_len_tokens": "mean_sqrt_len_tokens",
    "cls_token": "cls",
    "max_tokens": "max",
    "lasttoken": "lasttoken",
}
# Rounding can spoil a network, so it is kept for the default encoders' weights, on which CPS's
# accuracy was measured.
_SAFE_TO_ROUND = (
    "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
    "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
)
_DENSE_ACTIVATIONS = "Identity", "Tanh", "ReLU"
_USUAL_LENGTH = 512
_MOST_TOKENS = 8192  # A tokenizer with no limit says 1e30.
_AS_AN_OBJECT = "Give another, or in Python load it with its own library and give that object."

Stamp = tuple[int, ...]
Find = Callable[[str], Path | None]  # From a file's name in the encoder's folder to the file.


class MissingFileError(InputError):
    pass


class Layer(NamedTuple):
    """A module that follows the pooling."""

    kind: str  # "Normalize", or the activation of a Dense layer.
    weights: Path | None = None


@dataclass(frozen=True)
class EncoderFiles:
    reading: str
    tokenizer: Path
    network: Path
    config: Path | None  # Of a network that is built.
    outside: tuple[Path, ...]  # Where a large graph keeps its weights.
    pooling: str
    most_tokens: int
    lowers_case: bool
    prompt: str = ""
    pools_prompt: bool = True
    layers: tuple[Layer, ...] = ()
    most_dimensions: int | None = None

    @property
    def paths(self) -> list[Path]:
        later = (layer.weights for layer in self.layers)
        every = self.tokenizer, self.network, self.config, *self.outside, *later
        return [path for path in every if path]

    def checksum(self) -> str:
        """Of all that decides a text's vector."""
        if self.reading == START_ONLY:
            return self._checksum_of_start_only()
        around = self.lowers_case, self.prompt, self.pools_prompt, self.most_dimensions
        kinds, files = [layer.kind for layer in self.layers], [*map(_file_digest, self.paths)]
        settings = self.reading, self.pooling, self.most_tokens, *around, kinds, files
        return _digest(json.dumps(settings), [])

    def _checksum_of_start_only(self) -> str:
        outside = self.network.with_suffix(".onnx_data")
        paths = [*filter(Path.exists, (self.tokenizer, self.network, outside))]
        return _digest(f"{self.pooling} {self.most_tokens} {self.lowers_case}", paths)


def encoder_files(name: str, find: Find, reading: str = "") -> EncoderFiles:
    """With no ``reading``, the graph is built if it can be.

    The files that may be absent are asked for first. So a download is whole if this returns, and
    an encoder that is refused is refused before its weights are fetched.
    """
    folder = _Folder(name, find, PurePosixPath())
    modules = [] if reading == START_ONLY else _modules(folder)
    first, pooled, *later = modules or [("Transformer", ""), ("Pooling", "1_Pooling")]
    own = folder.inside(first[1])
    pooling, pools_prompt = _pooling(folder.inside(pooled[1]), is_required=bool(modules))
    lowers_case, most_tokens = bool(own.settings(_OF_SENTENCES).get("do_lower_case")), _length(own)
    if reading == START_ONLY:
        pooling = pooling.partition("_")[0]  # Without later layers, the vector's length is lost.
        graph, outside = _graph(own, "")
        start = own.file(TOKENIZER), graph, None, outside, pooling, most_tokens, lowers_case
        return EncoderFiles(reading, *start)
    prompt, most_dimensions = _prompt(folder), folder.settings(_OF_PROMPTS).get("truncate_dim")
    layers = tuple(_layer(kind, folder.inside(path)) for kind, path in later)
    obstacle = why_not_built(config := own.settings(_CONFIG))
    most_tokens = min(most_tokens, n_positions(config) or most_tokens)
    if reading in (BUILT, ROUNDED) or (not reading and not obstacle and own.find(_TENSORS)):
        network, outside = own.file(_TENSORS), ()
        reading = reading or (ROUNDED if _file_digest(network) in _SAFE_TO_ROUND else BUILT)
    else:
        reading, (network, outside) = EXPORTED, _graph(own, obstacle if config else "")
    return EncoderFiles(
        reading=reading,
        tokenizer=own.file(TOKENIZER),
        network=network,
        config=None if reading == EXPORTED else own.file(_CONFIG),
        outside=outside,
        pooling=pooling,
        most_tokens=most_tokens,
        lowers_case=lowers_case,
        prompt=prompt,
        pools_prompt=pools_prompt,
        layers=layers,
        most_dimensions=most_dimensions,
    )


@dataclass(frozen=True)
class _Folder:
    """The encoder's folder, or that of one of its modules."""

    encoder: str
    find_in_encoder: Find
    path: PurePosixPath

    def inside(self, path: str) -> "_Folder":
        return replace(self, path=self.path / path)

    def find(self, name: str) -> Path | None:
        path = self.path / name
        if path.is_absolute() or ".." in path.parts:
            raise self.refusal(f"it names the file {path}, which is outside its folder")
        return self.find_in_encoder(str(path))

    def file(self, name: str) -> Path:
        if found := self.find(name):
            return found
        raise MissingFileError(
            f"{self.encoder} has no {self.path / name}. Give the whole folder of an encoder that "
            "has it."
        )

    def settings(self, name: str, kind: type = dict) -> Any:
        if not (path := self.find(name)):
            return kind()
        try:
            return kind(json.loads(path.read_bytes()))
        except (ValueError, TypeError) as fault:
            raise InputError(f"{path} is damaged ({fault}). Copy or download it again.") from None

    def refusal(self, cause: str) -> InputError:
        return InputError(f"The encoder {self.encoder} cannot be run: {cause}. {_AS_AN_OBJECT}")


def _modules(folder: _Folder) -> list[tuple[str, str]]:
    """Each module's class and folder."""
    entries = [each if isinstance(each, dict) else {} for each in folder.settings(MODULES, list)]
    classes = [str(each.get("type")) for each in entries]
    # Another library's class may do anything, whatever it is called.
    kinds = [c.rpartition(".")[2] if c.startswith("sentence_transformers.") else c for c in classes]
    if "StaticEmbedding" in kinds or folder.settings(_CONFIG).get("model_type") == "model2vec":
        raise folder.refusal("it is a static model, such as model2vec makes, and no transformer")
    is_usual = kinds[:2] == ["Transformer", "Pooling"] and {*kinds[2:]} <= {"Dense", "Normalize"}
    if kinds and not is_usual:
        raise folder.refusal(
            f"its {MODULES} lists {', '.join(kinds)}, and only Dense and Normalize can follow a "
            "Transformer and a Pooling"
        )
    return [(kind, str(each.get("path", ""))) for kind, each in zip(kinds, entries, strict=True)]


def _pooling(module: _Folder, is_required: bool) -> tuple[str, bool]:
    """How tokens are pooled, and whether the prompt's are too. The mean is the default."""
    if is_required:
        module.file(_CONFIG)
    settings = module.settings(_CONFIG)
    flags = [key.removeprefix("pooling_mode_") for key, on in settings.items() if on is True]
    stated = settings.get("pooling_mode", [flag for flag in flags if flag != "include_prompt"])
    modes = [_POOLINGS.get(str(m), m) for m in (stated if isinstance(stated, list) else [stated])]
    if len(modes) > 1 or (modes and modes[0] not in _POOLINGS.values()):
        raise module.refusal(
            f"it pools by {' and '.join(map(str, modes))}, and not by one of the mean, the "
            "maximum, the first token and the last"
        )
    return str(modes[0]) if modes else "mean", bool(settings.get("include_prompt", True))


def _length(network: _Folder) -> int:
    stated = [network.settings(_OF_SENTENCES).get("max_seq_length")]
    if not stated[0]:
        stated = [
            network.settings("tokenizer_config.json").get("model_max_length"),
            network.settings(_CONFIG).get("max_position_embeddings"),
        ]
    usable = (each for each in stated if isinstance(each, int) and 0 < each <= _MOST_TOKENS)
    return min(usable, default=_USUAL_LENGTH)


def _prompt(folder: _Folder) -> str:
    """The one that sentence-transformers puts before a text when it is asked for none."""
    settings = folder.settings(_OF_PROMPTS)
    name, prompts = settings.get("default_prompt_name"), settings.get("prompts")
    if name is None:
        return ""
    if not isinstance(prompts, dict) or not isinstance(prompts.get(str(name)), str):
        raise folder.refusal(f"its {_OF_PROMPTS} lacks its default prompt, {name}")
    return prompts[str(name)]


def _layer(kind: str, module: _Folder) -> Layer:
    if kind == "Normalize":
        return Layer(kind)
    module.file(_CONFIG)
    settings = module.settings(_CONFIG)
    activation = str(settings.get("activation_function", "Tanh")).rpartition(".")[2]
    if activation not in _DENSE_ACTIVATIONS:
        raise module.refusal(f"its layer {module.path} has the activation {activation}")
    ends = {settings.get(f"module_{end}_name") for end in ("input", "output")}
    if settings.get("use_residual") or ends - {None, "sentence_embedding"}:
        raise module.refusal(f"its layer {module.path} is no plain layer on the pooled vector")
    return Layer(activation, module.file(_TENSORS))


def _graph(network: _Folder, obstacle: str) -> tuple[Path, tuple[Path, ...]]:
    """The ONNX file, and the files that it refers to."""
    for name in _GRAPHS:
        if graph := network.find(name):
            beside = network.inside(str(PurePosixPath(name).parent))
            names = _external_files(graph, stamp_of(graph))
            return graph, tuple(map(beside.file, names))
    cause = f"its graph cannot be built, since {obstacle}" if obstacle else f"no {_TENSORS} either"
    raise MissingFileError(f"{network.encoder} has no {_GRAPHS[0]}, and {cause}. {_AS_AN_OBJECT}")


def stamp_of(path: Path) -> Stamp:
    """As part of a cache's key, it has a file that was changed read again."""
    status = path.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


@lru_cache(maxsize=8)
def _external_files(graph: Path, stamp: Stamp) -> list[str]:
    import onnx
    from google.protobuf.message import DecodeError, Message

    def locations(message: Message) -> Iterator[str]:
        if isinstance(message, onnx.TensorProto):
            yield from (each.value for each in message.external_data if each.key == "location")
            return
        for field, value in message.ListFields():
            if field.message_type:
                for part in [value] if isinstance(value, Message) else value:
                    yield from locations(part)

    try:
        return sorted(set(locations(onnx.load(graph, load_external_data=False))))
    except DecodeError as fault:
        raise InputError(f"{graph} is damaged ({fault}). Copy or download it again.") from None


def _file_digest(path: Path) -> str:
    return _remembered_digest(path, stamp_of(path))


@lru_cache(maxsize=32)
def _remembered_digest(path: Path, stamp: Stamp) -> str:
    return _digest("", [path])


def _digest(settings: str, paths: list[Path]) -> str:
    digest = hashlib.sha256(settings.encode())
    for path in paths:
        with path.open("rb") as file:
            while block := file.read(1 << 20):
                digest.update(block)
    return digest.hexdigest()
