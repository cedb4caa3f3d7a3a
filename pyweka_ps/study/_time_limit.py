"""Running folds in a process of their own, since only a process can be stopped at any point."""

import math
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import time
import warnings
from contextlib import suppress
from typing import IO

import psutil
import sklearn

from .._errors import PywekaWarning, warn
from ..evaluation import Folds
from ._cells import Cell, Record, asked_for, packed, run_cell

_SERVE = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
_SECONDS_BETWEEN_LOOKS = 0.5


class LimitedRunner:
    """Its process serves one fold after another, so Java warms up only once."""

    def __init__(self, time_limit: float | None) -> None:
        self._time_limit = time_limit
        self._process: subprocess.Popen[bytes] | None = None
        self._replies: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._family: set[psutil.Process] = set()  # After a crash, its children cannot be found.

    def run(self, cell: Cell, folds: Folds, n_jobs: int) -> Record:
        """What ``run_cell`` gives, or else the limit that the fold was ``unfinished_after``.

        Under a limit, a fold that runs ``out_of_memory`` is unfinished too.
        """
        if self._time_limit is None:
            return run_cell(cell, folds, n_jobs)
        try:
            request = pickle.dumps((packed(cell), folds, n_jobs, sklearn.get_config()))
        except (pickle.PicklingError, TypeError) as fault:
            return {"error": f"time_limit needs a method that can be pickled: {fault}"}
        process = self._process or self._start()
        assert process.stdin
        with suppress(OSError):  # It has died, as its reply will show. Windows says EINVAL.
            _send(request, process.stdin)
        try:
            # The first reply says that it is ready, and starts the fold's time.
            reply = self._reply(process, math.inf) and self._reply(process, self._time_limit)
        except TimeoutError:
            self.close()
            return {"unfinished_after": self._time_limit}
        if reply is None:
            self.close()
            return {"error": f"its process ended with status {process.returncode}."}
        record, warned = pickle.loads(reply)
        for message in warned:
            warn(message)
        if record.get("out_of_memory"):
            self.close()
            return {"unfinished_after": self._time_limit, "out_of_memory": True}
        return record

    def _reply(self, process: "subprocess.Popen[bytes]", seconds: float) -> bytes | None:
        """None if the process has ended."""
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0:
            with suppress(queue.Empty):
                return self._replies.get(timeout=min(left, _SECONDS_BETWEEN_LOOKS))
            if process.poll() is not None:  # Its forked workers may hold the pipe open.
                return None
            self._family.update(_family_of(process.pid))
        raise TimeoutError

    def _start(self) -> "subprocess.Popen[bytes]":
        command = [sys.executable, "-u", "-c", _SERVE, *map(str, sys.path)]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._replies = queue.SimpleQueue()
        arguments = self._process.stdout, self._replies
        threading.Thread(target=_receive, args=arguments, daemon=True).start()
        return self._process

    def close(self) -> None:
        if process := self._process:
            self._process = None
            living = _family_of(process.pid) if process.poll() is None else []
            _kill([*living, *self._family])
            self._family.clear()
            process.wait()
            assert process.stdin
            with suppress(OSError):
                process.stdin.close()


def _send(message: bytes, stream: IO[bytes]) -> None:
    pickle.dump(message, stream)
    stream.flush()


def _receive(stream: IO[bytes], messages: "queue.SimpleQueue[bytes | None]") -> None:
    """None follows the last message."""
    with stream, suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            messages.put(pickle.load(stream))
    messages.put(None)


def _family_of(pid: int) -> list[psutil.Process]:
    """Its children, such as MEKA and an estimator's workers, and lastly itself."""
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(pid)
        return [*parent.children(recursive=True), parent]
    return []


def _kill(processes: list[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()


def serve() -> None:
    """The other process. It ends when the study does, even in the middle of a fold."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # A method may read and print, so the pipes move out of its way.
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    requests: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()

    def listen() -> None:
        _receive(incoming, requests)
        _kill(_family_of(os.getpid()))

    threading.Thread(target=listen, daemon=True).start()
    while request := requests.get():
        cell, folds, n_jobs, config = pickle.loads(request)
        cell = pickle.loads(cell)
        sklearn.set_config(**config)
        asked_for(cell.method_spec, folds)  # It starts Java, which is no part of the fold.
        _send(b"started", outgoing)
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", PywekaWarning)
            warnings.simplefilter("always", append=True)  # The study counts them.
            record = run_cell(cell, folds, n_jobs)
        warned = [str(each.message) for each in caught]
        _send(pickle.dumps((record, warned)), outgoing)
    threading.Event().wait()  # For ``listen`` to end the children first.
