"""A method with other seeds, for the repeats of a fixed split."""

import re
from dataclasses import replace
from numbers import Integral

from sklearn.base import clone

from ..evaluation import Estimator
from ..meka import MekaClassifier
from ._method_specs import MethodSpec


def with_later_seeds(method_spec: MethodSpec, step: int) -> MethodSpec:
    """Every seed is raised by the step: the method's, its parts' and those of its tuning."""
    tuning, grid = method_spec.tuning, method_spec.grid
    if tuning and isinstance(seed := tuning.get("random_state"), Integral):
        tuning = tuning | {"random_state": _later(int(seed), step)}
    if grid:
        candidates = [c._replace(estimator=_reseeded(c.estimator, step)) for c in grid.candidates]
        grid = replace(grid, candidates=candidates, seed=_later(grid.seed, step))
    return MethodSpec(_reseeded(method_spec.method, step), tuning, grid)


def _later(seed: int, step: int) -> int:
    return (seed + step) % 2**32


def _reseeded(estimator: Estimator, step: int) -> Estimator:
    if isinstance(estimator, MekaClassifier):
        return MekaClassifier(_with_later_option(estimator.full_command, step))
    given = estimator.get_params() if hasattr(estimator, "get_params") else {}
    seeds = {
        name: _later(int(value), step)
        for name, value in given.items()
        if name.split("__")[-1] == "random_state" and isinstance(value, Integral)
    }
    return clone(estimator).set_params(**seeds) if seeds else estimator


def _with_later_option(command: str, step: int) -> str:
    """MEKA's seed is -S. The options from -W on are the learner's, where it may mean otherwise."""
    own, mark, rest = command.partition(" -W ")
    return re.sub(r"(?<= -S )\d+\b", lambda seed: str(int(seed[0]) + step), own) + mark + rest
