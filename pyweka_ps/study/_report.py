"""A study's reports and their pictures."""

import io
import math
import re
import warnings
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from .._errors import SetupError, warn
from .._files import atomic_write, write_text
from ..evaluation import TITLES, depths_of, plots, title_of
from ._formats import Picture, Report, latex_fragment, render
from ._ranks import Ranked, binary_note, rank_tables, rankings
from ._tables import BINARY, Row, Summary, TextTable, entries
from ._wilcoxon import wilcoxon_tables

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def write_reports(summary: Summary, failures: list[str], folder: Path) -> None:
    study, ranked = summary.study, rankings(summary)
    drawn = (path.stem.removeprefix("ranks-") for path in folder.glob("ranks-*"))
    for measure in (*TITLES, *depths_of(drawn)):  # An earlier run's would pass for this one's.
        for ending in ("png", "pdf"):
            (folder / f"ranks-{measure}.{ending}").unlink(missing_ok=True)
    try:
        overview = _overview(summary, folder)
        diagrams = [_diagram(m, ranked[m], folder) for m in summary.headline if m in ranked]
    except SetupError as no_matplotlib:
        warn(f"The reports have no plots. {no_matplotlib}")
        overview, diagrams = [], []
    parts: list[TextTable | Picture] = []
    if failures:
        note = "These folds are missing from every table."
        parts.append(TextTable("failures", "Failures", note, ["Fold"], [*map(entries, failures)]))
    if summary.unfinished:
        note = f"These folds ran out of time or of memory. The limit is {study.time_limit:,.10g} s."
        overran = [*map(entries, summary.unfinished.values())]
        parts.append(TextTable("unfinished", "Unfinished", note, ["Fold"], overran))
    parts += [*summary.headline_tables(), *rank_tables(summary, ranked), *diagrams]
    parts += wilcoxon_tables(summary)
    parts += summary.other_tables()
    report = Report(study.title, study.protocol + _credits(summary.rows), overview, parts)
    for form in ("md", "tex", "html"):
        write_text(folder / f"report.{form}", render(report, form))
    _write_fragments([part for part in parts if isinstance(part, TextTable)], folder / "tables")


def _credits(rows: list[Row]) -> str:
    def used(column: str, prefix: str = "") -> list[str]:
        return sorted(
            {prefix + each for row in rows if row[column] for each in row[column].split("; ")}
        )

    others = ", ".join(used("weka", "Weka ") + used("libraries"))
    ours = " and ".join(used("pyweka_ps", "pyweka_ps "))
    return f" Run by {ours}{' with ' * bool(others)}{others}." if rows else ""


def _write_fragments(tables: list[TextTable], folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    texts = {folder / f"{table.name}.tex": latex_fragment(table) for table in tables}
    for path, text in texts.items():
        write_text(path, text)
    signature = text.partition("\n")[0].encode()
    for path in folder.glob("*.tex"):
        if path not in texts and path.read_bytes().startswith(signature):
            path.unlink()


def _diagram(measure: str, ranked: Ranked, folder: Path) -> Picture:
    names = [method + f" {BINARY}" * (method in ranked.binary) for method in ranked.methods]
    figure = plots.critical_difference(ranked.ranking, names)
    for ending in ("png", "pdf"):
        with atomic_write(folder / f"ranks-{measure}.{ending}") as file:
            file.write(_drawn(figure, ending))
    note = "A bar joins the methods that Nemenyi's test cannot tell apart." + binary_note(ranked)
    title = f"{title_of(measure)}, critical differences"
    return Picture(f"ranks-{measure}", title, note, _drawn(figure))


def _overview(summary: Summary, folder: Path) -> list[Picture]:
    first = summary.headline[0]
    pictures = [
        Picture(column, title, "", _drawn(_comparison(summary, column, title)))
        for column, title in ((first, title_of(first)), ("build_seconds", "Build time (s)"))
    ]
    for name in summary.study.cooccurrence_plots:
        png = _drawn(plots.cooccurrence(summary.study.datasets[name].train))
        file_name = "cooccurrence-" + re.sub(r"\W+", "-", name.lower())
        while file_name in (picture.name for picture in pictures):  # As C++ and C# would be.
            file_name += "_"
        pictures.append(Picture(file_name, f"Label co-occurrence in {name}", "", png))
        with atomic_write(folder / f"{file_name}.png") as file:
            file.write(png)
    return pictures


def _comparison(summary: Summary, column: str, title: str) -> "Figure":
    """A panel for each data set: each method's mean and deviation, and the published value."""
    study = summary.study
    across = min(len(study.datasets), 5)
    down = math.ceil(len(study.datasets) / across)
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


def _drawn(figure: "Figure", form: str = "png") -> bytes:
    data = io.BytesIO()
    undated = {"Software": None} if form == "png" else {"CreationDate": None}
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # The tables have the whole name.
        figure.savefig(data, format=form, dpi=100, metadata=undated)
    return data.getvalue()
