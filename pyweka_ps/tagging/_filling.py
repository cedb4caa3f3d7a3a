"""Learning from the known cells, and answering for the open ones."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from .._errors import InputError
from .._settings import generator, thread_count
from .._table import Array, Table
from ..data import Dataset, features_of, labels_of
from ..encoding import Copies
from ..labels import MEASURED, UNREVISED, Labels
from ..methods import CalibratedPrunedSets, fit_holding_out
from ..model import EMPTY, FAMILIAR, FOREIGN, Model, lowest_cut, warn_of_no_cut
from ._answers import guesses_for
from ._columns import Usable, usable_columns
from ._new_tags import suggested_new_tags, with_likely_negatives
from ._partly_tagged import Targets
from ._promise import Comparison, Sample
from ._quality import Quality
from ._repeats import Repeats
from ._trials import Trials, held_out_trial

if TYPE_CHECKING:
    from ..cps import HeldOut

FEWEST_ROWS = 5
_FEWEST_UNREVISED = 50


@dataclass(frozen=True, eq=False)
class Filling:
    """The first arrays have an entry for each row that is filled."""

    rows: Array
    is_open: Array
    written: Array  # The open labels to turn on,
    suggested: Array  # and those that the model would turn on but for the precision.
    chances: Array
    confidence: Array
    is_copied: Array  # Whether its tags are those of the tagged rows that it repeats.
    precision: float | None
    verdicts: Array  # For each row of the sheet: FAMILIAR, or else why it was left blank.
    method: CalibratedPrunedSets
    data: Dataset  # Every row, in the columns that were learned from.
    tagged: Dataset  # The rows that were learned from,
    tagged_rows: Array  # and their numbers.
    new_tags: Array  # For each of those, the tags to suggest that it was not checked for.
    held_out: "HeldOut"
    is_measured: Array  # For each row of the sheet, whether it stands for the filled ones.
    quality: Quality
    n_sampled: int  # The checked rows that the quality is measured on. If 0, it is on all tagged.
    doubt: str  # Why the quality may not be that of the filled rows. It is then not promised.
    sample: Sample  # As it is to be written.


def fill(
    data: Dataset,
    targets: Targets,
    method: CalibratedPrunedSets,
    precision: float | None,
    n_to_draw: int | None,
) -> Filling:
    is_open = targets.is_open
    given = labels_of(data)
    is_tagged, to_fill = given.is_tagged, np.any(is_open, axis=1)
    _check_tagged(given.take(is_tagged), data.name)
    is_checked, tagged_rows = is_tagged & ~to_fill, np.flatnonzero(is_tagged)
    sample = Sample(targets.in_sample).settled(is_checked)
    is_sampled = (sample.marks == MEASURED) & is_checked
    n_sampled = int(is_sampled.sum())
    usable = usable_columns(data, is_tagged)
    data, unchecked = usable.to_learn, targets.unchecked[tagged_rows]
    tagged = with_likely_negatives(data.take(tagged_rows), unchecked, method)
    held_out = fit_holding_out(method, tagged, np.flatnonzero(is_sampled[tagged_rows]).tolist())
    model, copies = method.model_, Copies(features_of(data))
    repeats = Repeats(copies.repeats, given)

    verdicts = _verdicts(model, data, to_fill & ~is_tagged, repeats)
    rows = np.flatnonzero(to_fill & (verdicts == FAMILIAR))
    trial = held_out_trial(model, held_out, tagged_rows, ~given.known[rows])
    if not repeats.beat_the_model(trial.guesses.labels, trial.rows):
        repeats = replace(repeats, are_copied=False)
    is_measured = is_sampled if n_sampled else _unrevised(is_tagged, targets)
    trials, is_repeat = Trials.of(trial, repeats, is_measured, rows), repeats.is_repeat[rows]
    own = guesses_for(model, data.take(rows), method.n_jobs)
    measured = trials.new.weighed(1.0 * ~to_fill[trials.new.rows])
    comparison = Comparison(
        table=_to_compare(usable, model),
        Y=given.on,
        copies=copies,
        model=model,
        measured=measured.rows,
        held_out=measured.guesses,
        to_fill=rows[~is_repeat],
        guesses=own.take(~is_repeat),
        n_foreign=int((verdicts == FOREIGN).sum()),
    )
    doubt = comparison.doubt(n_sampled > 0, thread_count(method.n_jobs))

    guesses = repeats.copied(own, rows)
    cut, cut_of_repeats = _cuts(trials, precision, doubt)
    is_sure = (own.for_cut >= cut) | (np.c_[is_repeat] & (guesses.for_cut >= cut_of_repeats))
    labels = guesses.labels & is_open[rows]
    if n_to_draw:
        sample = sample.with_more(n_to_draw, rows, bool(doubt), generator(method.random_state))
    return Filling(
        rows=rows,
        is_open=is_open[rows],
        written=labels & is_sure,
        suggested=labels & ~is_sure,
        chances=guesses.chances,
        confidence=guesses.confidence,
        is_copied=repeats.sources[rows] >= 0,
        precision=precision,
        verdicts=verdicts,
        method=method,
        data=data,
        tagged=tagged,
        tagged_rows=tagged_rows,
        new_tags=suggested_new_tags(method, held_out, tagged, unchecked),
        held_out=held_out,
        is_measured=is_measured,
        quality=trials.quality(cut, cut_of_repeats),
        n_sampled=n_sampled,
        doubt=doubt,
        sample=sample,
    )


def _unrevised(is_tagged: Array, targets: Targets) -> Array:
    """People choose to correct the rows that are wrong, so those cannot stand for the others."""
    unrevised = is_tagged & (targets.history.revised == UNREVISED)
    return unrevised if unrevised.sum() >= _FEWEST_UNREVISED else is_tagged


def _check_tagged(labels: Labels, name: str) -> None:
    if (n_rows := labels.on.any(axis=1).sum()) < FEWEST_ROWS:
        raise InputError(
            f"{n_rows} rows of {name} have a tag, which is too few to learn from. Tag at least "
            f"{FEWEST_ROWS}, and better a hundred or more. With a --codebook, you need none."
        )
    if not (labels.are_all_known or labels.off.any()):
        raise InputError(
            f"No label of {name} is marked as off, so there is nothing to learn. Write 0 or no in "
            "the tagged rows."
        )


def _verdicts(model: Model, data: Dataset, is_blank: Array, repeats: Repeats) -> Array:
    """A text that a person has tagged is something to go by, in whatever language."""
    verdicts = np.full(len(is_blank), FAMILIAR)
    if is_blank.any():
        verdicts[is_blank] = model.verdicts_for(model.read(data.X[np.flatnonzero(is_blank)]))
    return np.where((verdicts != EMPTY) & (repeats.sources >= 0), FAMILIAR, verdicts)


def _to_compare(usable: Usable, model: Model) -> Table:
    """Without the identifiers, which say only where in the sheet the tagged rows stand."""
    table, learned = features_of(usable.to_compare), {c.name for c in model.columns.features}
    identifiers = set(usable.to_learn.feature_names) - learned
    return table.select([n for n, name in enumerate(table.names) if name not in identifiers])


def _cuts(trials: Trials, precision: float | None, doubt: str) -> tuple[float, float]:
    """The least probability of a written tag, for a new text and for a repeated one."""
    if precision is None:
        return 0, 0
    if doubt:
        return np.inf, np.inf
    bounds = trials.new.bounds(), trials.repeated.bounds()
    cut, cut_of_repeats = (lowest_cut(each, precision) for each in bounds)
    if cut == cut_of_repeats == np.inf:
        warn_of_no_cut(np.maximum(*bounds), precision)
    return cut, cut_of_repeats
