"""The process that the plugin starts: a request on stdin, and an answer or a refusal on stdout.

It serves one request after another, and ends with MEKA or after a long rest.
"""

import gc
import multiprocessing
import os
import queue
import struct
import sys
import threading
import warnings
from contextlib import suppress
from typing import BinaryIO, NoReturn

from .._errors import PywekaError, SetupError, show_warning
from .._quick_start import import_scikit_learn
from .._version import __version__
from ..bridge.wire import read_block
from ._wire import block

_ANSWER = b"PyPS"
_REFUSAL = b"PyER"
_SECONDS_OF_REST = 600  # Its heap does not shrink, so it is not kept for ever.


def main() -> None:
    source, replies = _take_pipes()
    if sys.argv[1] != __version__:  # Before any request is read, since its form may differ.
        _refuse(replies, _other_version(sys.argv[1]))
        os._exit(0)
    requests: queue.Queue[list[bytes]] = queue.Queue()
    threading.Thread(target=_listen, args=(source, requests), daemon=True).start()
    with suppress(queue.Empty):
        _serve(requests.get(), replies)
        while True:
            _serve(requests.get(timeout=_SECONDS_OF_REST), replies)
    _exit(0)


def _exit(status: int) -> NoReturn:
    """At once, from any thread. An estimator's workers would outlive us, with MEKA's pipes open."""
    for worker in multiprocessing.active_children():
        worker.kill()
    os._exit(status)


def _take_pipes() -> tuple[BinaryIO, BinaryIO]:
    """Moves MEKA's pipes away from the standard streams, which any library may use.

    On Windows a DLL that is loading examines standard input, and would wait for ever behind a
    thread that reads it: SciPy's do (numpy issue 24290).
    """
    source, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return source, replies


def _other_version(plugin_version: str) -> SetupError:
    return SetupError(
        f"The MEKA plugin has version {plugin_version}, but {sys.executable} has pyweka_ps "
        f"{__version__}. Run `pyweka-ps meka install` again, and restart MEKA."
    )


def _listen(source: BinaryIO, requests: queue.Queue[list[bytes]]) -> None:
    with suppress(struct.error, OSError):
        while True:
            (n_blocks,) = struct.unpack(">i", source.read(4))
            requests.put([read_block(source) for _ in range(n_blocks)])
    _exit(1)  # MEKA's end of the pipe has closed, however MEKA ended.


def _serve(request: list[bytes], replies: BinaryIO) -> None:
    # These take a second to import, and by now a dead parent would be noticed.
    import_scikit_learn()
    from ._requests import predict, train

    task, *blocks = request
    try:
        with warnings.catch_warnings():  # So that each run hears its own.
            warnings.showwarning = show_warning
            replies.write(_ANSWER + block(train(*blocks) if task == b"t" else predict(*blocks)))
        replies.flush()
    except (Exception, SystemExit) as fault:  # The user's own code may fail in any way.
        _refuse(replies, fault)
    if task == b"t":
        gc.collect()


def _refuse(replies: BinaryIO, fault: BaseException) -> None:
    said = fault if isinstance(fault, PywekaError) else f"Python stopped with {fault!r}."
    replies.write(_REFUSAL + block(str(said).encode(errors="replace")))
    replies.flush()
