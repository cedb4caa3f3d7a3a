"""An encoder's files: in the user's own folder, or in its copy from the Hugging Face Hub."""

import re
import sys
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from .._errors import InputError, SetupError
from ._files import MODULES, POOLING, EncoderFiles, MissingFileError, encoder_files
from ._telemetry import turn_telemetry_off

_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")
_SECONDS_TO_CONNECT = 15


class Found(NamedTuple):
    files: EncoderFiles
    name: str  # On the hub, or its folder.
    revision: str = ""  # Its commit on the hub.


def is_hub_name(name: str) -> bool:
    return _HUB_NAME.fullmatch(name) is not None and not Path(name).exists()


def on_this_machine(name: str, revision: str = "", reading: str = "") -> Found | None:
    """The network is not asked."""
    if is_hub_name(name):
        return _in_cache(name, revision, reading)
    if not (folder := Path(name).expanduser().resolve()).is_dir():
        return None

    def find(file: str) -> Path | None:
        return folder / file if (folder / file).is_file() else None

    return Found(encoder_files(str(folder), find, reading), str(folder))


def _in_cache(name: str, revision: str, reading: str) -> Found | None:
    turn_telemetry_off()
    from huggingface_hub import try_to_load_from_cache

    def find(file: str) -> Path | None:
        found = try_to_load_from_cache(name, file, revision=revision or None)
        return Path(found) if isinstance(found, str) else None

    if not reading and find(POOLING) and not find(MODULES):  # Its later layers may be missing too.
        return None
    with suppress(MissingFileError):  # A part of a download is as good as none.
        return _of_hub(encoder_files(name, find, reading), name)
    return None


def downloaded(name: str, revision: str = "", reading: str = "") -> Found:
    if not is_hub_name(name):
        raise InputError(
            f"There is no folder '{name}'. Give embeddings as auto, none, an encoder's folder, or "
            "its name on the Hugging Face Hub, such as owner/name."
        )
    turn_telemetry_off()
    from huggingface_hub import hf_hub_download, model_info

    def find(file: str) -> Path | None:
        if file not in offered:
            return None
        return Path(hf_hub_download(name, file, revision=revision or None))

    print(f"Downloading the sentence encoder {name} from Hugging Face, once.", file=sys.stderr)
    try:
        info = model_info(name, revision=revision or None, timeout=_SECONDS_TO_CONNECT)
        offered = {file.rfilename for file in info.siblings or ()}
        return _of_hub(encoder_files(name, find, reading), name)
    except InputError:
        raise
    except Exception as fault:  # Its kinds differ between versions of the client.
        reason = next(iter(str(fault).strip().splitlines()), type(fault).__name__).rstrip(".")
        raise SetupError(
            f"The sentence encoder {name} could not be downloaded ({reason})."
        ) from None


def _of_hub(files: EncoderFiles, name: str) -> Found:
    """The client keeps a download in snapshots/COMMIT."""
    folders = files.tokenizer.parents
    return Found(files, name, next(f.name for f in folders if f.parent.name == "snapshots"))
