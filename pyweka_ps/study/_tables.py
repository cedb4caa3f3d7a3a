"""A report's tables, as plain text cells."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..evaluation import LOSSES, is_of_scores, paired_t_test, title_of
from ._cells import Cell
from ._spec import Study

BETTER, WORSE, BINARY = "▲", "▼", "†"
LEVEL = 0.05
_HEADLINE_MEASURES = 3

Row = dict[str, Any]  # A line of results.csv. Each column has a type of its own.


class Entry(NamedTuple):
    text: str
    remark: str = ""  # What follows it, and is never bold.
    is_best: bool = False


@dataclass(frozen=True)
class TextTable:
    name: str  # That of its file.
    title: str
    note: str
    header: list[str]
    rows: list[list[Entry]]


def entries(*texts: object) -> list[Entry]:
    return [Entry(str(text)) for text in texts]


class Summary:
    def __init__(self, study: Study, rows: list[Row], unfinished: dict[Cell, str]) -> None:
        """``unfinished`` has the report's line for each such cell."""
        self.study, self.rows, self.unfinished = study, rows, unfinished
        self.headline = study.measures[:_HEADLINE_MEASURES]
        self._folds: dict[tuple[str, str], list[Row]] = defaultdict(list)
        for row in rows:
            self._folds[row["dataset"], row["method"]].append(row)

    def values(self, dataset: str, method: str, column: str) -> list[float]:
        """Of the folds that have one."""
        return [row[column] for row in self._folds[dataset, method] if row[column] is not None]

    def is_complete(self, dataset: str, method: str, column: str) -> bool:
        return len(self.values(dataset, method, column)) == len(self.study.datasets[dataset].splits)

    def has_overrun(self, dataset: str, method: str) -> bool:
        return any((cell.dataset, cell.method) == (dataset, method) for cell in self.unfinished)

    def mean(self, dataset: str, method: str, measure: str) -> float:
        """NaN unless every fold has a value."""
        if not self.is_complete(dataset, method, measure):
            return np.nan
        # Rounded, so that the order of a sum breaks no tie.
        return float(np.round(np.mean(self.values(dataset, method, measure)), 12))

    def ranks_by_binary_scores(self, dataset: str, method: str, measure: str) -> bool:
        flags = self.values(dataset, method, "binary_scores")
        return is_of_scores(measure) and bool(flags) and all(flags)

    def headline_tables(self) -> list[TextTable]:
        baselines: list[str | None] = [*self.study.baselines] or [None]
        return [
            self._data_sets(),
            *(
                self._measure(measure, baseline, f"{measure}-{number}" if number > 1 else measure)
                for number, baseline in enumerate(baselines, start=1)
                for measure in self.headline
            ),
        ]

    def other_tables(self) -> list[TextTable]:
        baseline = next(iter(self.study.baselines), None)
        sizes = "Mean rows in all single-label problems, and classes in the largest."
        return [
            self._grid(
                "build_seconds",
                "Build time (s)",
                "Mean seconds to train the final model, without the study's tuning. A search "
                "inside an estimator is included." + self._published_note(),
                lambda d, m: Entry(self._mean(d, m, "build_seconds", ".2f")),
            ),
            self._grid(
                "parameters",
                "Parameters",
                "The most frequent ones, and the mean threshold.",
                self._chosen,
                column="build_seconds",
            ),
            self._grid("rows_made", "Rows made", sizes, self._size),
            *(self._measure(m, baseline, m) for m in self.study.measures[_HEADLINE_MEASURES:]),
        ]

    def _data_sets(self) -> TextTable:
        rows = []
        for name, data in self.study.datasets.items():
            facts = data.train.statistics()
            tested = "" if data.test is data.train else f" + {len(data.test.Y)}"
            counts = f"{facts['rows']}{tested}", facts["features"], facts["labels"]
            shares = f"{facts['cardinality']:.2f}", f"{facts['distinct_proportion']:.3f}"
            rows.append(entries(name, *counts, *shares))
        note = "LCard is labels per row; PDist is distinct label sets per row. Neither counts a "
        header = ["Data set", "Rows", "Features", "Labels", "LCard", "PDist"]
        return TextTable("datasets", "Data sets", note + "separate test set.", header, rows)

    def _grid(
        self, name: str, title: str, note: str, entry: Callable[[str, str], Entry], column: str = ""
    ) -> TextTable:
        def cell(dataset: str, method: str) -> Entry:
            done = len(self.values(dataset, method, column or name))
            if not done:
                missing = "unfinished" if self.has_overrun(dataset, method) else "failed"
                return Entry("n/a" if self._folds[dataset, method] else missing)
            total, found = len(self.study.datasets[dataset].splits), entry(dataset, method)
            partly = "" if done == total else f" [{done} of {total} folds]"
            return found._replace(remark=found.remark + partly)

        names = list(self.study.datasets)
        rows = [[Entry(m), *(cell(each, m) for each in names)] for m in self.study.methods]
        return TextTable(name, title, note, ["Method", *names], rows)

    def _measure(self, measure: str, baseline: str | None, name: str) -> TextTable:
        scale, form = (100, ".2f") if measure == "accuracy" else (1, ".3f")
        title = title_of(measure) + (" (%)" if scale == 100 else "")
        note = "Lower is better. " * (measure in LOSSES) + "The best is in bold."
        repeated = self.study.repeated
        if repeated:
            note += " A fixed split has the mean ± standard deviation over seeds, and no t-test."
        if any(len(d.splits) > 1 for n, d in self.study.datasets.items() if n not in repeated):
            note += " Mean ± standard deviation over folds."
            if baseline:
                test = "corrected resampled" if self.study.corrected else "plain paired"
                title += f", against {baseline}"
                note += f" {BETTER} better, {WORSE} worse by the {test} t-test at {LEVEL}."
        if any(self.ranks_by_binary_scores(*key, measure) for key in self.study.method_specs):
            note += f" {BINARY} Its scores are only 0 and 1, so no test with it is marked."

        def mean(dataset: str, method: str) -> str:
            return f"{np.mean(scale * np.array(self.values(dataset, method, measure))):{form}}"

        def entry(dataset: str, method: str) -> Entry:
            values = scale * np.array(self.values(dataset, method, measure))
            spread = f" ± {values.std(ddof=1):{form}}" if len(values) > 1 else ""
            mark = self._mark(dataset, method, baseline, measure)
            remark = f"{spread} {mark}".rstrip()
            remark += self._published(dataset, method, measure, scale, form)
            rivals = [m for m in self.study.methods if self.is_complete(dataset, m, measure)]
            pick = min if measure in LOSSES else max
            best = pick((mean(dataset, each) for each in rivals), key=float, default="")
            own = mean(dataset, method)
            return Entry(own, remark, own == best and method in rivals and len(rivals) > 1)

        return self._grid(name, title, note + self._published_note(measure), entry, measure)

    def _mark(self, dataset: str, method: str, baseline: str | None, measure: str) -> str:
        if self.ranks_by_binary_scores(dataset, method, measure):
            return BINARY
        if baseline is None or self.ranks_by_binary_scores(dataset, baseline, measure):
            return ""
        ours, theirs = (self.values(dataset, name, measure) for name in (method, baseline))
        splits = self.study.datasets[dataset].splits
        if not len(ours) == len(theirs) == len(splits) > 1 or dataset in self.study.repeated:
            return ""
        ratio = sum(len(test) for _, test in splits) / sum(len(train) for train, _ in splits)
        t, p = paired_t_test(ours, theirs, ratio if self.study.corrected else 0)
        if p >= LEVEL:
            return ""
        return BETTER if (t > 0) != (measure in LOSSES) else WORSE

    def _mean(self, dataset: str, method: str, column: str, form: str) -> str:
        mean = np.mean(self.values(dataset, method, column))
        return f"{mean:{form}}" + self._published(dataset, method, column, 1, "g")

    def _published(self, dataset: str, method: str, measure: str, scale: int, form: str) -> str:
        value = self.study.published.get((dataset, method, measure))
        return "" if value is None else f" ({value * scale:{form}})"

    def _published_note(self, measure: str = "build_seconds") -> str:
        given = any(key[2] == measure for key in self.study.published)
        return " Published values are in parentheses." if given else ""

    def _size(self, dataset: str, method: str) -> Entry:
        if not any(self.values(dataset, method, "rows_made")):  # CPS makes no such problems.
            return Entry("n/a")
        rows = self._mean(dataset, method, "rows_made", ",.0f")
        return Entry(f"{rows} / {self._mean(dataset, method, 'classes', '.0f')}")

    def _chosen(self, dataset: str, method: str) -> Entry:
        named = self.study.method_specs[dataset, method].tunable

        def spelled(row: Row) -> str:
            values = {name: row[name] for name in named if row[name] is not None} | row["chosen"]
            is_averaged = row["rows_made"] is not None
            text = ", ".join(
                f"{k}={v}" for k, v in values.items() if k != "threshold" or not is_averaged
            )
            return re.sub(r"strategy=([AB]), b=", r"\1", text)  # The paper writes A2.

        folds = self._folds[dataset, method]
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
