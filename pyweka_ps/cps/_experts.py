"""Choosing the experts that suit the data, and fitting them."""

from collections.abc import Callable

from .._progress import Show
from ._fitting import FittedExpert, Workers
from ._kernels import fit_ridges, fit_svms
from ._linear import fit_hard_svms, fit_logistic, fit_soft_svms
from ._training_set import TrainingSet
from ._trees import fit_boosting, fit_forest

_ROWS_PER_KERNEL_ROW = 3
_STEPS = 100

Fit = Callable[[TrainingSet, Workers], FittedExpert]


def fit_experts(training: TrainingSet, jobs: int, show: Show) -> list[FittedExpert]:
    fits, done = _suitable(training), 0.0

    def advance(share: float) -> None:
        nonlocal done
        done += share
        show(int(_STEPS * done / len(fits)), _STEPS)

    return [fit(training, Workers(jobs, advance)) for fit in fits]


def _suitable(training: TrainingSet) -> list[Fit]:
    n_rows = len(training.Y)
    fits: list[Fit] = []
    is_small = n_rows <= _ROWS_PER_KERNEL_ROW * training.n_validation
    # On words, kernels over a small part of the rows add nothing to linear models of all rows.
    if not training.terms.all() and (is_small or not training.counted.any()):
        fits += [fit_svms, fit_ridges]
    # A kernel expert holds its training rows, so linear SVMs take its place on text.
    if training.terms.any() or n_rows > training.n_validation:
        fits.append(fit_soft_svms)
    if training.terms.any() and is_small:
        fits.append(fit_hard_svms)
    fits.append(fit_logistic)
    if not training.terms.all():
        fits.append(fit_forest)
    if not training.counted.all():
        fits.append(fit_boosting)
    return fits
