"""The tables of results that are kept in the repository."""

import csv
from collections.abc import Mapping
from pathlib import Path

from pyweka_ps._files import write_text
from pyweka_ps.io import csv_text

HERE = Path(__file__).parent
RESULTS = HERE / "results"


def rows_of(path: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))


def rows_so_far(path: Path) -> list[dict[str, str]]:
    return rows_of(path) if path.exists() else []


def stored_row(path: Path, job: Mapping[str, str]) -> dict[str, str] | None:
    return next((row for row in rows_so_far(path) if row.items() >= job.items()), None)


def add_row(path: Path, row: Mapping[str, object]) -> None:
    rows: list[list[object]] = [list(each.values()) for each in (*rows_so_far(path), row)]
    path.parent.mkdir(exist_ok=True)
    write_text(path, csv_text([list(row), *rows]))
