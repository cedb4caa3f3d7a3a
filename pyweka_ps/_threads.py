"""Running work on several threads."""

import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_limit, _limit_lock = ExitStack(), threading.Lock()
_n_limited = 0


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """BLAS's last bits depend on its threads. Their number is the process's, so the last thread to
    leave restores it."""
    from threadpoolctl import threadpool_limits

    global _n_limited
    with _limit_lock:
        if not _n_limited:
            _limit.enter_context(threadpool_limits(1, user_api="blas"))
        _n_limited += 1
    try:
        yield
    finally:
        with _limit_lock:
            _n_limited -= 1
            if not _n_limited:
                _limit.close()


def in_threads(
    work: Callable[[Item], Result], items: Iterable[Item], jobs: int, ahead: int | None = None
) -> Generator[Result, None, None]:
    """The results, in order. Ctrl-C waits only for the items that have begun.

    With ``ahead``, at most so many results wait to be taken.
    """
    if jobs == 1:
        yield from map(work, items)
        return
    pool, pending = ThreadPoolExecutor(jobs), deque[Future[Result]]()
    try:
        for item in items:
            pending.append(pool.submit(work, item))
            if ahead is not None and len(pending) > ahead:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
