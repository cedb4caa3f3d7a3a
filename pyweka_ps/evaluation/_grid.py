"""Choosing among candidates of any kind, on the training rows."""

import time
from dataclasses import dataclass, replace
from statistics import mean
from typing import Any, NamedTuple

from .._errors import InputError, UnusableSettingError, warn
from ..model import Estimator
from ._folds import Folds
from ._measure_names import LOSSES
from ._outcome import Outcome


class Candidate(NamedTuple):
    params: dict[str, object]  # What sets it apart from the others.
    estimator: Estimator


@dataclass(frozen=True, eq=False)
class Grid:
    candidates: list[Candidate]
    measure: str
    cv: int | str
    seed: int

    def evaluate(self, folds: Folds, fold: int) -> Outcome:
        """The best candidate on one fold; the earliest on a tie."""
        inner = folds.within(fold, self.cv, self.seed)
        trials = [self._trial(inner, candidate) for candidate in self.candidates]
        usable = [place for place, trial in enumerate(trials) if not trial["left_out"]]
        if not usable:
            raise InputError(f"No candidate works on the inner folds. {trials[-1]['left_out']}")
        pick = min if self.measure in LOSSES else max
        chosen, best = self.candidates[pick(usable, key=lambda place: trials[place][self.measure])]
        (outcome,) = folds.evaluate(best, only=fold)
        seconds = outcome.fit_seconds + sum(trial["seconds"] for trial in trials)
        return replace(outcome, tuning={"chosen": chosen, "trials": trials}, fit_seconds=seconds)

    def _trial(self, inner: Folds, candidate: Candidate) -> dict[str, Any]:
        """One of the ``trials`` of a ``TuningRecord``."""
        params, estimator = candidate
        started = time.perf_counter()
        try:
            found = [outcome.metrics.get(self.measure) for outcome in inner.evaluate(estimator)]
            values = [value for value in found if value is not None]
            left_out = "" if values else f"It has no {self.measure}."
        except InputError as fault:
            values, left_out = [], str(fault)
            if not isinstance(fault, UnusableSettingError):
                warn(f"Left {params} out of a grid, since it failed on an inner fold: {fault}")
        return {
            "params": params,
            self.measure: mean(values) if values else None,
            "left_out": left_out,
            "seconds": time.perf_counter() - started,
        }
