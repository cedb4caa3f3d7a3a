"""Run what a study still lacks, then write its results and reports."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from .._files import PathLike, check_output, guarding_inputs, write_text
from .._importing import workers_importing_from
from .._settings import thread_count
from ..data import csv_text
from ..evaluation import TITLES
from ..meka import MekaClassifier
from ._cells import Cell, Record, cells_of, run_cell
from ._cluster import run_on_cluster
from ._earlier import SUMMARIES, set_aside_another_study
from ._report import write_reports
from ._spec import USUAL_MEASURES, Study, read_study
from ._store import Store
from ._tables import Row

# Every results.csv has these. Any other setting that was tuned comes after them.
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
    *TITLES,
    "binary_scores",
    "libraries",
)


@dataclass(frozen=True)
class StudyResults:
    rows: list[Row]  # One for each finished fold, as in results.csv.
    failures: list[str]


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
    records = {cell: record for cell in cells if (record := store.get(cell, spec.measures))}
    pending = [cell for cell in cells if cell not in records]
    progress(len(records), len(cells))
    with workers_importing_from(Path.cwd() if isinstance(study, Mapping) else Path(study).parent):
        for cell, record in _run(spec, pending, n_jobs, scheduler):
            if "error" not in record:
                store.put(cell, record)
            records[cell] = record
            progress(len(records), len(cells))
    names = list(spec.datasets)
    cells.sort(key=lambda cell: (names.index(cell.dataset), spec.methods.index(cell.method)))
    finished = [cell for cell in cells if "error" not in records[cell]]
    tuned = (name for c in finished for name in (*c.method_spec.tunable, *records[c]["chosen"]))
    columns = list(dict.fromkeys([*_COLUMNS, *tuned]))
    rows = [_row(cell, records[cell], columns) for cell in finished]
    failures = [
        f"{cell.method} on {cell.dataset}, fold {cell.fold}: {records[cell]['error']}"
        for cell in cells
        if "error" in records[cell]
    ]
    set_aside_another_study(spec, None if isinstance(study, Mapping) else Path(study), folder)
    write_text(folder / "results.csv", csv_text([columns, *(list(row.values()) for row in rows)]))
    chosen = (records[cell]["chosen"] for cell in finished)
    write_reports(
        spec, [r | {"chosen": c} for r, c in zip(rows, chosen, strict=True)], failures, folder
    )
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


def _row(cell: Cell, record: Record, columns: list[str]) -> Row:
    values = record["chosen"] | record["settings"] | record["metrics"] | record["versions"]
    values |= {name: record[name] for name in ("rows_made", "classes", "binary_scores")}
    if isinstance(method := cell.method_spec.method, MekaClassifier) and not cell.method_spec.grid:
        values["threshold"] = method.threshold  # Folds that a release stored lack it.
    values |= {"dataset": cell.dataset, "method": cell.method, "fold": cell.fold}
    values |= {name: round(record[name], 3) for name in ("build_seconds", "predict_seconds")}
    others = cell.basis["versions"].keys() - {"weka", *cell.basis["defaults"]}
    values["libraries"] = "; ".join(f"{n} {cell.basis['versions'][n]}" for n in sorted(others))
    return {name: values.get(name) for name in columns}
