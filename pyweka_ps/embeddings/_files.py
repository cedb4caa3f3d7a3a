"""What an encoder's own files say: where its weights are, how it pools, and how much it reads."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .._errors import InputError

WEIGHTS = ("onnx/model.onnx", "model.onnx")
TOKENIZER = "tokenizer.json"
_POOLING, _SENTENCES = "1_Pooling/config.json", "sentence_bert_config.json"
_OF_TOKENIZER, _OF_NETWORK = "tokenizer_config.json", "config.json"
SMALL_FILES = TOKENIZER, _POOLING, _SENTENCES, _OF_TOKENIZER, _OF_NETWORK

_POOLINGS = {
    "mean_tokens": "mean",
    "mean_sqrt_len_tokens": "mean",  # The same, once the vector has length 1.
    "cls_token": "cls",
    "max_tokens": "max",
    "lasttoken": "lasttoken",
}
_USUAL_LENGTH = 512
_MOST_TOKENS = 8192  # A tokenizer with no limit says 1e30.


@dataclass(frozen=True)
class EncoderFiles:
    weights: Path
    tokenizer: Path
    pooling: str
    most_tokens: int
    lowers_case: bool

    @staticmethod
    def of(folder: Path) -> "EncoderFiles":
        weights = next((folder / each for each in WEIGHTS if (folder / each).is_file()), None)
        if weights is None:
            raise no_onnx(folder)
        if not (folder / TOKENIZER).is_file():
            raise InputError(f"{folder} has no {TOKENIZER}. Copy the encoder's whole folder.")
        lowers_case = bool(_settings(folder / _SENTENCES).get("do_lower_case"))
        return EncoderFiles(
            weights, folder / TOKENIZER, _pooling(folder), _most_tokens(folder), lowers_case
        )

    def checksum(self) -> str:
        """Of all that decides a text's vector."""
        digest = hashlib.sha256(f"{self.pooling} {self.most_tokens} {self.lowers_case}".encode())
        outside = self.weights.with_suffix(".onnx_data")  # Where large networks keep weights.
        for path in filter(Path.exists, (self.tokenizer, self.weights, outside)):
            with path.open("rb") as file:
                while block := file.read(1 << 20):
                    digest.update(block)
        return digest.hexdigest()


def no_onnx(encoder: object) -> InputError:
    return InputError(f"{encoder} has no {WEIGHTS[0]}. Give an encoder that is exported to ONNX.")


def _settings(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes())) if path.exists() else {}
    except (ValueError, TypeError) as fault:
        raise InputError(f"{path} is damaged ({fault}). Copy or download it again.") from None


def _pooling(folder: Path) -> str:
    """As in sentence-transformers, an encoder that does not say takes the mean."""
    settings = _settings(folder / _POOLING)
    flags = [key.removeprefix("pooling_mode_") for key, on in settings.items() if on is True]
    modes = [settings["pooling_mode"]] if "pooling_mode" in settings else flags
    modes = [_POOLINGS.get(str(mode), mode) for mode in modes if mode != "include_prompt"]
    if len(modes) > 1 or (modes and modes[0] not in _POOLINGS.values()):
        raise InputError(
            f"{folder / _POOLING} pools by {' and '.join(map(str, modes))}. Give an encoder that "
            "pools by one of the mean, the maximum, the first token and the last."
        )
    return modes[0] if modes else "mean"


def _most_tokens(folder: Path) -> int:
    stated = [_settings(folder / _SENTENCES).get("max_seq_length")]
    if not stated[0]:
        stated = [
            _settings(folder / _OF_TOKENIZER).get("model_max_length"),
            _settings(folder / _OF_NETWORK).get("max_position_embeddings"),
        ]
    usable = (each for each in stated if isinstance(each, int) and 0 < each <= _MOST_TOKENS)
    return min(usable, default=_USUAL_LENGTH)
