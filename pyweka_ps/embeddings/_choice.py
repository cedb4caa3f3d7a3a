"""Which encoder the setting ``embeddings`` stands for, in training and for a trained model."""

import os
import sys
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

from .._errors import InputError, SetupError, warn
from ._encoder import SentenceEncoder
from ._files import EncoderFiles
from ._hub import downloaded_folder, is_hub_name, local_folder

DEFAULT_ENCODER = "Xenova/all-MiniLM-L6-v2"
_VARIABLE = "PYWEKA_PS_EMBEDDINGS"
_LIBRARIES = "onnxruntime", "tokenizers", "huggingface_hub"
_INSTALL = 'Install the text extra: pip install ".[text]" in the checkout of pyweka_ps.'
_OPTION = "--embeddings (in Python, embeddings=)"


def _meaning_of_auto() -> str:
    """A name, a folder or "none"."""
    chosen = os.environ.get(_VARIABLE) or (DEFAULT_ENCODER if _has_libraries() else "none")
    return "none" if chosen.lower() == "none" else chosen


def encoder_for_training(setting: str) -> SentenceEncoder | None:
    name = _meaning_of_auto() if setting == "auto" else setting
    if name == "none":
        if setting == "auto" and not os.environ.get(_VARIABLE):
            _name_the_extra()
        return None
    if setting != "auto" or name != DEFAULT_ENCODER:
        return _encoder(name)
    if fault := _fault_of_default():
        warn(f"{fault} Going on with words alone, which is less accurate on few rows.")
        return None
    return _encoder(name)


def encoder_for_model(setting: str, name: str, revision: str, checksum: str) -> SentenceEncoder:
    """The encoder that a model was trained with. ``setting`` may say where that is now.

    A model file cannot make us download anything but the default encoder.
    """
    needs = f"The model needs the sentence encoder {name}"
    if setting == "none":
        raise InputError(f"{needs}, so embeddings cannot be none. Leave that out, or train again.")
    if not _has_libraries():
        raise SetupError(f"{needs}. {_INSTALL}")
    if setting == "auto":
        setting = name if local_folder(name, revision) else os.environ.get(_VARIABLE, name)
        setting = name if setting.lower() == "none" else setting
        if setting == name != DEFAULT_ENCODER and not local_folder(name, revision):
            raise InputError(f"{needs}, which is not here. Give its name or folder as {_OPTION}.")
    encoder = _encoder(setting, revision if setting == name else "")
    if encoder.checksum != checksum:
        raise InputError(
            f"{needs}, with the checksum {checksum[:12]}, but {encoder.name} has "
            f"{encoder.checksum[:12]}. Give the right one as {_OPTION}, or train again."
        )
    return encoder


def _has_libraries() -> bool:
    return all(map(find_spec, _LIBRARIES))


@cache
def _name_the_extra() -> None:
    print(f"Text is learned better with a sentence encoder. {_INSTALL}", file=sys.stderr)


@cache
def _fault_of_default() -> str:
    """Remembered, so that each fold does not wait for the network again."""
    try:
        _folder(DEFAULT_ENCODER, "")
    except SetupError as fault:
        return str(fault)
    return ""


def _folder(name: str, revision: str) -> Path:
    try:
        return local_folder(name, revision) or downloaded_folder(name, revision)
    except SetupError as fault:
        raise SetupError(f"{fault} Check the network, or give its folder as {_OPTION}.") from None


def _encoder(name: str, revision: str = "") -> SentenceEncoder:
    if not _has_libraries():
        raise SetupError(f"The sentence encoder {name} needs more packages. {_INSTALL}")
    folder = _folder(name, revision)
    files = EncoderFiles.of(folder)
    changed = files.weights.stat().st_mtime_ns, files.tokenizer.stat().st_mtime_ns
    # The client names a downloaded folder after its commit.
    origin = (name, folder.name) if is_hub_name(name) else (str(folder), "")
    return _loaded(files, *origin, changed)


@lru_cache(maxsize=2)
def _loaded(
    files: EncoderFiles, name: str, revision: str, changed: tuple[int, int]
) -> SentenceEncoder:
    """``changed`` is part of the key, so that files that were replaced are read again."""
    return SentenceEncoder(files, name, revision)
