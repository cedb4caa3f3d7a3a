"""One run of ``tag`` or of ``fill_tags``."""

from typing import NamedTuple

from .._errors import warn
from .._files import PathLike
from .._settings import Count
from ..data import Dataset
from ..io import Edits
from ..methods import CalibratedPrunedSets
from ..model import check_precision
from ._cells import edits_for, edits_of_first_round
from ._filling import FEWEST_ROWS, Filling, fill
from ._first_round import first_round
from ._partly_tagged import Targets
from ._report import write_report
from ._summary import lines_of_first_round, summary_lines


class Tagged(NamedTuple):
    targets: Targets
    edits: Edits
    lines: list[str]  # What to tell the user.
    filling: Filling | None  # None if there were too few rows to learn from.

    def write_report(self, title: str, path: PathLike) -> bool:
        if self.filling is None:
            warn(f"{path} is not written, since no model was learned. Tag the marked rows first.")
            return False
        write_report(self.filling, self.targets, title, path)
        return True


def tag_rows(
    data: Dataset,
    targets: Targets,
    method: CalibratedPrunedSets,
    precision: float | None,
    sample: int | None,
    scores: bool,
) -> Tagged:
    if precision is not None:
        check_precision(precision)
    Count("sample", least=1, optional=True).check(sample)
    if targets.has_codebook and targets.labels.on.any(axis=1).sum() < FEWEST_ROWS:
        start = first_round(data, targets, method, sample)
        edits = edits_of_first_round(targets, start)
        return Tagged(targets, edits, lines_of_first_round(start, targets), None)
    filling = fill(data, targets, method, precision, sample)
    edits = edits_for(targets, filling, scores)
    return Tagged(targets, edits, summary_lines(filling, targets), filling)
