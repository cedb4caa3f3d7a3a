"""Finished cells on disk: a JSON file each, named by a hash of what was asked for.

Its predictions lie beside it, in a file of the same name that ends in .npz. A cell that overran its
time limit has only a file that ends in .unfinished.
"""

import json
import math
from collections import defaultdict
from collections.abc import Collection, Mapping
from pathlib import Path

from pydantic import BaseModel, ValidationError

from .._errors import InputError, warn
from .._files import atomic_write, write_text
from ..bridge import heap_megabytes
from ..evaluation import USUAL_MEASURES
from ._cells import Cell, Record, digest
from ._measures import Measure
from ._migrations import upgraded_cell
from ._predictions import measured, stored_answers

FORMAT_VERSION = 3


class _Versions(BaseModel):
    pyweka_ps: str
    weka: str | None


class _Stored(BaseModel, strict=True):
    identity: dict[str, object]
    basis: dict[str, object]
    versions: _Versions
    settings: dict[str, object]
    chosen: dict[str, object]
    metrics: dict[str, float]
    measured: list[str]
    binary_scores: bool
    rows_made: int | None
    classes: int | None
    build_seconds: float
    predict_seconds: float


class _Unfinished(BaseModel):
    format_version: int = FORMAT_VERSION
    unfinished_after: float
    out_of_memory: bool = False
    heap_megabytes: int | None = None  # As PYWEKA_PS_HEAP had it.


class Store:
    def __init__(self, out: Path, measures: Mapping[str, Measure]) -> None:
        """The user's own measures are never stored, since their code may change."""
        self._ours = [name for name, each in measures.items() if each.function is None]
        self._users = {name: each for name, each in measures.items() if each.function}
        self._folder = out / "cells"
        self._folder.mkdir(parents=True, exist_ok=True)
        self._files: dict[str, list[Path]] = defaultdict(list)
        for path in sorted(self._folder.glob("*.json")):
            self._files[path.stem.partition("-")[0]].append(path)

    def get(self, cell: Cell) -> Record | None:
        """The cell's result, if one was reached on the same basis and can give the measures."""
        for path in list(self._files[cell.key]):
            record = _read(path, cell)
            if record is None:
                warn(f"{path} is damaged, so its fold runs again.")
                self._files[cell.key].remove(path)
                continue
            ours = _holds_in(record["basis"], cell.basis) and _with(self._ours, record, path)
            if ours and (whole := self._with_users_measures(ours, path)):
                return whole
        return None

    def _with_users_measures(self, record: Record, path: Path) -> Record | None:
        if not self._users:
            return record
        if (answers := stored_answers(path.with_suffix(".npz"))) is None:
            return None
        metrics = dict(record["metrics"])
        for name, measure in self._users.items():
            try:
                if math.isfinite(value := measure.of(*answers)):
                    metrics[name] = value
            except InputError as fault:
                warn(f"A fold has no '{name}', since {fault}")
        return record | {"metrics": metrics}

    def overrun(self, cell: Cell, time_limit: float | None) -> Record | None:
        """The record of a cell that has had this much time and heap, and did not finish."""
        try:
            stored = _Unfinished.model_validate_json(self._unfinished(cell).read_bytes())
        except (FileNotFoundError, ValidationError):
            return None
        if time_limit is None or time_limit > stored.unfinished_after:
            return None
        if stored.out_of_memory and stored.heap_megabytes != heap_megabytes():
            return None
        return stored.model_dump(include={"unfinished_after", "out_of_memory"})

    def put(self, cell: Cell, record: Record) -> Record:
        """Returns the record as ``get`` would. A result on another basis stays, beside this one."""
        if "unfinished_after" in record:
            unfinished = _Unfinished(**record, heap_megabytes=heap_megabytes())
            write_text(self._unfinished(cell), unfinished.model_dump_json() + "\n")
        if "metrics" not in record:
            return record
        path = self._folder / f"{cell.key}.json"
        if path in self._files[cell.key]:
            path = path.with_stem(f"{cell.key}-{digest(cell.basis)[:8]}")
        rest = {key: value for key, value in record.items() if key != "predictions"}
        with atomic_write(path.with_suffix(".npz")) as stream:
            stream.write(record["predictions"])
        whole = _with(self._ours, rest, path)
        if whole is None:
            return {"error": f"{path.with_suffix('.npz')} cannot be read back."}
        write_text(path, json.dumps({"format_version": FORMAT_VERSION} | whole) + "\n")
        return self._with_users_measures(whole, path) or whole

    def _unfinished(self, cell: Cell) -> Path:
        return self._folder / f"{cell.key}-{digest(cell.basis)[:8]}.unfinished"


def _with(measures: Collection[str], record: Record, path: Path) -> Record | None:
    """The record with these measures, and with the place of its ``predictions`` if it has any."""
    file = path.with_suffix(".npz")
    lacking = [name for name in measures if name not in record["measured"]]
    found = measured(file, lacking) if lacking else {}
    if found is None:
        return None
    place = f"{file.parent.name}/{file.name}" if file.exists() else None
    metrics, names = record["metrics"] | found, [*record["measured"], *lacking]
    return record | {"metrics": metrics, "measured": names, "predictions": place}


def _read(path: Path, cell: Cell) -> Record | None:
    try:
        record = json.loads(path.read_bytes())
        if record["format_version"] <= FORMAT_VERSION:
            record = upgraded_cell(record)
            _Stored.model_validate(record)
            is_whole = record["metrics"].keys() >= set(USUAL_MEASURES)
            return record if is_whole and record["identity"] == cell.identity else None
    except (ValueError, KeyError, TypeError):
        return None
    raise InputError(f"{path} is from a newer pyweka_ps. Upgrade, or use another folder.")


def _holds_in(stored: object, present: object) -> bool:
    """The present may know more, such as the default of a new setting."""
    if not (isinstance(stored, dict) and isinstance(present, dict)):
        return stored == present
    return all(key in present and _holds_in(each, present[key]) for key, each in stored.items())
