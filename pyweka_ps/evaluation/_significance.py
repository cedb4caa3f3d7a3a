"""Whether two methods differ, on the same folds or over many data sets."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtr

from .._errors import InputError
from .._table import Array


def paired_t_test(
    first: ArrayLike, second: ArrayLike, test_train_ratio: float = 0.0
) -> tuple[float, float]:
    """The t statistic of ``first - second`` and its two-sided p-value.

    Parameters
    ----------
    first, second : arrays of shape (n_folds,) or (n_seeds, n_folds)
        One measure for each fold. With several seeds, the folds' means are compared, and the
        variance of the mean over the seeds is added. The degrees of freedom are then
        Satterthwaite's.
    test_train_ratio : float, default=0
        Test rows divided by training rows gives the corrected resampled test of Weka's
        Experimenter; that is 1 for 5x2 cross-validation. 0 gives the plain test.

    Returns
    -------
    t, p : float
        The statistic, which is above 0 if ``first`` is higher, and its p-value.

    Examples
    --------
    >>> from pyweka_ps.evaluation import paired_t_test
    >>> t, p = paired_t_test([3, 5, 7], [2, 3, 4], test_train_ratio=1)
    >>> round(t, 3), round(p, 3)
    (1.732, 0.225)
    """
    tables = [np.atleast_2d(np.asarray(each, dtype=float)) for each in (first, second)]
    if tables[0].shape[1] != tables[1].shape[1] or tables[0].shape[1] < 2:
        raise InputError("A paired t-test needs two or more folds, the same for both methods.")
    differences = tables[0].mean(axis=0) - tables[1].mean(axis=0)
    mean, count = differences.mean(), len(differences)
    # Each term of the mean's variance, with its degrees of freedom.
    terms = [(differences.var(ddof=1) * (1 / count + test_train_ratio), count - 1)]
    terms += [(t.mean(axis=1).var(ddof=1) / len(t), len(t) - 1) for t in tables if len(t) > 1]
    variance = sum(term for term, _ in terms)
    if not variance:
        return (float(np.copysign(np.inf, mean)), 0.0) if mean else (0.0, 1.0)
    freedom = 1 / sum((term / variance) ** 2 / n for term, n in terms)
    t = mean / np.sqrt(variance)
    return float(t), float(2 * stdtr(freedom, -abs(t)))


def wilcoxon_test(results: ArrayLike, baseline: ArrayLike) -> tuple[Array, Array]:
    """Wilcoxon's signed-rank test of each method against a baseline, with Holm's correction.

    As in Demšar (2006), a tie's rank is split between the two sides. The test is exact.

    Parameters
    ----------
    results : array of shape (n_datasets, n_methods)
        One measure for each method. NaN leaves a data set out of that method's test.
    baseline : array of shape (n_datasets,)
        The baseline's results.

    Returns
    -------
    leads : array of shape (n_methods,)
        The sum of ranks where a method is above the baseline, less the sum where it is below.
    p : array of shape (n_methods,)
        The two-sided p-values, corrected for the number of methods.

    Examples
    --------
    >>> from pyweka_ps.evaluation import wilcoxon_test
    >>> leads, p = wilcoxon_test([[2, 0], [4, 5], [6, 0], [8, 9], [10, 0]], [1, 2, 3, 4, 5])
    >>> leads.tolist(), p.round(3).tolist()
    ([15.0, -1.0], [0.125, 1.0])
    """
    from scipy import stats  # Slow to import.

    table, base = np.asarray(results, dtype=float), np.asarray(baseline, dtype=float)
    if table.ndim != 2 or base.shape != table.shape[:1]:
        raise InputError("Give a row of results, and a baseline's result, for each data set.")
    leads, p = np.zeros(table.shape[1]), np.ones(table.shape[1])
    # Rounded, so that the order of a sum breaks no tie.
    for method, column in enumerate(np.round(table.T - base, 12)):
        gaps = column[~np.isnan(column)]
        ranks = stats.rankdata(abs(gaps))
        leads[method] = np.sign(gaps) @ ranks
        p[method] = _chance_of_a_lead(leads[method], ranks[gaps != 0])
    return leads, holm_corrected(p)


def holm_corrected(p: Array) -> Array:
    """The p-values, in any shape, corrected for their number."""
    order = np.argsort(p, axis=None)
    corrected = np.empty(p.size)
    corrected[order] = np.maximum.accumulate(p.ravel()[order] * np.arange(p.size, 0, -1))
    return corrected.clip(max=1).reshape(p.shape)


def _chance_of_a_lead(lead: float, ranks: Array) -> float:
    """Of one as large or larger, under random signs. Older SciPys approximate this on a tie."""
    chances = np.ones(1)  # Of each sum of the positive ranks, in halves.
    for halves in (2 * ranks).astype(int):
        chances = (np.pad(chances, (0, halves)) + np.pad(chances, (halves, 0))) / 2
    return float(chances[abs(np.arange(len(chances)) - ranks.sum()) >= abs(lead)].sum())
