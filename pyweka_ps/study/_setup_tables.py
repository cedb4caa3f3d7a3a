"""The tables of what a study ran: its data sets, and its methods' settings and sizes."""

import re
from collections import Counter, defaultdict

import numpy as np

from ._spec import Study
from ._sweeps import settings_text
from ._tables import Entry, Row, Summary, TextTable, entries


def data_sets_table(study: Study) -> TextTable:
    rows = []
    for name in study.names:
        data = study.datasets[name]
        facts = data.train.statistics()
        tested = "" if data.test is data.train else f" + {len(data.test.Y)}"
        counts = f"{facts['rows']}{tested}", facts["features"], facts["labels"]
        forms = {"cardinality": 2, "distinct_proportion": 3, "density": 3}
        forms |= {"mean_ir": 2, "max_ir": 2, "scumble": 3}
        rows.append(entries(name, *counts, *(f"{facts[k]:.{n}f}" for k, n in forms.items())))
    note = (
        "LCard is labels per row, and PDist distinct label sets per row. Density, MeanIR, MaxIR "
        "and SCUMBLE are as in mldr. None counts a separate test set."
    )
    header = ["Data set", "Rows", "Features", "Labels", "LCard", "PDist", "Density"]
    return TextTable("datasets", "Data sets", note, [*header, "MeanIR", "MaxIR", "SCUMBLE"], rows)


def method_tables(summary: Summary, study: Study) -> list[TextTable]:
    return [
        *_settings(study),
        summary.grid(
            "parameters",
            "Parameters",
            "The most frequent ones, and the mean threshold.",
            lambda d, m: _chosen(summary.runs[d, m], study.method_specs[d, m].tunable),
            column="build_seconds",
        ),
        summary.grid(
            "rows_made",
            "Rows made",
            "Mean rows in all single-label problems, and classes in the largest.",
            lambda d, m: _size(summary, d, m),
        ),
    ]


def _settings(study: Study) -> list[TextTable]:
    rows = []
    for method in study.methods:
        datasets = defaultdict(list)
        for name in study.names:
            datasets[settings_text(study.method_specs[name, method].given)].append(name)
        rows += [
            entries(method, "all" if names == study.names else ", ".join(names), text)
            for text, names in datasets.items()
            if text
        ]
    header, note = ["Method", "Data sets", "Given"], "Any other setting has its default."
    return [TextTable("settings", "Settings", note, header, rows)] if rows else []


def _size(summary: Summary, dataset: str, method: str) -> Entry:
    if not any(summary.values(dataset, method, "rows_made")):  # CPS makes no such problems.
        return Entry("n/a")
    rows = summary.mean_text(dataset, method, "rows_made", ",.0f")
    return Entry(f"{rows} / {summary.mean_text(dataset, method, 'classes', '.0f')}")


def _chosen(folds: list[Row], named: list[str]) -> Entry:
    def spelled(row: Row) -> str:
        values = {name: row[name] for name in named if row[name] is not None} | row["chosen"]
        is_averaged = row["rows_made"] is not None
        text = ", ".join(
            f"{k}={v}" for k, v in values.items() if k != "threshold" or not is_averaged
        )
        return re.sub(r"strategy=([AB]), b=", r"\1", text)  # The paper writes A2.

    usual = Counter(map(spelled, folds)).most_common(1)[0][0]
    wrapped = "a copy for each label" if any(row["wrapper"] for row in folds) else ""
    return Entry(", ".join(filter(None, (usual, wrapped, _threshold(folds)))) or "none")


def _threshold(folds: list[Row]) -> str:
    """What decided the labels. Another library's estimator has only its own ``predict``."""
    # Its parameter of that name, if a grid has chosen one, is listed with the others.
    decided = (r for r in folds if r["rows_made"] is not None or "threshold" not in r["chosen"])
    cuts = [row["threshold"] for row in decided if row["threshold"] is not None]
    if not cuts:
        return "its own rule" if all(row["rows_made"] is None for row in folds) else ""
    if set(cuts) == {"own"}:  # A method of Mulan's.
        return "its own rule"
    if all(isinstance(cut, float) for cut in cuts):
        return f"t={np.mean(cuts):.2f}"
    return str(Counter(cuts).most_common(1)[0][0])
