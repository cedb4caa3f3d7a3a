"""One of MEKA's own classifiers, in a Java process of its own. Runner.java is the other end.

MEKA brings its own Weka, prints freely and may call exit, so it cannot share Python's JVM.
"""

import io
import struct
import threading
import weakref
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from .._errors import InputError
from .._table import Array, Table
from ..bridge import wire
from ._process import MekaProcess
from ._release import meka_library
from ._wire import rows_bytes


class Description(NamedTuple):
    command: str  # With the full class names and every option.
    threshold: str
    takes: set[str]  # Which of "string" and "date" columns.
    releases: list[str]  # Such as meka-1.9.9.


def _start(command: str) -> MekaProcess:
    return MekaProcess("pywekaps.meka.Runner", f"MEKA could not run '{command}'.")


def describe(command: str) -> Description:
    return _describe(command, meka_library())


@cache
def _describe(command: str, library: Path) -> Description:
    with _start(command) as process:
        reply = io.BytesIO(process.ask(wire.text("describe"), wire.text(command)))
    full, threshold = wire.read_text(reply), wire.read_text(reply)
    takes = {kind for kind, taken in zip(("string", "date"), reply.read(), strict=True) if taken}
    releases = sorted(jar.stem for jar in library.glob("[mw]eka*.jar"))
    return Description(full, threshold, takes, releases)


class TrainedInMeka:
    """A trained classifier, which stays in the process that trained it.

    So that many models do not need as many processes, one that could be serialised gives up its
    process when another model is used, and starts a new one when it is next asked.
    """

    _last_used: "weakref.ref[TrainedInMeka] | None" = None

    def __init__(self, command: str, serialised: bytes | None) -> None:
        self.command, self.serialised = command, serialised
        self._process: MekaProcess | None = None
        self._lock = threading.Lock()

    @staticmethod
    def train(command: str, table: Table, weights: Array | None, n_labels: int) -> "TrainedInMeka":
        """The table's first columns are the labels."""
        trained = TrainedInMeka(command, None)
        trained._take_turn()
        trained._process = _start(command)
        rows = rows_bytes(table, weights, n_labels)
        try:
            reply = trained._process.ask(wire.text("train"), wire.text(command), rows)
        except InputError:
            trained._process.close()
            raise
        trained.serialised = reply if wire.read_block(io.BytesIO(reply)) else None
        return trained

    def predict(self, table: Table, n_labels: int) -> tuple[Array, Array]:
        """The decisions and the scores."""
        self._take_turn()
        with self._lock:
            reply = io.BytesIO(
                self._running().ask(wire.text("predict"), rows_bytes(table, None, n_labels))
            )
        chosen = np.frombuffer(reply.read(table.n_rows * n_labels), bool).reshape(-1, n_labels)
        scores = wire.read_array(reply, np.float64).reshape(-1, n_labels)
        (most,) = struct.unpack(">d", reply.read())
        shares = scores / (most if np.isfinite(most) else 1 + scores)
        # A row with no vote at all gets NaN from some, which MEKA takes for off.
        return chosen, np.nan_to_num(shares).clip(0, 1)

    def text(self) -> str:
        """The model, as MEKA prints it."""
        self._take_turn()
        with self._lock:
            return wire.read_text(io.BytesIO(self._running().ask(wire.text("print")))).strip()

    def _running(self) -> MekaProcess:
        if self._process is None or not self._process.is_alive():
            if self.serialised is None:
                raise InputError(
                    f"MEKA's '{self.command}' cannot be serialised, and the process that held it "
                    "has ended. Fit it again."
                )
            self._process = None
            process = _start(self.command)
            process.ask(wire.text("load"), wire.text(self.command), self.serialised)
            self._process = process
        return self._process

    def _take_turn(self) -> None:
        last = TrainedInMeka._last_used and TrainedInMeka._last_used()
        TrainedInMeka._last_used = weakref.ref(self)
        if last and last is not self and last.serialised and last._lock.acquire(blocking=False):
            last._process = None  # A process ends when nothing refers to it.
            last._lock.release()
