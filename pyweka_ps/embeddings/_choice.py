"""Which encoder the setting ``embeddings`` stands for, in training and for a trained model."""

import os
import sys
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec

from .._errors import InputError, SetupError, warn
from .._settings import Encodes
from ._encoder import Identity, SentenceEncoder
from ._hub import Found, downloaded, on_this_machine
from ._language import ENGLISH, NO_LANGUAGE, OTHER, language_of, load_identifier_meanwhile
from ._of_files import encoder_of_files
from ._of_object import OBJECT, ObjectEncoder

ENGLISH_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# A model file cannot make us download any other. Earlier releases trained with the last.
_DEFAULTS = ENGLISH_ENCODER, MULTILINGUAL_ENCODER, "Xenova/all-MiniLM-L6-v2"
_BY_LANGUAGE = {
    ENGLISH: (ENGLISH_ENCODER, "The texts are in English"),
    OTHER: (MULTILINGUAL_ENCODER, "Some or all texts are not in English"),
}
_VARIABLE = "PYWEKA_PS_EMBEDDINGS"
_LIBRARIES = "onnxruntime", "onnx", "safetensors", "tokenizers", "huggingface_hub", "py3langid"
_INSTALL = 'Install the text extra: pip install ".[text]" in the checkout of pyweka_ps.'
_OPTION = "--embeddings (in Python, embeddings=)"


def is_chosen_by_texts(setting: str | Encodes) -> bool:
    return _meaning_of(setting) == "auto"


def prepare_to_choose(setting: str) -> None:
    """For a command that will soon train on texts."""
    if is_chosen_by_texts(setting) and _has_libraries():
        load_identifier_meanwhile()


def _meaning_of(setting: str | Encodes) -> str | Encodes:
    if not isinstance(setting, str) or setting != "auto":
        return setting
    chosen = os.environ.get(_VARIABLE) or "auto"
    return chosen.lower() if chosen.lower() in ("auto", "none") else chosen


def encoder_for_training(
    setting: str | Encodes, texts: Sequence[str] = ()
) -> SentenceEncoder | None:
    """Only "auto" looks at the texts."""
    setting = _meaning_of(setting)
    if not isinstance(setting, str):
        return ObjectEncoder(setting)
    if setting != "auto":
        return None if setting == "none" else encoder_of_files(_found(setting))
    if not _has_libraries():
        say_once(f"Text is learned better with a sentence encoder. {_INSTALL}")
        return None
    if (language := language_of(texts)) == NO_LANGUAGE:
        say_once("The texts are in no human language, so CPS uses no sentence encoder.")
        return None
    name, reason = _BY_LANGUAGE[language]
    say_once(f"{reason}, so CPS reads them with {name}.")
    if fault := _fault_of_default(name):
        warn(f"{fault} Going on with words alone, which is less accurate on few rows.")
        return None
    return encoder_of_files(_found(name))


def encoder_for_model(setting: str | Encodes, own: Identity) -> SentenceEncoder:
    """The encoder that a model was trained with. ``setting`` may say where that is now."""
    needs = f"The model needs the sentence encoder {own.name}"
    if (own.reading == OBJECT) == isinstance(setting, str):
        cure = "that object, in Python" if own.reading == OBJECT else "its name or its folder"
        raise InputError(f"{needs}. Give load_model or the estimator embeddings= with {cure}.")
    if not isinstance(setting, str):
        encoder: SentenceEncoder = ObjectEncoder(setting)
    elif setting == "none":
        raise InputError(f"{needs}, so embeddings cannot be none. Leave that out, or train again.")
    elif not _has_libraries():
        raise SetupError(f"{needs}. {_INSTALL}")
    else:
        name = _whereabouts(own, needs) if setting == "auto" else setting
        found = _found(name, own.revision if name == own.name else "", own.reading)
        encoder = encoder_of_files(found)
    if not encoder.has_checksum(own.checksum):
        other = encoder.identity
        raise InputError(
            f"{needs}, with the checksum {own.checksum[:12]}, but {other.name} has "
            f"{other.checksum[:12]}. Give the right one as {_OPTION}, or train again."
        )
    return encoder


def _whereabouts(own: Identity, needs: str) -> str:
    if on_this_machine(own.name, own.revision, own.reading):
        return own.name
    if (chosen := str(_meaning_of("auto"))) not in ("auto", "none"):
        return chosen
    if own.name not in _DEFAULTS:
        raise InputError(f"{needs}, which is not here. Give its name or folder as {_OPTION}.")
    return own.name


def _has_libraries() -> bool:
    return all(map(find_spec, _LIBRARIES))


@cache
def say_once(line: str) -> None:
    print(line, file=sys.stderr)


@cache
def _fault_of_default(name: str) -> str:
    """Remembered, so that each fold does not wait for the network again."""
    try:
        _found(name)
    except SetupError as fault:
        return str(fault)
    return ""


def _found(name: str, revision: str = "", reading: str = "") -> Found:
    if not _has_libraries():
        raise SetupError(f"The sentence encoder {name} needs more packages. {_INSTALL}")
    try:
        return on_this_machine(name, revision, reading) or downloaded(name, revision, reading)
    except SetupError as fault:
        raise SetupError(f"{fault} Check the network, or give its folder as {_OPTION}.") from None
