"""One column whose cells list each row's tags."""

import json
import re
from collections.abc import Callable, Collection, Sequence

from .._errors import InputError, listed, warn
from .._read_options import option, spelled_out
from .._table import UNKNOWN, Array
from ..columns import NOT_AVAILABLE, RawColumn, present, tidy, warn_of_lookalikes
from ._choices import with_choices_rejoined
from ._lists import is_bracketed, list_items
from ._tag_separators import MARKS, mark_between_tags, split_tags, warn_of_joined_tags

_ANGLED = re.compile(r"(?:<[^<>]+>\s*)+")  # As Stack Exchange exports them.
_SHARE = re.compile(r"|-100|-?1(?:\.0*)?|0(?:\.\d*)?|\d(?:\.\d*)?e-\d+|true|false", re.IGNORECASE)
_MOST_CHARACTERS = 32_767  # What a workbook's cell holds.
_MEANT_AS_UNKNOWN = ("?", "n/a", "#n/a", "<na>", "\\n")


def read_tags(
    column: RawColumn, separator: str | None, known: Collection[str] = ()
) -> tuple[list[list[str] | None], list[str]]:
    """Each row's tags, or None where they are unknown, and the names of all tags.

    ``known`` is the tags of training, when these rows are to test on.
    """
    column.check_lengths(_MOST_CHARACTERS)
    cells = column.cells
    given = [cell for cell in dict.fromkeys(cells) if cell and cell.lower() not in UNKNOWN]
    lists = _lists(column, given, separator)
    plain = [cell for cell in given if cell not in lists]
    mark = mark_between_tags([cell for cell in plain if cell not in known], separator)
    tags_of = {cell: split_tags(cell, mark or MARKS[0]) for cell in plain}
    if mark == "," and not separator:
        tags_of = with_choices_rejoined(column, tags_of, known)
    tags_of |= lists
    _refuse_vectors(column, tags_of)
    tags_of = {cell: [*filter(None, tags)] for cell, tags in tags_of.items()}
    mentioned = {tag for tags in tags_of.values() for tag in tags}
    # Among lists a tag has quotes, so a bare NA is none.
    could_be_tags = () if lists else (mentioned | set(known)) - {"?"}
    for cell in dict.fromkeys(cells):
        if cell.lower() in UNKNOWN and cell in could_be_tags:
            tags_of[cell] = [cell]
            mentioned.add(cell)
        elif cell.lower() in UNKNOWN - {*_MEANT_AS_UNKNOWN} and not lists:
            warn(
                f"{column.place(cell)} is read as unknown. If it is a tag, write "
                f"'{cell}{mark or MARKS[0]}' in one row. To silence this, write ? for unknown."
            )
    names = sorted(mentioned - {"?"})
    _warn_of_blank_words(column, names, tags_of)
    _warn_of_cut_brackets(column, {cell: tags_of[cell] for cell in plain})
    warn_of_lookalikes(column.name, names)
    if not separator:
        unquoted = {
            tag for cell in given if not re.match(""".['"]|<""", cell) for tag in tags_of[cell]
        }
        warn_of_joined_tags(
            column.name,
            sorted(t for t in unquoted - set(known) if not (mark == "," and "," in t)),
            names,
            mark,
        )
    rows = [tags_of.get(cell, ["?"] if cell else []) for cell in cells]
    return [None if "?" in tags else tags for tags in rows], names


def tag_cells(Y: Array, names: Sequence[str], separator: str | None = None) -> list[str]:
    """Each row's tags in a cell that reads back the same: as JSON, if a name needs that."""
    rows = [[names[label] for label in (row == 1).nonzero()[0]] for row in Y]
    mark = spelled_out(separator) if separator else MARKS[0]
    reserved = "\n", *([mark] if separator else MARKS)
    if any(name[:1] in "[{'\"" or any(each in name for each in reserved) for name in names):
        return [json.dumps(tags, ensure_ascii=False) for tags in rows]
    return [mark.join(tags) for tags in rows]


