"""Running work on several threads."""

from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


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
