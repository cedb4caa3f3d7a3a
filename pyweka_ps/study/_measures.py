"""A study's measures: ours by name, and any function of the true labels and a method's answers."""

import inspect
import math
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from .._errors import InputError, naming
from .._table import Array
from ..data import Dataset, labels_of
from ..evaluation import LOSSES, TITLES, depths_of, imported, is_of_scores, title_of
from ._columns import COLUMNS
from ._schema import MeasureKeys, check_names, checked

_OTHER_TABLES = "datasets failures friedman nemenyi parameters ranks settings unfinished wilcoxon"


@dataclass(frozen=True)
class Measure:
    title: str
    is_loss: bool
    is_of_scores: bool
    function: Callable[[Array, Array], object] | None = None  # The user's.

    @staticmethod
    def named(name: str) -> "Measure":
        return Measure(title_of(name), name in LOSSES, is_of_scores(name))

    def of(self, true: Array, predicted: Array, scores: Array) -> float:
        """The user's function knows no unknown label, so it gets only rows that have none."""
        assert self.function
        whole = ~np.isnan(true).any(axis=1)
        answers = (scores if self.is_of_scores else predicted)[whole]
        try:
            value = self.function(true[whole].astype(int), answers)
        except Exception as fault:  # The user's own code may fail in any way.
            raise InputError(f"it fails with {type(fault).__name__}: {fault}") from fault
        if not isinstance(value, int | float | np.number):
            raise InputError(f"it gives a {type(value).__name__}. Make it return one number.")
        return float(value)


def file_name_of(measure: str) -> str:
    return re.sub(r"[^A-Za-z0-9_]+", "-", measure)


def read_measures(given: Iterable[object], data: Dataset) -> dict[str, Measure]:
    """By their columns in results.csv. Functions are tried on the labels of ``data``."""
    measures: dict[str, Measure] = {}
    for each in given:
        if isinstance(each, str) and not re.search("[.:]", each):
            check_names("measures", [each], TITLES | depths_of([each]))
            measures[each] = Measure.named(each)
            continue
        keys = checked(MeasureKeys, each if isinstance(each, Mapping) else {"function": each})
        function = imported(keys.function) if isinstance(keys.function, str) else keys.function
        path = keys.function if isinstance(keys.function, str) else None
        name = keys.name or path or getattr(function, "__name__", "")
        with naming(f"the measure '{name}'"):
            taken = *measures, *COLUMNS, *TITLES, *_OTHER_TABLES.split(), *depths_of([name]), ""
            if file_name_of(name) in map(file_name_of, taken):
                raise InputError("it needs a name of its own. Give { function = ..., name = ... }.")
            measures[name] = _of_function(name, function, keys, data)
    return measures


def _of_function(name: str, function: object, keys: MeasureKeys, data: Dataset) -> Measure:
    if not callable(function):
        raise InputError("it is no function. Give one of the true and the predicted labels.")
    second = [*inspect.signature(function).parameters, "", ""][1]
    wants_scores = re.search("score|prob", second) if keys.of is None else keys.of == "scores"
    measure = Measure(name, False, bool(wants_scores), partial(function, **keys.params))
    true = labels_of(data).matrix().astype(float)
    right = np.nan_to_num(true).astype(int)
    best, worst = (measure.of(true, each, each.astype(float)) for each in (right, 1 - right))
    if keys.lower_is_better is not None:
        return replace(measure, is_loss=keys.lower_is_better)
    if math.isnan(best - worst) or best == worst:
        raise InputError(
            f"it gives {best:g} for right answers and {worst:g} for wrong ones, so either "
            "direction may be the better. Give { function = ..., lower_is_better = ... }."
        )
    return replace(measure, is_loss=best < worst)
