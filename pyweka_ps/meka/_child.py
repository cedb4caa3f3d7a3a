"""The process that the plugin starts: rows in on stdin, a model or a refusal out on stdout.

It serves one request after another, and ends with MEKA or after a long rest.
"""

import gc
import os
import queue
import struct
import sys
import threading
import warnings
from contextlib import suppress
from typing import Any, BinaryIO

from .._errors import PywekaError, SetupError, show_warning
from .._quick_start import import_scikit_learn
from .._version import __version__
from ._wire import block, decode_settings, read_block

_MODEL = b"PyPS"
_REFUSAL = b"PyER"
_SECONDS_OF_REST = 600  # Its heap does not shrink, so it is not kept for ever.


def main() -> None:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Whatever a learner prints must not reach the reply.
    requests: queue.Queue[tuple[bytes, bytes]] = queue.Queue()
    threading.Thread(target=_listen, args=(requests,), daemon=True).start()
    with suppress(queue.Empty):
        _serve(*requests.get(), replies)
        while True:
            gc.collect()
            _serve(*requests.get(timeout=_SECONDS_OF_REST), replies)
    os._exit(0)


def _listen(requests: queue.Queue[tuple[bytes, bytes]]) -> None:
    with suppress(struct.error, OSError):
        while True:
            requests.put((read_block(sys.stdin.buffer), read_block(sys.stdin.buffer)))
    os._exit(1)  # MEKA's end of the pipe has closed, however MEKA ended.


def _serve(settings: bytes, rows: bytes, replies: BinaryIO) -> None:
    plugin_version = sys.argv[1]
    try:
        if plugin_version != __version__:
            raise SetupError(
                f"The MEKA plugin has version {plugin_version}, but {sys.executable} has pyweka_ps "
                f"{__version__}. Run `pyweka-ps meka install` again, and restart MEKA."
            )
        with warnings.catch_warnings():  # So that each run hears its own.
            warnings.showwarning = show_warning
            replies.write(_MODEL + block(_train(decode_settings(settings), rows)))
    except PywekaError as fault:
        replies.write(_REFUSAL + block(str(fault).encode()))
    replies.flush()


def _train(settings: dict[str, Any], rows: bytes) -> bytes:
    # These take a second to import, and by now a dead parent would be noticed.
    import_scikit_learn()
    from .. import bridge
    from .._table import Table
    from ..data import label_value, split_table
    from ..evaluation import TunedCV
    from ..methods import make_method
    from ..model import java_bytes

    name, n_labels = settings.pop("method"), settings.pop("labels")
    tune, max_k = settings.pop("tune", False), settings.pop("max_k", None)
    method = make_method(name, settings)
    table, weights = bridge.read_packed_table(rows)
    header = list(table.header)
    for index, label in enumerate(header[: max(n_labels, 0)]):
        if len(label.values) == 2 and set(map(label_value, label.values)) != {0, 1}:
            header[index] = label._replace(values=("0", "1"))  # To MEKA, the second value is on.
    data = split_table(
        "MEKA's data", Table(table.values, tuple(header)), weights, max(n_labels, 0), ()
    )
    estimator = TunedCV(method, max_k=max_k, random_state=method.random_state) if tune else method
    model = estimator.fit(data).model_
    return java_bytes(model, data.Y.header)
