"""A codebook: every tag that may be given, with what it means and how it stands to the others."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from .._errors import InputError, listed, note, warn
from .._table import Column, Header, binary_column
from ..columns import NOT_AVAILABLE, RawColumn, label_value
from ._hierarchy import Hierarchy
from ._labels import Labels

CODEBOOK_COLUMNS = "tag", "description", "parent", "alone"
_ALWAYS_BETWEEN, _BETWEEN_IF_UNUSED = ";|,\n\t\uff0c\uff1b\u3001", "/+ "
_LIKE_A_SLIP = 0.85  # Of difflib's ratio.


@dataclass(frozen=True, eq=False)
class Codebook:
    """Letter case and spaces beside punctuation do not tell two tags apart."""

    labels: Header

    @staticmethod
    def of(columns: Mapping[str, RawColumn]) -> "Codebook":
        """``columns`` has those of CODEBOOK_COLUMNS that the table has."""
        tags, labels = columns["tag"], dict[str, Column]()
        for row in range(len(tags.cells)):
            own = {t: "" if c.cells[row] == "?" else c.cells[row] for t, c in columns.items()}
            if not (name := own["tag"]) and any(own.values()):
                raise InputError(f"{tags.origin.where(row)} has no tag. Give it one.")
            if _key(name) in labels:
                raise InputError(f"{tags.place(name, row)} is listed twice. Give it one row.")
            if name:
                labels[_key(name)] = binary_column(name)._replace(
                    description=own.get("description", ""),
                    parent=own.get("parent", ""),
                    alone=_is_marked(columns["alone"], row) if "alone" in columns else None,
                )
        if not labels:
            raise InputError("it lists no tag. Give each tag a row.")
        return Codebook(_with_parents(labels))

    @cached_property
    def _by_key(self) -> dict[str, Column]:
        return {_key(label.name): label for label in self.labels}

    def name_of(self, spelling: str) -> str | None:
        label = _entry(self._by_key, spelling)
        return label.name if label else None

    def refusal(self, spelling: str, place: str) -> InputError:
        (nearest,) = difflib.get_close_matches(_key(spelling), self._by_key, n=1, cutoff=0)
        return InputError(
            f"{place} is not in the codebook. The nearest tag there is "
            f"{listed([self._by_key[nearest].name])}. Correct it, or add it to the codebook."
        )

    def cut(self, cell: str, separator: str | None) -> list[str] | None:
        """The cell as tags and what stands between them, in turn; None if it has anything else.

        Of several ways to cut it, that with the fewest tags is taken.
        """
        pattern = rf"(\s*{re.escape(separator)}\s*)" if separator else self._between
        pieces = re.split(pattern, cell)
        best: dict[int, list[str]] = {0: []}  # By the piece at which the next tag starts.
        for end in range(1, len(pieces) + 1, 2):
            starts = range(max(end - 1 - 2 * self._longest, 0), end, 2)
            ways = [
                [*best[start], tag, *pieces[end : end + 1]]
                for start in starts
                if start in best and (not (tag := "".join(pieces[start:end])) or self.name_of(tag))
            ]
            if ways:
                best[end + 1] = min(ways, key=len)
        return best.get(len(pieces) + 1)

    @cached_property
    def _between(self) -> str:
        unused = (m for m in _BETWEEN_IF_UNUSED if not any(m in each.name for each in self.labels))
        marks = re.escape(_ALWAYS_BETWEEN + "".join(unused))
        return rf"( *[{marks}][{marks}\s]*)"

    @cached_property
    def _longest(self) -> int:
        """The most places at which one name might be cut."""
        return max(len(re.findall(r"\W", label.name)) for label in self.labels)

    def applied(self, labels: Labels, adds_tags: bool) -> Labels:
        """Labels that are columns of a file keep their names and their order, and get no more."""
        names = [self.name_of(name) for name in labels.names]
        for own, name in zip(labels.names, names, strict=True):
            if name is None:
                raise self.refusal(own, f"the label {listed([own])}")
            if names.count(name) > 1:
                raise InputError(f"two labels are the codebook's {listed([name])}. Make them one.")
        own_names = dict(zip(names, labels.names, strict=True))
        if adds_tags:
            renamed = tuple(self._by_key[_key(str(name))] for name in names)
            found = replace(labels, header=renamed).under(self.labels).closed()
        else:
            header = tuple(self._described(label, own_names) for label in labels.header)
            found = replace(labels, header=header).closed()
        _warn_of_company(found)
        return found

    def _described(self, label: Column, own_names: Mapping[str | None, str]) -> Column:
        """Its parent is its nearest ancestor that has a column."""
        entry = above = self._by_key[_key(str(self.name_of(label.name)))]
        while above.parent and above.parent not in own_names:
            above = self._by_key[_key(above.parent)]
        parent = own_names.get(above.parent, "")
        return label._replace(description=entry.description, parent=parent, alone=entry.alone)


def _key(name: str) -> str:
    """Mulan's label files may have a backslash before a quote."""
    words = " ".join(unicodedata.normalize("NFKC", name).casefold().replace("\\", "").split())
    return re.sub(r" (?=\W)|(?<=\W) ", "", words)


