"""Stratified and grouped folds, and ranks over data sets."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from helpers import cli, real
from scipy import stats
from sklearn.model_selection import RepeatedKFold

from pyweka_ps import PywekaError
from pyweka_ps.evaluation import cross_validation, friedman_test, holdout, plots

# The ranks of four kinds of C4.5 on 14 data sets: Demšar (2006), Statistical comparisons of
# classifiers over multiple data sets, Table 6.
DEMSAR = [
    *([4, 3, 2, 1], [1, 2, 3, 4], [4, 1, 2, 3], [4, 1, 3, 2], [4, 2, 3, 1], [1, 2.5, 4, 2.5]),
    *([3, 2, 4, 1], [2.5, 2.5, 4, 1], [4, 3, 2, 1], [2.5] * 4, [4, 2.5, 1, 2.5], [3, 2, 4, 1]),
    *([4, 1, 2, 3], [3, 1, 4, 2]),
]


def unevenness(Y, splits):
    counts = np.array([Y[test].sum(axis=0) for _, test in splits])
    return np.ptp(counts, axis=0).mean()


def test_stratified_folds_spread_each_label():
    Y = np.asarray(real("medical").Y)
    plain, even = (cross_validation(len(Y), 5, stratify=by) for by in (None, Y))
    assert unevenness(Y, even) < 1.5 < 3 < unevenness(Y, plain)
    ((train, test),) = holdout(len(Y), 0.75, stratify=Y)
    assert abs(Y[test].sum(axis=0) - Y.sum(axis=0) / 4).max() < 3
    assert sorted([*train, *test]) == list(range(len(Y)))


@pytest.mark.parametrize("n_labels", [0, 1, 6])
def test_no_group_is_on_both_sides(n_labels, sample):
    groups = np.random.RandomState(0).randint(30, size=400)
    keep = {"groups": groups, "stratify": sample.Y[:, :n_labels] if n_labels else None}
    folds = cross_validation(400, "2x3", **keep)
    assert sorted(np.concatenate([test for _, test in folds])) == sorted(2 * list(range(400)))
    assert folds[0][1].tolist() != folds[3][1].tolist()
    for train, test in folds + holdout(400, **keep):
        assert len(train) + len(test) == 400 and not set(groups[train]) & set(groups[test])


def test_too_few_groups_are_refused():
    with pytest.raises(PywekaError, match="2 groups are too few for 3 folds"):
        cross_validation(4, 3, groups=["a", "a", "b", "b"])
    with pytest.raises(PywekaError, match="each of the 4 rows one value"):
        cross_validation(4, 2, groups=[1, 2])


def test_the_command_folds_by_a_column_and_does_not_learn_from_it(write, tmp_path):
    names = [name for number in range(8) for name in (f"Ann{number}", f"ann{number} ") * 3]
    lines = [f"{name},1,{'ab'[int(name[3]) % 2]}" for name in names]
    path, out = write("\n".join(["who,x,tags", "Bo,1,?", *lines])), tmp_path / "p.csv"
    common = "evaluate", path, "--tags", "tags", "--method", "cm", "--cv", 4, "--predictions", out
    printed = cli(
        *common, "--group", "who", "--stratify", "--keep", "who", "--copies", "apart"
    ).stdout
    written = pd.read_csv(out)
    assert written.groupby(written["who"].str.lower().str.strip())["fold"].nunique().max() == 1
    assert "0.5000" in printed.splitlines()[4]
    assert "the group names 'how'" in cli(*common, "--group", "how", ok=False).stderr
    write("who,x,tags\nBo,1,a\n,2,b\n")
    assert "line 3 has no group" in cli(*common, "--group", "who", ok=False).stderr


def test_the_worked_example_of_demsar():
    found = friedman_test(DEMSAR, lower_is_better=True)
    assert found.ranks.round(3).tolist() == [3.143, 2.000, 2.893, 1.964]
    assert np.round([found.chi_square, found.f, found.critical_difference], 2).tolist() == [
        9.28,
        3.69,
        1.25,
    ]
    assert found.p < 0.05 < found.pairwise_p.min()
    looser = friedman_test(-np.array(DEMSAR), level=0.1)
    assert round(looser.critical_difference, 2) == 1.12
    assert np.argwhere(np.triu(looser.pairwise_p < 0.1)).tolist() == [[0, 1], [0, 3]]


def test_without_ties_the_statistic_is_scipys():
    table = np.random.RandomState(0).rand(9, 5)
    assert friedman_test(table).chi_square == pytest.approx(stats.friedmanchisquare(*table.T)[0])
    assert (friedman_test(np.ones((3, 3))).p, friedman_test([[1, 2, 3]] * 3).p) == (1, 0)


def test_the_diagram_joins_the_methods_that_do_not_differ():
    found = friedman_test(DEMSAR, lower_is_better=True, level=0.1)
    lines = plots.critical_difference(found, list("abcd")).axes[0].lines
    bars = [line.get_xdata() for line in lines if line.get_linewidth() == 3]
    np.testing.assert_allclose(bars, [[1.964, 2.893], [2.893, 3.143]], atol=0.04)


def test_folds_are_scikit_learns_and_are_made_as_needed():
    theirs = RepeatedKFold(n_splits=3, n_repeats=2, random_state=7).split(np.arange(20))
    np.testing.assert_equal(cross_validation(20, "2x3", 7), list(theirs))
    tracemalloc.start()
    splits = cross_validation(50_000, 50_000)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50e6 and len(splits) == 50_000
    assert [len(rows) for rows in splits[-1]] == [49_999, 1]
