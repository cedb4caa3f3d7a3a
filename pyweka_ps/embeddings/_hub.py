"""An encoder's folder: the user's own, or its copy from the Hugging Face Hub."""

import re
import sys
from pathlib import Path

from .._errors import InputError, SetupError
from ._files import SMALL_FILES, TOKENIZER, WEIGHTS, no_onnx
from ._telemetry import turn_telemetry_off

_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")
_SECONDS_TO_CONNECT = 15


def is_hub_name(name: str) -> bool:
    return _HUB_NAME.fullmatch(name) is not None and not Path(name).exists()


def local_folder(name: str, revision: str = "") -> Path | None:
    """Where the encoder already is on this machine. The network is not asked."""
    if not is_hub_name(name):
        folder = Path(name).expanduser()
        return folder.resolve() if folder.is_dir() else None
    turn_telemetry_off()
    from huggingface_hub import try_to_load_from_cache

    for weights in WEIGHTS:
        found = try_to_load_from_cache(name, weights, revision=revision or None)
        if isinstance(found, str):
            folder = Path(found).parents[weights.count("/")]
            return folder if (folder / TOKENIZER).exists() else None
    return None


def downloaded_folder(name: str, revision: str = "") -> Path:
    if not is_hub_name(name):
        raise InputError(
            f"There is no folder '{name}'. Give embeddings as auto, none, an encoder's folder, or "
            "its name on the Hugging Face Hub, such as owner/name."
        )
    turn_telemetry_off()
    from huggingface_hub import hf_hub_download, model_info

    print(f"Downloading the sentence encoder {name} from Hugging Face, once.", file=sys.stderr)
    try:
        info = model_info(name, revision=revision or None, timeout=_SECONDS_TO_CONNECT)
        offered = [file.rfilename for file in info.siblings or ()]
        if not (weights := next((each for each in WEIGHTS if each in offered), None)):
            raise no_onnx(name)
        # The weights come last, so that a folder that has them is complete.
        for file in (*SMALL_FILES, f"{weights}_data", weights):
            if file in offered:
                path = hf_hub_download(name, file, revision=revision or None)
    except InputError:
        raise
    except Exception as fault:  # Its kinds differ between versions of the client.
        reason = next(iter(str(fault).strip().splitlines()), type(fault).__name__).rstrip(".")
        raise SetupError(
            f"The sentence encoder {name} could not be downloaded ({reason})."
        ) from None
    return Path(path).parents[weights.count("/")]
