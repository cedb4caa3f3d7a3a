"""One column whose cells list each row's tags."""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from itertools import chain

from .._errors import InputError, listed, warn
from .._read_options import option, spelled_out
from .._table import UNKNOWN, Array
from ..columns import NOT_AVAILABLE, RawColumn, present, tidy, warn_of_lookalikes
from ._choices import with_choices_rejoined
from ._codebook import Codebook
from ._lists import is_bracketed, list_items
from ._near_spellings import warn_of_near_spellings
from ._tag_separators import (
    MARKS,
    mark_between_tags,
    split_tags,
    tag_name,
    warn_of_joined_tags,
    without_entities,
)

_ANGLED = re.compile(r"(?:<[^<>]+>\s*)+")  # As Stack Exchange exports them.
_SHARE = re.compile(r"|-100|-?1(?:\.0*)?|0(?:\.\d*)?|\d(?:\.\d*)?e-\d+|true|false", re.IGNORECASE)
_MOST_CHARACTERS = 32_767  # What a workbook's cell holds.
_MEANT_AS_UNKNOWN = ("n/a", "#n/a", "<na>", "\\n")


class TagCells:
    """A column's cells, cut into tags. It writes new cells as those are spelled.

    ``known`` is the tags of training, when these rows are to test on. A codebook settles where a
    cell is cut, and no tag may be missing from it.
    """

    def __init__(
        self,
        column: RawColumn,
        separator: str | None,
        known: Collection[str],
        codebook: Codebook | None = None,
    ) -> None:
        column.check_lengths(_MOST_CHARACTERS)
        self._codebook, self._separator = codebook, separator and spelled_out(separator)
        given = [
            cell for cell in dict.fromkeys(column.cells) if cell and cell.lower() not in UNKNOWN
        ]
        settled = {cell: pieces for cell in given if (pieces := self._cut_by_codebook(cell))}
        self._lists = lists = _lists(column, [c for c in given if c not in settled], separator)
        self._plain = plain = [cell for cell in given if cell not in lists]
        between = [each for pieces in settled.values() for each in pieces[1::2]]
        self._found = mark_between_tags(
            [*between, *(cell for cell in plain if cell not in known and cell not in settled)],
            separator,
        )
        self._between = Counter(between).most_common(1)[0][0] if between else ""
        self.mark = mark = self._found or MARKS[0]
        parts_of = {cell: split_tags(cell, mark) for cell in plain}
        # A program that guards a comma in one name guards them all.
        is_guarded = any("," in part for parts in parts_of.values() for part in parts)
        if mark == "," and not (separator or is_guarded or codebook):
            parts_of = with_choices_rejoined(column, parts_of, {*known, *chain(*lists.values())})
        parts_of |= {cell: pieces[::2] for cell, pieces in settled.items()}
        name_of = {part: tag_name(part, mark) for part in dict.fromkeys(chain(*parts_of.values()))}
        name_of = {part: self._named(part) or self._named(n) or n for part, n in name_of.items()}
        self._spellings = {name: part for part, name in reversed(name_of.items())}
        tags_of = {cell: [name_of[part] for part in parts] for cell, parts in parts_of.items()}
        if not codebook:
            _warn_of_cut_brackets(column, tags_of)
        tags_of |= {cell: [self._named(n) or n for n in names] for cell, names in lists.items()}
        _refuse_vectors(column, tags_of)
        tags_of = {cell: [*filter(None, tags)] for cell, tags in tags_of.items()}
        tags_of |= self._words_for_unknown(column, {*chain(*tags_of.values()), *known})
        rows = [tags_of.get(cell, ["?"] if cell else []) for cell in column.cells]
        self.rows = [None if "?" in tags else tags for tags in rows]  # None where unknown.
        counts = Counter(chain.from_iterable(rows))
        self.names = sorted(counts.keys() - {"?"})
        if codebook:
            _refuse_other_tags(column, tags_of, codebook)
            return
        _warn_of_blank_words(column, self.names, tags_of)
        warn_of_lookalikes(column.name, self.names)
        warn_of_near_spellings(column.name, counts)
        if not separator:
            bare = {name for part, name in name_of.items() if not re.match("[\"'\u201c]", part)}
            bare.update(*(tags_of[cell] for cell in lists if not re.match(""".?['"]|<""", cell)))
            suspects = (name for name in bare - set(known) if not (mark == "," and "," in name))
            warn_of_joined_tags(column.name, sorted(suspects), self.names, self._found)

    def _cut_by_codebook(self, cell: str) -> list[str] | None:
        return self._codebook.cut(cell, self._separator) if self._codebook else None

    def _named(self, spelling: str) -> str | None:
        return self._codebook.name_of(spelling) if self._codebook else None

    def _words_for_unknown(self, column: RawColumn, tags: set[str]) -> dict[str, list[str]]:
        """Such as NA, which is a tag if it also stands beside one. Among lists it has quotes."""
        words = [c for c in dict.fromkeys(column.cells) if c.lower() in UNKNOWN - {"?"}]
        if self._codebook:
            return {word: [name] for word in words if (name := self._named(word))}
        for word in () if self._lists else words:
            if word not in tags and word.lower() not in _MEANT_AS_UNKNOWN:
                warn(
                    f"{column.place(word)} is read as unknown. If it is a tag, write "
                    f"'{word}{self.mark}' in one row. To silence this, write ? for unknown."
                )
        return {word: [word] for word in words if word in tags and not self._lists}

    def described(self) -> str:
        if self._are_mostly_lists:
            return "as lists"
        mark = self._found or self._between.strip(" ") or self._between
        return f"cut at {listed([mark])}" if mark else "one in a cell"

    @cached_property
    def _are_mostly_lists(self) -> bool:
        return sum(cell != "[]" and cell[0] not in "\"'" for cell in self._lists) > len(self._plain)

    @cached_property
    def _joiner(self) -> str:
        if self._between:
            return self._between
        joined = [cell for cell in self._plain if self.mark in cell]
        is_spaced = 2 * sum(f"{self.mark} " in cell for cell in joined) > len(joined)
        return f"{self.mark} " if is_spaced else self.mark

    @cached_property
    def _are_angled(self) -> bool:
        cells = [cell for cell in (*self._lists, *self._plain) if cell != "[]"]
        return bool(cells) and all(map(_ANGLED.fullmatch, cells))

    def spelled(self, tags: Sequence[str]) -> str:
        """A cell that reads back as these tags."""
        if tags and self._are_angled:
            return "".join(f"<{tag}>" for tag in tags)
        cell = self._joiner.join(self._spellings.get(tag, tag) for tag in tags)
        fit = all(tag in self._spellings or _is_plain(tag, [self.mark]) for tag in tags)
        fit = fit and cell.lower() not in UNKNOWN and cell[:1] not in "[{"
        if pieces := self._cut_by_codebook(cell):
            fit = [*map(self._named, pieces[::2])] == [*tags]
        if tags and fit and not self._are_mostly_lists:
            return cell
        return json.dumps(tags, ensure_ascii=False)


