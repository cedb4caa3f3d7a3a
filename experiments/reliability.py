"""How far claimed probabilities are from what happens."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from pyweka_ps._files import atomic_write
from pyweka_ps.evaluation.plots import new_figure

BINS = 10
LEAST_PROBABILITY = 0.05  # The many labels below it would hide any error.


def claims(model: Any, X: Any, Y: Any) -> dict[str, list[list[float]]]:
    """Pairs of a claim and its outcome: for labels' probabilities, and for rows' confidence."""
    (predicted, chances, _), Y = model.model_.answers(X), np.asarray(Y)
    union, counted = (predicted | Y).sum(axis=1), chances > LEAST_PROBABILITY
    jaccard = np.where(union > 0, (predicted & Y).sum(axis=1) / np.maximum(union, 1), 1)
    return {
        "labels": np.c_[chances[counted], Y[counted]].round(5).tolist(),
        "confidence": np.c_[model.confidence(X), jaccard].round(5).tolist(),
    }


def binned(pairs: Any) -> Any:
    """The mean claim and the mean outcome, in bins of equal size."""
    pairs = np.asarray(pairs)
    bins = np.array_split(pairs[np.argsort(pairs[:, 0], kind="stable")], BINS)
    return np.array([each.mean(axis=0) for each in bins])


def calibration_error(pairs: Any) -> float:
    return float(abs(np.diff(binned(pairs))).mean())


def draw(pairs_by_set: Mapping[str, Mapping[str, Any]], path: Path) -> None:
    figure = new_figure(9.5, 4.2)
    axes = {
        "labels": ("A label's probability", "Share of rows that have the label"),
        "confidence": ("A row's confidence", "Accuracy reached"),
    }
    for panel, (kind, (claim, outcome)) in zip(figure.subplots(1, 2), axes.items(), strict=True):
        panel.plot([0, 1], [0, 1], color="0.6", linestyle="--")
        for name, pairs in pairs_by_set.items():
            panel.plot(*binned(pairs[kind]).T, marker="o", markersize=3, linewidth=1, label=name)
        panel.set(xlabel=claim, ylabel=outcome, aspect="equal")
    figure.legend(*panel.get_legend_handles_labels(), loc="outside right center", frameon=False)
    with atomic_write(path) as file:
        figure.savefig(file, format="png", dpi=90)
