"""Run what a study still lacks, then write its results and reports."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .._files import PathLike, write_text
from .._settings import thread_count
from ..data import csv_text
from ..evaluation import TITLES
from ._cells import Cell, Record, cells_of, run_cell
from ._cluster import run_on_cluster
from ._report import write_reports
from ._spec import Study, read_study
from ._store import Store

# Every results.csv has these. Any other setting in a method's grid comes after them.
_COLUMNS = (
    *("dataset", "method", "fold", *TITLES, "build_seconds", "predict_seconds"),
    *("rows_made", "classes", "min_size", "p", "strategy", "b", "k", "threshold"),
    *("learner", "random_state", "pyweka_ps", "weka"),
)


@dataclass(frozen=True)
class StudyResults:
    rows: list[dict[str, Any]]  # One for each finished fold, as in results.csv.
    failures: list[str]


def run_study(
    study: PathLike,
    out: PathLike,
    *,
    n_jobs: int = -1,
    scheduler: str | None = None,
    progress: Callable[[int, int], object] = lambda done, total: None,
) -> StudyResults:
    """Run a study file, reusing the folds already stored in ``out``.

    Parameters
    ----------
    study, out : str or path
    n_jobs : int, default=-1
        Threads for each fold; -1 is one for each core.
    scheduler : str, optional
        The address of a Dask scheduler.
    progress : callable, optional
        Called with the folds done and their total.
    """
    thread_count(n_jobs)
    spec, folder = read_study(Path(study)), Path(out)
    store = Store(folder)
    cells = cells_of(spec)
    records = {cell: record for cell in cells if (record := store.get(cell))}
    pending = [cell for cell in cells if cell not in records]
    progress(len(records), len(cells))
    for cell, record in _run(spec, pending, n_jobs, scheduler):
        if "error" not in record:
            store.put(cell, record)
        records[cell] = record
        progress(len(records), len(cells))
    names = list(spec.datasets)
    cells.sort(key=lambda cell: (names.index(cell.dataset), spec.methods.index(cell.method)))
    columns = list(dict.fromkeys([*_COLUMNS, *spec.tunable]))
    rows = [_row(cell, records[cell], columns) for cell in cells if "error" not in records[cell]]
    failures = [
        f"{cell.method} on {cell.dataset}, fold {cell.fold}: {records[cell]['error']}"
        for cell in cells
        if "error" in records[cell]
    ]
    write_text(folder / "results.csv", csv_text([columns, *(list(row.values()) for row in rows)]))
    write_reports(spec, rows, failures, folder)
    return StudyResults(rows, failures)


def _run(
    study: Study, cells: Sequence[Cell], n_jobs: int, scheduler: str | None
) -> Iterator[tuple[Cell, Record]]:
    if scheduler and cells:
        yield from run_on_cluster(study, cells, scheduler, n_jobs)
        return
    # One cell at a time on all threads, so that build times mean something.
    for cell in cells:
        yield cell, run_cell(cell, study.datasets[cell.dataset], n_jobs)


def _row(cell: Cell, record: Record, columns: list[str]) -> dict[str, Any]:
    values = record | record["metrics"] | record["settings"] | record["versions"]
    values |= {"dataset": cell.dataset, "method": cell.method, "fold": cell.fold}
    values |= {name: round(record[name], 3) for name in ("build_seconds", "predict_seconds")}
    return {name: values.get(name) for name in columns}
