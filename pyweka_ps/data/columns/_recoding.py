"""Matching one table's columns and values to another's, by name."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timezone
from typing import Any

import numpy as np
from scipy import sparse

from ..._errors import InputError, listed, warn
from ..._table import UNKNOWN, Array, Column, Header, Table
from .._names import places_of, same_names
from ._spelling import number_text


def match_by_name(table: Table, header: Header) -> Table:
    """The table with the header's columns, in its order and coded as it codes them."""
    return recode(table.select(places_of(header, table.names)), header)


def recode(table: Table, header: Header) -> Table:
    changed: dict[int, Array] = {}
    columns = []
    for index, (have, want) in enumerate(zip(table.header, header, strict=True)):
        if (have.kind, want.kind) == ("numeric", "string"):  # Texts such as 2024, on their own.
            cells = table.select([index]).dense()[:, 0]
            used, which = np.unique(cells, return_inverse=True)
            have = have._replace(values=tuple(map(number_text, used)))
            changed[index] = np.where(np.isnan(cells), np.nan, which)
        elif have.kind != want.kind or (want.kind == "nominal" and have.values != want.values):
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
        code |= {text: float(place) for text, place in same_names(texts, want.values).items()}
        for spell in (_other_spelling, str):
            code |= {spell(value): float(number) for number, value in enumerate(want.values)}
        if new := [text for text in texts if text not in code]:
            warn(
                f"Column '{have.name}' holds {listed(new)}, but the model knows only "
                f"{listed(want.values, 10)}. A new value counts as missing."
            )
        numbers = [code.get(text, np.nan) for text in texts]
    elif want.kind == "date" and have.kind != "numeric" and are_iso_dates(texts):
        numbers = [*map(_iso_milliseconds, texts)]  # type: ignore[list-item]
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


def are_iso_dates(texts: Sequence[str]) -> bool:
    return bool(texts) and all(_iso_milliseconds(text) is not None for text in texts)


def _iso_milliseconds(text: str) -> float | None:
    if re.match(r"\d{4}-\d\d-\d\d(?:$|[ T])", text):
        with suppress(ValueError):
            moment = datetime.fromisoformat(text.replace("Z", "+00:00"))
            return moment.replace(tzinfo=moment.tzinfo or timezone.utc).timestamp() * 1000
    return None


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
