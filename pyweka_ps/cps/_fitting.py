"""What the fitting of any expert is given to work with, and what it returns."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np

from ..model import Expert, Opinion

Item = TypeVar("Item")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Workers:
    jobs: int
    advance: Callable[[float], None]  # Reports that a share of one expert's work is done.

    def map(self, work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """The results, in order. Ctrl-C waits only for the items that have begun."""
        pool = ThreadPoolExecutor(self.jobs)
        try:
            yield from pool.map(work, items)
        finally:
            pool.shutdown(cancel_futures=True)


class FittedExpert(NamedTuple):
    expert: Expert
    # By name, in the expert's order: opinions of the validation rows, each formed without that row.
    held_out: dict[str, Opinion]


def joined(parts: Iterable[Opinion]) -> Opinion:
    """One opinion of all the parts' rows."""
    margins, votes = zip(*parts, strict=True)
    return Opinion(np.vstack(margins), None if votes[0] is None else np.vstack(votes))
