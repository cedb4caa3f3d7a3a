"""A report's tables, as plain text cells."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..evaluation import LOSSES, TITLES, paired_t_test, tuned_settings
from ._spec import Study

HEADLINE_MEASURES = ("accuracy", "f1_micro", "hamming_loss")
BETTER, WORSE = "▲", "▼"
_LEVEL = 0.05

Row = dict[str, Any]


@dataclass(frozen=True)
class TextTable:
    title: str
    note: str
    header: list[str]
    rows: list[list[str]]


class Summary:
    def __init__(self, study: Study, rows: list[Row]) -> None:
        self.study = study
        self._folds: dict[tuple[str, str], list[Row]] = defaultdict(list)
        for row in rows:
            self._folds[row["dataset"], row["method"]].append(row)

    def values(self, dataset: str, method: str, column: str) -> list[Any]:
        return [row[column] for row in self._folds[dataset, method]]

    def tables(self) -> list[TextTable]:
        baselines: list[str | None] = [*self.study.baselines] or [None]
        others = [measure for measure in TITLES if measure not in HEADLINE_MEASURES]
        return [
            self._data_sets(),
            *(self._measure(measure, base) for base in baselines for measure in HEADLINE_MEASURES),
            self._grid(
                "Build time (s)",
                "Mean seconds to train the final model, without tuning." + self._published_note(),
                lambda d, m: self._mean(d, m, "build_seconds", ".2f"),
            ),
            self._grid(
                "Parameters", "The most frequent ones, and the mean threshold.", self._chosen
            ),
            self._grid(
                "Rows made",
                "Mean rows in all single-label problems, and classes in the largest.",
                self._size,
            ),
            *(self._measure(measure, baselines[0]) for measure in others),
        ]

    def _data_sets(self) -> TextTable:
        rows = []
        for name, data in self.study.datasets.items():
            facts = data.train.statistics()
            tested = "" if data.test is data.train else f" + {len(data.test.Y)}"
            rows.append(
                [
                    *(name, f"{facts['rows']}{tested}", str(facts["features"])),
                    *(str(facts["labels"]), f"{facts['cardinality']:.2f}"),
                    f"{facts['distinct_proportion']:.3f}",
                ]
            )
        note = "LCard is labels per row; PDist is distinct label sets per row. Neither counts a "
        header = ["Data set", "Rows", "Features", "Labels", "LCard", "PDist"]
        return TextTable("Data sets", note + "separate test set.", header, rows)

    def _grid(self, title: str, note: str, text: Callable[[str, str], str]) -> TextTable:
        def cell(dataset: str, method: str) -> str:
            done, total = (
                len(self._folds[dataset, method]),
                len(self.study.datasets[dataset].splits),
            )
            partly = "" if done == total else f" [{done} of {total} folds]"
            return text(dataset, method) + partly if done else "failed"

        names = list(self.study.datasets)
        rows = [[method, *(cell(name, method) for name in names)] for method in self.study.methods]
        return TextTable(title, note, ["Method", *names], rows)

    def _measure(self, measure: str, baseline: str | None) -> TextTable:
        scale, form = (100, ".2f") if measure == "accuracy" else (1, ".3f")
        title = TITLES[measure] + (" (%)" if scale == 100 else "")
        note = "Lower is better. " if measure in LOSSES else ""
        if any(len(data.splits) > 1 for data in self.study.datasets.values()):
            note += "Mean ± standard deviation over folds."
            if baseline:
                test = "corrected resampled" if self.study.corrected else "plain paired"
                title += f", against {baseline}"
                note += f" {BETTER} better, {WORSE} worse by the {test} t-test at {_LEVEL}."

        def text(dataset: str, method: str) -> str:
            values = scale * np.array(self.values(dataset, method, measure))
            spread = f" ± {values.std(ddof=1):{form}}" if len(values) > 1 else ""
            mark = self.mark(dataset, method, baseline, measure) if baseline else ""
            published = self._published(dataset, method, measure, scale, form)
            return f"{values.mean():{form}}{spread} {mark}".rstrip() + published

        return self._grid(title, (note + self._published_note(measure)).strip(), text)

    def mark(self, dataset: str, method: str, baseline: str, measure: str) -> str:
        ours, theirs = (self.values(dataset, name, measure) for name in (method, baseline))
        splits = self.study.datasets[dataset].splits
        if not len(ours) == len(theirs) == len(splits) > 1:
            return ""
        ratio = sum(len(test) for _, test in splits) / sum(len(train) for train, _ in splits)
        t, p = paired_t_test(ours, theirs, ratio if self.study.corrected else 0)
        return "" if p >= _LEVEL else BETTER if (t > 0) != (measure in LOSSES) else WORSE

    def _mean(self, dataset: str, method: str, column: str, form: str) -> str:
        mean = np.mean(self.values(dataset, method, column))
        return f"{mean:{form}}" + self._published(dataset, method, column, 1, "g")

    def _published(self, dataset: str, method: str, measure: str, scale: int, form: str) -> str:
        value = self.study.published.get((dataset, method, measure))
        return "" if value is None else f" ({value * scale:{form}})"

    def _published_note(self, measure: str = "build_seconds") -> str:
        given = any(key[2] == measure for key in self.study.published)
        return " Published values are in parentheses." if given else ""

    def _size(self, dataset: str, method: str) -> str:
        rows = self._mean(dataset, method, "rows_made", ",.0f")
        return f"{rows} / {self._mean(dataset, method, 'classes', '.0f')}"

    def _chosen(self, dataset: str, method: str) -> str:
        named = tuned_settings(self.study.recipes[dataset, method].method)
        named = [name for name in named if name != "threshold"]

        def spelled(row: Row) -> str:
            text = ", ".join(f"{name}={row[name]}" for name in named if row[name] is not None)
            return re.sub(r"strategy=([AB]), b=", r"\1", text)  # The paper writes A2.

        usual = Counter(map(spelled, self._folds[dataset, method])).most_common(1)[0][0]
        first, *_ = thresholds = self.values(dataset, method, "threshold")
        threshold = f"t={np.mean(thresholds):.2f}" if isinstance(first, float) else first
        return ", ".join(filter(None, [usual, threshold])) or "none"
