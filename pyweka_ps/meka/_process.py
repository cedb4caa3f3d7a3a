"""A Java process with MEKA and the plugin that answers requests. Server.java is the other end."""

import base64
import os
import queue
import struct
import subprocess
import threading
import weakref
from contextlib import suppress
from pathlib import Path
from typing import IO

from .._errors import HeapError, InputError
from ..bridge import wire
from ._plugin import java_command
from ._release import meka_library
from ._wire import block

_MARK = b"<pyweka-ps reply>"
_ANSWER, _REFUSAL = b"\1", b"\0"


class MekaProcess:
    """It ends when it is closed or forgotten, and with Python, however that ends."""

    def __init__(self, main_class: str, failure: str) -> None:
        """``failure`` is the sentence with which its errors start."""
        self._failure, self._owner = failure, os.getpid()
        self._java = subprocess.Popen(
            [*java_command(meka_library()), main_class],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,  # Or a Ctrl-C that is meant for other work would end it.
        )
        self.close = weakref.finalize(self, _end, self._java, self._owner)
        self._replies: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        threading.Thread(
            target=_listen, args=(self._java.stdout, self._replies), daemon=True
        ).start()

    def __enter__(self) -> "MekaProcess":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def is_alive(self) -> bool:
        """A forked Python shares the pipes, and so must not use them."""
        return os.getpid() == self._owner and self._java.poll() is None

    def ask(self, *request: bytes) -> bytes:
        assert self._java.stdin
        try:
            with suppress(OSError):  # It has ended, and the listener will say why.
                self._java.stdin.writelines([struct.pack(">i", sum(map(len, request))), *request])
                self._java.stdin.flush()
            reply = self._next_reply()
        except BaseException:
            self.close()
            raise
        if reply.startswith(_ANSWER):
            return reply[1:]
        reason = reply[1:].decode(errors="replace")
        if "OutOfMemoryError" in reason:
            raise HeapError(
                f"{self._failure} It ran out of memory. Raise PYWEKA_PS_HEAP, such as 8g."
            )
        raise InputError(f"{self._failure} {reason}")

    def _next_reply(self) -> bytes:
        while True:
            with suppress(queue.Empty):  # On Windows, Ctrl-C cannot end a wait that has no limit.
                return self._replies.get(timeout=0.5)


def opened_in_meka(path: Path, content: bytes, what: str) -> bytes:
    """What SavedFiles.java makes of a "model", or of "statistics". The file must be trusted."""
    with MekaProcess("pywekaps.meka.SavedFiles", f"MEKA could not open {path}.") as process:
        return process.ask(wire.text(what), block(content))


def _listen(output: IO[bytes], replies: queue.SimpleQueue[bytes]) -> None:
    """The JVM writes its own messages to the same pipe, so only marked lines are a reply's.

    They hold it in Base64, and an empty one ends it.
    """
    pieces, last_words = [], b"It said nothing."
    with output:
        for line in output:
            _, mark, piece = line.rstrip().partition(_MARK)
            if piece:
                pieces.append(base64.b64decode(piece))
            elif mark:
                replies.put(b"".join(pieces))
                pieces = []
            elif line[:1].strip():
                last_words = line.strip()
    replies.put(_REFUSAL + b"Its process ended. " + last_words)


def _end(java: subprocess.Popen[bytes], owner: int) -> None:
    if os.getpid() == owner:
        java.kill()
        java.wait()
    with suppress(OSError):
        assert java.stdin
        java.stdin.close()
