"""Finished cells on disk: one JSON file each, named by a hash of all that made it."""

import json
from pathlib import Path

from .._errors import InputError, warn
from .._files import write_text
from ._cells import Cell, Record

FORMAT_VERSION = 1
_FIELDS = {"identity", "versions", "settings", "metrics", "rows_made", "build_seconds"}


class Store:
    def __init__(self, out: Path) -> None:
        self._folder = out / "cells"
        if out.exists() and not out.is_dir():
            raise InputError(f"{out} is a file. Name a folder for the results.")
        self._folder.mkdir(parents=True, exist_ok=True)

    def get(self, cell: Cell) -> Record | None:
        path = self._folder / f"{cell.key}.json"
        if not path.exists():
            return None
        try:
            record = json.loads(path.read_bytes())
            is_newer = record["format_version"] > FORMAT_VERSION
            is_whole = record.keys() >= _FIELDS and record["identity"] == cell.identity()
        except (ValueError, KeyError, TypeError):
            is_newer = is_whole = False
        if is_newer:
            raise InputError(f"{path} is from a newer pyweka_ps. Upgrade, or use another folder.")
        if not is_whole:
            warn(f"{path} is damaged, so its fold runs again.")
        return record if is_whole else None

    def put(self, cell: Cell, record: Record) -> None:
        text = json.dumps({"format_version": FORMAT_VERSION} | record)
        write_text(self._folder / f"{cell.key}.json", text + "\n")
