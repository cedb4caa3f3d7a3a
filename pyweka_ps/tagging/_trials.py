"""The tagged rows that stand for the rows to fill, each with a guess that it had no part in.

A row with a new text is stood for by tagged rows that the model did not see. A row that repeats a
text is stood for by that text's tagged rows, each guessed from the others.
"""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from .._table import Array, numbered
from ..labels import Labels
from ..model import Model, precision_bounds
from ._answers import Guesses, held_out_guesses
from ._quality import Quality, effective_count
from ._repeats import PRIOR_TEXTS, Repeats

if TYPE_CHECKING:
    from ..cps import HeldOut


class Trial(NamedTuple):
    rows: Array  # Of the sheet.
    truth: Labels  # Unknown but in the cells that were hidden.
    guesses: Guesses
    groups: Array  # Copies have the same number.
    weights: Array  # How many rows to fill each stands for.

    def weighed(self, weights: Array) -> "Trial":
        used = weights > 0
        own = self.rows[used], self.truth.take(used), self.guesses.take(used), self.groups[used]
        return Trial(*own, weights[used])

    def bounds(self) -> Array:
        """The precision that each cut is sure of."""
        by_group = np.bincount(self.groups, self.weights)
        scale = effective_count(by_group) / by_group.sum() if len(by_group) else 0
        return precision_bounds(self.guesses.for_cut, self.truth, self.weights * scale)


def held_out_trial(model: Model, held_out: "HeldOut", tagged_rows: Array, gaps: Array) -> Trial:
    """``gaps`` are the cells that the rows to fill lack."""
    truth, guesses = held_out_guesses(model, held_out, gaps)
    rows, places = tagged_rows[held_out.places >= 0], held_out.places[held_out.places >= 0]
    return Trial(
        rows, truth.take(places), guesses.take(places), held_out.groups[places], np.ones(len(rows))
    )


class Trials(NamedTuple):
    new: Trial
    repeated: Trial
    presumed: Trial  # Repeats that nothing can check. No precision rests on them.
    n_to_fill: float  # As a count of independent rows.

    @staticmethod
    def of(held_out: Trial, repeats: Repeats, is_measured: Array, rows: Array) -> "Trials":
        """For these rows to fill."""
        is_repeat = repeats.is_repeat[rows]
        # Even with no new text to fill, its trial sets the cut for a precision.
        new = _for_new_texts(held_out, repeats, is_measured, max((~is_repeat).sum(), 1e-9))
        sizes = np.r_[np.bincount(repeats.texts[rows[~is_repeat]]), np.ones(is_repeat.sum())]
        n_to_fill = effective_count(sizes) if len(rows) else np.inf
        return Trials(new, *_for_repeats(held_out, repeats, rows[is_repeat]), n_to_fill)

    def quality(self, cut: float, cut_of_repeats: float) -> Quality:
        trials, cuts = self[:3], (cut, cut_of_repeats, cut_of_repeats)
        written = [
            t.guesses.labels & (t.guesses.for_cut >= c) for t, c in zip(trials, cuts, strict=True)
        ]
        return Quality(
            truth=Labels.joined([trial.truth for trial in trials]),
            written=np.concatenate(written),
            weights=np.concatenate([trial.weights for trial in trials]),
            groups=numbered(
                (n, g) for n, trial in enumerate(trials) for g in trial.groups.tolist()
            ),
            n_to_fill=self.n_to_fill,
        )


def _for_new_texts(held_out: Trial, repeats: Repeats, is_measured: Array, n_rows: float) -> Trial:
    """A text that more people gave than most is an easy one, so it cannot stand for a new one."""
    trial = held_out.weighed(1.0 * is_measured[held_out.rows])
    n_others = repeats.n_others[trial.rows]
    firsts = np.unique(repeats.texts[trial.rows], return_index=True)[1]
    sizes = np.maximum(np.bincount(trial.groups)[trial.groups], n_others + 1)
    shares = (n_others <= np.median(n_others[firsts])) / sizes
    return trial.weighed(n_rows * shares / shares.sum())


def _for_repeats(held_out: Trial, repeats: Repeats, rows: Array) -> tuple[Trial, Trial]:
    """The trial for these rows to fill, and one that only presumes that they are right.

    A text with one tagged row has no other to be checked against. The texts with several show how
    often people agree, and while those are few, the rest of its weight goes to the presumption.
    """
    n_others, singles = repeats.n_others[held_out.rows], rows[repeats.n_others[rows] == 1]
    shares = (n_others > 0) / (n_others + 1)
    n_blank = np.bincount(repeats.texts[rows], minlength=len(repeats.texts))
    of_singles = len(singles) / (shares.sum() + PRIOR_TEXTS)
    copied = held_out._replace(guesses=repeats.copied(held_out.guesses, held_out.rows))
    measured = copied.weighed(shares * (n_blank[repeats.texts[held_out.rows]] + of_singles))
    truth = repeats.labels.take(repeats.sources[singles])
    sure = Guesses(truth.on, 1.0 * truth.on, np.ones(len(truth)), 1.0 * truth.on)
    guesses = repeats.copied(sure, singles)
    weights = np.full(len(truth), of_singles * PRIOR_TEXTS / max(len(truth), 1))
    return measured, Trial(singles, truth, guesses, np.arange(len(truth)) % PRIOR_TEXTS, weights)
