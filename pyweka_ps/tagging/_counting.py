"""A table of the tags' shares in a partly tagged sheet, overall and by segment."""

import warnings
from dataclasses import dataclass

import numpy as np
from sklearn.base import clone

from .._errors import InputError, PywekaWarning, listed
from .._progress import progress_bar
from .._settings import generator
from .._table import Array
from ..data import Dataset, labels_of
from ..io import Output, ResultColumn
from ..labels import REVISED, UNREVISED, Hierarchy
from ..methods import CalibratedPrunedSets
from ..model import EMPTY, FOREIGN
from ._filling import FEWEST_ROWS, Filling, fill
from ._partly_tagged import Targets
from ._segments import Segments
from ._shares import Estimate, Evidence, differences
from ._summary import how_to_get_a_sample, measured_rows, rows_text

_MOST_FOREIGN = 0.05  # So many are ordinary rows that were caught by chance.
_FOLDS, _MANY_ROWS, _FOLDS_OF_MANY_ROWS = 5, 2000, 2
_DIRECTIONS = {1: "higher", -1: "lower", 0: ""}
_MOST_LINES = 10


@dataclass(frozen=True, eq=False)
class Counts:
    tags: list[str]
    shown: list[int]  # The labels that have a share, from the commonest.
    segments: Segments
    sizes: list[int]  # Of all counted rows, and then of each segment.
    estimates: list[Estimate]  # Alike.
    differences: Array  # For each segment and label.
    notes: list[str]

    def columns(self) -> list[tuple[str, ResultColumn]]:
        """The overall rows come first, and have no segment."""
        cells = [(part, label) for part in range(len(self.sizes)) for label in self.shown]
        columns: list[tuple[str, ResultColumn]] = [("tag", [self.tags[j] for _, j in cells])]
        for name in ("share", "low", "high"):
            values = [getattr(self.estimates[part], name)[label] for part, label in cells]
            columns.append((name, np.round(values, 4)))
        columns.append(("rows", np.array([self.sizes[part] for part, _ in cells])))
        if self.segments.names:
            own, names = self.segments.column, [None, *self.segments.names]
            own += "_" * (own in ("tag", "share", "low", "high", "rows", "differs"))
            columns.insert(1, (own, [names[part] for part, _ in cells]))
            said = [self.direction(part, label) or None for part, label in cells]
            columns.append(("differs", said))
        return columns

    def output(self) -> Output:
        return Output(self.columns(), {})

    def direction(self, part: int, label: int) -> str:
        return _DIRECTIONS[self.differences[part - 1, label]] if part else ""

    def findings(self) -> list[str]:
        return [
            f"{listed([self.tags[label]])} is {direction} in {listed([name])}: "
            f"{self.estimates[part].share[label]:.0%}, against "
            f"{self.estimates[0].share[label]:.0%} overall."
            for label in self.shown
            for part, name in enumerate(self.segments.names, start=1)
            if (direction := self.direction(part, label))
        ]

    def verdict(self) -> str:
        n_parts = len(self.segments.names)
        n_tests = len(self.tags) * (1 if n_parts == 2 else n_parts)
        allowing = f"allowing for the {n_tests:,} comparisons"
        if n_parts < 2:
            return ""
        if self.findings():
            return f"These differ from the other rows by more than chance, {allowing}:"
        return f"No segment differs from the other rows by more than chance, {allowing}."

    def lines(self) -> list[str]:
        found = self.findings()
        more = [f"And {len(found) - _MOST_LINES:,} more."] * (len(found) > _MOST_LINES)
        details = (f"  {line}" for line in (*found[:_MOST_LINES], *more))
        return [*self.notes, *filter(None, [self.verdict()]), *details]


def count_rows(
    data: Dataset, targets: Targets, method: CalibratedPrunedSets, segments: Segments
) -> Counts:
    labels = labels_of(data)
    if not targets.is_open.any():
        none = np.zeros(labels.on.shape, dtype=bool)
        evidence = Evidence(labels, 1.0 * none, none, labels.is_tagged, labels)
        said = f"Counted the {rows_text(labels.is_tagged.sum())} that people have tagged."
        return _counts(evidence, targets, segments, [said])
    if labels.on.any(axis=1).sum() < FEWEST_ROWS:
        raise InputError(f"Too few rows of {data.name} have a tag. {how_to_get_a_sample(targets)}")
    filling = fill(data, targets, method, None, None)
    if filling.doubt:
        raise InputError(
            f"The {'checked' if filling.n_sampled else 'tagged'} rows are not a random sample: "
            f"{filling.doubt}. Shares from them would be biased. {how_to_get_a_sample(targets)}"
        )
    return counts_of(filling, targets, segments)


