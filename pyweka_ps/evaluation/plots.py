"""Pictures of a data set's labels, and of methods' ranks. They need the ``plot`` extra.

Each function returns a Matplotlib figure, or draws into the ``figure`` that it is given.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, TypeVar

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import reverse_cuthill_mckee

from .._errors import InputError, SetupError
from .._table import Array
from ..data import Dataset, labelled, labels_of
from ..learning import count_label_sets, decide, pruned_sets
from ..methods import EnsemblePrunedSets, PrunedSets, check_settings
from ._folds import evaluate_fold
from ._friedman import Ranking
from ._measure_names import TITLES
from ._measures import measures
from ._splits import holdout

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure, SubFigure

    from ..methods import Method
    from ._tuning import TunedCV

Given = TypeVar("Given", bound="Figure | SubFigure")  # A figure to draw into.

__all__ = ["cooccurrence", "critical_difference", "label_sets", "overview", "pruning", "thresholds"]

_MOST_NAMED_LABELS = 110


def new_figure(width: float, height: float) -> "Figure":
    try:
        from ._figure import NotebookFigure
    except ImportError:
        raise SetupError(
            'Plots need Matplotlib. In the checkout, run: pip install ".[plot]"'
        ) from None
    return NotebookFigure(figsize=(width, height), layout="constrained")


def _known_labels(data: Dataset) -> Array:
    if not data.label_names:
        raise InputError(f"{data.name} has no labels to draw. Name them with --labels.")
    labels = labels_of(data)
    return labels.on[labels.is_whole]


def cooccurrence(
    data: Dataset, least: tuple[int, ...] = (1, 2, 3), figure: Given | None = None
) -> "Given | Figure":
    """The paper's Figure 1: labels joined when they share at least so many rows.

    Parameters
    ----------
    data : Dataset
        The data set.
    least : tuple of int, default=(1, 2, 3)
        For each panel, the fewest shared rows that make an edge.
    figure : Matplotlib Figure or SubFigure, optional
        Where to draw. By default, a new figure is made.

    Returns
    -------
    Figure
        The figure that was drawn on.
    """
    canvas = figure or new_figure(5 * len(least), 5.3)
    Y = sparse.csr_matrix(_known_labels(data), dtype=int)
    shared = (Y.T @ Y).tocsr()
    count = shared.shape[0]
    angles = np.empty(count)
    # This order puts labels that occur together near each other on the circle.
    angles[reverse_cuthill_mckee(shared)] = np.linspace(0, 2 * np.pi, count, endpoint=False)
    places = np.column_stack([np.cos(angles), np.sin(angles)])
    edges = sparse.triu(shared, k=1).tocoo()
    sizes = 6 + 120 * np.sqrt(shared.diagonal() / max(shared.max(), 1))
    for panel, cut in zip(canvas.subplots(1, len(least), squeeze=False)[0], least, strict=True):
        kept = edges.data >= cut
        joined = np.isin(np.arange(count), [edges.row[kept], edges.col[kept]])
        _draw_edges(panel, places[edges.row[kept]], places[edges.col[kept]], edges.data[kept])
        panel.scatter(*places.T, s=sizes, c=np.where(joined, "C0", "0.8"), zorder=2)
        if count <= _MOST_NAMED_LABELS:
            _name_nodes(panel, data.label_names, angles, joined)
        panel.set(xlim=(-1.6, 1.6), ylim=(-1.6, 1.6), aspect="equal")
        panel.set_title(f"Together in {cut} or more rows: {kept.sum()} edges", fontsize="medium")
        panel.set_axis_off()
    return canvas


def _draw_edges(panel: "Axes", starts: Array, ends: Array, counts: Array) -> None:
    from matplotlib.collections import LineCollection

    lines = list(np.stack([starts, ends], axis=1))
    widths = 0.3 + 0.4 * np.log(counts)
    panel.add_collection(LineCollection(lines, linewidths=widths, colors="0.2", alpha=0.45))


def _name_nodes(panel: "Axes", names: list[str], angles: Array, joined: Array) -> None:
    for name, angle, is_joined in zip(names, angles, joined, strict=True):
        on_left = np.cos(angle) < 0
        panel.text(
            1.07 * np.cos(angle),
            1.07 * np.sin(angle),
            name if len(name) <= 16 else f"{name[:6]}…{name[-9:]}",
            rotation=np.degrees(angle) + 180 * on_left,
            rotation_mode="anchor",
            ha="right" if on_left else "left",
            va="center",
            fontsize=6.5 if len(names) > 20 else 9,
            color="black" if is_joined else "0.6",
            parse_math=False,
        )


def label_sets(data: Dataset, p: int = 1, figure: Given | None = None) -> "Given | Figure":
    """How often each label set occurs, with the cut at p.

    Parameters
    ----------
    data : Dataset
        The data set.
    p : int, default=1
        As for ``PrunedSets``.
    figure : Matplotlib Figure or SubFigure, optional
        Where to draw. By default, a new figure is made.

    Returns
    -------
    Figure
        The figure that was drawn on.
    """
    canvas = figure or new_figure(5, 4)
    counts = np.sort(count_label_sets(_known_labels(data)).counts)[::-1]
    kept, edges = int((counts > p).sum()), np.arange(len(counts) + 1)
    panel = canvas.subplots()
    panel.stairs(counts[:kept], edges[: kept + 1], fill=True, label=f"{kept} sets kept")
    pruned = f"{len(counts) - kept} sets pruned"
    panel.stairs(counts[kept:], edges[kept:], fill=True, color="0.7", label=pruned)
    panel.axhline(p + 0.5, color="C3", linestyle="--", label=f"cut at p = {p}")
    panel.set(yscale="log", ylim=(0.6, None), xlabel="Label sets, by frequency", ylabel="Rows")
    panel.set_title("Label-set frequencies", fontsize="medium")
    panel.legend()
    return canvas


def pruning(
    data: Dataset, strategy: str = "A", b: int = 2, figure: Given | None = None
) -> "Given | Figure":
    """The classes and the rows that pruning keeps, against p.

    Parameters
    ----------
    data : Dataset
        The data set.
    strategy, b
        As for ``PrunedSets``.
    figure : Matplotlib Figure or SubFigure, optional
        Where to draw. By default, a new figure is made.

    Returns
    -------
    Figure
        The figure that was drawn on.
    """
    check_settings(PrunedSets(0, strategy, b))
    canvas = figure or new_figure(5, 4)
    Y = _known_labels(data)
    cuts = range(min(11, count_label_sets(Y).counts.max()))
    problems = (pruned_sets(Y, p, strategy, b) for p in cuts)
    facts = [problem.pruning for problem in problems if problem.pruning]
    classes, rows = canvas.subplots(2, sharex=True)
    classes.plot(cuts, [fact.sets_kept for fact in facts], "o-")
    classes.set(ylabel="Classes", ylim=(0, None))
    classes.set_title(f"Pruning with strategy {strategy}{b}", fontsize="medium")
    whole = np.array([fact.rows_kept for fact in facts])
    rows.plot(cuts, whole + [fact.rows_decomposed for fact in facts], "o-", label="or decomposed")
    rows.plot(cuts, whole, "s-", label="whole")
    rows.set(xlabel="p", xticks=cuts, ylabel="Rows kept", ylim=(0, 1.08 * len(Y)))
    rows.legend(reverse=True, ncols=2, loc="lower left")
    return canvas


def thresholds(
    data: Dataset, estimator: "Method | TunedCV | None" = None, figure: Given | None = None
) -> "Given | Figure":
    """The measures against the threshold, on the test half of one split. By default for EPS.

    Parameters
    ----------
    data : Dataset
        The data set.
    estimator : Method or TunedCV, optional
        The method whose scores are cut.
    figure : Matplotlib Figure or SubFigure, optional
        Where to draw. By default, a new figure is made.

    Returns
    -------
    Figure
        The figure that was drawn on.
    """
    canvas = figure or new_figure(5, 4)
    data = labelled(data)
    train, test = (data.take(rows) for rows in holdout(len(data.Y))[0])
    fold = evaluate_fold(estimator or EnsemblePrunedSets(), train, test)
    cuts = np.linspace(0, fold.scores.max(), 101)[:-1]
    keep_top = fold.model.keeps_top_label
    values = [measures(test.Y, decide(fold.scores, cut, keep_top)) for cut in cuts]
    panel = canvas.subplots()
    for name in ("accuracy", "f1_micro", "exact_match", "hamming_loss"):
        panel.plot(cuts, [value[name] for value in values], label=TITLES[name])
    if isinstance(chosen := fold.model.threshold_, float):
        panel.axvline(chosen, color="0.4", linestyle="--", label=f"chosen: {chosen:.2f}")
    panel.set(xlabel="Threshold", ylim=(0, 1))
    panel.set_title(f"{type(fold.model).__name__} on held-out rows", fontsize="medium")
    panel.legend(fontsize="small")
    return canvas


def overview(data: Dataset, p: int = 1, strategy: str = "A", b: int = 2) -> "Figure":
    """The co-occurrence graph, label sets, pruning and thresholds, on one page.

    Parameters
    ----------
    data : Dataset
        The data set.
    p, strategy, b
        As for ``PrunedSets``.

    Returns
    -------
    Figure
        The figure that was drawn on.
    """
    figure = new_figure(15, 9.6)
    top, bottom = figure.subfigures(2, height_ratios=(5.3, 4), squeeze=False).flat
    left, middle, right = bottom.subfigures(1, 3, squeeze=False).flat
    cooccurrence(data, figure=top)
    label_sets(data, p, left)
    pruning(data, strategy, b, middle)
    thresholds(data, EnsemblePrunedSets(p, strategy, b), right)
    figure.suptitle(data.name, parse_math=False)
    return figure


def critical_difference(
    ranking: Ranking, names: Sequence[str], figure: Given | None = None
) -> "Given | Figure":
    """The methods on a scale of ranks. A bar joins those that Nemenyi's test cannot tell apart.

    Parameters
    ----------
    ranking : Ranking
        What ``friedman_test`` returned.
    names : list of str
        The methods' names.
    figure : Matplotlib Figure or SubFigure, optional
        Where to draw. By default, a new figure is made.

    Returns
    -------
    Figure
        The figure that was drawn on.
    """
    order = np.argsort(ranking.ranks, kind="stable")
    ranks, gap, count = ranking.ranks[order], ranking.critical_difference, len(order)
    ends = np.searchsorted(ranks, ranks + gap, side="right") - 1
    bars = [(i, end) for i, end in enumerate(ends) if end > max([i, *ends[:i]])]
    on_left = (count + 1) // 2
    depth = 1 + 0.45 * len(bars) + on_left
    canvas = figure or new_figure(5 + 0.17 * max(map(len, names)), 1.1 + 0.24 * depth)
    panel = canvas.subplots()
    for place, (rank, method) in enumerate(zip(ranks, order, strict=True)):
        is_left = place < on_left
        edge = 0.8 if is_left else count + 0.2
        level = depth - on_left + (place if is_left else count - 1 - place)
        panel.plot([rank, rank, edge], [0, level, level], color="0.3", lw=0.8, clip_on=False)
        label = f"{names[method]} ({rank:.2f}) " if is_left else f" ({rank:.2f}) {names[method]}"
        side = "right" if is_left else "left"
        panel.text(edge, level, label, ha=side, va="center", parse_math=False)
    for number, (first, last) in enumerate(bars):
        panel.plot(ranks[[first, last]] + [-0.03, 0.03], [0.45 * (number + 1)] * 2, "k", lw=3)
    panel.plot([1, 1 + gap], [-1.6, -1.6], "k|-", lw=1)
    panel.text(1 + gap / 2, -1.75, f"CD = {gap:.2f}", ha="center", va="bottom")
    panel.set(xlim=(0.8, max(count, 1 + gap) + 0.2), ylim=(depth - 0.5, -2.6), yticks=[])
    panel.set_xticks(range(1, count + 1))
    panel.xaxis.tick_top()
    panel.spines[["left", "right", "bottom"]].set_visible(False)
    panel.spines["top"].set(position=("data", 0), bounds=(1, count))
    return canvas
