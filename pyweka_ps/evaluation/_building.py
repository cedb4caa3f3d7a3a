"""An estimator from its importable name and parameters, as a study file or a command gives them."""

import inspect
import pkgutil
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from sklearn.base import clone

from .._errors import InputError, PywekaError, did_you_mean
from ._foreign import check_estimator


@contextmanager
def importing_from(folder: Path) -> Iterator[None]:
    """Installed modules come first, so that no file there can pose as one."""
    sys.path.append(place := str(folder.absolute()))
    try:
        yield
    finally:
        sys.path.reverse()
        sys.path.remove(place)
        sys.path.reverse()


def build_estimator(source: Any, parameters: Mapping[str, Any], seed: int) -> Any:
    """``source`` is a name, a class, a function or an estimator. Unset seeds become ``seed``."""
    estimator = _built(source, parameters)
    check_estimator(estimator)
    if hasattr(estimator, "get_params"):
        unset = (name for name, value in estimator.get_params().items() if value is None)
        estimator.set_params(**{n: seed for n in unset if n.split("__")[-1] == "random_state"})
    return estimator


def _built(source: Any, parameters: Mapping[str, Any]) -> Any:
    name = source if isinstance(source, str) else type(source).__name__
    made = _imported(source) if isinstance(source, str) else source
    values = {key: _value(value) for key, value in parameters.items()}
    try:
        if inspect.isclass(made) or inspect.isfunction(made):
            own = {key: values.pop(key) for key in list(values) if "__" not in key}
            made = made(**_arguments(name, made, own))
        else:
            made = clone(made, safe=False)
        return made.set_params(**values) if values else made
    except PywekaError:
        raise
    except Exception as fault:
        raise InputError(f"{name} cannot be made with these parameters: {fault}") from fault


def _imported(name: str) -> Any:
    try:
        return pkgutil.resolve_name(name)
    except Exception as fault:  # The user's own module may fail in any way.
        module, _, last = name.replace(":", ".").rpartition(".")
        advice = did_you_mean(last, dir(sys.modules[module])) if module in sys.modules else ""
        raise InputError(
            f"'{name}' cannot be imported ({type(fault).__name__}: {fault})."
            + (advice or " Give a full name, such as sklearn.ensemble.RandomForestClassifier.")
        ) from fault


def _arguments(name: str, make: Any, given: dict[str, Any]) -> dict[str, Any]:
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
    # TOML has no tuples.
    wants_tuple = {key for key, each in known.items() if isinstance(each.default, tuple)}
    return {
        k: tuple(v) if k in wants_tuple and isinstance(v, list) else v for k, v in given.items()
    }


def _value(value: Any) -> Any:
    """A table that names an ``estimator`` is that estimator, and "none" is None."""
    if isinstance(value, Mapping):
        if not isinstance(value.get("estimator"), str):
            return {key: _value(each) for key, each in value.items()}
        inline = {key: each for key, each in value.items() if key not in ("estimator", "params")}
        return _built(value["estimator"], inline | dict(value.get("params", {})))
    if isinstance(value, list):
        return [_value(each) for each in value]
    return None if isinstance(value, str) and value.lower() == "none" else value
