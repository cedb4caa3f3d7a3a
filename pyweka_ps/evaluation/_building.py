"""An estimator from its importable name and parameters, as a study file or a command gives them."""

import importlib.util
import inspect
import json
import pkgutil
import re
import sys
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from numbers import Real
from typing import Any

from sklearn.base import clone

from .._errors import InputError, PywekaError, did_you_mean, listed
from ..learning import is_python_learner, set_unset_seeds
from ..methods import Method
from ..model import Estimator
from ._foreign import check_estimator

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib


def build_estimator(source: object, parameters: Mapping[str, object], seed: int) -> Estimator:
    """``source`` is a name, a class, a function or an estimator. Unset seeds become ``seed``."""
    if _is_method(source):
        parameters = with_learner_built(parameters)
    estimator = _built(source, parameters, seed)
    check_estimator(estimator)
    set_unset_seeds(estimator, seed)
    return estimator


def _is_method(source: object) -> bool:
    made = imported(source) if isinstance(source, str) else source
    return issubclass(made if inspect.isclass(made) else type(made), Method)


def with_learner_built(settings: Mapping[str, object]) -> dict[str, object]:
    """A method's settings, with the scikit-learn learner that a name or a table stands for.

    Keys such as ``learner__C`` become that learner's parameters.
    """
    learner = settings.get("learner")
    if isinstance(learner, Mapping):
        learner = _value(learner)
    if not (is_python_learner(learner) or _names_python(learner)):
        return dict(settings)
    prefix = "learner__"
    own = {k.removeprefix(prefix): v for k, v in settings.items() if k.startswith(prefix)}
    others = {key: value for key, value in settings.items() if not key.startswith(prefix)}
    return others | {"learner": _built(learner, own)}


def _names_python(learner: object) -> bool:
    """Whether it starts with the name of a module. python-weka-wrapper3's is "weka"."""
    top = re.match(r"\w+(?=[.:])", learner) if isinstance(learner, str) else None
    return bool(top and top[0] != "weka" and importlib.util.find_spec(top[0]))


def parameters_of(texts: Iterable[str], flag: str) -> dict[str, object]:
    """NAME=VALUE, with each value as a study file spells it."""
    parameters = {}
    for text in texts:
        name, equals, value = (part.strip() for part in text.partition("="))
        if not equals:
            raise InputError(f"{flag} takes NAME=VALUE, such as max_depth=5, not '{text}'.")
        parameters[name] = _toml_value(value)
    return parameters


def named_parameters(estimator: object) -> list[str]:
    """What ``parameters_of`` reads: the changed ones, as NAME=VALUE."""
    return [f"{name}={_toml_text(value)}" for name, value in changed_parameters(estimator).items()]


def changed_parameters(estimator: object) -> dict[str, object]:
    """Those that differ from their defaults."""
    given = estimator.get_params(deep=False) if hasattr(estimator, "get_params") else {}
    declared = inspect.signature(type(estimator)).parameters
    return {
        name: value
        for name, value in given.items()
        if name not in declared or repr(value) != repr(declared[name].default)
    }


def _toml_text(value: object) -> str:
    if hasattr(value, "fit") and not inspect.isclass(value):
        name = f"{type(value).__module__}.{type(value).__qualname__}"
        return f'{{estimator="{name}", params={{{", ".join(named_parameters(value))}}}}}'
    if isinstance(value, Mapping):
        return "{" + ", ".join(f'"{k}"={_toml_text(each)}' for k, each in value.items()) + "}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_toml_text, value))}]"
    if isinstance(value, bool | Real):
        return str(value).lower()
    return json.dumps(str(value), ensure_ascii=False)


def _toml_value(text: str) -> object:
    """The text itself if it spells no value."""
    spelling = text.lower() if text in ("True", "False") else text
    with suppress(tomllib.TOMLDecodeError, RecursionError):
        return tomllib.loads(f"value = {spelling}")["value"]
    return text


def _built(source: object, parameters: Mapping[str, object], seed: int | None = None) -> Estimator:
    name = source if isinstance(source, str) else getattr(source, "__name__", type(source).__name__)
    made = imported(source) if isinstance(source, str) else source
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
    except (Exception, SystemExit) as fault:
        raise InputError(f"{name} cannot be made with these parameters: {fault}") from fault


def imported(name: str) -> object:
    try:
        return pkgutil.resolve_name(name)
    except (Exception, SystemExit) as fault:  # The user's own module may fail in any way.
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
