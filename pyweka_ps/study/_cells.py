"""A cell is one method and seed on one fold of a data set: what identifies it, and running it."""

import hashlib
import json
import sys
from contextlib import ExitStack
from dataclasses import dataclass, replace
from typing import Any, TypedDict

import numpy as np
from scipy import sparse
from sklearn.base import clone

from .._version import __version__
from ..data import Dataset
from ..evaluation import TITLES, Folds, Outcome, SharingTunedCV, after_filters, filters_apart
from ..methods import Method
from ..model import Estimator
from ._fingerprint import Fingerprint, Json
from ._method_specs import MethodSpec
from ._migrations import correction_marks
from ._predictions import predictions_file
from ._repeats import with_next_seeds
from ._spec import Study

# A cell's JSON file, parsed; or its ``error``, or the limit that it was ``unfinished_after``.
Record = dict[str, Any]


class Basis(TypedDict):
    """All that decides a cell's result besides what the study asks for."""

    defaults: dict[str, Json]
    versions: dict[str, str]
    sources: dict[str, str]
    names: str  # A digest of the columns' names.


@dataclass(frozen=True, eq=False)
class Cell:
    dataset: str
    method: str
    fold: int
    repeat: int
    method_spec: MethodSpec
    identity: dict[str, Json]  # What the study asks for.
    basis: Basis

    @property
    def key(self) -> str:
        return digest(self.identity)[:32]

    @property
    def title(self) -> str:
        repeat = f", repeat {self.repeat}" if self.method_spec.repeats > 1 else ""
        return f"{self.method} on {self.dataset}, fold {self.fold}{repeat}"


def cells_of(study: Study) -> list[Cell]:
    cells = []
    for name, data in study.datasets.items():
        content = {"data_sha256": digest(*_content(data.train), *_content(data.test))}
        names = digest(
            *([*each.feature_names, *each.label_names] for each in (data.train, data.test)),
            *_codebook_entries(data.train),
        )
        runs = [
            (method, repeat, spec, *asked_for(spec, data))
            for method in study.methods
            for repeat, spec in enumerate(_repeats(study.method_specs[name, method]), start=1)
        ]
        for fold, split in enumerate(data.splits, start=1):
            rows: dict[str, Json] = {**content}
            rows["split_sha256"] = digest(*(part.astype("<i8") for part in split))
            for method, repeat, spec, identity, found in runs:
                basis = Basis(
                    defaults=found.defaults,
                    versions=found.versions,
                    sources=found.sources,
                    names=names,
                )
                whole = identity | rows | ({"repeat": repeat} if repeat > 1 else {})
                cells.append(Cell(name, method, fold, repeat, spec, whole, basis))
    return cells


def _repeats(method_spec: MethodSpec) -> list[MethodSpec]:
    specs = [method_spec]
    while len(specs) < method_spec.repeats:
        specs.append(with_next_seeds(specs[-1]))
    return specs


def asked_for(method_spec: MethodSpec, data: Folds) -> tuple[dict[str, Json], Fingerprint]:
    header = data.train.X.header
    fingerprint = Fingerprint([text for c in header if c.kind == "string" for text in c.values])
    identity = fingerprint.of_estimator(method_spec.method) | {
        "tuning": fingerprint.of(method_spec.tuning)
    }
    identity |= correction_marks(
        method_spec.method,
        method_spec.tuning is not None,
        data.train.weights is not None,
        any(column.kind == "date" for column in header),
    )
    if method_spec.filters:
        identity["filters"] = fingerprint.of(method_spec.filters)
    if method_spec.grid:
        groups = data.groups is not None and digest(data.groups.astype("<i8"))
        folds = [data.protocol.stratify, groups]
        if data.protocol.copies == "together" and data.has_copies:  # They change the inner folds.
            folds.append(True)
        identity["grid"] = fingerprint.of(vars(method_spec.grid) | {"folds": folds})
    return identity, fingerprint


def _codebook_entries(data: Dataset) -> list[object]:
    entries = (
        [label.name, label.description, label.parent, label.alone] for label in data.Y.header
    )
    return [entry for entry in entries if entry[1:] != ["", "", None]]


def _content(data: Dataset) -> list[object]:
    X = sparse.csr_matrix(data.X)
    columns = [(column.kind, column.values) for column in data.X.header]
    arrays = X.indptr, X.indices, X.data, data.Y, () if data.weights is None else data.weights
    return [columns, sparse.issparse(data.X), *(np.asarray(a, dtype="<f8") for a in arrays)]


def digest(*parts: object) -> str:
    whole = hashlib.sha256()
    for part in parts:
        if isinstance(part, np.ndarray):
            data = part.tobytes()
        else:
            data = json.dumps(part, sort_keys=True).encode()
        whole.update(hashlib.sha256(data).digest())
    return whole.hexdigest()


def packed(cell: Cell) -> bytes:
    """With the user's own classes, which another process may have no file of."""
    import cloudpickle

    modules = [sys.modules[name] for name in cell.basis["sources"] if name in sys.modules]
    with ExitStack() as stack:
        for module in modules:
            cloudpickle.register_pickle_by_value(module)
            stack.callback(cloudpickle.unregister_pickle_by_value, module)
        return cloudpickle.dumps(cell)


def run_cell(cell: Cell, folds: Folds, n_jobs: int) -> Record:
    """The cell's result, with the bytes of its file of ``predictions``, or its ``error``."""
    try:
        outcome = _outcome(cell, folds, n_jobs)
    except SystemExit as fault:
        return {"error": f"the method called exit({fault.code!r}). Make it raise an error."}
    except Exception as fault:
        is_memory = isinstance(fault, MemoryError)
        return {"error": str(fault) or type(fault).__name__, "out_of_memory": is_memory}
    kept = "settings", "metrics", "rows_made", "classes", "build_seconds", "predict_seconds"
    return {
        "identity": cell.identity,
        "basis": cell.basis,
        "versions": {"pyweka_ps": __version__, "weka": cell.basis["versions"].get("weka")},
        **(outcome.tuning or {"chosen": {}, "trials": []}),
        **{name: getattr(outcome, name) for name in kept},
        "wrapper": outcome.wrapper,
        "binary_scores": bool(np.isin(outcome.answers.scores, (-1, 0, 1)).all()),
        "measured": list(TITLES),  # With those that turned out to have no value.
        "predictions": predictions_file(folds, cell.fold - 1, outcome.answers),
    }


def _outcome(cell: Cell, folds: Folds, n_jobs: int) -> Outcome:
    method_spec = cell.method_spec
    if method_spec.grid:
        candidates = [
            each._replace(estimator=_on_threads(each.estimator, n_jobs))
            for each in method_spec.grid.candidates
        ]
        return replace(method_spec.grid, candidates=candidates).evaluate(folds, cell.fold - 1)
    estimator = _on_threads(method_spec.method, n_jobs)
    if method_spec.tuning is not None:
        assert isinstance(estimator, Method)
        rows = (cell.identity.get(key) for key in ("data_sha256", "split_sha256", "filters"))
        data_key = digest(*rows, cell.basis["names"])
        estimator = SharingTunedCV(estimator, data_key, method_spec.tuning)
    (outcome,) = folds.evaluate(after_filters(method_spec.filters, estimator), only=cell.fold - 1)
    return outcome


def _on_threads(estimator: Estimator, n_jobs: int) -> Estimator:
    """Others keep their own n_jobs: a forest's last bits depend on it."""
    filters, last = filters_apart(estimator)
    if isinstance(last, Method) and "n_jobs" in last.get_params():
        return after_filters(filters, clone(last).set_params(n_jobs=n_jobs))
    return estimator
