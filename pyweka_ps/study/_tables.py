"""A report's tables of measures, as plain text cells."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from .._table import Array
from ..evaluation import paired_t_test
from ._design import Design
from ._measures import file_name_of

BETTER, WORSE, BINARY, ONE_SEED = "▲", "▼", "†", "‡"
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
    def __init__(
        self, design: Design, rows: list[Row], overran: Collection[tuple[str, str]] = ()
    ) -> None:
        """The rows of a data set and a method come seed by seed, each with its folds in order.

        ``overran`` are the data sets and methods with a fold that is unfinished.
        """
        self.design, self.overran = design, overran
        self.headline = list(design.measures)[:_HEADLINE_MEASURES]
        self.runs: dict[tuple[str, str], list[Row]] = defaultdict(list)
        for row in rows:
            self.runs[row["dataset"], row["method"]].append(row)

    def values(self, dataset: str, method: str, column: str) -> list[float]:
        """Of the folds that have one."""
        return [row[column] for row in self.runs[dataset, method] if row.get(column) is not None]

    def _n_runs(self, dataset: str, method: str) -> int:
        return self.design.splits[dataset].n_folds * self.design.seeds[dataset, method].n_seeds

    def is_complete(self, dataset: str, method: str, column: str) -> bool:
        return len(self.values(dataset, method, column)) == self._n_runs(dataset, method)

    def has_overrun(self, dataset: str, method: str) -> bool:
        return (dataset, method) in self.overran

    def mean(self, dataset: str, method: str, measure: str) -> float:
        """NaN unless every fold has a value."""
        if not self.is_complete(dataset, method, measure):
            return np.nan
        # Rounded, so that the order of a sum breaks no tie.
        return float(np.round(np.mean(self.values(dataset, method, measure)), 12))

    def ranks_by_binary_scores(self, dataset: str, method: str, measure: str) -> bool:
        flags = self.values(dataset, method, "binary_scores")
        return self.design.measures[measure].is_of_scores and bool(flags) and all(flags)

    def headline_tables(self) -> list[TextTable]:
        baselines: list[str | None] = [*self.design.baselines] or [None]
        return [
            self.measure_table(file_name_of(m) + (f"-{number}" if number > 1 else ""), m, baseline)
            for number, baseline in enumerate(baselines, start=1)
            for m in self.headline
        ]

    def other_tables(self) -> list[TextTable]:
        baseline, others = next(iter(self.design.baselines), None), [*self.design.measures]
        return [
            self.measure_table(file_name_of(m), m, baseline) for m in others[_HEADLINE_MEASURES:]
        ]

    def time_table(self) -> TextTable:
        return self.grid(
            "build_seconds",
            "Build time (s)",
            "Mean seconds to train the final model, without the study's tuning. A search "
            "inside an estimator is included." + self._published_note(),
            lambda d, m: Entry(self.mean_text(d, m, "build_seconds", ".2f")),
        )

    def grid(
        self,
        name: str,
        title: str,
        note: str,
        entry: Callable[[str, str], Entry],
        column: str = "",
        datasets: Sequence[str] = (),
    ) -> TextTable:
        def cell(dataset: str, method: str) -> Entry:
            done = len(self.values(dataset, method, column or name))
            if not done:
                missing = "unfinished" if self.has_overrun(dataset, method) else "failed"
                return Entry("n/a" if self.runs[dataset, method] else missing)
            total, found = self._n_runs(dataset, method), entry(dataset, method)
            partly = "" if done == total else f" [{done} of {total} folds]"
            return found._replace(remark=found.remark + partly)

        names = datasets or self.design.names
        rows = [[Entry(m), *(cell(each, m) for each in names)] for m in self.design.methods]
        return TextTable(name, title, note, ["Method", *names], rows)

    def measure_table(
        self, name: str, measure: str, baseline: str | None, datasets: Sequence[str] = ()
    ) -> TextTable:
        design, datasets = self.design, datasets or self.design.names
        scale, form = (100, ".2f") if measure == "accuracy" else (1, ".3f")
        title = design.measures[measure].title + (" (%)" if scale == 100 else "")
        if baseline and any(design.splits[each].n_folds > 1 for each in datasets):
            title += f", against {baseline}"

        def mean(dataset: str, method: str) -> str:
            return f"{np.mean(scale * np.array(self.values(dataset, method, measure))):{form}}"

        def entry(dataset: str, method: str) -> Entry:
            values = scale * np.array(self.values(dataset, method, measure))
            spread = f" ± {values.std(ddof=1):{form}}" if len(values) > 1 else ""
            mark = self._mark(dataset, method, baseline, measure)
            remark = f"{spread} {mark}".rstrip()
            remark += self._published(dataset, method, measure, scale, form)
            rivals = [m for m in design.methods if self.is_complete(dataset, m, measure)]
            pick = min if design.measures[measure].is_loss else max
            best = pick((mean(dataset, each) for each in rivals), key=float, default="")
            own = mean(dataset, method)
            return Entry(own, remark, own == best and method in rivals and len(rivals) > 1)

        note = self._note(measure, baseline, datasets) + self._published_note(measure)
        return self.grid(name, title, note, entry, measure, datasets)

    def _note(self, measure: str, baseline: str | None, datasets: Sequence[str]) -> str:
        design = self.design
        keys = [(dataset, method) for dataset in datasets for method in design.methods]
        with_folds = [key for key in keys if design.splits[key[0]].n_folds > 1]
        repeated = {key for key in keys if design.seeds[key].n_seeds > 1}
        note = "Lower is better. " * design.measures[measure].is_loss + "The best is in bold."
        if repeated - {*with_folds}:
            note += " A fixed split has the mean ± standard deviation over seeds, and no t-test."
        seeds = " and seeds" if repeated & {*with_folds} else ""
        if with_folds:
            note += f" Mean ± standard deviation over folds{seeds}."
        if with_folds and baseline:
            test = "corrected resampled" if design.corrected else "plain paired"
            note += f" {BETTER} better, {WORSE} worse by the {test} t-test at {LEVEL}"
            note += ", with the variance between seeds added." if seeds else "."
        if baseline and any(self._hangs_on_one_seed(*key) for key in with_folds):
            note += (
                f" {ONE_SEED} One draw of label subsets or orders serves all its folds, so no test "
                "with it is marked. It needs a study's repeats."
            )
        if any(self.ranks_by_binary_scores(*key, measure) for key in keys):
            note += f" {BINARY} Its scores are only 0 and 1, so no test with it is marked."
        return note

    def _hangs_on_one_seed(self, dataset: str, method: str) -> bool:
        seeds = self.design.seeds[dataset, method]
        return seeds.draws_labels and seeds.n_seeds == 1

    def _mark(self, dataset: str, method: str, baseline: str | None, measure: str) -> str:
        if self.ranks_by_binary_scores(dataset, method, measure):
            return BINARY
        n_folds, ratio = self.design.splits[dataset]
        if baseline is None or n_folds == 1:
            return ""
        if self._hangs_on_one_seed(dataset, method):
            return ONE_SEED
        if (
            self._hangs_on_one_seed(dataset, baseline)
            or self.ranks_by_binary_scores(dataset, baseline, measure)
            or not all(self.is_complete(dataset, each, measure) for each in (method, baseline))
        ):
            return ""

        def by_seed(name: str) -> Array:
            return np.reshape(self.values(dataset, name, measure), (-1, n_folds))

        t, p = paired_t_test(by_seed(method), by_seed(baseline), ratio * self.design.corrected)
        if p >= LEVEL:
            return ""
        return BETTER if (t > 0) != self.design.measures[measure].is_loss else WORSE

    def mean_text(self, dataset: str, method: str, column: str, form: str) -> str:
        mean = np.mean(self.values(dataset, method, column))
        return f"{mean:{form}}" + self._published(dataset, method, column, 1, "g")

    def _published(self, dataset: str, method: str, measure: str, scale: int, form: str) -> str:
        value = self.design.published.get((dataset, method, measure))
        return "" if value is None else f" ({value * scale:{form}})"

    def _published_note(self, measure: str = "build_seconds") -> str:
        given = any(key[2] == measure for key in self.design.published)
        return " Published values are in parentheses." if given else ""
