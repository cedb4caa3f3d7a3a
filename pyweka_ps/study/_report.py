"""A study's reports."""

import re
from collections.abc import Sequence
from pathlib import Path

from .._errors import SetupError, warn
from .._files import atomic_write, write_text
from ..evaluation import plots
from ._curves import curves_figure, curves_of, size_tables
from ._formats import Picture, Report, latex_fragment, render
from ._measures import file_name_of
from ._pictures import comparison, drawn, saved
from ._ranks import Ranked, binary_note, rank_tables, rankings
from ._setup_tables import data_sets_table, method_tables
from ._spec import Study
from ._tables import BINARY, Summary, TextTable, entries
from ._wilcoxon import wilcoxon_tables


def write_reports(
    summary: Summary, folder: Path, failures: Sequence[str] = (), unfinished: Sequence[str] = ()
) -> Report:
    """Returns their first table of measures and their main pictures, for a notebook."""
    design, ranked = summary.design, rankings(summary)
    study = design if isinstance(design, Study) else None
    try:
        overview = _overview(summary) + (_cooccurrences(study, folder) if study else [])
        diagrams = [
            _diagram(summary, m, ranked[m], folder) for m in summary.headline if m in ranked
        ]
        curves = _curves(summary, study, folder) if study else []
    except SetupError as no_matplotlib:
        warn(f"The reports have no plots. {no_matplotlib}")
        overview, diagrams, curves = [], [], []
    missing = _missing_folds(study, failures, unfinished) if study else []
    headline = summary.headline_tables()
    parts: list[TextTable | Picture] = [*missing, *([data_sets_table(study)] if study else [])]
    parts += [*headline, *(size_tables(summary, study) if study else []), *curves]
    parts += [*rank_tables(summary, ranked), *diagrams, *wilcoxon_tables(summary)]
    parts += [summary.time_table(), *(method_tables(summary, study) if study else [])]
    parts += summary.other_tables()
    report = Report(design.title, design.protocol + _credits(summary), overview, parts)
    for form in ("md", "tex", "html"):
        write_text(folder / f"report.{form}", render(report, form))
    _write_fragments([part for part in parts if isinstance(part, TextTable)], folder / "tables")
    first = f"-{file_name_of(summary.headline[0])}"
    shown = [each for each in (*curves, *diagrams) if each.name.endswith(first)]
    return Report(design.title, design.protocol, overview[:1], [*missing, headline[0], *shown])


def _missing_folds(
    study: Study, failures: Sequence[str], unfinished: Sequence[str]
) -> list[TextTable]:
    tables = []
    if failures:
        note = "These folds are missing from every table."
        tables.append(TextTable("failures", "Failures", note, ["Fold"], [*map(entries, failures)]))
    if unfinished:
        note = f"These folds ran out of time or of memory. The limit is {study.time_limit:,.10g} s."
        overran = [*map(entries, unfinished)]
        tables.append(TextTable("unfinished", "Unfinished", note, ["Fold"], overran))
    return tables


def _credits(summary: Summary) -> str:
    def used(column: str, prefix: str = "") -> list[str]:
        texts = (row.get(column) for rows in summary.runs.values() for row in rows)
        return sorted({prefix + each for text in texts if text for each in text.split("; ")})

    others = ", ".join(used("weka", "Weka ") + used("libraries"))
    ours = " and ".join(used("pyweka_ps", "pyweka_ps "))
    return f" Run by {ours}{' with ' * bool(others)}{others}." if ours else ""


def _write_fragments(tables: list[TextTable], folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    texts = {folder / f"{table.name}.tex": latex_fragment(table) for table in tables}
    for path, text in texts.items():
        write_text(path, text)
    signature = text.partition("\n")[0].encode()
    for path in folder.glob("*.tex"):
        if path not in texts and path.read_bytes().startswith(signature):
            path.unlink()


def _diagram(summary: Summary, measure: str, ranked: Ranked, folder: Path) -> Picture:
    names = [method + f" {BINARY}" * (method in ranked.binary) for method in ranked.methods]
    figure = plots.critical_difference(ranked.ranking, names)
    note = "A bar joins the methods that Nemenyi's test cannot tell apart." + binary_note(ranked)
    title = f"{summary.design.measures[measure].title}, critical differences"
    return saved(figure, f"ranks-{file_name_of(measure)}", title, note, folder)


def _curves(summary: Summary, study: Study, folder: Path) -> list[Picture]:
    return [
        saved(
            curves_figure(summary, curves, measure),
            f"{curves.name}-{file_name_of(measure)}",
            f"{study.measures[measure].title} {curves.title}",
            "Mean ± standard deviation, where every fold has a value.",
            folder,
        )
        for curves in curves_of(study)
        for measure in summary.headline
    ]


def _overview(summary: Summary) -> list[Picture]:
    first = summary.headline[0]
    titles = {first: summary.design.measures[first].title, "build_seconds": "Build time (s)"}
    return [
        Picture(c, title, "", drawn(comparison(summary, c, title))) for c, title in titles.items()
    ]


def _cooccurrences(study: Study, folder: Path) -> list[Picture]:
    pictures: list[Picture] = []
    for name in study.cooccurrence_plots:
        png = drawn(plots.cooccurrence(study.datasets[name].train))
        file_name = "cooccurrence-" + re.sub(r"\W+", "-", name.lower())
        while file_name in (picture.name for picture in pictures):  # As C++ and C# would be.
            file_name += "_"
        pictures.append(Picture(file_name, f"Label co-occurrence in {name}", "", png))
        with atomic_write(folder / f"{file_name}.png") as file:
            file.write(png)
    return pictures
