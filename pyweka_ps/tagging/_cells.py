"""A model's answers as the cells of a sheet, spelled as its people spell theirs."""

import json
from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from .._table import Array
from ..io import Edits, value_text
from ..labels import tag_cells, tag_spelling
from ._filling import Filling
from ._partly_tagged import Targets

_Column = dict[int, object]
_LISTS = list, tuple, set, frozenset, np.ndarray


def edits_for(
    targets: Targets, values: Sequence[Sequence[object]], filling: Filling, separator: str | None
) -> Edits:
    """``values`` are the cells of the targets' columns, in the types that their source has."""
    names, added = [label.name for label in targets.header], targets.added
    # Earlier guesses are emptied first, since this time a row may get only suggestions.
    edits: dict[str, _Column] = {
        column.name: dict.fromkeys(np.flatnonzero(guessed).tolist())
        for column, guessed in zip(targets.columns, targets.guessed.T, strict=True)
    }
    rows = filling.rows.tolist()
    if targets.lists_tags:
        spell = tag_spelling(targets.columns[0], names, separator)
        records = _write_tags(edits[targets.columns[0].name], values[0], filling, names, spell)
        suggestions = [spell(tags) if tags else "" for tags in _tags(filling.suggested, names)]
    else:
        records = _write_labels(list(edits.values()), values, targets, filling)
        suggestions = tag_cells(filling.suggested, names, separator)
    empty = dict.fromkeys(range(len(targets.Y)))
    edits[added.record] = empty | records
    edits[added.confidence] = empty | dict(
        zip(rows, filling.confidence.round(2).tolist(), strict=True)
    )
    if filling.precision is not None or targets.has_suggestions:
        pairs = zip(rows, suggestions, filling.suggested, strict=True)
        edits[added.suggested] = empty | {row: text for row, text, labels in pairs if labels.any()}
    if marks := {row: mark for row, mark in enumerate(filling.sample.marks) if mark}:
        edits[added.sample] = empty | marks
        edits[added.checked] = {}  # It is the person's, so it is only added.
    return edits


def _tags(Y: Array, names: Sequence[str]) -> list[list[str]]:
    return [[names[label] for label in np.flatnonzero(row).tolist()] for row in Y]


def _write_tags(
    cells: _Column,
    values: Sequence[object],
    filling: Filling,
    names: Sequence[str],
    spell: Callable[[Sequence[str]], str],
) -> _Column:
    """Returns the record of what was written."""
    lists = [value for value in values if isinstance(value, _LISTS)]
    # A tag may be a number.
    items = {value_text(each): each for each in values if isinstance(each, int | float)}
    items |= {value_text(item): item for each in lists for item in each}
    kind = type(lists[0]) if lists and isinstance(lists[0], tuple | set | frozenset) else list
    records: _Column = {}
    for row, tags in zip(filling.rows.tolist(), _tags(filling.written, names), strict=True):
        if tags or filling.precision is None:  # With a precision, [] would claim too much.
            text = spell(tags)
            cells[row] = (
                kind(items.get(tag, tag) for tag in tags) if lists else items.get(text, text)
            )
            records[row] = text
    return records


def _write_labels(
    columns: list[_Column],
    values: Sequence[Sequence[object]],
    targets: Targets,
    filling: Filling,
) -> _Column:
    """Returns the record of what was written. A suggested label's cell stays open."""
    offs, ons = (_spellings(values, np.equal(targets.Y, value), value) for value in (0, 1))
    is_filled = filling.is_open & ~filling.suggested
    if not any(map(value_text, offs)):  # Among ticks, an open cell could not be told from off.
        is_filled |= filling.is_open.all(axis=1, keepdims=True)
        if filling.precision is not None:
            is_filled &= filling.written.any(axis=1, keepdims=True)
    records = {row: dict(record) for row, record in targets.records.items()}
    for row, filled, written in zip(filling.rows.tolist(), is_filled, filling.written, strict=True):
        for label in np.flatnonzero(filled).tolist():
            columns[label][row] = (ons if written[label] else offs)[label]
            records.setdefault(row, {})[targets.header[label].name] = int(written[label])
    return {row: json.dumps(record, ensure_ascii=False) for row, record in records.items()}


def _spellings(values: Sequence[Sequence[object]], has_it: Array, plain: int) -> list[object]:
    """For each column, the usual way to write a value: its own, or else the other columns'."""
    counts = [
        Counter(cells[row] for row in np.flatnonzero(rows).tolist())
        for cells, rows in zip(values, has_it.T, strict=True)
    ]
    overall = sum(counts, Counter[object]()) or Counter([plain])
    return [(own or overall).most_common(1)[0][0] for own in counts]
