"""How an expert's fitting is cut into tasks, and what it returns."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from ..model import Expert, Opinion

Result = TypeVar("Result")


class FittedExpert(NamedTuple):
    expert: Expert
    # By name, in the expert's order: opinions of the validation rows, each formed without that row.
    held_out: dict[str, Opinion]


@dataclass(frozen=True)
class Plan(Generic[Result]):
    """Tasks that may run at once. The cut does not depend on the threads, so nor do the results."""

    tasks: Sequence[Callable[[], Result]]
    finish: Callable[[list[Result]], FittedExpert]


def joined(parts: Iterable[Opinion]) -> Opinion:
    """One opinion of all the parts' rows."""
    margins, votes = zip(*parts, strict=True)
    return Opinion(np.vstack(margins), None if votes[0] is None else np.vstack(votes))
