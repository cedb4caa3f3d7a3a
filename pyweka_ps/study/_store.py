"""Finished cells on disk: one JSON file each, named by a hash of what was asked for."""

import json
from collections import defaultdict
from collections.abc import Collection
from pathlib import Path

from pydantic import BaseModel

from .._errors import InputError, warn
from .._files import write_text
from .._migrations import measures_never_taken, upgraded_cell
from ._cells import Cell, Record, digest
from ._spec import USUAL_MEASURES

FORMAT_VERSION = 2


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
    binary_scores: bool
    rows_made: int | None
    classes: int | None
    build_seconds: float
    predict_seconds: float


class Store:
    def __init__(self, out: Path) -> None:
        self._folder = out / "cells"
        if out.exists() and not out.is_dir():
            raise InputError(f"{out} is a file. Name a folder for the results.")
        self._folder.mkdir(parents=True, exist_ok=True)
        self._files: dict[str, list[Path]] = defaultdict(list)
        for path in sorted(self._folder.glob("*.json")):
            self._files[path.stem.partition("-")[0]].append(path)

    def get(self, cell: Cell, measures: Collection[str]) -> Record | None:
        """The cell's result, if one was reached on the same basis and has these measures."""
        for path in list(self._files[cell.key]):
            record = _read(path, cell)
            if record is None:
                warn(f"{path} is damaged, so its fold runs again.")
                self._files[cell.key].remove(path)
                continue
            has_measures = measures_never_taken(record).isdisjoint(measures)
            if has_measures and _holds_in(record["basis"], cell.basis):
                return record
        return None

    def put(self, cell: Cell, record: Record) -> None:
        """A result on another basis stays, beside this one."""
        path = self._folder / f"{cell.key}.json"
        if path in self._files[cell.key]:
            path = path.with_stem(f"{cell.key}-{digest(cell.basis)[:8]}")
        write_text(path, json.dumps({"format_version": FORMAT_VERSION} | record) + "\n")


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
