"""A study's reports and their pictures."""

import io
import re
from pathlib import Path
from typing import Any

import numpy as np

from .._errors import SetupError, warn
from .._files import atomic_write, write_text
from ..evaluation import TITLES, plots
from ._formats import Report, latex, markdown, web_page
from ._spec import Study
from ._tables import Row, Summary, TextTable


def write_reports(study: Study, rows: list[Row], failures: list[str], folder: Path) -> None:
    summary = Summary(study, rows)
    versions = sorted({f"pyweka_ps {row['pyweka_ps']} with Weka {row['weka']}" for row in rows})
    introduction = study.protocol + (f" Run by {' and '.join(versions)}." if versions else "")
    tables = summary.tables()
    if failures:
        note = "These folds are missing from every table."
        tables.insert(0, TextTable("Failures", note, ["Fold"], [[text] for text in failures]))
    try:
        pictures = _pictures(summary, folder)
    except SetupError as no_matplotlib:
        warn(f"The HTML report has no plots. {no_matplotlib}")
        pictures = {}
    report = Report(study.title, introduction, tables, pictures)
    write_text(folder / "report.md", markdown(report))
    write_text(folder / "report.tex", latex(report))
    write_text(folder / "report.html", web_page(report))


def _pictures(summary: Summary, folder: Path) -> dict[str, bytes]:
    pictures = {
        title: _png(_comparison(summary, column, title))
        for column, title in (("accuracy", TITLES["accuracy"]), ("build_seconds", "Build time (s)"))
    }
    for name, data in summary.study.datasets.items():
        if name in summary.study.cooccurrence_plots:
            png = pictures[f"Label co-occurrence in {name}"] = _png(plots.cooccurrence(data.train))
            safe_name = re.sub(r"\W+", "-", name.lower())
            with atomic_write(folder / f"cooccurrence-{safe_name}.png") as file:
                file.write(png)
    return pictures


def _comparison(summary: Summary, column: str, title: str) -> Any:
    """A panel for each data set: each method's mean and deviation, and the published value."""
    study = summary.study
    across = min(len(study.datasets), 5)
    down = -(-len(study.datasets) // across)
    figure = plots.new_figure(2 + 2 * across, 0.6 + down * (0.7 + 0.24 * len(study.methods)))
    panels = figure.subplots(down, across, sharey=True, squeeze=False).ravel()
    for panel, name in zip(panels, study.datasets, strict=False):
        for place, method in enumerate(study.methods):
            if values := summary.values(name, method, column):
                spread = np.std(values, ddof=1) if len(values) > 1 else 0
                panel.errorbar(np.mean(values), place, xerr=spread, fmt="o", color="C0", ms=4)
            if (published := study.published.get((name, method, column))) is not None:
                panel.plot(published, place, "x", color="C1")
        panel.set_title(name, parse_math=False, fontsize="medium")
        panel.set_yticks(range(len(study.methods)), study.methods, parse_math=False)
        panel.set_ylim(len(study.methods) - 0.5, -0.5)
        if column == "build_seconds" and study.published:
            panel.set_xscale("log")
    for panel in panels[len(study.datasets) :]:
        panel.set_axis_off()
    figure.suptitle(title + ("; x marks the published value" if study.published else ""))
    return figure


def _png(figure: Any) -> bytes:
    data = io.BytesIO()
    figure.savefig(data, format="png", dpi=100, metadata={"Software": None})
    return data.getvalue()
