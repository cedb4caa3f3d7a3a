"""The program's entry point."""

import gc
import multiprocessing
import os
import sys
from contextlib import suppress

from .cli import main


def run() -> None:
    gc.set_threshold(100_000)  # Imports make many objects and no garbage.
    try:
        main(prog_name="pyweka-ps")
    except SystemExit as done:
        if multiprocessing.active_children():  # Only an orderly exit ends joblib's workers.
            raise
        # Every file is closed by now, and an orderly stop of the JVM takes a third of a second.
        for stream in (sys.stdout, sys.stderr):
            with suppress(OSError):
                stream.flush()
        os._exit(int(done.code or 0))


if __name__ == "__main__":
    run()
