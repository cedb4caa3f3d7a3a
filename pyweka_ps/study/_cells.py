"""A cell is one method on one fold of one data set: what identifies it, and running it."""

import hashlib
import json
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import clone

from .. import bridge
from .._version import __version__
from ..data import Dataset
from ..evaluation import Trial, TunedCV, evaluate_fold
from ..evaluation._folds import Split
from ..evaluation._tuning import InnerFolds, Settings
from ..methods import PrunedSets
from ..methods._base import Method
from ._spec import Recipe, Study

Record = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Cell:
    dataset: str
    method: str
    fold: int
    recipe: Recipe
    split: Split
    data_sha256: str

    def identity(self) -> Record:
        """All that the result depends on. Defaults are left out, so new settings change no key."""
        method = self.recipe.method
        defaults = type(method)().get_params() | {"n_jobs": method.n_jobs}
        return {
            "method": method._name,
            "settings": {k: v for k, v in method.get_params().items() if v != defaults[k]},
            "tuning": self.recipe.tuning,
            "data_sha256": self.data_sha256,
            "split_sha256": _sha256(*(rows.astype("<i8") for rows in self.split)),
        }

    @property
    def key(self) -> str:
        return _sha256(self.identity())[:32]


def cells_of(study: Study) -> list[Cell]:
    cells = []
    for name, data in study.datasets.items():
        checksum = _sha256(*_content(data.train), *_content(data.test))
        cells += [
            Cell(name, method, fold, study.recipes[name, method], split, checksum)
            for fold, split in enumerate(data.splits, start=1)
            for method in study.methods
        ]
    return cells


def _content(data: Dataset) -> list[Any]:
    X = sparse.csr_matrix(data.X)
    columns = [(column.kind, column.values) for column in data.X.header]
    arrays = X.indptr, X.indices, X.data, data.Y, () if data.weights is None else data.weights
    return [columns, sparse.issparse(data.X), *(np.asarray(a, dtype="<f8") for a in arrays)]


def _sha256(*parts: Any) -> str:
    digest = hashlib.sha256()
    for part in parts:
        is_array = isinstance(part, np.ndarray)
        data = part.tobytes() if is_array else json.dumps(part, sort_keys=True).encode()
        digest.update(hashlib.sha256(data).digest())
    return digest.hexdigest()


_last_search: dict[str, list[Trial]] = {}


class _SharingSearch(TunedCV):
    """On one fold, PS and EPS run the very same search, so the second reuses the first's."""

    def __init__(self, estimator: Method, fold_key: str, tuning: dict[str, Any]) -> None:
        super().__init__(estimator, **tuning)
        self.fold_key = fold_key
        self.tuning = tuning

    def _search(self, method: Method, grid: list[Settings], folds: InnerFolds) -> list[Trial]:
        if not isinstance(method, PrunedSets):
            return super()._search(method, grid, folds)
        key = _sha256(self.fold_key, self.tuning, method.learner, method.engine)
        trials = _last_search.get(key) or super()._search(method, grid, folds)
        _last_search.clear()
        _last_search[key] = trials
        return trials


def run_cell(cell: Cell, train: Dataset, test: Dataset, n_jobs: int) -> Record:
    """The cell's result, or its ``error``."""
    identity = cell.identity()
    estimator: Any = clone(cell.recipe.method).set_params(n_jobs=n_jobs)
    if cell.recipe.tuning is not None:
        fold_key = identity["data_sha256"] + identity["split_sha256"]
        estimator = _SharingSearch(estimator, fold_key, cell.recipe.tuning)
    try:
        fold = evaluate_fold(estimator, train.take(cell.split[0]), test.take(cell.split[1]))
    except Exception as fault:
        return {"error": str(fault) or type(fault).__name__}
    model, tuning = fold.model, fold.tuning
    settings = {key: value for key, value in model.get_params().items() if key != "n_jobs"}
    return {
        "identity": identity,
        "versions": {"pyweka_ps": __version__, "weka": bridge.weka_version()},
        "settings": settings | ({"threshold": model.threshold_} if "threshold" in settings else {}),
        "trials": [vars(trial) for trial in tuning.trials_] if tuning else [],
        "metrics": fold.metrics,
        "rows_made": sum(member.n_rows for member in model.members_),
        "classes": max(len(member.table) for member in model.members_),
        "build_seconds": tuning.refit_seconds_ if tuning else fold.fit_seconds,
        "predict_seconds": fold.predict_seconds,
    }
