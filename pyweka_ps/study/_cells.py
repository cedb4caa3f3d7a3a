"""A cell is one method on one fold of one data set: what identifies it, and running it."""

import hashlib
import json
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import clone

from .. import bridge
from .._settings import top_count
from .._version import __version__
from ..data import Dataset
from ..evaluation import Folds, SharingTunedCV, Split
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
        # Version 0.1.0 tuned a threshold in place of a count of labels, so its cells differ.
        kept_count = self.recipe.tuning is not None and top_count(getattr(method, "threshold", 0))
        return ({"kept_count": True} if kept_count else {}) | {
            "method": method.short_name.lower(),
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


def run_cell(cell: Cell, folds: Folds, n_jobs: int) -> Record:
    """The cell's result, or its ``error``."""
    identity = cell.identity()
    estimator: Any = clone(cell.recipe.method)
    if "n_jobs" in estimator.get_params():
        estimator.set_params(n_jobs=n_jobs)
    if cell.recipe.tuning is not None:
        data_key = identity["data_sha256"] + identity["split_sha256"]
        estimator = SharingTunedCV(estimator, data_key, cell.recipe.tuning)
    try:
        (outcome,) = folds.evaluate(estimator, only=cell.fold - 1)
    except Exception as fault:
        return {"error": str(fault) or type(fault).__name__}
    kept = "settings", "metrics", "rows_made", "classes", "build_seconds", "predict_seconds"
    return {
        "identity": identity,
        "versions": {"pyweka_ps": __version__, "weka": bridge.weka_version()},
        "trials": outcome.tuning["trials"] if outcome.tuning else [],
        **{name: getattr(outcome, name) for name in kept},
    }
