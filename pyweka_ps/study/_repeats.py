"""A method with other seeds, for its repeats."""

import re
from dataclasses import replace
from numbers import Integral

import numpy as np
from sklearn.base import clone

from ..learning import parts_of
from ..meka import MekaClassifier
from ..model import Estimator
from ._method_specs import MethodSpec

_SEEDS = "random_state", "random_seed", "seed"


def with_next_seeds(method_spec: MethodSpec) -> MethodSpec:
    """Every seed is raised by 1: the method's, its parts' and those of its tuning."""
    tuning, grid = method_spec.tuning, method_spec.grid
    if tuning and isinstance(seed := tuning.get("random_state"), Integral):
        tuning = tuning | {"random_state": _next(int(seed))}
    if grid:
        candidates = [c._replace(estimator=_reseeded(c.estimator)) for c in grid.candidates]
        grid = replace(grid, candidates=candidates, seed=_next(grid.seed))
    method, given = _reseeded(method_spec.method), dict(method_spec.given)
    given |= {
        k: _next(v)
        for k, v in given.items()
        if k.rpartition("__")[2] in _SEEDS and isinstance(v, int)
    }
    if "meka" in given and isinstance(method, MekaClassifier):
        given["meka"] = method.command
    return replace(method_spec, method=method, tuning=tuning, grid=grid, given=given)


def draws_labels(method_spec: MethodSpec) -> bool:
    """Whether its seed chooses subsets or orders of the labels, the same in every fold."""
    candidates = [c.estimator for c in method_spec.grid.candidates] if method_spec.grid else []
    return any(
        getattr(part, "draws_labels", False) or str(getattr(part, "order", "")) == "random"
        for estimator in candidates or [method_spec.method]
        for part in parts_of(estimator)
    )


def _next(seed: int) -> int:
    return (seed + 1) % 2**32


def _reseeded(given: Estimator) -> Estimator:
    estimator = clone(given, safe=False)
    for part in parts_of(estimator):
        if isinstance(part, MekaClassifier):
            part.command = _with_next_options(part.full_command)
            continue
        for name in _SEEDS:
            value = getattr(part, name, None)
            if isinstance(value, np.random.RandomState):
                value = value.randint(2**31)
            if isinstance(value, Integral):
                setattr(part, name, _next(int(value)))
    return estimator


def _with_next_options(command: str) -> str:
    """The seed of MEKA's classifiers is -S. In a Weka learner it may mean something else."""

    def raised(options: str) -> str:
        return re.sub(r"(?<= -S )\d+\b", lambda seed: str(int(seed[0]) + 1), options)

    classifiers = command.split(" -W ")
    return " -W ".join(raised(each) if each.startswith("meka.") else each for each in classifiers)
