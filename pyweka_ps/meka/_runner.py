"""One of MEKA's own classifiers, in a Java process of its own. Runner.java is the other end.

MEKA brings its own Weka, prints freely and may call exit, so it cannot share Python's JVM.
"""

import io
import struct
import subprocess
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from .. import bridge
from .._errors import HeapError, InputError
from .._table import Array, Table
from ._plugin import java_command
from ._release import meka_library
from ._wire import block, read_block


class Description(NamedTuple):
    command: str  # With the full class names and every option.
    takes: set[str]  # Which of "string" and "date" columns.
    releases: list[str]  # Such as meka-1.9.9.


def describe(command: str) -> Description:
    return _describe(command, meka_library())


@cache
def _describe(command: str, library: Path) -> Description:
    reply = io.BytesIO(_ask("describe", command))
    full = read_block(reply).decode()
    takes = {kind for kind, taken in zip(("string", "date"), reply.read(), strict=True) if taken}
    return Description(full, takes, sorted(jar.stem for jar in library.glob("[mw]eka*.jar")))


def train(command: str, table: Table, weights: Array | None, n_labels: int) -> bytes:
    """The serialised classifier. The table's first columns are the labels."""
    return _ask("train", command, _rows(table, weights, n_labels))


def predict(command: str, trained: bytes, table: Table, n_labels: int) -> tuple[Array, Array]:
    """The decisions and the scores."""
    reply = _ask("predict", command, trained, _rows(table, None, n_labels))
    if struct.unpack_from(">i", reply)[0] != n_labels:
        raise InputError(f"MEKA's '{command}' needs one threshold, or {n_labels}. Give so many.")
    rows = np.frombuffer(reply, [("count", ">i4"), ("values", ">f8", (n_labels,))])["values"]
    # A row with no vote at all gets NaN from some, which MEKA takes for off.
    return rows[1:] >= rows[0], np.nan_to_num(rows[1:].astype(float))


def _rows(table: Table, weights: Array | None, n_labels: int) -> bytes:
    return struct.pack(">i", n_labels) + block(bridge.JavaTable(table, weights).packed())


def _ask(task: str, command: str, *request: bytes) -> bytes:
    java = [*java_command(meka_library()), "pywekaps.meka.Runner", task]
    with tempfile.TemporaryFile() as said:
        child = subprocess.Popen(java, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=said)
        assert child.stdin and child.stdout
        try:
            with suppress(BrokenPipeError):  # It has refused the command already.
                child.stdin.writelines([block(command.encode()), *request])
                child.stdin.flush()
            reply = child.stdout.read()
            if child.wait() == 0 and reply:
                return reply
        finally:
            child.kill()
            child.communicate()
        said.seek(0)
        *_, reason = ["It said nothing.", *said.read().decode(errors="replace").splitlines()]
    if "OutOfMemoryError" in reason:
        raise HeapError(f"MEKA's '{command}' ran out of memory. Raise PYWEKA_PS_HEAP, such as 8g.")
    raise InputError(f"MEKA could not run '{command}'. {reason}")
