"""The true labels beside a model's answers, checked and in the same order."""

from typing import NamedTuple

import numpy as np

from .._errors import InputError
from .._table import Array
from ..columns import label_order
from ..data import MatrixLike, as_array, column_names, header_of
from ..labels import Hierarchy, Labels, read_tag_lists


class Compared(NamedTuple):
    """Each is of shape (n_rows, n_labels). A cell whose true value is unknown is off in both."""

    true: Array
    predicted: Array
    known: Array
    scores: Array | None
    hierarchy: Hierarchy


def compared(
    Y_true: MatrixLike, Y_pred: MatrixLike, scores: "MatrixLike | None" = None
) -> Compared:
    """Rows of which no true label is known are left out."""
    if scores is None and (listed := read_tag_lists(Y_true)) is not None:
        Y_true, Y_pred = _with_same_tags(listed, Y_pred)
    given = [Y_true, Y_pred, *([] if scores is None else [scores])]
    try:
        arrays = [_numbers(matrix) for matrix in given]
    except (TypeError, ValueError):
        raise InputError("Measures need matrices of numbers, with a column a label.") from None
    if arrays[0].ndim != 2 or len({array.shape for array in arrays}) > 1:
        shapes = " and ".join(str(array.shape) for array in arrays)
        raise InputError(f"The shapes are {shapes}. Give all the shape (n_rows, n_labels).")
    names = [column_names(matrix) for matrix in given]
    wanted = next(filter(None, names), None)
    rows = Labels.of(arrays[0]).tagged_rows("the test data")
    true, predicted, *ranked = (
        array[rows][:, label_order(own, wanted)] for array, own in zip(arrays, names, strict=True)
    )
    if any(np.isnan(each).any() for each in ranked):
        raise InputError("The scores hold NaN, which has no rank. Give each label a number.")
    known = Labels.of(true).known
    return Compared(
        true=_on(true, known, "Y_true", rows),
        predicted=_on(predicted, known, "Y_pred", rows),
        known=known,
        scores=ranked[0].astype(float) if ranked else None,
        hierarchy=Hierarchy.of(header_of(Y_true) or ()),
    )


def _with_same_tags(true: Labels, Y_pred: MatrixLike) -> tuple[Array, Array]:
    """Lists of tags as matrices, with a column for each tag that either has."""
    if (predicted := read_tag_lists(Y_pred, true.names)) is None:
        raise InputError(
            "The true labels are lists of tags, and the predicted ones are not. Use predict_tags, "
            "or make both matrices with scikit-learn's MultiLabelBinarizer."
        )
    return true.under(predicted.header).matrix(), predicted.matrix()


def _numbers(matrix: MatrixLike) -> Array:
    array = as_array(matrix)
    return array if array.dtype.kind in "biuf" else array.astype(float)


def _on(labels: Array, known: Array, name: str, rows: Array) -> Array:
    on, off = known & (labels == 1), known & (labels != 1)
    wrong = off & (labels != 0)
    if wrong.any() and not (labels[off] == -1).all():
        row, column = np.argwhere(wrong)[0]
        raise InputError(
            f"{name} must hold only 0 and 1, but row {rows[row]} has {labels[row, column]:g}. "
            "Pass labels here; scores go to measures(Y_true, Y_pred, scores)."
        )
    return on
