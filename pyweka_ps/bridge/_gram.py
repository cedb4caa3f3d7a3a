"""Weka's SMO on kernel values that Python has computed."""

import jpype
import numpy as np

from .._table import Array
from ._jvm import core_class, explained, run
from ._learning import java_problems
from ._transfer import doubles, to_numpy


def smo_on_gram(
    gram: Array, weights: Array, problem: tuple[Array, Array, int], c: float, tolerance: float
) -> tuple[Array, Array]:
    """The multipliers, by example and opposing class, and the biases, by pair of classes."""
    make = core_class("smo.GramSmo")  # This starts Java, which the arrays need.
    floats, n_classes = jpype.JArray(jpype.JFloat), problem[2]
    with explained():
        rows = jpype.JArray(floats)([floats(np.asarray(row, np.float32)) for row in gram])
        job = make(rows, doubles(weights)).train(java_problems([problem])[0], c, tolerance)
    answer = to_numpy(run(job)).reshape(-1, n_classes)
    return answer[:-n_classes], answer[-n_classes:]
