"""The process that the plugin starts: rows in on stdin, a model or a refusal out on stdout."""

import os
import sys
import threading
import warnings
from typing import Any

from .._errors import PywekaError, SetupError, show_warning
from .._version import __version__
from ._wire import block, decode_settings, read_block

_MODEL = b"PyPS"
_REFUSAL = b"PyER"
_FIRST_PLUGIN = "0.1.0"  # Its jar stays in MEKA after an upgrade, and reads only format 1.


def main() -> None:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Whatever a learner prints must not reach the reply.
    warnings.showwarning = show_warning
    try:
        replies.write(_MODEL + block(_serve(plugin_version=sys.argv[1])))
    except PywekaError as fault:
        replies.write(_REFUSAL + block(str(fault).encode()))
    replies.close()
    os._exit(0)


def _serve(plugin_version: str) -> bytes:
    if plugin_version not in (__version__, _FIRST_PLUGIN):
        raise SetupError(
            f"The MEKA plugin has version {plugin_version}, but {sys.executable} has pyweka_ps "
            f"{__version__}. Run `pyweka-ps meka install` again, and restart MEKA."
        )
    settings, rows = read_block(sys.stdin.buffer), read_block(sys.stdin.buffer)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    return _train(decode_settings(settings), rows, plugin_version)


def _end_with_parent() -> None:
    os.read(0, 1)  # Returns when MEKA's end of the pipe closes, however MEKA ended.
    os._exit(1)


def _train(settings: dict[str, Any], rows: bytes, plugin_version: str) -> bytes:
    # These take a second to import, and by now a dead parent would be noticed.
    from .. import bridge
    from .._table import Table
    from ..data import label_value, split_table
    from ..evaluation import TunedCV
    from ..methods import make_method
    from ..model import describe, first_java_bytes, java_bytes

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
    if plugin_version == _FIRST_PLUGIN:
        return first_java_bytes(model, data.Y.header, describe(model))
    return java_bytes(model, data.Y.header)
