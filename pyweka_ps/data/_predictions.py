"""Predictions as CSV or ARFF: a column for each label, then any scores and row numbers."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from .._files import PathLike, write_text
from .._table import Array, Column, Table
from ._labels import binary_column
from ._writing import csv_text, write_arff


def _columns(
    names: Sequence[str], predicted: Array, scores: Array | None, extra: Mapping[str, Array]
) -> dict[str, Array]:
    columns = dict(zip(names, predicted.astype(int).T, strict=True))
    scored = {} if scores is None else dict(zip(names, scores.T, strict=True))
    for name, values in [*((f"{name}_score", v) for name, v in scored.items()), *extra.items()]:
        while name in columns:
            name += "_"
        columns[name] = values
    return columns


def predictions_csv(
    names: Sequence[str], predicted: Array, scores: Array | None, extra: Mapping[str, Array]
) -> str:
    columns = _columns(names, predicted, scores, extra)
    return csv_text([list(columns), *zip(*(c.tolist() for c in columns.values()), strict=True)])


def write_predictions(
    path: PathLike,
    names: Sequence[str],
    predicted: Array,
    scores: Array | None,
    extra: Mapping[str, Array],
) -> None:
    if Path(path).suffix.lower() != ".arff":
        write_text(path, predictions_csv(names, predicted, scores, extra))
        return
    # A multi-label ARFF file needs a column besides its labels.
    columns = _columns(names, predicted, scores, extra or {"row": np.arange(len(predicted)) + 1})
    header = (*map(binary_column, names), *map(Column, list(columns)[len(names) :]))
    values = np.column_stack(list(columns.values())).astype(float)
    write_arff(path, f"predictions: -C {len(names)}", Table(values, header))
