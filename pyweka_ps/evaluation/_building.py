"""An estimator from its importable name and parameters, as a study file or a command gives them."""

import importlib
import inspect
import pkgutil
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from sklearn.base import clone

from .._errors import InputError, PywekaError, did_you_mean, listed
from .._files import note_input
from ._estimator import Estimator
from ._foreign import check_estimator

_from_folders: set[str] = set()  # The modules that earlier studies found beside them.


@contextmanager
def importing_from(folder: Path) -> Iterator[None]:
    """Its modules are read afresh, and only where no installed one has their name."""
    while _from_folders:
        sys.modules.pop(_from_folders.pop(), None)
    importlib.invalidate_caches()
    place, path, known = folder.absolute(), sys.path, set(sys.modules)
    # Python would take a cached file for current after a quick edit of the same length.
    writes_none, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    sys.path = [*path, str(place)]
    try:
        yield
    finally:
        sys.path, sys.dont_write_bytecode = path, writes_none
        for name in sys.modules.keys() - known:
            file = Path(getattr(sys.modules[name], "__file__", None) or "")
            top = place / name.partition(".")[0]
            if top in file.parents or file == top.with_suffix(".py"):
                _from_folders.add(name)
                note_input(file)


def build_estimator(source: object, parameters: Mapping[str, object], seed: int) -> Estimator:
    """``source`` is a name, a class, a function or an estimator. Unset seeds become ``seed``."""
    estimator = _built(source, parameters, seed)
    check_estimator(estimator)
    if hasattr(estimator, "get_params") and hasattr(estimator, "set_params"):
        unset = (name for name, value in estimator.get_params().items() if value is None)
        estimator.set_params(**{n: seed for n in unset if n.split("__")[-1] == "random_state"})
    return estimator


def _built(source: object, parameters: Mapping[str, object], seed: int | None = None) -> Estimator:
    name = source if isinstance(source, str) else getattr(source, "__name__", type(source).__name__)
    made = _imported(source) if isinstance(source, str) else source
    values = {key: _value(value) for key, value in parameters.items()}
    try:
        estimator: Any  # Whatever the user's code makes. `build_estimator` checks it.
        if inspect.isclass(made) or inspect.isfunction(made):
            own = {key: values.pop(key) for key in list(values) if "__" not in key}
            estimator = _called(name, made, own, seed)
        else:
            estimator = clone(made, safe=False)
        return estimator.set_params(**values) if values else estimator
    except PywekaError:
        raise
    except Exception as fault:
        raise InputError(f"{name} cannot be made with these parameters: {fault}") from fault


def _imported(name: str) -> object:
    try:
        return pkgutil.resolve_name(name)
    except Exception as fault:  # The user's own module may fail in any way.
        module, _, last = name.replace(":", ".").rpartition(".")
        advice = did_you_mean(last, dir(sys.modules[module])) if module in sys.modules else ""
        raise InputError(
            f"'{name}' cannot be imported ({type(fault).__name__}: {fault})."
            + (advice or " Give a full name, such as sklearn.ensemble.RandomForestClassifier.")
        ) from fault


def _called(
    name: str, make: Callable[..., object], given: dict[str, Any], seed: int | None
) -> object:
    known = inspect.signature(make).parameters
    if not any(each.kind == each.VAR_KEYWORD for each in known.values()):
        for key in sorted(given.keys() - known.keys()):
            advice = did_you_mean(key, known) or f" It has {', '.join(known) or 'none'}."
            raise InputError(f"{name} has no parameter '{key}'.{advice}")
    if "steps" in given:  # A pipeline's steps need no names.
        from sklearn.pipeline import make_pipeline

        with suppress(TypeError):
            named = all(isinstance(step, list | tuple) for step in given["steps"])
            given["steps"] = given["steps"] if named else make_pipeline(*given["steps"]).steps
    if "random_state" in known and known["random_state"].default is None:
        given.setdefault("random_state", seed)
    wants_tuple = {key for key, each in known.items() if isinstance(each.default, tuple)}
    for key in wants_tuple & given.keys():  # TOML has none.
        given[key] = tuple(given[key]) if isinstance(given[key], list) else given[key]
    made = make(**given)
    kept = (
        made.get_params(deep=False)
        if inspect.isclass(make) and hasattr(made, "get_params")
        else given
    )
    if lost := sorted(given.keys() - kept.keys()):
        raise InputError(f"a copy of {name} would lose {listed(lost)}. Name each in its __init__.")
    return made


def _value(value: object) -> object:
    """A table that names an ``estimator`` is that estimator, and "none" is None."""
    if isinstance(value, Mapping):
        if not isinstance(value.get("estimator"), str):
            # TOML's keys are texts, and those of class_weight must be numbers.
            return {int(k) if k in ("0", "1") else k: _value(each) for k, each in value.items()}
        inline = {key: each for key, each in value.items() if key not in ("estimator", "params")}
        return _built(value["estimator"], inline | dict(value.get("params", {})))
    if isinstance(value, list):
        return [_value(each) for each in value]
    return None if isinstance(value, str) and value.lower() == "none" else value
