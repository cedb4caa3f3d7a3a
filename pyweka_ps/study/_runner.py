"""Run what a study still lacks, then write its results and reports."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from .._files import PathLike, check_output, guarding_inputs, write_text
from .._importing import workers_importing_from
from .._settings import thread_count
from ..evaluation import PRINTED_MEASURES, TITLES, USUAL_MEASURES
from ..io import csv_text
from ..meka import MekaClassifier
from ._cells import Cell, Record, cells_of
from ._cluster import run_on_cluster
from ._earlier import SUMMARIES, set_aside_another_study
from ._report import write_reports
from ._spec import Study, read_study
from ._store import Store
from ._tables import Row, Summary
from ._time_limit import LimitedRunner

# Every results.csv has these. Any other measure, or setting that was tuned, comes after them.
_COLUMNS = (
    "dataset",
    "method",
    "fold",
    *USUAL_MEASURES,
    "build_seconds",
    "predict_seconds",
    "rows_made",
    "classes",
    "min_size",
    "p",
    "strategy",
    "b",
    "k",
    "threshold",
    "learner",
    "random_state",
    "pyweka_ps",
    "weka",
    *PRINTED_MEASURES,
    "binary_scores",
    "libraries",
    *TITLES,
    "predictions",
    "wrapper",
)


@dataclass(frozen=True)
class StudyResults:
    rows: list[Row]  # One for each finished fold, as in results.csv.
    failures: list[str]
    unfinished: list[str] = field(default_factory=list)  # The folds that ran out of time or memory.


@guarding_inputs()
def run_study(
    study: PathLike | Mapping[str, object],
    out: PathLike,
    *,
    n_jobs: int = -1,
    scheduler: str | None = None,
    progress: Callable[[int, int], object] = lambda done, total: None,
) -> StudyResults:
    """Run a study, reusing the folds already stored in ``out``.

    Parameters
    ----------
    study : str, path or dict
        A study file, or a dict with its keys. In a dict, a ``Dataset`` or an estimator may stand
        for its table, or for ``data``, ``test`` or ``estimator`` in it.
    out : str or path
    n_jobs : int, default=-1
        Threads for each fold of our own methods; -1 is one for each core.
    scheduler : str, optional
        The address of a Dask scheduler.
    progress : callable, optional
        Called with the folds done and their total.
    """
    thread_count(n_jobs)
    spec, folder = read_study(study), Path(out)
    cells = cells_of(spec)
    for name in SUMMARIES if folder.is_dir() else ():
        check_output(folder / name)
    store = Store(folder)
    stored = {c: store.get(c, spec.measures) or store.overrun(c, spec.time_limit) for c in cells}
    records = {cell: record for cell, record in stored.items() if record}
    pending = [cell for cell in cells if cell not in records]
    progress(len(records), len(cells))
    with workers_importing_from(Path.cwd() if isinstance(study, Mapping) else Path(study).parent):
        for cell, record in _run(spec, pending, n_jobs, scheduler):
            records[cell] = store.put(cell, record, spec.measures)
            progress(len(records), len(cells))
    names = list(spec.datasets)
    cells.sort(key=lambda cell: (names.index(cell.dataset), spec.methods.index(cell.method)))
    finished = [cell for cell in cells if "metrics" in records[cell]]
    tuned = (name for c in finished for name in (*c.method_spec.tunable, *records[c]["chosen"]))
    columns = list(dict.fromkeys([*_COLUMNS, *spec.measures, *tuned]))
    rows = [_row(cell, records[cell], columns) for cell in finished]
    failures = [f"{c.title}: {records[c]['error']}" for c in cells if "error" in records[c]]
    unfinished = {
        cell: cell.title + ": out of memory" * records[cell].get("out_of_memory", False)
        for cell in cells
        if "unfinished_after" in records[cell]
    }
    set_aside_another_study(spec, None if isinstance(study, Mapping) else Path(study), folder)
    write_text(folder / "results.csv", csv_text([columns, *(list(row.values()) for row in rows)]))
    reported = [r | {"chosen": records[c]["chosen"]} for r, c in zip(rows, finished, strict=True)]
    write_reports(Summary(spec, reported, unfinished), failures, folder)
    return StudyResults(rows, failures, list(unfinished.values()))


def _run(
    study: Study, cells: Sequence[Cell], n_jobs: int, scheduler: str | None
) -> Iterator[tuple[Cell, Record]]:
    if scheduler and cells:
        yield from run_on_cluster(study, cells, scheduler, n_jobs)
        return
    # One cell at a time on all threads, so that build times mean something.
    with closing(LimitedRunner(study.time_limit)) as runner:
        for cell in cells:
            yield cell, runner.run(cell, study.datasets[cell.dataset], n_jobs)


def _row(cell: Cell, record: Record, columns: list[str]) -> Row:
    values = record["chosen"] | record["settings"] | record["metrics"] | record["versions"]
    values |= {n: record[n] for n in ("rows_made", "classes", "binary_scores", "predictions")}
    if isinstance(method := cell.method_spec.method, MekaClassifier) and not cell.method_spec.grid:
        values["threshold"] = method.threshold  # Folds that a release stored lack it.
    values |= {"dataset": cell.dataset, "method": cell.method, "fold": cell.fold}
    values |= {name: round(record[name], 3) for name in ("build_seconds", "predict_seconds")}
    values["wrapper"] = record.get("wrapper")  # Folds that a release stored lack it.
    values["libraries"] = _libraries(cell)
    return {name: values.get(name) for name in columns}


def _libraries(cell: Cell) -> str:
    versions = cell.basis["versions"]
    names = sorted(versions.keys() - {"weka", *cell.basis["defaults"]})
    # A package that several distributions share has a version for each, and most are equal.
    return "; ".join(" ".join([name, *dict.fromkeys(versions[name].split())]) for name in names)
