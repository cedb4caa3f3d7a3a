"""Run what a study still lacks, then write its results and reports."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, nullcontext
from dataclasses import dataclass, field
from pathlib import Path

from .._errors import InputError, counting_warnings
from .._files import PathLike, check_output, guarding_inputs, write_text
from .._importing import workers_importing_from
from .._settings import thread_count
from ..io import csv_text
from ..meka import MekaClassifier
from ._cells import Cell, Record, cells_of
from ._cluster import run_on_cluster
from ._columns import COLUMNS, OF_HIERARCHIES, SETTINGS
from ._design import Design
from ._earlier import SUMMARIES, remove_pictures, set_aside_another_study
from ._experimenter import read_experiment
from ._formats import Report, render
from ._report import write_reports
from ._spec import Study, study_keys, study_of
from ._store import Store
from ._tables import Row, Summary
from ._time_limit import LimitedRunner


@dataclass(frozen=True)
class StudyResults:
    """What ``run_study`` returns. A notebook shows its first table and its main plots.

    Attributes
    ----------
    rows : list of dict
        One for each finished fold, as in ``results.csv``.
    failures : list of str
        Each fold that failed, with the reason.
    unfinished : list of str
        The folds that ran out of time or memory.
    """

    rows: list[Row]
    failures: list[str]
    unfinished: list[str] = field(default_factory=list)
    _short_report: Report | None = field(default=None, compare=False)

    def __repr__(self) -> str:
        counts = len(self.rows), len(self.failures), len(self.unfinished)
        return "<StudyResults: {:,} folds finished, {:,} failed, {:,} unfinished>".format(*counts)

    def _repr_html_(self) -> str | None:
        return render(self._short_report, "notebook.html") if self._short_report else None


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
        A study file, or a dict with :doc:`its keys </reference/study-files>`. In a dict, a
        ``Dataset`` or an estimator may stand for its whole table, or for that table's ``data``,
        ``test`` or ``estimator``.
    out : str or path
        The folder for the reports and the stored folds.
    n_jobs : int, default=-1
        Threads for each fold of our own methods; -1 is one for each core.
    scheduler : str, optional
        The address of a Dask scheduler.
    progress : callable, optional
        Called with the folds done and their total.

    Returns
    -------
    StudyResults
        Every fold's measures, and the folds that failed or did not finish.
    """
    thread_count(n_jobs)
    folder, file = Path(out), None if isinstance(study, Mapping) else Path(study)
    with study_keys(study) as (keys, title, home):
        of_meka = None if keys.meka_results is None else read_experiment(keys, title, home)
        spec = None if of_meka else study_of(keys, title, home)
    for name in SUMMARIES if folder.is_dir() else ():
        check_output(folder / name)
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{out} is a file. Name a folder for the results.")
    if of_meka:
        design, rows = of_meka
        _write_rows(design, list(rows[0]), rows, file, folder)
        return StudyResults(rows, [], [], write_reports(Summary(design, rows), folder))
    assert spec
    with workers_importing_from(home.absolute()):
        records = _records(spec, folder, n_jobs, scheduler, progress)
    return _results(spec, records, file, folder)


def _records(
    study: Study,
    folder: Path,
    n_jobs: int,
    scheduler: str | None,
    progress: Callable[[int, int], object],
) -> dict[Cell, Record]:
    cells, store = cells_of(study), Store(folder, study.measures)
    with counting_warnings():
        stored = {cell: store.get(cell) or store.overrun(cell, study.time_limit) for cell in cells}
    records = {cell: record for cell, record in stored.items() if record}
    pending = [cell for cell in cells if cell not in records]
    progress(len(records), len(cells))
    # A cluster's warnings are of its workers, and cannot wait.
    with nullcontext() if scheduler else counting_warnings():
        for cell, record in _run(study, pending, n_jobs, scheduler):
            records[cell] = store.put(cell, record)
            progress(len(records), len(cells))
    return records


def _results(
    study: Study, records: Mapping[Cell, Record], file: Path | None, folder: Path
) -> StudyResults:
    order = {key: place for place, key in enumerate(study.method_specs)}
    cells = sorted(records, key=lambda c: (order[c.dataset, c.method], c.repeat, c.fold))
    finished = [cell for cell in cells if "metrics" in records[cell]]
    tuned = [name for c in finished for name in (*c.method_spec.tunable, *records[c]["chosen"])]
    given = [name for cell in finished for name in _given(cell, study)]
    labels = (label for data in study.datasets.values() for label in data.train.Y.header)
    measures = [*study.measures, *[OF_HIERARCHIES] * any(label.parent for label in labels)]
    columns = list(dict.fromkeys([*COLUMNS, *measures, *tuned, *given]))
    rows = [_row(cell, records[cell], columns, study) for cell in finished]
    failures = [f"{c.title}: {records[c]['error']}" for c in cells if "error" in records[c]]
    overran = [cell for cell in cells if "unfinished_after" in records[cell]]
    unfinished = [c.title + ": out of memory" * records[c].get("out_of_memory", 0) for c in overran]
    _write_rows(study, columns, rows, file, folder)
    reported = [
        row | {"dataset": cell.dataset, "chosen": records[cell]["chosen"]}
        for row, cell in zip(rows, finished, strict=True)
    ]
    summary = Summary(study, reported, {(cell.dataset, cell.method) for cell in overran})
    report = write_reports(summary, folder, failures, unfinished)
    return StudyResults(rows, failures, unfinished, report)


def _write_rows(
    design: Design, columns: list[str], rows: list[Row], file: Path | None, folder: Path
) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    set_aside_another_study(design, file, folder)
    remove_pictures(folder)
    write_text(folder / "results.csv", csv_text([columns, *(list(row.values()) for row in rows)]))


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


def _given(cell: Cell, study: Study) -> dict[str, object]:
    """A setting whose name is that of a result, such as a sweep's method, is named as given."""
    results = {*COLUMNS, *study.measures} - set(SETTINGS)
    given = cell.method_spec.given
    return {f"given_{name}" if name in results else name: given[name] for name in given}


def _row(cell: Cell, record: Record, columns: list[str], study: Study) -> Row:
    values = _given(cell, study) | record["chosen"] | record["settings"]
    values |= record["metrics"] | record["versions"]
    values |= {n: record[n] for n in ("rows_made", "classes", "binary_scores", "predictions")}
    if isinstance(method := cell.method_spec.method, MekaClassifier) and not cell.method_spec.grid:
        values["threshold"] = method.threshold  # Folds that a release stored lack it.
    values["dataset"], values["train_size"] = next(
        (name, share)
        for name, sizes in study.sizes.items()
        for share, each in sizes.items()
        if each == cell.dataset
    )
    # A fixed split has only one fold, so its repeats are numbered as folds too.
    fold = cell.fold if study.splits[cell.dataset].n_folds > 1 else cell.repeat
    values |= {"method": cell.method, "fold": fold, "repeat": cell.repeat}
    values |= {name: round(record[name], 3) for name in ("build_seconds", "predict_seconds")}
    values["wrapper"] = record.get("wrapper")  # Folds that a release stored lack it.
    values["libraries"] = _libraries(cell)
    return {name: values.get(name) for name in columns}


def _libraries(cell: Cell) -> str:
    versions = cell.basis["versions"]
    names = sorted(versions.keys() - {"weka", *cell.basis["defaults"]})
    # A package that several distributions share has a version for each, and most are equal.
    return "; ".join(" ".join([name, *dict.fromkeys(versions[name].split())]) for name in names)