def _entry(labels: Mapping[str, Column], spelling: str) -> Column | None:
    """pandas saves the code 3 as 3.0 in a column with gaps."""
    key = _key(spelling)
    return labels.get(key) or labels.get(re.sub(r"^(\d+)\.0$", r"\1", key))


def _is_marked(column: RawColumn, row: int) -> bool:
    cell = column.cells[row]
    if (value := 0 if cell.lower() in NOT_AVAILABLE else label_value(cell)) is None:
        raise InputError(f"{column.place(cell, row)} is neither yes nor no. Write x, or nothing.")
    return value == 1


def _with_parents(labels: dict[str, Column]) -> Header:
    """A parent needs no row of its own, unless its name looks like a slip."""
    added = []
    for child in [*labels.values()]:
        if child.parent.lower() in NOT_AVAILABLE and _key(child.parent) not in labels:
            labels[_key(child.name)] = child._replace(parent="")
            continue
        key = _key((_entry(labels, child.parent) or Column(child.parent)).name)
        if key not in labels:
            _refuse_slip(child, (label.name for label in labels.values() if label is not child))
            labels[key] = binary_column(child.parent)._replace(alone=child.alone and False)
            added.append(child.parent)
        # People write a top tag's own name where it has no parent.
        parent = "" if key == _key(child.name) else labels[key].name
        labels[_key(child.name)] = child._replace(parent=parent)
    if added:
        note(f"The codebook names {listed(added)} only as parents. They count as tags too.")
    _refuse_circles(header := tuple(labels.values()))
    return header


def _refuse_slip(child: Column, others: Iterable[str]) -> None:
    def digits(name: str) -> list[str]:
        return re.findall(r"\d+", name)

    # A child's name often holds its parent's, and codes differ by one digit.
    rivals = [n for n in others if digits(n) == digits(child.parent) and child.parent not in n]
    if near := difflib.get_close_matches(child.parent, rivals, n=1, cutoff=_LIKE_A_SLIP):
        raise InputError(
            f"the parent {listed([child.parent])} of {listed([child.name])} has no row. If it is "
            f"not {listed(near)}, give it one."
        )


def _refuse_circles(labels: Sequence[Column]) -> None:
    parent_of = {label.name: label.parent for label in labels}
    for label in labels:
        path = [label.name]
        while (parent := parent_of[path[-1]]) and parent not in path:
            path.append(parent)
        if parent:
            circle = listed(path[path.index(parent) :])
            raise InputError(f"{circle} are each other's parents. Give one of them none.")


def _warn_of_company(labels: Labels) -> None:
    marked = np.array([bool(label.alone) for label in labels.header])
    if (
        marked.any()
        and (counts := Hierarchy.of(labels.header).in_company(labels.on) * marked).any()
    ):
        names = listed(labels.names[place] for place in np.flatnonzero(counts))
        warn(
            f"The codebook marks {names} as alone, but it stands beside another tag {counts.sum()} "
            "times. Correct those rows, or the codebook."
        )
