"""A form's choices that hold commas, in cells where commas also stand between the choices."""

import re
from collections import Counter
from collections.abc import Collection
from itertools import pairwise

from .._errors import listed, warn
from .._read_options import option
from ..columns import RawColumn

_FEWEST_TOGETHER = 3
_LAST_PART = re.compile(r"(?:or|and|etc|e\.g|i\.e)\b[ .]")


def with_choices_rejoined(
    column: RawColumn, parts_of: dict[str, list[str]], known: Collection[str]
) -> dict[str, list[str]]:
    """``parts_of`` has each cell cut at every comma, and ``known`` the tags of training.

    A part is the rest of the one before if that never stands without it, and if it starts as no
    choice does: with "or" or "and", or in lower case where the choices have capitals. So is a
    part inside brackets.
    """
    rows = [parts_of[cell] for cell in column.cells if parts_of.get(cell)]
    counts = Counter(part for parts in rows for part in parts)
    pairs = Counter(pair for parts in rows for pair in pairwise(parts))
    has_capitals = not any(parts[0][0].islower() for parts in rows)

    before_an_end = {first for first, second in pairs if _LAST_PART.match(second)}

    def goes_on(first: str, second: str) -> bool:
        is_in_lower_case = has_capitals and second.split()[0].islower()
        is_bound = pairs[first, second] == counts[first] and (
            counts[first] > 1 or second in before_an_end
        )
        return bool(_LAST_PART.match(second)) or (is_in_lower_case and is_bound)

    joints = {pair for pair in pairs if goes_on(*pair) and not set(pair) <= set(known)}
    joints |= {pair for name in known for pair in pairwise(name.split(", "))}
    tags_of = {cell: _joined(parts, joints) for cell, parts in parts_of.items()}
    cure = f"To cut at every comma, give ',' as {option('tag_separator')}."
    if whole := sorted({t for tags in tags_of.values() for t in tags if "," in t} - set(known)):
        warn(f"In column '{column.name}', {listed(whole, 3)} each count as one tag. {cure}")
    elif (
        has_capitals
        and not known
        and (
            bound := [
                ", ".join(pair)
                for pair, count in pairs.items()
                if count == counts[pair[0]] == counts[pair[1]] >= _FEWEST_TOGETHER
            ]
        )
    ):
        warn(
            f"In column '{column.name}', the parts of {listed(bound, 3)} always stand together, "
            "but each counts as a tag. If they are one, put ; between the tags. To silence this, "
            f"give ',' as {option('tag_separator')}."
        )
    return tags_of


def _joined(parts: list[str], joints: set[tuple[str, str]]) -> list[str]:
    tags = parts[:1]
    for pair in pairwise(parts):
        is_in_brackets = tags[-1][1:].count("(") > tags[-1].count(")") and ")" in "".join(parts)
        if pair in joints or is_in_brackets:
            tags[-1] += f", {pair[1]}"
        else:
            tags.append(pair[1])
    return tags
