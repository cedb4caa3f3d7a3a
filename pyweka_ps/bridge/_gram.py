"""Weka's SMO on kernel values that Python has computed."""

from collections.abc import Sequence

import jpype
import numpy as np

from .._table import Array
from ._jvm import core_class, explained, run
from ._learning import java_problems
from ._transfer import doubles, to_numpy


class GramSmo:
    """A copy of a Gram matrix in the JVM, which any number of problems can share."""

    def __init__(self, gram: Array, weights: Array) -> None:
        make = core_class("smo.GramSmo")  # This starts Java, which the arrays need.
        floats = jpype.JArray(jpype.JFloat)
        with explained():
            rows = jpype.JArray(floats)([floats(np.asarray(row, np.float32)) for row in gram])
            self._java = make(rows, doubles(weights))

    def train(
        self, problems: Sequence[tuple[Array, Array, int]], c: float, tolerance: float, jobs: int
    ) -> list[tuple[Array, Array]]:
        """Each problem's multipliers, by example and opposing class, and its biases, by pair."""
        answers = run(self._java.train(java_problems(problems), c, tolerance, jobs))
        matrices = [to_numpy(a).reshape(-1, p[2]) for a, p in zip(answers, problems, strict=True)]
        return [(each[: -each.shape[1]], each[-each.shape[1] :]) for each in matrices]
