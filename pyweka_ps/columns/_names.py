"""Finding columns by their names."""

import unicodedata
from collections import Counter
from collections.abc import Sequence

from .._errors import InputError, did_you_mean, listed
from .._table import Header


def same_names(wanted: Sequence[str], names: Sequence[str]) -> dict[str, int]:
    """Where the wanted names stand. Case and outer spaces count only where they tell two apart."""
    position = {name: index for index, name in enumerate(names)}
    found = {name: position[name] for name in wanted if name in position}
    if absent := {name for name in wanted if name not in found}:
        spare = {name: _plain(name) for name in position if name not in found}
        counts = Counter([*spare.values(), *(_plain(name) for name in absent)])
        twin = {key: position[name] for name, key in spare.items() if counts[key] == 2}
        found |= {name: twin[key] for name in absent if (key := _plain(name)) in twin}
    return found


def _plain(name: str) -> str:
    return unicodedata.normalize("NFC", str(name)).strip().casefold()


def places_of(header: Header, names: Sequence[str]) -> list[int]:
    """Where a model's columns stand among the names."""
    wanted = [column.name for column in header]
    position = same_names(wanted, names)
    if absent := [name for name in wanted if name not in position]:
        advice = did_you_mean(absent[0], set(names) - set(wanted)) or (
            f" The columns are {listed(names, 8)}. Add what it needs, with ? where that is unknown."
        )
        raise InputError(
            f"the model was trained with {listed(absent)}, but there is no such column here."
            + advice
        )
    return [position[name] for name in wanted]


def label_order(given: list[str] | None, wanted: list[str] | None) -> list[int] | slice:
    """Where the wanted labels stand among the given. With no name in common, order counts."""
    if not (given and wanted and set(given) & set(wanted)) or given == wanted:
        return slice(None)
    if differing := sorted(set(given) ^ set(wanted)):
        raise InputError(
            f"The true and the predicted labels differ in {listed(differing)}. Give both the same "
            "columns, or pass plain arrays to match them by position."
        )
    return [given.index(name) for name in wanted]


def find_columns(wanted: Sequence[str], names: Sequence[str], asker: str) -> list[int]:
    """The positions of the named columns, in file order."""
    position = same_names(wanted, names)
    if absent := [name for name in wanted if name not in position]:
        advice = did_you_mean(str(absent[0]), names) or f" The columns are {listed(names, 12)}."
        raise InputError(f"{asker} names {listed(absent)}, but there is no such column.{advice}")
    return sorted({position[name] for name in wanted})


def split_names(names: str | Sequence[str], known: Sequence[str]) -> list[str]:
    """Names from a list, or from text with commas between them."""
    items = [names] if isinstance(names, str) else names
    return [
        name
        for item in items
        for name in ([item] if item in known else map(str.strip, str(item).split(",")))
    ]
