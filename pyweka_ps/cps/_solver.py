"""Regularised classifiers for many problems at once, by conjugate gradients.

Each column is a problem, with signs y and costs c for its rows. Its outputs are z = K a + b, and

    f(a, b) = a' K a / 2 + sum of c_i loss(y_i z_i)

is minimised. If K = X X', this is the usual primal problem, with the weights X' a. The gradient in
those weights is X' g, where g = a + c y loss'(y z). So a step needs one product with K, which
serves all columns, and never needs the weights themselves (Chapelle 2007).

The features are centred implicitly, which takes out K's largest eigenvalue and so saves most of the
steps. Each column of a then sums to 0. All arrays have single precision.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import logit

from .._table import Array
from ..model import LOGITS_PER_MARGIN

_MOST_STEPS = 25
_TOLERANCE = 0.04  # On the gradient's length, as a share of its first.
_BIAS_STEP = 10  # Times Newton's step, since the line search takes only a small part of a step.
_MOST_TRIALS = 8
_FLAT_ENOUGH = 0.3  # A line search ends when this share of the slope is left.
_TINY = 1e-20


class Loss(NamedTuple):
    derivatives: Callable[[Array], tuple[Array, Array]]  # From y z to -loss' and loss''.
    best_constant: Callable[[Array], Array]  # From the share of positive rows.
    outputs_per_margin: float


def _logistic(agreement: Array) -> tuple[Array, Array]:
    wrong = np.exp(agreement.clip(-30, 30))
    wrong += 1
    np.reciprocal(wrong, out=wrong)
    return wrong, wrong * (1 - wrong)


def _squared_hinge(agreement: Array) -> tuple[Array, Array]:
    shortfall = np.maximum(2 - 2 * agreement, 0)
    return shortfall, 2 * np.sign(shortfall)


LOGISTIC = Loss(_logistic, logit, LOGITS_PER_MARGIN)
SQUARED_HINGE = Loss(_squared_hinge, lambda share: 2 * share - 1, 1)


class Solution(NamedTuple):
    """On the scale of an SVM's margins."""

    coefficients: Array  # a, of shape (n_rows, n_problems).
    biases: Array
    margins: Array  # z. A row that costs nothing is held out, and gets its margin all the same.


def solve(
    times_kernel: Callable[[Array, Array], Array], Y: Array, costs: Array, loss: Loss
) -> Solution:
    """``times_kernel`` takes some problems' columns, and those problems' numbers.

    A problem whose rows are all alike in Y gets only a bias.
    """
    costs = costs.astype(np.float32)
    n_on, n_off = (_sums(np.sign(costs) * side) for side in (Y, ~Y))
    biases = loss.best_constant((n_on + 0.5) / (n_on + n_off + 1))
    costs *= (n_on > 0) & (n_off > 0)
    signs = 2 * Y.astype(np.float32) - 1
    shares, rows = costs / _sums(costs).clip(_TINY), _Rows(signs, costs, signs * costs, loss)

    a, point = np.zeros_like(costs), rows.at(np.tile(biases, (len(Y), 1)))
    step_a, step_z, step_b = np.zeros_like(a), np.zeros_like(a), np.zeros_like(biases)
    last_down, last_total, last_size = np.zeros_like(a), 0 * biases, np.full_like(biases, np.inf)
    is_open = np.ones(len(biases), dtype=bool)
    for number in range(_MOST_STEPS):
        # The steepest descent in a, in b, and what it does to z.
        total = _sums(point.errors)
        down_a = point.errors - a - shares * total
        down_z = _of_open_problems(times_kernel, down_a, is_open)
        down_b = _BIAS_STEP * total / (_sums(point.curvatures) + 1)
        size = _dots(down_a, down_z) + total * down_b
        if number == 0:
            small_enough = _TOLERANCE**2 * size + _TINY
        if not (is_open := is_open & (size > small_enough)).any():
            break
        # Polak and Ribiere's share of the last step.
        overlap = _dots(last_down, down_z) + last_total * down_b
        kept = (is_open * (size - overlap) / last_size).clip(0)
        last_down, last_total, last_size = down_a, total, size.clip(_TINY)
        down_b -= _dots(shares, down_z)
        down_z += down_b
        for step, down in ((step_a, down_a), (step_z, down_z), (step_b, down_b)):
            step *= kept
            step += down
        length, point = _line_search(rows, point, a, step_a, step_z, is_open)
        a += length * step_a
        biases += length * step_b
    return Solution(*(each / loss.outputs_per_margin for each in (a, biases, point.outputs)))


def _of_open_problems(
    times_kernel: Callable[[Array, Array], Array], columns: Array, is_open: Array
) -> Array:
    """The product is most of the work, and a problem that is solved does not need it."""
    numbers = np.flatnonzero(is_open)
    if is_open.all():
        return times_kernel(columns, numbers)
    products = np.zeros_like(columns)
    products[:, numbers] = times_kernel(columns.take(numbers, axis=1), numbers)
    return products


class _Point(NamedTuple):
    outputs: Array
    errors: Array  # -c y loss'(y z).
    curvatures: Array  # c loss''(y z).


@dataclass(frozen=True, eq=False)
class _Rows:
    signs: Array
    costs: Array
    signed_costs: Array
    loss: Loss

    def at(self, outputs: Array) -> _Point:
        errors, curvatures = self.loss.derivatives(self.signs * outputs)
        errors *= self.signed_costs
        curvatures *= self.costs
        return _Point(outputs, errors, curvatures)


def _line_search(
    rows: _Rows, start: _Point, a: Array, step_a: Array, step_z: Array, is_open: Array
) -> tuple[Array, _Point]:
    """Each open problem's length of step, by Newton's method in a bracket, and where it leads."""
    # As a sums to 0, a' K step_a is a' step_z.
    along, square, squares = _dots(a, step_z), _dots(step_a, step_z).clip(0), step_z * step_z
    slope = first_slope = along - _dots(start.errors, step_z)
    length, low, high = np.zeros_like(slope), np.zeros_like(slope), np.full_like(slope, np.inf)
    point, is_open = start, is_open & (slope < 0)
    for _ in range(_MOST_TRIALS):
        newton = length - slope / (square + _dots(point.curvatures, squares) + _TINY)
        trial = np.where((low <= newton) & (newton < high), newton, (low + high) / 2)
        length = np.where(is_open, trial, length)
        point = rows.at(start.outputs + length * step_z)
        slope = along + length * square - _dots(point.errors, step_z)
        is_open &= abs(slope) > -_FLAT_ENOUGH * first_slope
        if not is_open.any():
            break
        low, high = np.where(slope < 0, length, low), np.where(slope < 0, high, length)
    return length, point


def _sums(matrix: Array) -> Array:
    """Of the columns. BLAS does it several times faster than NumPy's sum."""
    return np.ones(len(matrix), matrix.dtype) @ matrix


def _dots(left: Array, right: Array) -> Array:
    return _sums(left * right)
