"""What stands between tags, and noticing when it is not what they were split at."""

import html
import re
from collections import defaultdict
from collections.abc import Collection

from .._errors import listed, warn
from .._read_options import option, spelled_out
from ..columns import tidy

MARKS = ";|,"
_WIDE_MARKS = (
    "\N{FULLWIDTH COMMA}\N{FULLWIDTH SEMICOLON}\N{IDEOGRAPHIC COMMA}"
    "\N{ARABIC COMMA}\N{ARABIC SEMICOLON}\t"
)
# Not every entity of HTML, since law&order;crime would have one.
_ENTITY = re.compile(
    r"(?i)&(?:amp;)*(?:#\d+|#x[\da-f]+|amp|lt|gt|quot|apos|nbsp|[nm]dash|[lr][sd]quo|hellip"
    r"|[a-z]{1,2}(?:acute|grave|circ|uml|tilde|cedil|ring|slash|lig|caron));"
)
_QUOTED = "|".join(f"{a}(?:[^{b}]|{b}{b})+{b}" for a, b in ('""', "''", "\u201c\u201d"))
_JOINER = re.compile(r" (?:and|or) |[\W_]+")


def mark_between_tags(cells: Collection[str], separator: str | None) -> str:
    """The user's separator, or else the first of MARKS that a cell has. Empty if there is none."""
    if separator:
        return spelled_out(separator)
    masked = [_masked(cell, MARKS) for cell in cells]
    return next((mark for mark in MARKS if any(mark in cell for cell in masked)), "")


def split_tags(cell: str, mark: str) -> list[str]:
    """As they are spelled. A mark in quotes, after a backslash or in an entity cuts nothing."""
    cut = _masked(cell, mark).replace(mark, "\n" * len(mark))
    parts = re.finditer(r"\S+" if mark == " " else "[^\n]+", cut)
    return [*filter(None, (cell[part.start() : part.end()].strip() for part in parts))]


def tag_name(spelling: str, mark: str) -> str:
    if re.fullmatch(_QUOTED, spelling):
        spelling = spelling[1:-1].replace(2 * spelling[-1], spelling[-1])
    name = re.sub(rf"\\([{re.escape(MARKS + mark[:1])}])", r"\1", spelling)
    return tidy([without_entities(name)])[0]


def without_entities(name: str) -> str:
    """Some exports encode twice."""
    return _ENTITY.sub(lambda found: html.unescape(html.unescape(found[0])), name)


def _masked(cell: str, marks: str) -> str:
    """Of the same length, with no mark left where it is only text."""
    if not re.search(r"""[&\\"'\u201c]""", cell):
        return cell
    edge, pad = rf"{re.escape(marks)}\n", "" if marks == " " else " *"
    text = rf"(?<![^{edge}]){pad}(?:{_QUOTED})(?={pad}(?![^{edge}]))|\\[{re.escape(marks)}]"
    for pattern in (re.compile(text), _ENTITY):
        cell = pattern.sub(lambda found: "\0" * len(found[0]), cell)
    return cell


def warn_of_joined_tags(column: str, suspects: list[str], names: list[str], mark: str) -> None:
    """``suspects`` are the names that had no quotes. ``mark`` is empty if no cell was split."""
    # The signs inside an address join nothing.
    suspects = [
        name
        for name in suspects
        if not re.fullmatch(r"(?:\w+://|www\.)\S+", name) or name.count("://") > 1
    ]
    cure = f"Say what separates tags with {option('tag_separator')}"
    if unsplit := [name for name in suspects if re.search(f"[|,{_WIDE_MARKS}]", name)]:
        how = f"Tags are split at '{mark or MARKS[0]}' in this file"
        warn(f"{how}, so {listed(unsplit)} each count as one tag. {cure}.")
        return
    holding = defaultdict(list)
    for name in (name for name in names if re.search(f"[{MARKS}]", name)):  # In a quoted list.
        holding[next(each for each in MARKS if each in name)].append(name)
    for name in suspects:
        for joiner in {_joiner(found) for found in _JOINER.findall(name)}:
            holding[joiner].append(name)
    for joiner, joined in sorted(holding.items(), key=lambda at: (at[0] != " ", -len(at[1]))):
        if _look_joined(
            [split_tags(name, joiner) for name in joined], joiner, set(names), bool(mark)
        ):
            warn(
                f"In column '{column}', {listed(joined, 3)} look like several tags joined by "
                f"'{joiner}', but each counts as one. {cure}: '{joiner}', or '{mark or MARKS[0]}' "
                "if they are right."
            )
            return


def _joiner(found: str) -> str:
    """The space in '#a #b' or 'a. b' is the joiner, but not those in 'a / b'."""
    if found.strip().isalpha():
        return found
    is_padded = found[0] == found[-1] == " "
    return (found.strip() or " ") if is_padded or " " not in found else " "


def _look_joined(parts: list[list[str]], joiner: str, names: set[str], has_marks: bool) -> bool:
    parts = [each for each in parts if len(each) > 1]
    made_of_tags = sum(set(each) <= names for each in parts)
    if has_marks:  # "pop rock" may stand beside "pop" and "rock".
        return 3 * made_of_tags > len(names)
    places = defaultdict(set)
    for each in parts:
        for place, part in enumerate(each):
            places[part].add((place == 0, place == len(each) - 1))
    if made_of_tags or joiner in (*"_-.'", *MARKS):
        return made_of_tags > 0
    if joiner == " " and len(parts) == len(names) and len(set(map(len, parts))) == 1:
        return False  # Rows do not all have as many tags, but names often have as many words.
    # "deep learning" and "machine learning" share a word, but it keeps its place.
    roaming = sum(part in names or len(seen) > 1 for part, seen in places.items())
    shared = len(places) < sum(map(len, parts))
    are_few = len(places) < len(parts) and roaming > 0
    return 10 * roaming > len(places) or are_few or (shared and joiner != " ")
