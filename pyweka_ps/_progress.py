"""Signs of life on stderr."""

import multiprocessing
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console
    from rich.progress import Progress

Show = Callable[[int, int], None]

_SECONDS_BETWEEN_LINES = 15.0
_bars: list["Progress"] = []  # The one on screen, which inner work shares.
_stages: list[list[str]] = []  # What each piece of work under way has to say.


@contextmanager
def progress_bar(description: str, or_lines: bool = False) -> Iterator[Show]:
    """Yields a function of (done, total).

    The bar shows only on a terminal. Elsewhere its state goes into the lines of
    ``signs_of_life``, which ``or_lines`` starts if need be.
    """
    from rich.console import Console

    if multiprocessing.parent_process() or threading.current_thread() != threading.main_thread():
        yield lambda done, total: None  # Workers would write over each other.
        return
    console = Console(stderr=True)
    with ExitStack() as stack:
        if console.is_terminal:
            yield _bar(description, console, stack)
            return
        if or_lines:
            stack.enter_context(signs_of_life())
        _stages.append(stage := [description, ""])
        stack.callback(_stages.pop)
        yield lambda done, total: stage.__setitem__(1, f" {done / max(total, 1):.0%}")


def _bar(description: str, console: "Console", stack: ExitStack) -> Show:
    from rich.progress import MofNCompleteColumn, Progress, TimeElapsedColumn

    if not _bars:
        columns = *Progress.get_default_columns(), MofNCompleteColumn(), TimeElapsedColumn()
        new = Progress(*columns, console=console, transient=True, redirect_stdout=False)
        _bars.append(stack.enter_context(new))
        stack.callback(_bars.clear)
    bar = _bars[0]
    task = bar.add_task(description, total=None)
    stack.callback(bar.remove_task, task)
    return lambda done, total: bar.update(task, completed=done, total=total)


@contextmanager
def signs_of_life() -> Iterator[None]:
    """While long work shows no bar, a line now and then, and less often as it goes on."""
    if any(thread.name == __name__ for thread in threading.enumerate()):
        yield
        return
    started, ended = time.monotonic(), threading.Event()

    def report() -> None:
        while not ended.wait(max(_SECONDS_BETWEEN_LINES, (time.monotonic() - started) / 10)):
            state = ", ".join(map("".join, list(_stages))) or "Working"
            if not _bars:
                print(f"{state} ({time.monotonic() - started:.0f} s)", file=sys.stderr, flush=True)

    reporter = threading.Thread(target=report, name=__name__, daemon=True)
    reporter.start()
    try:
        yield
    finally:
        ended.set()
        reporter.join()
