"""What a study's table for a method asks for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any

from .. import bridge
from .._errors import InputError, did_you_mean, listed, warn
from ..evaluation import (
    TITLES,
    Candidate,
    Grid,
    TunedCV,
    after_filters,
    build_estimator,
    changed_parameters,
    check_tuning,
    depths_of,
    filters_apart,
    spelled,
    tuned_settings,
    with_learner_built,
)
from ..learning import is_python_learner
from ..meka import MekaClassifier
from ..methods import BY_SHORT_NAME, Method, WekaFilter, check_settings, make_method
from ..model import Estimator
from ._schema import FilterKeys, MethodKeys, StudyKeys, check_names, checked

_TUNING_KEYS = ("max_k", "time_budget")
_INNER_FOLDS = 3
_MOST_CANDIDATES = 1000


@dataclass(frozen=True, eq=False)
class MethodSpec:
    method: Estimator  # An estimator; under a grid, the first candidate.
    tuning: dict[str, Any] | None = None  # TunedCV's keyword arguments.
    grid: Grid | None = None
    filters: Sequence[WekaFilter] = ()  # Under a grid, each candidate has its own.
    repeats: int = 1
    given: Mapping[str, object] = field(default_factory=dict)  # Every setting, as a cell holds it.

    @property
    def tunable(self) -> list[str]:
        own = tuned_settings(self.method) if isinstance(self.method, Method) else []
        return list(dict.fromkeys([*own, *(self.grid.candidates[0].params if self.grid else ())]))


def method_specs_of(name: str, table: object, study: StudyKeys) -> dict[str, MethodSpec]:
    """By data set."""
    table = {"estimator": table} if hasattr(table, "fit") else table
    overrides = table.get("on", {}) if isinstance(table, Mapping) else None
    if not (
        isinstance(table, Mapping)
        and isinstance(overrides, Mapping)
        and all(isinstance(each, Mapping) for each in overrides.values())
    ):
        raise InputError("a method, and each data set under its 'on', must be a table of settings.")
    check_names("'on'", overrides, study.datasets)
    shared = study.model_dump(include={"repeats"}, exclude_unset=True)
    shared |= {} if study.filter is None else {"filter": study.filter}
    shared |= {key: value for key, value in table.items() if key != "on"}
    found = {}
    for data in study.datasets:
        given = shared | dict(overrides.get(data, {}))
        if misplaced := sorted(given.keys() & {"sweep", "train_sizes"}):
            place = "the method's table" if misplaced[0] == "sweep" else "the top of the study"
            raise InputError(f"{misplaced[0]} cannot stand here. Move it to {place}.")
        keys = checked(MethodKeys, given)
        filters = [] if keys.grid else _filters(keys.filter)
        spec = _method_spec(name, keys, study.seed)
        filters_apart(after_filters(filters, spec.method))  # It checks that they suit.
        found[data] = replace(spec, filters=filters, repeats=keys.repeats, given=_spelled(given))
    return found


def _spelled(given: Mapping[str, Any]) -> dict[str, object]:
    """An estimator that was given as an object has its settings in its parameters."""
    flat = {key: value for key, value in given.items() if key not in ("params", "method")}
    if hasattr(estimator := flat.get("estimator"), "fit") and not isinstance(estimator, type):
        changed = changed_parameters(estimator)
        own = {key: value for key, value in changed.items() if key != "estimator"}
        flat |= {"estimator": estimator if "estimator" in changed else type(estimator).__name__}
        flat = own | flat
    elif callable(estimator):
        flat["estimator"] = getattr(estimator, "__name__", estimator)
    return {key: spelled(value) for key, value in (flat | given.get("params", {})).items()}


def _filters(given: object) -> list[WekaFilter]:
    """One or a list: each a command line, a table of WekaFilter's parameters, or one itself."""
    filters = []
    for each in given if isinstance(given, list | tuple) else [given]:
        if isinstance(each, Mapping):
            each = WekaFilter(**dict(checked(FilterKeys, each)))
        if each is not None and str(each).lower() != "none":
            filters.append(each if isinstance(each, WekaFilter) else WekaFilter(each))
            _ = filters[-1].version  # Asking checks the command.
    return filters


