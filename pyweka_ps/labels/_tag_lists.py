"""Labels that are given as each row's list or set of tag names."""

from collections.abc import Collection, Iterable, Set

import numpy as np

from .._errors import InputError
from ..columns import is_missing
from ._labels import Labels

LISTS = list, tuple, Set, np.ndarray


def read_tag_lists(y: object, known: Collection[str] = ()) -> Labels | None:
    """A column for each tag, those of ``known`` first. None if y is in another form.

    A row that is None or NaN is untagged.
    """
    rows = _rows(y)
    lists = [row for row in rows if isinstance(row, LISTS)]
    first = next((next(iter(row)) for row in lists if len(row)), None)
    is_of_sets = any(isinstance(row, Set) for row in lists)
    is_of_empty_lists = bool(known and lists) and not any(map(len, lists))
    if not (isinstance(first, str) or is_of_sets or is_of_empty_lists):
        return None
    tags: list[set[str] | None] = []
    for number, row in enumerate(rows, start=1):
        if isinstance(row, LISTS) and all(isinstance(t, str | int | np.integer) for t in row):
            tags.append({str(tag) for tag in row})
        elif isinstance(row, LISTS) or not is_missing(row):
            raise InputError(
                f"Row {number} of y is {row!r}. Give each row a list of tag names, or None if it "
                "is untagged."
            )
        else:
            tags.append(None)
    names = {tag for row in tags for tag in row or ()}
    if not is_of_sets and names == {"0", "1"} and len(set(map(len, lists))) == 1 < len(lists[0]):
        raise InputError("y holds 0 and 1 as strings. Convert them to numbers.")
    if not (names or known):
        raise InputError("No row of y has a tag. Tag some.")
    return Labels.of_tags(tags, [*known, *sorted(names - set(known))])


def _rows(y: object) -> list[object]:
    """Those of a list, of an array of objects, or of a Series of pandas, Polars or Arrow."""
    if hasattr(type(y), "columns") or hasattr(type(y), "column_names"):
        return []
    for name in ("to_pylist", "to_list"):
        if hasattr(y, name):
            return getattr(y, name)()
    holds_objects = isinstance(y, np.ndarray) and y.dtype.kind in "OU" and y.ndim > 0
    return (
        list(y)
        if isinstance(y, Iterable) and (isinstance(y, list | tuple) or holds_objects)
        else []
    )