def _is_plain(name: str, marks: Iterable[str]) -> bool:
    """Whether it reads back the same with no quotes around it."""
    is_cut = any(mark in name for mark in ("\n", *marks)) or name.endswith("\\")
    return not is_cut and name[:1] not in "[{'\"" and tag_name(name, MARKS[0]) == name


def tag_cells(Y: Array, names: Sequence[str], separator: str | None = None) -> list[str]:
    """Each row's tags in a cell that reads back the same: as JSON, if a name needs that."""
    rows = [[names[label] for label in (row == 1).nonzero()[0]] for row in Y]
    mark = spelled_out(separator) if separator else MARKS[0]
    if not all(_is_plain(name, [mark] if separator else MARKS) for name in names):
        return [json.dumps(tags, ensure_ascii=False) for tags in rows]
    return [mark.join(tags) for tags in rows]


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
        if items is not None and separator and cell[0] not in "\"'":
            items = [
                tag for item in items for tag in split_tags(item, spelled_out(separator)) or [""]
            ]
        if items is not None:
            lists[cell] = [*tidy([*map(without_entities, items)])]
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


def _refuse_other_tags(
    column: RawColumn, tags_of: dict[str, list[str]], codebook: Codebook
) -> None:
    for cell, tags in tags_of.items():
        for tag in (tag for tag in tags if tag != "?" and codebook.name_of(tag) is None):
            within = "" if tag == cell else f" holds {listed([tag])}, which"
            raise codebook.refusal(tag, column.place(cell) + within)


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
