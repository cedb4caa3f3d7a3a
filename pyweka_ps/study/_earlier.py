"""What another study left in the same folder."""

import csv
import io
from itertools import count
from pathlib import Path

from .._errors import warn
from .._files import check_output
from ..data import csv_text
from ._formats import Report, render
from ._spec import Study

SUMMARIES = ("results.csv", "report.md", "report.tex", "report.html")
_BESIDE = ("tables/*.tex", "ranks-*.png", "ranks-*.pdf", "cooccurrence-*.png")


def set_aside_another_study(study: Study, folder: Path) -> None:
    """Its folds stay where they are, since each is named by all that made it."""
    if not _is_another(study, folder):
        return
    files = [path for pattern in (*SUMMARIES, *_BESIDE) for path in folder.glob(pattern)]
    for path in files:
        check_output(path)
    aside = next(path for n in count(1) if not (path := folder / f"earlier-{n}").exists())
    for path in files:
        target = aside / path.relative_to(folder)
        target.parent.mkdir(parents=True, exist_ok=True)
        path.rename(target)
    warn(f"{folder} held results that this study would replace. They are now in {aside}.")


def _is_another(study: Study, folder: Path) -> bool:
    """Whether the reports have another title, or results that this study will not have."""
    results, report = (
        (folder / name).read_text("utf-8", "replace") if (folder / name).is_file() else ""
        for name in SUMMARIES[:2]
    )
    heading = render(Report(study.title, "", [], []), "md").partition("\n")[0]
    ours = csv_text([("dataset", "method"), *study.recipes])
    return report.partition("\n")[0] not in ("", heading) or not _pairs(results) <= _pairs(ours)


def _pairs(text: str) -> set[tuple[str, ...]]:
    return {tuple(row[:2]) for row in csv.reader(io.StringIO(text))}
