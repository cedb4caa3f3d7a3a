"""A form's choices that hold commas, in cells where commas also stand between the choices."""

import math
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from itertools import chain, pairwise

from .._errors import listed, note, warn
from .._read_options import option
from ..columns import RawColumn, is_number

_FEWEST_TO_DOUBT, _FEWEST_TO_BE_SURE = 3, 10

_Pair = tuple[str, str]


def with_choices_rejoined(
    column: RawColumn, parts_of: dict[str, list[str]], known: Collection[str]
) -> dict[str, list[str]]:
    """``parts_of`` has each cell cut at every comma, and ``known`` names that are tags for sure.

    Parts that only ever stand together, in one order, are one tag. Within a tag, a space follows
    a comma, as in any prose.
    """
    counts, pairs = Counter[str](), Counter[_Pair]()
    for cell in filter(parts_of.__contains__, column.cells):
        counts.update(parts_of[cell])
        pairs.update(pair for pair in pairwise(parts_of[cell]) if ", ".join(pair) in cell)
    bound = {pair for pair, n in pairs.items() if n == counts[pair[0]] == counts[pair[1]]}
    others = [counts[part] for part in counts.keys() - set(chain(*bound))]
    # The more tags are seen only once, the more often two rare ones meet by chance.
    fewest = 1 + math.log2(1 + others.count(1)) if others else 2
    joints = {
        pair
        for pair in bound
        if pairs[pair] >= fewest and not all(map(is_number, pair)) and set(pair).isdisjoint(known)
    }
    joints |= {pair for name in known for pair in pairwise(name.split(", "))}
    tags_of = {cell: _joined(parts, joints) for cell, parts in parts_of.items()}
    if whole := sorted(set(chain(*tags_of.values())) - counts.keys() - set(known)):
        is_sure = all(pairs[pair] >= _FEWEST_TO_BE_SURE for pair in joints & bound)
        (note if is_sure else warn)(
            f"In column '{column.name}', {listed(whole, 3)} each count as one tag, since their "
            "parts only stand together. To cut at every comma, give ',' as "
            f"{option('tag_separator')}."
        )
    if shared := sorted(_shared_parts(counts, {p: n for p, n in pairs.items() if p not in bound})):
        note(
            f"In column '{column.name}', {listed(shared, 3)} never stands alone, but counts as a "
            "tag. If it is a part of several tags, put ; between the tags."
        )
    return tags_of


def _shared_parts(counts: Counter[str], pairs: Mapping[_Pair, int]) -> Iterator[str]:
    """Such as Yes in "Yes, often" and "Yes, once". A parent before its children looks the same."""
    for side in (0, 1):
        beside_its_own = Counter[str]()
        for pair, count in pairs.items():
            beside_its_own[pair[side]] += count * (count == counts[pair[1 - side]])
        yield from (p for p, n in beside_its_own.items() if n == counts[p] >= _FEWEST_TO_DOUBT)


def _joined(parts: list[str], joints: set[_Pair]) -> list[str]:
    tags = parts[:1]
    for pair in pairwise(parts):
        if pair in joints:
            tags[-1] += f", {pair[1]}"
        else:
            tags.append(pair[1])
    return tags