def counts_of(filling: Filling, targets: Targets, segments: Segments) -> Counts:
    labels, verdicts = targets.labels, filling.verdicts
    is_counted = labels.is_tagged | np.isin(np.arange(len(labels)), filling.rows)
    if np.mean(verdicts == FOREIGN) <= _MOST_FOREIGN:
        is_counted |= verdicts == FOREIGN
    # People take over the rows that are wrong, and leave the right ones. The measured rows stand
    # for both together, so both are estimated.
    revised = targets.history.revised
    is_revised = revised == REVISED if filling.n_sampled else revised != UNREVISED
    settled = labels.hiding(np.c_[is_revised & ~filling.is_measured])
    chances = _cross_fitted(filling, is_counted & (filling.is_measured | ~settled.is_whole))
    is_measured = np.c_[filling.is_measured] & labels.known
    notes = [
        f"Counted {rows_text(is_counted.sum())}, of which people have tagged "
        f"{labels.is_tagged.sum():,}. The model's probabilities stand for the others, corrected by "
        f"its errors on {measured_rows(filling)}."
    ]
    reasons = {EMPTY: "with nothing to go by", FOREIGN: "unlike any tagged one"}
    for verdict, reason in reasons.items():
        if n_rows := int(((verdicts == verdict) & ~is_counted).sum()):
            notes.append(f"Left out {rows_text(n_rows)} {reason}.")
    evidence = Evidence(settled, chances, is_measured, is_counted, labels)
    return _counts(evidence, targets, segments, notes)


def _cross_fitted(filling: Filling, is_asked: Array) -> Array:
    """Probabilities for these rows. Each fold's come from a fit without them.

    So a measured row and a blank one are guessed alike (Zrnic and Candès 2024). The model of all
    tagged rows is surer than its held-out answers, and that would pass for a difference in share.
    """
    data, method, chances = filling.data, filling.method, np.zeros(filling.data.Y.shape)
    n_folds = _FOLDS if len(filling.tagged_rows) < _MANY_ROWS else _FOLDS_OF_MANY_ROWS
    folds, random = np.zeros(len(is_asked), dtype=int), generator(method.random_state)
    for rows in (filling.is_measured, ~filling.is_measured):
        folds[rows] = random.permutation(rows.sum()) % n_folds
    with warnings.catch_warnings(), progress_bar("Counting") as show:
        warnings.simplefilter("ignore", PywekaWarning)  # The whole fit has said what matters.
        for fold in range(n_folds):
            show(fold, n_folds)
            if len(asked := np.flatnonzero(is_asked & (folds == fold))):
                is_seen = ~(is_asked & (folds == fold))[filling.tagged_rows]
                fitted = clone(method).fit(filling.tagged.take(np.flatnonzero(is_seen)))
                chances[asked] = fitted.predict_proba(data.take(asked).X)
    return chances


def _counts(evidence: Evidence, targets: Targets, segments: Segments, notes: list[str]) -> Counts:
    used = np.unique(segments.of_rows[evidence.is_counted]).tolist() if segments.names else []
    parts = [segments.of_rows == place for place in used]
    segments = segments._replace(names=[segments.names[place] for place in used])
    every, names = evidence.is_counted, evidence.labels.names
    estimates = [*map(evidence.estimate, [every, *parts])]
    found = np.zeros((len(parts), len(names)), dtype=int)
    if len(parts) > 1:
        found = differences(estimates[1:], [evidence.estimate(~part) for part in parts])
    # The rows that were checked for a new tag are no random ones, until all measured rows are.
    is_sampled = evidence.is_measured.any(axis=1) | (not evidence.is_measured.any())
    is_pending = (
        Hierarchy.of(targets.labels.header).closed(targets.unchecked)[is_sampled].sum(0) > 0
    )
    if pending := [names[label] for label in np.flatnonzero(is_pending).tolist()]:
        notes = [
            *notes,
            f"There is no share for {listed(pending)} until the measured rows are checked for "
            "the new tag. A column of the finished sheet marks them.",
        ]
    order = np.argsort(-estimates[0].share, kind="stable")
    sizes = [int((part & every).sum()) for part in (every, *parts)]
    shown = order[~is_pending[order]].tolist()
    return Counts(names, shown, segments, sizes, estimates, found, notes)
