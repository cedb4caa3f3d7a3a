"""Choosing the experts that suit the data, and fitting them."""

from collections.abc import Callable
from contextlib import closing
from functools import partial
from typing import Any

from .._progress import Show
from .._threads import in_threads
from ._boosting import plan_boosting
from ._fitting import FittedExpert, Plan
from ._forest import plan_forest
from ._kernels import plan_ridges, plan_svms, svm_names
from ._linear import plan_hard_svms, plan_logistic, plan_soft_svms
from ._training_set import TrainingSet

_ROWS_PER_KERNEL_ROW = 3
_MANY_LABELS = 1000  # Past this, only one expert takes a pass over the rows for each label.
_PERCENT_OF_A_FIT = 80  # About; the mixture takes the rest.


def fit_experts(training: TrainingSet, jobs: int, show: Show) -> list[FittedExpert]:
    """All experts' tasks stand in one queue, so no thread waits for an expert's last task."""
    show(0, 100)
    plans = [plan(training) for plan in _suitable(training)]
    tasks = [task for plan in plans for task in plan.tasks]
    fitted: list[FittedExpert] = []
    with closing(in_threads(lambda task: task(), tasks, jobs)) as results:
        for plan in plans:
            own = []
            for _ in plan.tasks:
                own.append(next(results))
                share = (len(fitted) + len(own) / len(plan.tasks)) / len(plans)
                show(int(_PERCENT_OF_A_FIT * share), 100)
            fitted.append(plan.finish(own))
    return fitted


def _suitable(training: TrainingSet) -> list[Callable[[TrainingSet], Plan[Any]]]:
    """Those with long tasks come first."""
    (n_rows, n_labels), n_kernel_rows = training.Y.shape, training.n_validation
    plans: list[Callable[[TrainingSet], Plan[Any]]] = []
    is_small = n_rows <= _ROWS_PER_KERNEL_ROW * n_kernel_rows
    has_few_labels = n_labels <= _MANY_LABELS
    if has_few_labels and not training.counted.all():
        plans.append(plan_boosting)
    # On words, kernels over a small part of the rows add nothing to linear models of all rows.
    if not training.terms.all() and (is_small or not training.counted.any()):
        if names := svm_names(training):
            plans.append(partial(plan_svms, names))
        plans.append(plan_ridges)
    # A kernel expert holds its training rows, so linear SVMs take its place on text.
    if has_few_labels and (training.terms.any() or n_rows > n_kernel_rows):
        plans.append(plan_soft_svms)
    if has_few_labels and training.terms.any() and is_small:
        plans.append(plan_hard_svms)
    plans.append(plan_logistic)
    if not training.terms.all():
        plans.append(plan_forest)
    return plans
