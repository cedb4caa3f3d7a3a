"""Whether each method differs from a baseline, over the data sets."""

import numpy as np

from ..evaluation import wilcoxon_test
from ._ranks import FEWEST, p_text
from ._tables import BETTER, BINARY, LEVEL, WORSE, Entry, Summary, TextTable


def wilcoxon_tables(summary: Summary) -> list[TextTable]:
    design = summary.design
    if len(design.names) < FEWEST or len(design.methods) < 2:
        return []
    return [
        _table(summary, baseline, f"wilcoxon-{number}" if number > 1 else "wilcoxon")
        for number, baseline in enumerate(design.baselines, start=1)
    ]


def _table(summary: Summary, baseline: str, name: str) -> TextTable:
    measures = summary.design.measures
    methods = [method for method in summary.design.methods if method != baseline]
    columns = [_column(summary, methods, baseline, measure) for measure in measures]
    rows = [[Entry(m), *(column.get(m, Entry("n/a")) for column in columns)] for m in methods]
    note = (
        "Wins/ties/losses on the data sets where both have every fold, and the p-value of the "
        f"signed-rank test, with Holm's correction within each measure. {BETTER} better, {WORSE} "
        f"worse at {LEVEL}."
    )
    if any(BINARY in entry.remark for row in rows for entry in row):
        note += f" {BINARY} The scores of one of the two are only 0 and 1."
    header = ["Method", *(each.title for each in measures.values())]
    return TextTable(name, f"Wilcoxon's test against {baseline}", note, header, rows)


def _column(summary: Summary, methods: list[str], baseline: str, measure: str) -> dict[str, Entry]:
    """For the methods that share a data set with the baseline."""
    datasets, sign = summary.design.names, -1 if summary.design.measures[measure].is_loss else 1
    base = np.array([summary.mean(d, baseline, measure) for d in datasets])
    gains = {m: sign * ([summary.mean(d, m, measure) for d in datasets] - base) for m in methods}
    gains = {method: each for method, each in gains.items() if not np.isnan(each).all()}
    if not gains:
        return {}
    tests = zip(
        *wilcoxon_test(np.column_stack([*gains.values()]), np.zeros(len(base))), strict=True
    )
    column = {}
    for (method, gain), (lead, p) in zip(gains.items(), tests, strict=True):
        mark = "" if p >= LEVEL else BETTER if lead > 0 else WORSE
        pairs = ((d, m) for d in datasets for m in (method, baseline))
        if any(summary.ranks_by_binary_scores(*pair, measure) for pair in pairs):
            mark = BINARY
        counts = f"{(gain > 0).sum()}/{(gain == 0).sum()}/{(gain < 0).sum()}"
        column[method] = Entry(f"{counts}, {p_text(p)}", f" {mark}".rstrip())
    return column
