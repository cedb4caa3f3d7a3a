"""A fold's predictions and scores, as a file of NumPy arrays."""

import io
from collections.abc import Collection
from pathlib import Path

import numpy as np

from .._archives import ZIP_DAMAGE
from .._table import Array
from ..data import Answers, in_label_order
from ..evaluation import Folds, compared, depths_of, measures_of


def predictions_file(folds: Folds, fold: int, answers: Answers) -> bytes:
    rows, names = folds.splits[fold][1], folds.train.label_names
    stream = io.BytesIO()
    np.savez_compressed(
        stream,
        rows=folds.test_rows[rows],
        labels=np.array(names, dtype=str),
        true=in_label_order(folds.test.take(rows).Y, names).matrix().astype(np.float32),
        predicted=answers.labels,
        scores=answers.scores,
    )
    return stream.getvalue()


def stored_answers(file: Path) -> tuple[Array, Array, Array] | None:
    """The true labels, the predicted ones and the scores; None if the file is lost or damaged."""
    try:
        with file.open("rb") as stream, np.load(stream) as arrays:
            true, predicted, scores = arrays["true"], arrays["predicted"], arrays["scores"]
    except ZIP_DAMAGE:
        return None
    is_whole = true.ndim == 2 and true.shape == predicted.shape == scores.shape
    return (true, predicted, scores) if is_whole else None


def measured(file: Path, measures: Collection[str]) -> dict[str, float] | None:
    """Those of the measures that the predictions have, or None if the file is lost or damaged."""
    if (answers := stored_answers(file)) is None:
        return None
    found = measures_of(compared(*answers), list(depths_of(measures).values()))
    return {name: found[name] for name in measures if name in found}
