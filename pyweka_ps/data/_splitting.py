"""Which columns are labels, and what their values mean."""

import re
from collections.abc import Sequence
from numbers import Integral
from pathlib import Path

import numpy as np

from .._errors import InputError, listed
from .._read_options import LabelChoice
from .._table import Array, Column, Table, binary_column
from ..columns import (
    IF_A_FRACTION,
    check_minus_one,
    find_columns,
    is_fraction,
    label_value,
    number_text,
    split_names,
)
from ..labels import Labels, check_label_cells
from ._codebooks import is_xml, parents_in_xml
from ._dataset import Dataset, make_dataset

_LABELS_AT_ONCE = 100  # Bounds what a sparse file's labels take as floats.
HOW_TO_NAME_LABELS = (
    "Say which with --labels (in Python, labels=): 6 for the first six columns, -6 for the last "
    "six, their names, or a Mulan XML file."
)


def on_value(label: Column) -> str:
    return next((value for value in label.values if label_value(value) == 1), "1")


def label_columns(labels: LabelChoice, names: Sequence[str]) -> list[int]:
    if isinstance(labels, Integral):
        count = int(labels)
        if abs(count) >= len(names):
            raise InputError(
                f"{abs(count)} label columns leave no features among {len(names)} columns. "
                + HOW_TO_NAME_LABELS
            )
        return list(range(count) if count >= 0 else range(len(names) + count, len(names)))
    if is_xml(labels):
        # Such a file may spell a name as its ARFF file does, with a backslash before a quote.
        known, in_xml = set(names), parents_in_xml(Path(str(labels)))
        wanted = [n if n in known else re.sub(r"""\\(['"])""", r"\1", n) for n in in_xml]
        return find_columns(wanted, names, str(labels))
    if not hasattr(labels, "__iter__"):
        raise InputError(f"labels is {labels!r}. {HOW_TO_NAME_LABELS}")
    return find_columns(split_names(labels, names), names, "--labels")  # type: ignore[arg-type]


def feature_columns(
    names: Sequence[str], labels: Sequence[int], ignore: str | Sequence[str]
) -> list[int]:
    taken = {*labels, *find_columns(split_names(ignore, names), names, "--ignore")}
    features = [column for column in range(len(names)) if column not in taken]
    if not features:
        raise InputError("no feature column is left. Name fewer labels, or ignore fewer columns.")
    return features


def split_table(
    name: str, table: Table, weights: Array | None, labels: LabelChoice, ignore: str | Sequence[str]
) -> Dataset:
    chosen = label_columns(labels, table.names)
    features = table.select(feature_columns(table.names, chosen, ignore))
    check_label_cells(table.n_rows, len(chosen))
    label_table = table.select(chosen)
    for column in features.header + label_table.header:
        if column.kind == "relational":
            raise InputError(f"column '{column.name}' is relational. Flatten it, or use --ignore.")
    on, is_unknown = np.zeros((2, table.n_rows, len(chosen)), dtype=bool)
    spellings: dict[str, str] = {}
    for start in range(0, len(chosen), _LABELS_AT_ONCE):
        part = label_table.select(range(start, min(start + _LABELS_AT_ONCE, len(chosen))))
        cells = np.array(part.dense(), order="F")
        for index, column in enumerate(part.header):
            spellings |= dict.fromkeys(_decode(column, cells[:, index]), column.name)
        own, places = Labels.of(cells, part.header), slice(start, start + _LABELS_AT_ONCE)
        on[:, places] = own.on
        if not own.are_all_known:  # Otherwise these pages stay untouched, and take no memory.
            is_unknown[:, places] = ~own.known
    check_minus_one(spellings, lambda text: f"{text} in column '{spellings[text]}'")
    header = tuple(
        column if column.kind == "nominal" else binary_column(column.name, column.position)
        for column in label_table.header
    )
    return make_dataset(name, features, Labels(header, on).hiding(is_unknown), weights)


def _decode(column: Column, cells: Array) -> list[str]:
    """Makes the cells 0 and 1, by value and never by index. Returns the values that they had."""
    known = ~np.isnan(cells)
    used, which = np.unique(cells[known], return_inverse=True)
    if column.kind in ("nominal", "string"):
        texts = [column.values[int(code)] for code in used]
    else:
        texts = [number_text(value) for value in used]
    if wrong := [text for text in column.values or texts if label_value(text) is None]:
        raise InputError(
            f"column '{column.name}' cannot be a label: it holds {listed(wrong, 3)}, where a label "
            "holds 0 and 1, yes and no, or true and false. "
            + (IF_A_FRACTION if all(map(is_fraction, wrong)) else HOW_TO_NAME_LABELS)
        )
    cells[known] = np.array([*map(label_value, texts)], dtype=float)[which]
    return texts
