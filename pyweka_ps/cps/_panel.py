"""Which experts learn from which data."""

from collections.abc import Callable
from dataclasses import replace

from .._progress import Show
from ._kernels import learn_ridges, learn_svms
from ._lesson import Learned, Lesson
from ._linear import learn_linear_svms, learn_logistic
from ._trees import learn_boosting, learn_forest

_ROWS_PER_KERNEL_ROW = 3
_STEPS = 100


def learn_panel(lesson: Lesson, show: Show) -> list[Learned]:
    n_rows = len(lesson.Y)
    teachers: list[Callable[[Lesson], Learned]] = []
    # Among words, kernels on a small part of the rows add nothing to linear models of all.
    if not lesson.counted.any() or n_rows <= _ROWS_PER_KERNEL_ROW * lesson.n_judged:
        teachers += [learn_svms, learn_ridges]
    if n_rows > lesson.n_judged:
        teachers.append(learn_linear_svms)
    teachers.append(learn_logistic)
    if not lesson.terms.all():
        teachers.append(learn_forest)
    if not lesson.counted.all():
        teachers.append(learn_boosting)
    done = 0.0

    def advance(share: float) -> None:
        nonlocal done
        done += share
        show(int(_STEPS * done / len(teachers)), _STEPS)

    return [teach(replace(lesson, advance=advance)) for teach in teachers]
