"""Choosing the experts that suit the data, and fitting them."""

from collections.abc import Callable

from .._progress import Show
from ._fitting import FittedExpert, Workers
from ._kernels import fit_ridges, fit_svms
from ._linear import fit_linear_svms, fit_logistic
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
    # On words, kernels over a small part of the rows add nothing to linear models of all rows.
    if not training.counted.any() or n_rows <= _ROWS_PER_KERNEL_ROW * training.n_validation:
        fits += [fit_svms, fit_ridges]
    if n_rows > training.n_validation:
        fits.append(fit_linear_svms)
    fits.append(fit_logistic)
    if not training.terms.all():
        fits.append(fit_forest)
    if not training.counted.all():
        fits.append(fit_boosting)
    return fits
