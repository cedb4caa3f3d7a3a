"""Signs of life on stderr."""

import multiprocessing
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

Show = Callable[[int, int], None]

_SECONDS_BETWEEN_LINES = 15
_bars: list[Any] = []  # The one on screen, which inner work shares.


@contextmanager
def progress_bar(description: str, or_lines: bool = False) -> Iterator[Show]:
    """Yields a function of (done, total).

    The bar shows only on a terminal. Elsewhere, with ``or_lines``, long work prints some lines.
    """
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress, TimeElapsedColumn

    if multiprocessing.parent_process() or threading.current_thread() != threading.main_thread():
        yield lambda done, total: None  # Workers would write over each other.
        return
    console = Console(stderr=True)
    if not console.is_terminal:
        yield _lines(description) if or_lines else lambda done, total: None
        return
    with ExitStack() as stack:
        if not _bars:
            columns = *Progress.get_default_columns(), MofNCompleteColumn(), TimeElapsedColumn()
            new = Progress(*columns, console=console, transient=True, redirect_stdout=False)
            _bars.append(stack.enter_context(new))
            stack.callback(_bars.clear)
        bar = _bars[0]
        task = bar.add_task(description, total=None)
        stack.callback(bar.remove_task, task)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def _lines(description: str) -> Show:
    last = time.monotonic()

    def show(done: int, total: int) -> None:
        nonlocal last
        if time.monotonic() - last >= _SECONDS_BETWEEN_LINES:
            last = time.monotonic()
            print(f"{description}: {done / total:.0%}", file=sys.stderr, flush=True)

    return show
