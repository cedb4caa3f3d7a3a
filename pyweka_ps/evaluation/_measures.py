"""Multi-label measures.

Counts are taken here, not by scikit-learn, which reads one label column as a binary problem and
ranks one row at a time. The tests compare every measure with its value there.

Where true labels are unknown (NaN), each row is measured as if it had only its known labels.
"""

from collections.abc import Sequence

import numpy as np

from .._errors import InputError, warn
from .._table import Array
from ..data import MatrixLike
from ..learning import jaccard
from ._compared import Compared, compared
from ._measure_names import USUAL_DEPTHS
from ._score_measures import score_measures, share


def accuracy(Y_true: MatrixLike, Y_pred: MatrixLike) -> float:
    """The paper's accuracy: the mean Jaccard index of the true and the predicted set.

    Parameters
    ----------
    Y_true, Y_pred : arrays of shape (n_rows, n_labels)
        As for ``measures``.

    Returns
    -------
    float
        From 0 to 1. A row with no true and no predicted label scores 1.

    Examples
    --------
    >>> from pyweka_ps.evaluation import accuracy
    >>> accuracy([[1, 1, 0], [0, 0, 0]], [[1, 0, 0], [0, 0, 0]])
    0.75
    """
    return accuracy_of(_told(compared(Y_true, Y_pred)))


def accuracy_of(cells: Compared) -> float:
    true, predicted = cells.true, cells.predicted
    return float(jaccard((true & predicted).sum(axis=1), (true | predicted).sum(axis=1)).mean())


def measures(
    Y_true: MatrixLike,
    Y_pred: MatrixLike,
    scores: "MatrixLike | None" = None,
    *,
    at: int | Sequence[int] = USUAL_DEPTHS,
) -> dict[str, float]:
    """Compute every measure of multi-label predictions.

    The columns of DataFrames and of a loaded data set's labels are matched by name. They are
    matched by position if an argument is a plain array, or if the arguments share no name.

    Parameters
    ----------
    Y_true, Y_pred : arrays of shape (n_rows, n_labels)
        The true and the predicted labels: 0 and 1, -1 and 1, or each row's list of names. A true
        label may be NaN, for unknown.
    scores : array of shape (n_rows, n_labels), optional
        With these, the measures of ranking and log loss are added.
    at : int or list of int, default=(1, 3, 5)
        Each k for ``precision_at_k`` and ``ndcg_at_k``.

    Returns
    -------
    dict
        The :doc:`measures </reference/measures>` by name. An area is left out if no label has one,
        and log loss if a score lies outside 0 to 1. There is an ``f1_hierarchical`` if ``Y_true``
        is of a data set whose labels have parents.

    Examples
    --------
    >>> from pyweka_ps.evaluation import measures
    >>> found = measures([[1, 1, 0], [0, 0, 1]], [[1, 0, 0], [0, 0, 1]])
    >>> found["accuracy"], found["exact_match"]
    (0.75, 0.5)
    """
    depths = np.ravel(at).tolist()
    if not all(isinstance(k, int) and k > 0 for k in depths):
        raise InputError(f"at is {at!r}. Give whole numbers from 1, such as [1, 10].")
    return measures_of(_told(compared(Y_true, Y_pred, scores)), depths)


def measures_of(cells: Compared, depths: Sequence[int] = USUAL_DEPTHS) -> dict[str, float]:
    true, predicted, known, scores, hierarchy = cells
    counts = {"true": _counts(true), "predicted": _counts(predicted)}
    hits, is_tested = _counts(true & predicted), known.any(axis=0)

    def mean_share(average: str, *wholes: str) -> float:
        """Hits as a share of the mean of those counts. A right empty row scores 1."""
        whole = np.sum([counts[name][average] for name in wholes], axis=0)
        part = len(wholes) * hits[average]
        if average == "macro":
            return share(part, whole, empty=0)[is_tested].mean()
        both_empty = counts["true"][average] + counts["predicted"][average] == 0
        return share(part, whole, empty=both_empty).mean()

    values = {
        "accuracy": accuracy_of(cells),
        "f1_micro": mean_share("micro", "true", "predicted"),
        "hamming_loss": (true != predicted).sum() / known.sum(),
        "exact_match": (true == predicted).all(axis=1).mean(),
        "f1_example": mean_share("example", "true", "predicted"),
        "f1_macro": mean_share("macro", "true", "predicted"),
        **{f"precision_{average}": mean_share(average, "predicted") for average in hits},
        **{f"recall_{average}": mean_share(average, "true") for average in hits},
    }
    if hierarchy:  # Kiritchenko, Matwin, Nock and Famili 2006.
        ours, theirs = hierarchy.closed(true), hierarchy.closed(predicted) & known
        n_both = ours.sum() + theirs.sum()
        values["f1_hierarchical"] = 2 * (ours & theirs).sum() / n_both if n_both else 1
    if scores is not None:
        values |= score_measures(true, known, scores, depths)
    return {name: float(value) for name, value in values.items()}


def _counts(on: Array) -> dict[str, Array]:
    """In all, for each label and for each row, under the name of the average that uses them."""
    by_label = on.sum(axis=0)
    return {"micro": by_label.sum(), "macro": by_label, "example": on.sum(axis=1)}


def per_label(Y_true: MatrixLike, Y_pred: MatrixLike) -> dict[str, Array]:
    """Each label's precision, recall, F1 and number of true rows.

    Parameters
    ----------
    Y_true, Y_pred : arrays of shape (n_rows, n_labels)
        As for ``measures``.

    Returns
    -------
    dict of arrays of shape (n_labels,)
        Under "precision", "recall", "f1" and "support". An undefined share is 0.
    """
    return per_label_of(_told(compared(Y_true, Y_pred)))


def per_label_of(cells: Compared) -> dict[str, Array]:
    true, predicted = cells.true, cells.predicted
    hits = (true & predicted).sum(axis=0)
    return {
        "precision": share(hits, predicted.sum(axis=0), empty=0),
        "recall": share(hits, true.sum(axis=0), empty=0),
        "f1": share(2 * hits, predicted.sum(axis=0) + true.sum(axis=0), empty=0),
        "support": true.sum(axis=0),
    }


def _told(cells: Compared) -> Compared:
    if not cells.known.all():
        n_known, n_cells = cells.known.sum(), cells.known.size
        warn(f"Measured on the {n_known:,} of {n_cells:,} label cells that are known.")
    return cells
