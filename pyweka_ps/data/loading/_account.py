"""A short account of how a file was read, so that a wrong guess is seen."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TextIO

from ..._errors import listed, notes_collected, one_line
from ...columns import reading_of
from .._dataset import Dataset

_MOST_NAMES = 8


def account_of(
    path: str, data: Dataset, layout: Sequence[str], labels: str, left_out: Mapping[str, str]
) -> list[str]:
    """``left_out`` gives the reason for each column's name."""
    by_kind, by_reason = defaultdict(list), defaultdict(list)
    for reading in map(reading_of, data.X.header):
        detail = f" ({reading.detail()})" if reading.detail() else ""
        by_kind[reading.title].append(f"'{reading.stored.name}'{detail}")
    for name, reason in left_out.items():
        by_reason[reason].append(name)
    if data.X.header[0].decimal == ",":
        layout = [*layout, "decimal comma"]
    lines = [labels, *(f"{title}: {names_of(own, '')}" for title, own in by_kind.items())]
    lines += [f"Left out {names_of(names)}: {reason}" for reason, names in by_reason.items()]
    first = f"Read {len(data.Y):,} rows of {path}" + (f": {', '.join(layout)}" if layout else "")
    return [one_line(f"{first}."), *(one_line(f"  {line}") for line in lines)]


def names_of(names: Iterable[str], quote: str = "'") -> str:
    return listed(names, _MOST_NAMES, quote)


@contextmanager
def account_of_reading(stream: TextIO | None) -> Iterator[list[str]]:
    """The lines that are put in this list get the readers' notes, and then go to the stream."""
    lines: list[str] = []
    with notes_collected() as notes:
        yield lines
    lines += [one_line(f"  {each}" if lines else each) for each in notes]
    if stream and lines:
        print(*lines, sep="\n", file=stream, flush=True)
