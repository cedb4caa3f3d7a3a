"""Learning from the known cells, and answering for the open ones."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple, cast

import numpy as np

from .._errors import InputError, listed, warn
from .._table import Array
from ..data import Dataset, features_of, has_any_label, with_header
from ..methods import CalibratedPrunedSets, fit_holding_out
from ..model import (
    BestExpected,
    Model,
    Scores,
    SetScores,
    check_precision,
    cut_for,
    precision_bounds,
)
from ._quality import Quality

if TYPE_CHECKING:
    from ..cps import HeldOut

_FEWEST_ROWS = 5
_NEARLY_NONE, _FAR_MORE = 0.02, 10


@dataclass(frozen=True, eq=False)
class Filling:
    """The first arrays have an entry for each row to fill."""

    rows: Array
    is_open: Array
    written: Array  # The open labels to turn on,
    suggested: Array  # and those that the model would turn on but for the precision.
    confidence: Array
    precision: float | None
    method: CalibratedPrunedSets
    tagged: Dataset  # The rows that were learned from,
    tagged_rows: Array  # and their numbers.
    held_out: "HeldOut"
    held_out_labels: Array  # Whatever the precision.
    held_out_confidence: Array
    quality: Quality


def fill(
    data: Dataset, is_open: Array, method: CalibratedPrunedSets, precision: float | None
) -> Filling:
    """``data.Y`` is NaN where no person has said, and ``is_open`` says which of those to fill."""
    if precision is not None:
        check_precision(precision)
    tagged_rows, rows = np.flatnonzero(has_any_label(data.Y)), np.flatnonzero(is_open.any(axis=1))
    _check_tagged(np.asarray(data.Y)[tagged_rows], data.name)
    data = _without_columns_of_tagged_rows(data, tagged_rows)
    tagged = data.take(tagged_rows)
    held_out = fit_holding_out(method, tagged)
    model = method.model_
    rows = _with_something_to_go_by(model, data, rows)
    trial = _trial(model, held_out, np.isnan(np.asarray(data.Y, dtype=float)[rows]))
    cut = 0.0
    if precision is not None:
        bounds = precision_bounds(trial.chances, trial.Y, held_out.weights)
        cut = cut_for(replace(cast(BestExpected, model.rule), precisions=bounds), precision)
    labels, chances, confidence = _answers_for_rows(model, data.take(rows), method.n_jobs)
    labels &= is_open[rows]
    return Filling(
        rows=rows,
        is_open=is_open[rows],
        written=labels & (chances >= cut),
        suggested=labels & (chances < cut),
        confidence=confidence,
        precision=precision,
        method=method,
        tagged=tagged,
        tagged_rows=tagged_rows,
        held_out=held_out,
        held_out_labels=np.concatenate([*map(model.rule.decide, held_out.batches)]),
        held_out_confidence=np.concatenate([*map(model.rule.confidence, held_out.batches)]),
        quality=Quality(trial.Y, trial.labels & (trial.chances >= cut), held_out.weights),
    )


class _Trial(NamedTuple):
    Y: Array  # NaN but in the cells that were hidden.
    labels: Array
    chances: Array


def _trial(model: Model, held_out: "HeldOut", gaps: Array) -> _Trial:
    """The same job on the held-out rows: each has the cells hidden that some row to fill lacks."""
    n_rows = len(held_out.Y)
    hidden = np.ones(held_out.Y.shape, dtype=bool)
    if len(gaps):
        hidden = gaps[np.arange(n_rows) * len(gaps) // n_rows]
    labels, chances, _ = _answers(model, held_out.batches, np.where(hidden, np.nan, held_out.Y))
    return _Trial(np.where(hidden, held_out.Y, np.nan), labels, chances)


def _with_something_to_go_by(model: Model, data: Dataset, rows: Array) -> Array:
    if not len(rows):
        return rows
    table = model.read(data.X[rows])
    is_empty = np.isnan(table.dense()).all(axis=1) & ~has_any_label(data.Y[rows])
    if is_empty.any():
        warn(f"Left {is_empty.sum()} rows blank: they are empty in {listed(table.names)}.")
    return rows[~is_empty]


def _check_tagged(Y: Array, name: str) -> None:
    if (n_rows := (Y == 1).any(axis=1).sum()) < _FEWEST_ROWS:
        raise InputError(
            f"{n_rows} rows of {name} have a tag, which is too few to learn from. Tag at least "
            f"{_FEWEST_ROWS}, and better a hundred or more."
        )
    if np.isnan(Y).any() and not (Y == 0).any():
        raise InputError(
            f"No label of {name} is marked as off, so there is nothing to learn. Write 0 or no in "
            "the tagged rows."
        )


def _without_columns_of_tagged_rows(data: Dataset, tagged_rows: Array) -> Dataset:
    """Such as a tagger's notes. Learning from them would promise what the other rows cannot get."""
    table, is_tagged = features_of(data), np.isin(np.arange(len(data.Y)), tagged_rows)
    if is_tagged.all():
        return data
    kept, left_out = [], []
    for place, name in enumerate(table.names):
        is_given = ~np.isnan(table.cells(place))
        here, elsewhere = is_given[is_tagged].mean(), is_given[~is_tagged].mean()
        expected = here * (~is_tagged).sum()  # How many it would have by chance.
        if elsewhere <= min(_NEARLY_NONE, here / _FAR_MORE) and (here == 1 or expected >= 3):
            left_out.append(name)
        else:
            kept.append(place)
    if not left_out:
        return data
    if not kept:
        raise InputError(f"The untagged rows are empty in {listed(left_out)}. Fill that in first.")
    warn(f"Left out {listed(left_out)}: the untagged rows have hardly anything there.")
    table = table.select(kept)
    return Dataset(data.name, with_header(table.values, table.header), data.Y)


def _answers_for_rows(
    model: Model, data: Dataset, n_jobs: int | None
) -> tuple[Array, Array, Array]:
    if not len(data.Y):
        return np.zeros(data.Y.shape, dtype=bool), np.zeros(data.Y.shape), np.zeros(0)
    return _answers(model, model.batches(data.X, n_jobs), np.asarray(data.Y, dtype=float))


def _answers(model: Model, batches: Iterable[Scores], cells: Array) -> tuple[Array, Array, Array]:
    """The labels, their probabilities and each row's confidence."""
    found = _by_batch(model, batches, cells)
    labels, chances, confidence = map(np.concatenate, zip(*found, strict=True))
    return labels, chances, confidence


def _by_batch(
    model: Model, batches: Iterable[Scores], cells: Array
) -> Iterator[tuple[Array, Array, Array]]:
    """A row's known cells say much of its others. Each of those gets its likelier value."""
    start = 0
    for scores in batches:
        assert isinstance(scores, SetScores)
        Y = cells[start : (start := start + len(scores.labels))]
        is_blank, given = np.isnan(Y).all(axis=1), scores.given(Y)
        share_right = np.mean(np.maximum(given, 1 - given), axis=1, where=np.isnan(Y))
        yield (
            np.where(np.c_[is_blank], model.rule.decide(scores), given > 0.5),
            np.where(np.c_[is_blank], scores.labels, given),
            np.where(is_blank, model.rule.confidence(scores), share_right),
        )
