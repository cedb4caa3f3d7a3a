"""All about an estimator that decides its results, as JSON."""

import hashlib
import inspect
import math
import pickle
import sys
from collections.abc import Mapping
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from types import CodeType
from typing import Any

import joblib
import numpy as np

from .. import bridge
from ..meka import MekaClassifier
from ..methods import Method

_WITHOUT_EFFECT = ("n_jobs", "verbose")
_LIBRARY_FOLDERS = {"site-packages", "dist-packages"}


class Fingerprint:
    """``of`` gives what was asked for, and collects what that depends on.

    Our own methods leave their defaults out of the first, so that a new setting keeps old folds.
    """

    def __init__(self) -> None:
        self.defaults: dict[str, Any] = {}  # By method.
        self.versions: dict[str, str] = {}  # Of methods and of installed libraries.
        self.sources: dict[str, str] = {}  # A digest of each of the user's own modules.

    def of(self, value: Any) -> Any:
        value = value.item() if isinstance(value, np.generic) else value
        if isinstance(value, float) and not math.isfinite(value):
            return repr(value)
        if isinstance(value, str | int | float | None):
            return value
        if isinstance(value, Mapping):
            return {str(key): self.of(each) for key, each in value.items()}
        if isinstance(value, list | tuple | range):
            return [self.of(each) for each in value]
        if isinstance(value, set | frozenset):
            return sorted(map(self.of, value), key=repr)
        if hasattr(value, "to_commandline"):
            return bridge.command_line(value)
        if inspect.isclass(value) or inspect.isfunction(value):
            return self._code(value)
        if isinstance(value, Method):
            return self._method(value)
        return {"class": self._code(type(value)), "state": self._state(value)}

    def _method(self, method: Method) -> dict[str, Any]:
        name, given = method.short_name.lower(), _parameters(method)
        declared = inspect.signature(type(method)).parameters
        defaults = {key: self.of(declared[key].default) for key in given}
        self.defaults[name] = defaults
        self.versions |= {"weka": bridge.weka_version(), name: method.version}
        settings = {key: v for key, v in self.of(given).items() if v != defaults[key]}
        own = {} if _is_ours(type(method)) else {"class": self._code(type(method))}
        return {"method": name, "settings": settings} | own

    def _state(self, value: Any) -> Any:
        if isinstance(value, MekaClassifier):
            self.versions["MEKA"] = value.version
        elif isinstance(version := getattr(value, "version", None), str | int):
            self.versions[type(value).__name__] = str(version)
        if hasattr(value, "get_params"):
            return self.of(_parameters(value))
        if hasattr(value, "rvs") and hasattr(value, "kwds"):  # It holds NumPy's global generator.
            return self.of([value.dist.name, value.args, value.kwds])
        with suppress(pickle.PicklingError, AttributeError):
            return joblib.hash(value)
        return self.of(vars(value))

    def _code(self, definition: Any) -> str:
        """Its name. That of the user's own code has a digest, since a notebook has no file."""
        name = f"{definition.__module__}.{definition.__qualname__}"
        own = [each for each in getattr(definition, "__mro__", [definition]) if self._note(each)]
        functions = [f for c in own for f in (c, *vars(c).values()) if inspect.isfunction(f)]
        if not functions:
            return name
        cells = [cell.cell_contents for f in functions for cell in f.__closure__ or ()]
        bound = self.of(
            [each for each in cells if not inspect.isclass(each) and each is not definition]
        )
        steps = [[_steps(f.__code__), self.of(f.__defaults__)] for f in functions]
        return f"{name} {_digest(repr([steps, bound]).encode())}"

    def _note(self, definition: Any) -> bool:
        """Records the version of its module, and says whether that is the user's own."""
        top = definition.__module__.partition(".")[0]
        if top in sys.stdlib_module_names or _is_ours(definition):
            return False
        file = getattr(sys.modules.get(definition.__module__), "__file__", None)
        if file and _LIBRARY_FOLDERS & set(Path(file).parts):
            self.versions[top] = self.versions.get(top) or library_version(top)
            return False
        if top not in self.sources:
            folders = getattr(sys.modules.get(top), "__path__", [])
            files = sorted(path for folder in folders for path in Path(folder).rglob("*.py"))
            files = files or [Path(file)] if file and Path(file).is_file() else files
            self.sources[top] = _digest(b"".join(path.read_bytes() for path in files))
        return True


def library_version(name: str) -> str:
    version = getattr(sys.modules[name], "__version__", None)
    return str(version or " ".join(map(metadata.version, _distributions(name))))


def _distributions(name: str) -> list[str]:
    return sorted(metadata.packages_distributions().get(name, []))


def _parameters(estimator: Any) -> dict[str, Any]:
    return {k: v for k, v in estimator.get_params(deep=False).items() if k not in _WITHOUT_EFFECT}


def _is_ours(definition: Any) -> bool:
    return definition.__module__.partition(".")[0] == "pyweka_ps"


def _steps(code: CodeType) -> list[Any]:
    """What a function does, apart from where it stands."""
    constants = [
        _steps(c)
        if isinstance(c, CodeType)
        else sorted(map(repr, c))
        if type(c) is frozenset
        else c
        for c in code.co_consts
    ]
    return [code.co_code, code.co_names, constants]


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]
