"""A model's answers as the cells of a sheet, spelled as its people spell theirs."""

import json
from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from .._table import Array
from ..io import Edits, value_text
from ..labels import LISTS, filled_labels, row_keys, tag_cells, with_names, without_entities
from ._filling import Filling
from ._partly_tagged import Targets

_Column = dict[int, object]


def edits_for(targets: Targets, filling: Filling, separator: str | None) -> Edits:
    sheet, names, added = targets.sheet, targets.labels.names, targets.added
    values = [sheet.values(index) for index in targets.indices]
    # Earlier guesses are emptied first, since this time a row may get only suggestions.
    edits: dict[str, _Column] = {
        sheet.names[index]: dict.fromkeys(np.flatnonzero(guessed).tolist())
        for index, guessed in zip(targets.indices, targets.guessed.T, strict=True)
    }
    rows = filling.rows.tolist()
    if targets.cut:
        (cells,), spell = edits.values(), targets.cut.spelled
        records = _write_tags(cells, values[0], filling, names, spell)
        suggestions = [spell(tags) if tags else "" for tags in _tags(filling.suggested, names)]
    else:
        records = _write_labels(list(edits.values()), values, targets, filling)
        suggestions = tag_cells(filling.suggested, names, separator)
    empty = dict.fromkeys(range(len(targets.labels)))
    edits[added.record] = empty | (records := _hidden_records(targets) | records)
    edits[added.confidence] = empty | dict(
        zip(rows, filling.confidence.round(2).tolist(), strict=True)
    )
    if filling.precision is not None or added.suggested in sheet.names:
        pairs = zip(rows, suggestions, filling.suggested, strict=True)
        edits[added.suggested] = empty | {row: text for row, text, labels in pairs if labels.any()}
    if marks := {row: mark for row, mark in enumerate(filling.sample.marks) if mark}:
        edits[added.sample] = empty | marks
        edits[added.checked] = {}  # It is the person's, so it is only added.
    learned = [sheet.names.index(c.name) for c in filling.method.model_.columns.features]
    keys = row_keys(sheet, [learned, targets.steady], records)
    edits[added.key] = dict(enumerate(keys[:-1] if sheet.ends_in_totals else keys))
    return edits


def _hidden_records(targets: Targets) -> _Column:
    """A guess may still lie under a cell that a person has merged over it."""
    sheet = targets.sheet
    if (index := sheet.index_of(targets.added.record)) is None:
        return {}
    rows = np.array([sheet.rows_of(each) for each in targets.indices])
    is_hidden = (rows != sheet.rows).any(axis=0) & ~targets.guessed.any(axis=1)
    return {
        row: record for row, record in enumerate(sheet.typed(index)) if is_hidden[row] and record
    }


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
    lists = [value for value in values if isinstance(value, LISTS)]
    # A tag may be a number.
    items = {value_text(each): each for each in values if isinstance(each, int | float)}
    items |= {
        without_entities(value_text(with_names(item))): item for each in lists for item in each
    }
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
    offs, ons = _spellings(values, targets.labels.off, 0), _spellings(values, targets.labels.on, 1)
    is_filled = filling.is_open & ~filling.suggested
    if not any(map(value_text, offs)):  # Among ticks, an open cell could not be told from off.
        is_filled |= filling.is_open.all(axis=1, keepdims=True)
        if filling.precision is not None:
            is_filled &= filling.written.any(axis=1, keepdims=True)
    names, earlier = targets.labels.names, filled_labels(targets.sheet)
    # What a model has written in other label columns stays on record.
    others = (
        (row, {n: v for n, v in own.items() if n not in names}) for row, own in earlier.items()
    )
    records = {row: own for row, own in others if own}
    for row, filled, written in zip(filling.rows.tolist(), is_filled, filling.written, strict=True):
        for label in np.flatnonzero(filled).tolist():
            columns[label][row] = (ons if written[label] else offs)[label]
            records.setdefault(row, {})[names[label]] = int(written[label])
    return {row: json.dumps(record, ensure_ascii=False) for row, record in records.items()}


def _spellings(values: Sequence[Sequence[object]], has_it: Array, plain: int) -> list[object]:
    """For each column, the usual way to write a value: its own, or else the other columns'."""
    counts = [
        Counter(cells[row] for row in np.flatnonzero(rows).tolist())
        for cells, rows in zip(values, has_it.T, strict=True)
    ]
    overall = sum(counts, Counter[object]()) or Counter([plain])
    return [(own or overall).most_common(1)[0][0] for own in counts]
