"""The names of a sheet's columns, from a header of one row or of several."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from ...columns import ROWS_TO_SNIFF, is_date, is_number, present

_FEWEST_TO_SHOW_A_FORM = 4


def joined_names(rows: Sequence[Sequence[str]]) -> list[str]:
    """A column's name is its cell in the first row that tells it from its neighbours.

    A name followed by empty cells or by itself stands over all those columns, as a question stands
    over its choices. If two such groups have a name in common, each puts its own name first.
    """
    top, *lower = rows
    if not lower:
        return list(top)
    below = joined_names(lower)
    starts: list[int] = []
    for place, name in enumerate(top):
        goes_on = place and below[place] and name in ("", top[starts[-1]])
        starts.append(starts[-1] if goes_on else place)
    sizes = Counter(starts)
    names = [
        top[start] if sizes[start] == 1 and top[start] else below[place] or top[start]
        for place, start in enumerate(starts)
    ]
    counts = Counter(names)
    shared = {start for start, name in zip(starts, names, strict=True) if counts[name] > 1}
    return [
        f"{top[start]}: {name}" if start in shared and top[start] not in ("", name) else name
        for start, name in zip(starts, names, strict=True)
    ]


def groups_of(top: Sequence[str], names: Sequence[str]) -> dict[str, str]:
    """By a column's name, the name in the header's first row that stands over it."""
    over = list(top)
    for place in range(1, len(over)):
        over[place] = over[place] or over[place - 1]
    return {name: group for name, group in zip(names, over, strict=False) if name != group}


def without_repeats(names: Sequence[str]) -> tuple[list[str], dict[str, str]]:
    """The second column of a name is "NAME (2)". Also returns, by such a name, the first one."""
    taken, unique, first_of = set(names), [], {}
    seen: Counter[str] = Counter()
    for name in names:
        seen[name] += 1
        own = name
        while name and seen[name] > 1 and own in taken:
            seen[name] += own != name
            own = f"{name} ({seen[name]})"
        if own != name:
            first_of[own] = name
        taken.add(own)
        unique.append(own)
    return unique, first_of


def continues_the_header(columns: Iterable[Sequence[str]]) -> bool:
    """Whether the first row is unlike the others in every column, as names or units would be."""
    is_out_of_place, n_questions, firsts = False, 0, []
    for cells in columns:
        firsts.append(first := cells[0])
        if not present([first.strip("-:")]):
            continue
        others = {part for cell in cells[1:ROWS_TO_SNIFF] for part in _parts(cell)}
        if _parts(first) & others or is_number(first) or is_date(first):
            return False
        below = present(cells[2:ROWS_TO_SNIFF])  # The header may have a third row.
        if len(below) >= _FEWEST_TO_SHOW_A_FORM and not re.search(r"\d", first):
            are_codes = len({*map(shape_of, below)}) == 1
            is_out_of_place |= are_codes or all(map(is_number, below)) or all(map(is_date, below))
        n_questions += "?" in first and bool(below) and not any("?" in cell for cell in below)
    # Dashes say "no unit", or underline the names.
    are_dashes = any(firsts) and not "".join(firsts).strip("-:")
    return ((is_out_of_place or are_dashes) and len(firsts) > 1) or n_questions > 1


def _parts(cell: str) -> set[str]:
    """A cell's tags, if it lists any."""
    return {part.strip() for part in re.split("[;|,]", cell)} - {""}


def shape_of(cell: str) -> str:
    return re.sub(r"\d+", "#", cell)
