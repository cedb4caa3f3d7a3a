"""Matching one table's columns and values to another's, by name."""

from typing import Any

import numpy as np
from scipy import sparse

from .._errors import InputError, did_you_mean, listed
from .._table import Array, Column, Header, Table
from ._csv_cells import UNKNOWN
from ._writing import number_text


def match_by_name(table: Table, header: Header) -> Table:
    """The table with the header's columns, in its order and coded as it codes them."""
    position = {name: index for index, name in enumerate(table.names)}
    if absent := [column.name for column in header if column.name not in position]:
        spare = position.keys() - {column.name for column in header}
        raise InputError(
            f"the model was trained with {listed(absent)}, but there is no such column here."
            + (did_you_mean(absent[0], spare) or " Add it, with ? where it is unknown.")
        )
    return recode(table.select([position[column.name] for column in header]), header)


def recode(table: Table, header: Header) -> Table:
    changed: dict[int, Array] = {}
    columns = []
    for index, (have, want) in enumerate(zip(table.header, header, strict=True)):
        if have.kind != want.kind or (want.kind == "nominal" and have.values != want.values):
            changed[index] = _convert(table.select([index]).dense()[:, 0], have, want)
        # Each table has its own pool of texts.
        columns.append(want._replace(values=have.values) if want.kind == "string" else want)
    return Table(_with_columns(table.values, changed), tuple(columns))


def _convert(cells: Array, have: Column, want: Column) -> Array:
    known = ~np.isnan(cells)
    if not known.any() or (have.kind, want.kind) == ("nominal", "string"):
        return cells
    used, which = np.unique(cells[known], return_inverse=True)
    if have.kind in ("nominal", "string"):
        texts = [have.values[int(code)] for code in used]
    else:
        texts = [number_text(number) for number in used]
    if want.kind == "nominal" and have.kind != "date":
        code = {text: np.nan for text in texts if text.lower() in UNKNOWN}
        for spell in (_other_spelling, str):
            code |= {spell(value): float(number) for number, value in enumerate(want.values)}
        if unknown := [text for text in texts if text not in code]:
            raise InputError(
                f"column '{have.name}' holds {listed(unknown)}, but the model knows only "
                f"{listed(want.values, 10)}. Correct it, or write ? for unknown."
            )
        numbers = [code[text] for text in texts]
    elif want.kind == "numeric" and have.kind == "nominal" and all(map(str.isdecimal, texts)):
        numbers = [float(text) for text in texts]
    else:
        raise InputError(
            f"column '{have.name}' is {have.kind} here, but was {want.kind} in training. "
            "Give it the same type."
        )
    converted = cells.copy()
    converted[known] = np.array(numbers)[which]
    return converted


def _other_spelling(value: str) -> str:
    """pandas makes 1.0 of the category 1 as soon as one value is missing."""
    return f"{value}.0" if value.isdecimal() else value.removesuffix(".0")


def _with_columns(values: Any, changed: dict[int, Array]) -> Any:
    if not changed:
        return values
    block = np.column_stack(list(changed.values()))
    if not sparse.issparse(values):
        values = values.copy()
        values[:, list(changed)] = block
        return values
    order = np.arange(values.shape[1])
    order[list(changed)] = values.shape[1] + np.arange(len(changed))
    return sparse.hstack([values, sparse.csr_matrix(block)], format="csr")[
        :, order
    ].sorted_indices()


def label_order(given: list[str] | None, wanted: list[str] | None) -> list[int] | slice:
    """Where the wanted labels stand among the given. With no name in common, order counts."""
    if not (given and wanted and set(given) & set(wanted)) or given == wanted:
        return slice(None)
    if differing := sorted(set(given) ^ set(wanted)):
        raise InputError(
            f"The true and the predicted labels differ in {listed(differing)}. Give both the same "
            "columns, or pass plain arrays to match them by position."
        )
    return [given.index(name) for name in wanted]


def match_labels(Y: Any, header: Header) -> Array:
    """Y's columns in the order of the header's names."""
    position = {column.name: index for index, column in enumerate(Y.header)}
    if differing := sorted(position.keys() ^ {column.name for column in header}):
        raise InputError(
            f"the training and the test data differ in the labels {listed(differing)}. "
            "Give both the same labels."
        )
    return np.asarray(Y)[:, [position[column.name] for column in header]]