def _method_spec(name: str, keys: MethodKeys, seed: int) -> MethodSpec:
    settings = dict(keys.model_extra or {})
    is_ours = keys.estimator is None and keys.meka is None
    tuning = {k: settings.pop(k) for k in _TUNING_KEYS if k in settings and (is_ours or keys.tune)}
    if tuning and not keys.tune:
        raise InputError("tune must be true for max_k and time_budget.")
    if keys.grid and keys.tune:
        raise InputError("both tune and a grid are given. Keep one.")
    if not keys.grid and (keys.tune_for or keys.inner_cv):
        raise InputError("tune_for and inner_cv are for a grid. Add one, such as { p = [1, 2] }.")
    settings |= keys.params
    if keys.grid:
        grid = _grid(name, keys, settings, seed)
        return MethodSpec(filters_apart(grid.candidates[0].estimator)[1], grid=grid)
    method = _estimator(name, keys, settings, seed)
    if type(method) is TunedCV and not keys.tune:
        check_tuning(method)
        given = method.get_params(deep=False)
        return MethodSpec(given.pop("estimator"), given)
    if not keys.tune:
        return MethodSpec(method)
    if not isinstance(method, Method):
        raise InputError("tune = true is the paper's protocol, for our methods. Give a grid.")
    if overridden := sorted(settings.keys() & set(tuned_settings(method))):
        warn(f"[methods.{name}]: {listed(overridden)} will be chosen by tuning, not as given.")
    # With no clock by default, a study gives the same results on any machine.
    tuning = {"time_budget": None, "random_state": settings.get("random_state", seed)} | tuning
    check_tuning(TunedCV(method, **tuning))
    return MethodSpec(method, tuning)


def _grid(name: str, keys: MethodKeys, settings: dict[str, object], seed: int) -> Grid:
    values, measure = keys.grid or {}, keys.tune_for or "accuracy"
    if measure not in TITLES and depths_of([measure]):
        raise InputError(f"tune_for is '{measure}'. A grid can be tuned at a k of 1, 3 or 5.")
    check_names("tune_for", [measure], TITLES)
    if twice := sorted({*settings, *keys.model_fields_set} & values.keys()):
        raise InputError(f"{listed(twice)} is given, and in the grid too. Keep one.")
    candidates: list[Candidate] = []
    for combination in product(*values.values()):
        if len(candidates) == _MOST_CANDIDATES:
            raise InputError(f"the grid has over {_MOST_CANDIDATES} candidates. Give fewer values.")
        point = dict(zip(values, combination, strict=True))
        shown: dict[str, object] = {key: spelled(value) for key, value in point.items()}
        kinds: dict[str, object] = {
            key: point.pop(key) for key in ("method", "estimator", "meka") if key in point
        }
        own = keys.model_copy(update=kinds)
        filters = _filters(point.pop("filter", keys.filter))
        estimator = _estimator(name, own, settings | point, seed)
        filters_apart(whole := after_filters(filters, estimator))  # It checks that they suit.
        candidates.append(Candidate(shown, whole))
    return Grid(candidates, measure, keys.inner_cv or _INNER_FOLDS, seed)


def _estimator(name: str, keys: MethodKeys, settings: dict[str, object], seed: int) -> Estimator:
    if sum(each is not None for each in (keys.method, keys.estimator, keys.meka)) > 1:
        raise InputError("give only one of method, estimator and meka.")
    estimator: Estimator
    if keys.meka is not None:
        if settings:
            raise InputError(f"{listed(settings)} has no effect. Put options in the meka command.")
        estimator = MekaClassifier(keys.meka)
    elif keys.estimator is not None:
        estimator = build_estimator(keys.estimator, settings, seed)
    else:
        kind, settings = (keys.method or name).lower(), with_learner_built(settings)
        known = BY_SHORT_NAME[kind]._get_param_names() if kind in BY_SHORT_NAME else []
        for key in settings.keys() - {*known}:  # It may be a misspelt key of the study's own.
            if not did_you_mean(key, known) and did_you_mean(key, MethodKeys.model_fields):
                check_names("a key", [key], MethodKeys.model_fields)
        seeded = {"random_state": seed} if "random_state" in known else {}
        estimator = make_method(kind, seeded | settings)
    if isinstance(estimator, Method):
        check_settings(estimator)
        if not is_python_learner(estimator.learner):
            bridge.Learner(estimator.learner)  # Parsing checks the learner.
    elif isinstance(estimator, MekaClassifier):
        _ = estimator.version  # Asking checks the command.
    return estimator
