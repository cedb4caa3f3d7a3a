"""Where downloads live, and writing that leaves the old file whole on failure."""

import os
import secrets
import shutil
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import product
from pathlib import Path
from typing import BinaryIO

from ._errors import InputError

PathLike = str | os.PathLike[str]

_files: ContextVar[tuple[list[PathLike], list[PathLike]] | None] = ContextVar("files", default=None)


def cache_folder() -> Path:
    if chosen := os.environ.get("PYWEKA_PS_CACHE"):
        return Path(chosen)
    import pooch

    return Path(pooch.os_cache("pyweka_ps"))


@contextmanager
def guarding_inputs() -> Iterator[None]:
    """In here no file is both read and written, whichever is asked for first."""
    token = _files.set(_files.get() or ([], []))
    try:
        yield
    finally:
        _files.reset(token)


def note_input(path: PathLike) -> None:
    """Every reader of a user's file calls this."""
    inputs, outputs = _files.get() or ([], [])
    inputs.append(path)
    _keep_apart([path], outputs)


def check_output(path: PathLike | None) -> None:
    """Refuse a hopeless target now, before the work whose result it would lose."""
    if path is None:
        return
    target = Path(path)
    if target.is_dir() or os.fspath(path).endswith(("/", os.sep, "/.")):
        raise InputError(f"Cannot write {path}: it is a folder. Name a file.")
    if not target.parent.is_dir():
        raise InputError(f"Cannot write {path}: there is no folder {target.parent}. Create it.")
    if not os.access(target if target.exists() else target.parent, os.W_OK):
        raise InputError(f"Cannot write {path}: permission denied. Choose another place.")
    if target.is_file():
        try:
            target.open("r+b").close()  # Windows locks a file that Excel has open.
        except PermissionError:
            raise InputError(
                f"Cannot write {path}: another program has it open. Close it."
            ) from None
    inputs, outputs = _files.get() or ([], [])
    outputs.append(path)
    _keep_apart(inputs, [path])


def _keep_apart(inputs: list[PathLike], outputs: list[PathLike]) -> None:
    for output, source in product(outputs, inputs):
        if Path(output).is_file() and Path(source).exists() and Path(output).samefile(source):
            raise InputError(f"Cannot write {output}: it is an input too. Choose another name.")


@contextmanager
def atomic_write(path: PathLike) -> Iterator[BinaryIO]:
    check_output(path)
    if Path(path).exists() and not Path(path).is_file():  # A pipe or a device cannot be replaced.
        with Path(path).open("wb") as stream:
            yield stream
        return
    target = Path(path).resolve()
    partial = target.with_name(f".{secrets.token_hex(6)}.partial")
    try:
        with _removed_if_terminated(partial), partial.open("xb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        if target.exists():
            shutil.copymode(target, partial)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def _removed_if_terminated(path: Path) -> Iterator[None]:
    """SIGTERM ends Python with no clean-up. A program's own handler is left in place."""

    def terminate(number: int, _: object) -> None:
        path.unlink(missing_ok=True)
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGTERM) != signal.SIG_DFL:
        yield
        return
    signal.signal(signal.SIGTERM, terminate)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)


def write_text(path: PathLike, text: str) -> None:
    with atomic_write(path) as stream:
        stream.write(text.encode())
