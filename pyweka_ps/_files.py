"""Where downloads live, and writing that leaves the old file whole on failure."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from ._errors import InputError

PathLike = str | os.PathLike[str]


def cache_folder() -> Path:
    if chosen := os.environ.get("PYWEKA_PS_CACHE"):
        return Path(chosen)
    import pooch

    return Path(pooch.os_cache("pyweka_ps"))


def check_writable(path: PathLike) -> None:
    """Refuse a hopeless target now, before the work whose result it would lose."""
    target = Path(path)
    if target.is_dir():
        raise InputError(f"Cannot write {path}: it is a folder. Name a file.")
    if not target.parent.is_dir():
        raise InputError(f"Cannot write {path}: there is no folder {target.parent}. Create it.")
    if not os.access(target if target.exists() else target.parent, os.W_OK):
        raise InputError(f"Cannot write {path}: permission denied. Choose another place.")


def check_output(output: PathLike | None, *inputs: str | None) -> None:
    """As check_writable, and never over one of a command's own inputs."""
    if output is None:
        return
    check_writable(output)
    for source in filter(None, inputs):
        if Path(output).is_file() and Path(source).exists() and Path(output).samefile(source):
            raise InputError(f"Cannot write {output}: it is an input too. Choose another name.")


@contextmanager
def atomic_write(path: PathLike) -> Iterator[BinaryIO]:
    check_writable(path)
    if Path(path).exists() and not Path(path).is_file():  # A pipe or a device cannot be replaced.
        with Path(path).open("wb") as stream:
            yield stream
        return
    target = Path(path).resolve()
    partial = target.with_name(f".{secrets.token_hex(6)}.partial")
    try:
        with partial.open("xb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        if target.exists():
            shutil.copymode(target, partial)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def write_text(path: PathLike, text: str) -> None:
    with atomic_write(path) as stream:
        stream.write(text.encode())
