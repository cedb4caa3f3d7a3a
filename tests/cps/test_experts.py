"""The solver and the trees that CPS's experts are made of, against scikit-learn's."""

import numpy as np
import pytest
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeRegressor

from pyweka_ps import cps
from pyweka_ps.cps import _boosting, _linear, _solver
from pyweka_ps.data import read_examples
from pyweka_ps.encoding import Copies


def rows(n_rows=300):
    random = np.random.RandomState(0)
    X = (random.randn(n_rows, 8) + 0.3).astype(np.float32) / 3
    return X, random.rand(n_rows, 3) < expit(6 * X[:, :3] - np.arange(3)), random


def solved(X, Y, costs, loss):
    return _solver.solve(lambda each, _: X @ (X.T @ each), Y, costs, loss)


@pytest.mark.parametrize(
    ("loss", "theirs"),
    [
        (_solver.LOGISTIC, LogisticRegression(tol=1e-8)),
        # Scaled up, LIBLINEAR's bias is next to unpenalised.
        (_solver.SQUARED_HINGE, LinearSVC(dual=False, intercept_scaling=100, tol=1e-8)),
    ],
)
def test_the_solver_finds_each_problems_optimum(loss, theirs, monkeypatch):
    monkeypatch.setattr(_solver, "_TOLERANCE", 1e-4)
    X, Y, random = rows()
    costs = 2 * random.rand(*Y.shape) * (random.rand(*Y.shape) < 0.7)
    found = solved(X, Y, costs, loss)
    for y, own_costs, margins in zip(Y.T, costs.T, found.margins.T, strict=True):
        expected = theirs.fit(X, y, own_costs).decision_function(X)
        np.testing.assert_allclose(margins * loss.outputs_per_margin, expected, atol=0.01)
    from_weights = X @ (X.T @ found.coefficients) + found.biases
    np.testing.assert_allclose(from_weights, found.margins, atol=1e-3)


@pytest.mark.parametrize("loss", [_solver.LOGISTIC, _solver.SQUARED_HINGE])
def test_a_label_that_is_never_or_always_on_gets_only_a_bias(loss):
    X, Y, _ = rows()
    Y[:, 0], Y[:, 1] = False, True
    found = solved(X, Y, np.ones(Y.shape), loss)
    assert not found.coefficients[:, :2].any()
    assert found.biases[0] < -0.9 < 0.9 < found.biases[1]


def training_set(X, Y):
    given = read_examples(X, Y, None)
    examples, groups, _ = cps.merged_copies(given, Copies(given.table))
    return cps.TrainingSet.of(cps.scaled(examples), examples, groups, np.random.RandomState(0))


def fitted(plan):
    return plan.finish([task() for task in plan.tasks])


@pytest.mark.parametrize("plan", [_linear.plan_logistic, _linear.plan_soft_svms])
def test_a_held_out_opinion_does_not_depend_on_its_rows_labels(plan):
    training = training_set(*rows()[:2])
    (before,) = fitted(plan(training)).held_out.values()
    held_out = training.folds()[0][1]
    training.Y[held_out] ^= True
    (after,) = fitted(plan(training)).held_out.values()
    np.testing.assert_allclose(after.margins[held_out], before.margins[held_out], atol=1e-4)
    assert abs(after.margins - before.margins).max() > 0.1


def test_a_boosted_tree_is_the_least_squares_tree(monkeypatch):
    monkeypatch.setattr(_boosting, "_SPLIT_PENALTY", 1e-6)
    random = np.random.RandomState(0)
    X = (random.rand(400, 12) < 0.5).astype(np.float32)
    errors = (X @ random.randn(12) + 3 * X[:, 0] * X[:, 1]).astype(np.float32)[np.newaxis]
    chosen = _boosting._best_splits(X.T > 0.5, errors, np.ones_like(errors))
    (ours,) = _boosting._leaves(X, chosen, np.full(chosen.shape, 0.5))
    theirs = DecisionTreeRegressor(max_depth=3).fit(X, errors[0]).apply(X)
    np.testing.assert_array_equal(np.c_[ours] == ours, np.c_[theirs] == theirs)
