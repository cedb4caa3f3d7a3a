"""Multi-label measures.

Counts are taken here, not by scikit-learn, which reads one label column as a binary problem and
ranks one row at a time. The tests compare every measure with its value there.

Where true labels are unknown (NaN), each row is measured as if it had only its known labels.
"""

import numpy as np

from .._errors import warn
from .._table import Array
from ..data import MatrixLike
from ..learning import jaccard
from ._compared import Compared, compared

TITLES = {
    "accuracy": "Accuracy",
    "f1_micro": "F1, micro",
    "hamming_loss": "Hamming loss",
    "exact_match": "Exact match",
    "f1_example": "F1, by example",
    "f1_macro": "F1, macro",
    "ranking_loss": "Ranking loss",
    "one_error": "One-error",
    "average_precision": "Average precision",
    "auc_micro": "AUC, micro",
    "auc_macro": "AUC, macro",
    "coverage": "Coverage",
    "log_loss": "Log loss",
}
LOSSES = ("hamming_loss", "ranking_loss", "one_error", "coverage", "log_loss")
_ROUNDING = 1e-9
OF_SCORES = tuple(TITLES)[list(TITLES).index("ranking_loss") :]


def accuracy(Y_true: MatrixLike, Y_pred: MatrixLike) -> float:
    """The paper's accuracy: the mean Jaccard index of the true and the predicted set.

    Examples
    --------
    >>> accuracy([[1, 1, 0], [0, 0, 0]], [[1, 0, 0], [0, 0, 0]])
    0.75
    """
    return accuracy_of(_told(compared(Y_true, Y_pred)))


def accuracy_of(cells: Compared) -> float:
    true, predicted = cells.true, cells.predicted
    return float(jaccard((true & predicted).sum(axis=1), (true | predicted).sum(axis=1)).mean())


def measures(
    Y_true: MatrixLike, Y_pred: MatrixLike, scores: "MatrixLike | None" = None
) -> dict[str, float]:
    """Every measure by name; those of scores only when ``scores`` are given.

    An AUC is left out if it has no label with both classes, and log loss if scores pass 0 or 1.
    """
    return measures_of(_told(compared(Y_true, Y_pred, scores)))


def measures_of(cells: Compared) -> dict[str, float]:
    true, predicted, known, scores = cells
    hits, sizes = true & predicted, true.astype(int) + predicted
    f1_by_label = _share(2 * hits.sum(axis=0), sizes.sum(axis=0), empty=0)
    values = {
        "accuracy": accuracy_of(cells),
        "f1_micro": _share(2 * hits.sum(), sizes.sum(), empty=1),
        "hamming_loss": (true != predicted).sum() / known.sum(),
        "exact_match": (true == predicted).all(axis=1).mean(),
        "f1_example": _share(2 * hits.sum(axis=1), sizes.sum(axis=1), empty=1).mean(),
        "f1_macro": f1_by_label[known.any(axis=0)].mean(),
    }
    if scores is not None:
        values |= _ranking_measures(true, known, scores)
    return {name: float(value) for name, value in values.items()}


def per_label(Y_true: MatrixLike, Y_pred: MatrixLike) -> dict[str, Array]:
    """Each label's ``precision``, ``recall``, ``f1`` and ``support``. An undefined share is 0."""
    return per_label_of(_told(compared(Y_true, Y_pred)))


def per_label_of(cells: Compared) -> dict[str, Array]:
    true, predicted = cells.true, cells.predicted
    hits = (true & predicted).sum(axis=0)
    return {
        "precision": _share(hits, predicted.sum(axis=0), empty=0),
        "recall": _share(hits, true.sum(axis=0), empty=0),
        "f1": _share(2 * hits, predicted.sum(axis=0) + true.sum(axis=0), empty=0),
        "support": true.sum(axis=0),
    }


def _ranking_measures(true: Array, known: Array, scores: Array) -> dict[str, float]:
    """A tie counts against the true label."""
    scores = np.where(known, scores, -np.inf)  # So an unknown label ranks below all others.
    rank = _last_places(-scores)
    rank_among_true = _last_places(np.where(true, -scores, np.inf))
    on, off = true.sum(axis=1), (known & ~true).sum(axis=1)
    misordered = ((rank - rank_among_true) * true).sum(axis=1)
    found = {
        "ranking_loss": _share(misordered, on * off, empty=0).mean(),
        "one_error": 1 - true[np.arange(len(true)), scores.argmax(axis=1)].mean(),
        "average_precision": _share(
            (rank_among_true / rank * true).sum(axis=1), on, empty=1
        ).mean(),
        "auc_micro": _mean_auc(true.reshape(-1, 1), known.reshape(-1, 1), scores.reshape(-1, 1)),
        "auc_macro": _mean_auc(true, known, scores),
        "coverage": (rank * true).max(axis=1).mean(),
        "log_loss": _log_loss(true[known], scores[known]),
    }
    return {name: value for name, value in found.items() if value is not None}


def _last_places(values: Array) -> Array:
    """How many in its row are no larger than each. SciPy's ranks take half a second to import."""
    order = np.argsort(values, axis=1)
    ascending, width = np.take_along_axis(values, order, axis=1), values.shape[1]
    ends = np.full(values.shape, width)
    ends[:, :-1] = np.where(ascending[:, :-1] < ascending[:, 1:], np.arange(1, width), width)
    places = np.empty_like(ends)
    np.put_along_axis(places, order, np.minimum.accumulate(ends[:, ::-1], axis=1)[:, ::-1], axis=1)
    return places


def _mean_auc(true: Array, known: Array, scores: Array) -> float | None:
    """Over the columns that have both classes. A tie counts half."""
    on = true.sum(axis=0)
    pairs = on * (known.sum(axis=0) - on)
    places = (_last_places(scores.T) + len(true) + 1 - _last_places(-scores.T)).T / 2
    won = (places * true).sum(axis=0) - on * (on + 1) / 2 - on * (~known).sum(axis=0)
    return (won[pairs > 0] / pairs[pairs > 0]).mean() if pairs.any() else None


def _log_loss(true: Array, scores: Array) -> float | None:
    if scores.min() < -_ROUNDING or scores.max() > 1 + _ROUNDING:
        return None
    least = np.finfo(float).eps
    return -np.log(np.where(true, scores, 1 - scores).clip(least, 1 - least)).mean()


def _share(part: Array, whole: Array, empty: float) -> Array:
    return np.where(whole > 0, part / np.maximum(whole, 1), empty)


def _told(cells: Compared) -> Compared:
    if not cells.known.all():
        n_known, n_cells = cells.known.sum(), cells.known.size
        warn(f"Measured on the {n_known:,} of {n_cells:,} label cells that are known.")
    return cells
