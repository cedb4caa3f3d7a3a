"""Matching one table's columns and values to another's, by name."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timezone
from typing import Any

import numpy as np
from scipy import sparse

from .._errors import InputError, did_you_mean, listed, warn
from .._table import UNKNOWN, Array, Column, Header, Table
from ._writing import number_text


def same_names(wanted: Sequence[str], names: Sequence[str]) -> dict[str, int]:
    """Where the wanted names stand. Letter case counts only where it tells two apart."""
    position = {name: index for index, name in enumerate(names)}
    found = {name: position[name] for name in wanted if name in position}
    if absent := {name for name in wanted if name not in found}:
        spare = {name: str(name).casefold() for name in position if name not in found}
        counts = Counter([*spare.values(), *(str(name).casefold() for name in absent)])
        twin = {key: position[name] for name, key in spare.items() if counts[key] == 2}
        found |= {name: twin[key] for name in absent if (key := str(name).casefold()) in twin}
    return found


def places_of(header: Header, names: Sequence[str]) -> list[int]:
    """Where a model's columns stand among the names."""
    wanted = [column.name for column in header]
    position = same_names(wanted, names)
    if absent := [name for name in wanted if name not in position]:
        advice = did_you_mean(absent[0], set(names) - set(wanted)) or (
            f" The columns are {listed(names, 8)}. Add what it needs, with ? where that is unknown."
        )
        raise InputError(
            f"the model was trained with {listed(absent)}, but there is no such column here."
            + advice
        )
    return [position[name] for name in wanted]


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
