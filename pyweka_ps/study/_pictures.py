"""A study's pictures, as Matplotlib figures and as files."""

import io
import math
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from .._files import atomic_write
from ..evaluation import plots
from ._formats import Picture
from ._tables import Summary

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MOST_ACROSS = 5


def panels_for(
    names: Sequence[str], height: float, shares_rows: bool
) -> tuple["Figure", list["Axes"]]:
    """A figure with a panel for each data set."""
    across = min(len(names), _MOST_ACROSS)
    down = math.ceil(len(names) / across)
    figure = plots.new_figure(2 + (2 if shares_rows else 2.8) * across, 0.6 + down * height)
    panels = list(figure.subplots(down, across, sharey=shares_rows, squeeze=False).ravel())
    for panel, name in zip(panels, names, strict=False):
        panel.set_title(name, parse_math=False, fontsize="medium")
    for panel in panels[len(names) :]:
        panel.set_axis_off()
    return figure, panels[: len(names)]


def comparison(summary: Summary, column: str, title: str) -> "Figure":
    """A panel for each data set: each method's mean and deviation, and the published value."""
    design = summary.design
    figure, panels = panels_for(design.names, 0.7 + 0.24 * len(design.methods), shares_rows=True)
    for panel, name in zip(panels, design.names, strict=True):
        for place, method in enumerate(design.methods):
            if values := summary.values(name, method, column):
                spread = np.std(values, ddof=1) if len(values) > 1 else 0
                panel.errorbar(np.mean(values), place, xerr=spread, fmt="o", color="C0", ms=4)
            if (published := design.published.get((name, method, column))) is not None:
                panel.plot(published, place, "x", color="C1")
        panel.set_yticks(range(len(design.methods)), design.methods, parse_math=False)
        panel.set_ylim(len(design.methods) - 0.5, -0.5)
        if column == "build_seconds" and design.published:
            panel.set_xscale("log")
    marks = "; x marks the published value" if design.published else ""
    figure.suptitle(title + marks, parse_math=False)
    return figure


def saved(figure: "Figure", name: str, title: str, note: str, folder: Path) -> Picture:
    """As PNG for the pages, and as PDF for LaTeX."""
    forms = {ending: drawn(figure, ending) for ending in ("png", "pdf")}
    for ending, content in forms.items():
        with atomic_write(folder / f"{name}.{ending}") as file:
            file.write(content)
    return Picture(name, title, note, forms["png"])


def drawn(figure: "Figure", form: str = "png") -> bytes:
    data = io.BytesIO()
    undated = {"Software": None} if form == "png" else {"CreationDate": None}
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # The tables have the whole name.
        figure.savefig(data, format=form, dpi=100, metadata=undated)
    return data.getvalue()
