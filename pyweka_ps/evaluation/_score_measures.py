"""The measures of labels' scores: rankings, areas under curves and log loss."""

from collections.abc import Sequence

import numpy as np

from .._table import Array

_ROUNDING = 1e-9


def score_measures(
    true: Array, known: Array, scores: Array, depths: Sequence[int]
) -> dict[str, float]:
    """In ranking loss, average precision and coverage, a tie counts against the true label."""
    scores = np.where(known, scores, -np.inf)  # So an unknown label ranks below all others.
    rank = _last_places(-scores)
    rank_among_true = _last_places(np.where(true, -scores, np.inf))
    on, off = true.sum(axis=1), (known & ~true).sum(axis=1)
    misordered = ((rank - rank_among_true) * true).sum(axis=1)
    found = {
        "ranking_loss": share(misordered, on * off, empty=0).mean(),
        "one_error": 1 - true[np.arange(len(true)), scores.argmax(axis=1)].mean(),
        "average_precision": share((rank_among_true / rank * true).sum(axis=1), on, empty=1).mean(),
        "auc_micro": _mean_auc(true.reshape(-1, 1), known.reshape(-1, 1), scores.reshape(-1, 1)),
        "auc_macro": _mean_auc(true, known, scores),
        "coverage": (rank * true).max(axis=1).mean(),
        "log_loss": _log_loss(true[known], scores[known]),
        "auprc_micro": _mean_auprc(true.reshape(1, -1), scores.reshape(1, -1)),
        "auprc_macro": _mean_auprc(true.T, scores.T),
        **_top_measures(true, scores, rank, depths),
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


def _mean_auprc(true: Array, scores: Array) -> float | None:
    """Over the rows that have a true cell: the mean precision at each true cell's score."""
    areas = []
    for own, all_scores in zip(true, scores, strict=True):
        if own.any():
            cuts, ordered = np.sort(-all_scores[own]), np.sort(-all_scores)
            hits, chosen = (np.searchsorted(each, cuts, side="right") for each in (cuts, ordered))
            areas.append((hits / chosen).mean())
    return float(np.mean(areas)) if areas else None


def _top_measures(
    true: Array, scores: Array, rank: Array, depths: Sequence[int]
) -> dict[str, float]:
    """Precision and nDCG at each k. Tied labels share the gains of the places that they fill."""
    n_rows, n_labels = true.shape
    rows, n_true, places = np.nonzero(true)[0], true.sum(axis=1), np.arange(1, n_labels + 1)
    before, last = n_labels - _last_places(scores)[true], rank[true]

    def by_row(gains: Array) -> Array:
        totals = np.r_[0, gains.cumsum()]
        return np.bincount(rows, (totals[last] - totals[before]) / (last - before), n_rows)

    found = {f"precision_at_{k}": by_row(places <= k).mean() / k for k in depths}
    for k in depths:
        gains = (places <= k) / np.log2(places + 1)
        found[f"ndcg_at_{k}"] = share(by_row(gains), np.r_[0, gains.cumsum()][n_true], 0).mean()
    return found


def _log_loss(true: Array, scores: Array) -> float | None:
    if scores.min() < -_ROUNDING or scores.max() > 1 + _ROUNDING:
        return None
    least = np.finfo(float).eps
    return -np.log(np.where(true, scores, 1 - scores).clip(least, 1 - least)).mean()


def share(part: Array, whole: Array, empty: float | Array) -> Array:
    """The whole is 0, or else at least 1."""
    return np.where(whole > 0, part / np.maximum(whole, 1), empty)
