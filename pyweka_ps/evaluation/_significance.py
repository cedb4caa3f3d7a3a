"""Whether two methods differ on the same folds."""

from collections.abc import Sequence

import numpy as np
from scipy.special import stdtr

from .._errors import InputError


def paired_t_test(
    first: Sequence[float], second: Sequence[float], test_train_ratio: float = 0.0
) -> tuple[float, float]:
    """The t statistic of ``first - second`` and its two-sided p-value.

    Parameters
    ----------
    first, second : sequences of float
        One measure for each fold.
    test_train_ratio : float, default=0
        Test rows divided by training rows gives the corrected resampled test of Weka's
        Experimenter; that is 1 for 5x2 cross-validation. 0 gives the plain test.

    Examples
    --------
    >>> t, p = paired_t_test([3, 5, 7], [2, 3, 4], test_train_ratio=1)
    >>> round(t, 3), round(p, 3)
    (1.732, 0.225)
    """
    if len(first) != len(second) or len(first) < 2:
        raise InputError("A paired t-test needs two or more folds, the same for both methods.")
    differences = np.subtract(first, second)
    mean, count = differences.mean(), len(differences)
    error = np.sqrt(differences.var(ddof=1) * (1 / count + test_train_ratio))
    t = mean / error if error else np.copysign(np.inf, mean) if mean else 0.0
    return float(t), float(2 * stdtr(count - 1, -abs(t)))
