"""A model's answers as the cells of a sheet, spelled as its people spell theirs."""

import json
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import chain

import numpy as np

from .._table import Array
from ..io import Edits, value_text
from ..labels import (
    LISTS,
    REVISED_BEFORE_SAMPLE,
    SCORE,
    UNCHECKED,
    UNREVISED,
    Hierarchy,
    filled_labels,
    row_keys,
    tag_cells,
    with_names,
    without_entities,
)
from ._filling import Filling
from ._first_round import FirstRound
from ._partly_tagged import Targets
from ._promise import Sample

_Column = dict[int, object]


def edits_for(targets: Targets, filling: Filling, scores: bool) -> Edits:
    sheet, added, rows = targets.sheet, targets.added, filling.rows.tolist()
    values = [sheet.values(index) for index in targets.indices]
    edits, suggested = _emptied(targets), np.zeros(targets.labels.on.shape, dtype=bool)
    suggested[filling.tagged_rows] = filling.new_tags
    suggested[rows] |= filling.suggested
    if not targets.cut:
        records = _write_labels(list(edits.values()), values, targets, filling)
    elif len(values) == 1:
        records = _write_tags(edits[sheet.names[targets.indices[0]]], values[0], targets, filling)
    else:
        records = _write_slots(edits, values, targets, filling, suggested)
    empty = dict.fromkeys(range(len(targets.labels)))
    edits[added.record] = empty | (records := _hidden_records(targets) | records)
    edits[added.confidence] = empty | dict(
        zip(rows, filling.confidence.round(2).tolist(), strict=True)
    )
    if filling.precision is not None or added.suggested in sheet.names or suggested.any():
        edits[added.suggested] = empty | _suggestions(targets, suggested)
    learned = [sheet.names.index(c.name) for c in filling.method.model_.columns.features]
    edits |= _kept_up(targets, filling.sample, learned, records)
    # Scores of an earlier run would no longer be this model's.
    earlier = added.by_tag(SCORE, sheet.names)
    edits |= dict.fromkeys(earlier.values(), empty)
    for label, chances in enumerate(
        filling.chances.round(3).T.tolist() if scores or earlier else ()
    ):
        edits[added.for_tag(SCORE, targets.labels.names[label])] = empty | dict(
            zip(rows, chances, strict=True)
        )
    return edits


def edits_of_first_round(targets: Targets, start: FirstRound) -> Edits:
    empty, added = dict.fromkeys(range(len(targets.labels))), targets.added
    suggested = np.zeros(targets.labels.on.shape, dtype=bool)
    suggested[start.rows] = start.suggested
    edits = _emptied(targets) | {added.record: empty, added.confidence: empty}
    edits[added.suggested] = empty | _suggestions(targets, suggested)
    return edits | _kept_up(targets, start.sample, [], {})


def _emptied(targets: Targets) -> dict[str, _Column]:
    """Earlier guesses are emptied first, since this time a row may get only suggestions."""
    return {
        targets.sheet.names[index]: dict.fromkeys(np.flatnonzero(guessed).tolist())
        for index, guessed in zip(targets.indices, targets.guessed.T, strict=True)
    }


def _suggestions(targets: Targets, suggested: Array) -> _Column:
    rows, names = np.flatnonzero(suggested.any(axis=1)), targets.labels.names
    if targets.cut:
        cells = [*map(targets.cut.spelled, _tags(suggested[rows], names))]
    else:
        cells = tag_cells(suggested[rows], names, targets.separator)
    return dict(zip(rows.tolist(), cells, strict=True))


def _kept_up(
    targets: Targets, sample: Sample, learned: list[int], records: _Column
) -> dict[str, _Column]:
    """The columns that carry what is known of each row from one run to the next."""
    sheet, added, edits = targets.sheet, targets.added, dict[str, _Column]()
    empty = dict.fromkeys(range(len(targets.labels)))
    if marks := {row: mark for row, mark in enumerate(sample.marks) if mark}:
        edits[added.sample] = empty | marks
    # A tag may have changed its spelling since its column was added.
    edits |= dict.fromkeys(added.by_tag(UNCHECKED, sheet.names).values(), empty)
    for label, rows in targets.late.items():
        marked = dict.fromkeys(np.flatnonzero(rows).tolist(), "x")
        edits[added.for_tag(UNCHECKED, targets.labels.names[label])] = empty | marked
    if edits:
        edits[added.checked] = {}  # It is the person's, so it is only added.
    history = targets.history
    if sample.n_waiting and not (targets.in_sample != "").any():  # It was drawn without these.
        history = history._replace(revised=(history.revised != UNREVISED) * REVISED_BEFORE_SAMPLE)
    keys = row_keys(sheet, [learned, targets.steady], records, history)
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
    cells: _Column, values: Sequence[object], targets: Targets, filling: Filling
) -> _Column:
    """Returns the record of what was written."""
    write, records = _writer(values, targets), dict[int, object]()
    written = _tags(filling.written, targets.labels.names)
    for row, tags in zip(filling.rows.tolist(), written, strict=True):
        if tags or filling.precision is None:  # With a precision, [] would claim too much.
            cells[row], records[row] = write(tags)
    return records


def _write_slots(
    edits: dict[str, _Column],
    values: Sequence[Sequence[object]],
    targets: Targets,
    filling: Filling,
    suggested: Array,
) -> _Column:
    """One tag to a cell, from the likeliest. Those that find no cell go into ``suggested``."""
    write, records = _writer([*chain(*values)], targets), dict[int, object]()
    names, parents = targets.labels.names, Hierarchy.of(targets.labels.header).parents
    for row, written, chances in zip(
        filling.rows.tolist(), filling.written, filling.chances, strict=True
    ):
        labels = sorted(np.flatnonzero(written).tolist(), key=lambda label: -chances[label])
        if len(labels) > len(edits):  # A child implies its parent, so that gives way first.
            labels = [label for label in labels if label not in parents[labels]]
        suggested[row, labels[len(edits) :]] = True
        if labels or filling.precision is None:
            record = dict.fromkeys(edits, "")
            for name, tags in zip(edits, [[names[j]] for j in labels] or [[]], strict=False):
                edits[name][row], record[name] = write(tags)
            records[row] = json.dumps(record, ensure_ascii=False)
    return records


def _writer(
    values: Sequence[object], targets: Targets
) -> Callable[[list[str]], tuple[object, str]]:
    """From some tags to a cell of the kind that these values are, and to its text."""
    lists = [value for value in values if isinstance(value, LISTS)]
    # A tag may be a number.
    items = {value_text(each): each for each in values if isinstance(each, int | float)}
    items |= {
        without_entities(value_text(with_names(item))): item for each in lists for item in each
    }
    kind = type(lists[0]) if lists and isinstance(lists[0], tuple | set | frozenset) else list

    def write(tags: list[str]) -> tuple[object, str]:
        assert targets.cut
        text = targets.cut.spelled(tags)
        return kind(items.get(tag, tag) for tag in tags) if lists else items.get(text, text), text

    return write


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
