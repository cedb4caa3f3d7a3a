"""Whether several methods differ over many data sets, after Demšar (2006)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .._errors import InputError
from .._table import Array


@dataclass(frozen=True, eq=False)
class Ranking:
    """What ``friedman_test`` finds.

    Attributes
    ----------
    ranks : array of shape (n_methods,)
        The average ranks; 1 is the best.
    chi_square, f : float
        Friedman's statistic, with no correction for ties, and Iman and Davenport's form of it.
    p : float
        The p-value of ``f``.
    critical_difference : float
        Nemenyi's: two methods differ if their average ranks are further apart.
    pairwise_p : array of shape (n_methods, n_methods)
        The p-values of Nemenyi's test.
    """

    ranks: Array
    chi_square: float
    f: float
    p: float
    critical_difference: float
    pairwise_p: Array


def friedman_test(
    results: ArrayLike, *, lower_is_better: bool = False, level: float = 0.05
) -> Ranking:
    """Rank the methods on each data set, test the ranks, and compare each pair by Nemenyi's test.

    Parameters
    ----------
    results : array of shape (n_datasets, n_methods)
        One measure for each method on each data set.
    lower_is_better : bool, default=False
        True for a loss.
    level : float, default=0.05
        The level of significance, for the critical difference.

    Returns
    -------
    Ranking
        The average ranks and the tests. ``critical_difference`` draws it.

    References
    ----------
    Demšar (2006). Statistical comparisons of classifiers over multiple data sets.

    Examples
    --------
    >>> from pyweka_ps.evaluation import friedman_test
    >>> ranking = friedman_test([[0.9, 0.8, 0.7], [0.6, 0.7, 0.5], [0.9, 0.5, 0.5]])
    >>> ranking.ranks.round(2).tolist(), round(ranking.critical_difference, 2)
    ([1.33, 1.83, 2.83], 1.91)
    """
    from scipy import stats  # Slow to import.

    table = np.asarray(results, dtype=float)
    if table.ndim != 2 or min(table.shape) < 2 or not np.isfinite(table).all():
        raise InputError("Give a number for each of 2 or more data sets by 2 or more methods.")
    n, k = table.shape
    ranks = stats.rankdata(table if lower_is_better else -table, axis=1).mean(axis=0)
    chi_square = 12 * n / (k * (k + 1)) * float(((ranks - (k + 1) / 2) ** 2).sum())
    disagreement = round(n * (k - 1) - chi_square, 9)
    f = (n - 1) * chi_square / disagreement if disagreement else np.inf
    error = np.sqrt(k * (k + 1) / (12 * n))
    spread = stats.studentized_range(k, np.inf)
    return Ranking(
        ranks=ranks,
        chi_square=chi_square,
        f=f,
        p=float(stats.f.sf(f, k - 1, (k - 1) * (n - 1))),
        critical_difference=float(spread.ppf(1 - level) * error),
        pairwise_p=spread.sf(abs(ranks[:, np.newaxis] - ranks) / error),
    )
