"""What another study left in the same folder."""

import csv
import io
import os
from itertools import count, product
from pathlib import Path

from .._errors import warn
from .._files import atomic_write, check_output
from ..evaluation import TITLES
from ..io import csv_text
from ._design import Design
from ._formats import Report, render
from ._measures import file_name_of

SUMMARIES = ("results.csv", "report.md", "report.tex", "report.html")
_MARK = ".study"  # The way from the folder to the file of the study that last ran into it.
_OF_A_MEASURE = ("ranks", "sweep-[0-9]*", "train-sizes")  # The pictures' names start so.
_BESIDE = (
    "tables/*.tex",
    "cooccurrence-*.png",
    *(f"{start}-*.{ending}" for start in _OF_A_MEASURE for ending in ("png", "pdf")),
)


def set_aside_another_study(study: Design, file: Path | None, folder: Path) -> None:
    """Its folds stay where they are, since each is named by all that made it."""
    mark = folder / _MARK
    source = os.fsencode(_way(folder.resolve(), file.resolve())) if file else b""
    if (mark.exists() and mark.read_bytes() != source) or _is_another(study, folder):
        _set_aside(folder)
    with atomic_write(mark) as stream:
        stream.write(source)


def remove_pictures(folder: Path) -> None:
    """Those of the last run, which would pass for this one's. Its columns name its measures."""
    results = folder / "results.csv"
    text = results.read_text("utf-8", "replace") if results.is_file() else ""
    for measure in {*TITLES, *map(file_name_of, next(csv.reader(io.StringIO(text)), []))}:
        for start, ending in product(_OF_A_MEASURE, ("png", "pdf")):
            for path in folder.glob(f"{start}-{measure}.{ending}"):
                path.unlink()


def _way(folder: Path, file: Path) -> str:
    """Relative, so that both may move together. There is none to another drive."""
    return os.path.relpath(file, folder) if file.drive == folder.drive else str(file)


def _set_aside(folder: Path) -> None:
    files = [path for pattern in (*SUMMARIES, *_BESIDE) for path in folder.glob(pattern)]
    if not files:
        return
    for path in files:
        check_output(path)
    aside = next(path for n in count(1) if not (path := folder / f"earlier-{n}").exists())
    for path in files:
        target = aside / path.relative_to(folder)
        target.parent.mkdir(parents=True, exist_ok=True)
        path.rename(target)
    warn(f"{folder} held results that this study would replace. They are now in {aside}.")


def _is_another(study: Design, folder: Path) -> bool:
    """Whether the reports have another title, or results that this study will not have."""
    results, report = (
        (folder / name).read_text("utf-8", "replace") if (folder / name).is_file() else ""
        for name in SUMMARIES[:2]
    )
    if not (results or report):
        return any((folder / name).exists() for name in SUMMARIES)
    heading = render(Report(study.title, "", [], []), "md").partition("\n")[0]
    ours = csv_text([("dataset", "method"), *study.seeds])
    return report.partition("\n")[0] not in ("", heading) or not _pairs(results) <= _pairs(ours)


def _pairs(text: str) -> set[tuple[str, ...]]:
    return {tuple(row[:2]) for row in csv.reader(io.StringIO(text))}