def tag_spelling(
    column: RawColumn, names: Sequence[str], separator: str | None
) -> Callable[[Sequence[str]], str]:
    """How to write tags as this column's cells do, so that the whole column reads back alike."""
    given = [cell for cell in present(column.cells) if cell != "[]"]
    lists = _lists(column, given, separator)
    plain = [cell for cell in given if cell not in lists]
    mark = mark_between_tags(plain, separator) or MARKS[0]
    joined = [cell for cell in plain if mark in cell]
    joiner = mark + " " * (2 * sum(f"{mark} " in cell for cell in joined) > len(joined))
    are_angled = all(map(_ANGLED.fullmatch, given))
    needs_quotes = len(lists) > len(plain) or any(
        name[:1] in "[{'\"" or mark in name or "\n" in name or name.lower() in UNKNOWN
        for name in names
    )

    def spelled(tags: Sequence[str]) -> str:
        if tags and are_angled:
            return "".join(f"<{tag}>" for tag in tags)
        return (
            json.dumps(tags, ensure_ascii=False) if needs_quotes or not tags else joiner.join(tags)
        )

    return spelled


def _lists(column: RawColumn, cells: list[str], separator: str | None) -> dict[str, list[str]]:
    filled = present(cells)
    if all(map(_ANGLED.fullmatch, set(filled) - {"[]"})):
        return {cell: re.findall("<([^<>]+)>", cell) for cell in filled}
    lists, unquoted = {}, 2 * sum(map(is_bracketed, filled)) > len(filled)
    for cell in filled:
        try:
            items = list_items(cell, unquoted)
        except InputError as fault:
            raise InputError(f"{column.place(cell)} {fault}") from None
        if items is not None and separator:
            items = [
                tag for item in items for tag in split_tags(item, spelled_out(separator)) or [""]
            ]
        if items is not None:
            lists[cell] = [*tidy(items)]
    return lists


def _refuse_vectors(column: RawColumn, tags_of: dict[str, list[str]]) -> None:
    """[1, 0, 0] is not the tags 0 and 1, and neither is 1 0 0 or 010."""
    rows = [[word for tag in tags for word in tag.split() or [""]] for tags in tags_of.values()]
    are_bits = all(re.fullmatch("[01]{3,}", cell) for cell in tags_of)
    if are_bits and len(set(map(len, tags_of))) == 1 and min(tags_of).startswith("0"):
        rows = [list(cell) for cell in tags_of]
    if not all(_SHARE.fullmatch(word) for words in rows for word in words):
        return
    lengths = set(map(len, rows))
    is_even = len(rows) > 1 and len(lengths) == 1 and min(lengths) > 1
    if is_even or any(len({*words} - {""}) < len(words) - words.count("") for words in rows):
        cell = max(tags_of, key=lambda cell: len(tags_of[cell]))
        raise InputError(
            f"{column.place(cell)} is a vector with a value for each label, and not a list "
            "of tags. Give each label a column and name them with --labels, or list the names."
        )


def _warn_of_blank_words(
    column: RawColumn, names: list[str], tags_of: dict[str, list[str]]
) -> None:
    words = [name for name in names if name.lower() in NOT_AVAILABLE - UNKNOWN]
    if words:
        cell = next(cell for cell, tags in tags_of.items() if words[0] in tags)
        warn(
            f"{column.place(cell)} makes a tag of {listed(words)}. For a row with no tags, "
            "write [], and for unknown tags write ?."
        )


def _warn_of_cut_brackets(column: RawColumn, tags_of: dict[str, list[str]]) -> None:
    for cell, tags in tags_of.items():
        opens = [n for n, tag in enumerate(tags) if re.search(r"[(\[{][^)\]}]*$", tag)]
        if opens and any(re.search(r"[)\]}]", tag) for tag in tags[opens[0] + 1 :]):
            warn(
                f"{column.place(cell)} is cut inside its brackets, into {listed(tags)}. Save "
                f"it as a JSON list, or give {option('tag_separator')}."
            )
            return
