"""All about an estimator that decides its results, as JSON."""

import dis
import hashlib
import inspect
import math
import pickle
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from types import CodeType, FunctionType
from typing import TYPE_CHECKING, TypeAlias, TypeGuard

import joblib
import numpy as np

from .. import bridge
from .._importing import LIBRARY_FOLDERS
from ..learning import is_python_learner
from ..meka import MekaClassifier
from ..methods import Method

if TYPE_CHECKING:
    from scipy.stats.distributions import rv_frozen
    from sklearn.base import BaseEstimator

Json: TypeAlias = "str | int | float | Sequence[Json] | Mapping[str, Json] | None"

_WITHOUT_EFFECT = ("n_jobs", "verbose")


class Fingerprint:
    """``of`` gives what was asked for, and collects what that depends on.

    Our own methods leave their defaults out of the first, so that a new setting keeps old folds.
    """

    def __init__(self, texts: Sequence[str] = ()) -> None:
        self._texts = texts  # Of the data set.
        self.defaults: dict[str, Json] = {}  # By method.
        self.versions: dict[str, str] = {}  # Of methods and of installed libraries.
        self.sources: dict[str, str] = {}  # A digest of each of the user's own modules.
        self._open: set[int] = set()  # What is being described, and so may refer to itself.

    def of_estimator(self, estimator: object) -> dict[str, Json]:
        described = self.of(estimator)
        assert isinstance(described, dict)
        return described

    def of(self, value: object) -> Json:
        value = value.item() if isinstance(value, np.generic) else value
        if isinstance(value, float) and not math.isfinite(value):
            return repr(value)
        if isinstance(value, str | int | float | None):
            return value
        if id(value) in self._open:
            return "itself"
        self._open.add(id(value))
        try:
            return self._compound(value)
        finally:
            self._open.remove(id(value))

    def _compound(self, value: object) -> Json:
        if inspect.ismodule(value):
            return value.__name__
        if isinstance(value, Mapping):
            return {str(key): self.of(each) for key, each in value.items()}
        if isinstance(value, list | tuple | range):
            return [self.of(each) for each in value]
        if isinstance(value, set | frozenset):
            return sorted(map(self.of, value), key=repr)
        if hasattr(type(value), "to_commandline"):
            return bridge.command_line(value)
        if inspect.isclass(value) or inspect.isfunction(value):
            return self._code(value)
        if isinstance(value, Method):
            return self._method(value)
        return {"class": self._code(type(value)), "state": self._state(value)}

    def _method(self, method: Method) -> dict[str, Json]:
        name, given = method.short_name.lower(), _parameters(method)
        declared = inspect.signature(type(method)).parameters
        defaults = {key: self.of(declared[key].default) for key in given}
        self.defaults[name] = defaults
        if not is_python_learner(method.learner):
            self.versions["weka"] = bridge.weka_version()
        self.versions[name] = method.version
        self.versions |= method._versions(self._texts)
        described = {key: self.of(value) for key, value in given.items()}
        settings = {key: value for key, value in described.items() if value != defaults[key]}
        identity: dict[str, Json] = {"method": name, "settings": settings}
        if type(method).__module__ != "pyweka_ps.methods":
            identity["class"] = self._code(type(method))
        return identity

    def _state(self, value: object) -> Json:
        if isinstance(value, MekaClassifier):
            self.versions["MEKA"] = value.version
        elif isinstance(version := getattr(value, "version", None), str | int):
            self.versions[type(value).__name__] = str(version)
        if hasattr(value, "get_params"):
            return self.of(_parameters(value))
        if _is_distribution(value):  # Its pickle holds NumPy's global generator.
            return self.of([value.dist.name, value.args, value.kwds])
        with suppress(pickle.PicklingError, AttributeError, TypeError):
            return joblib.hash(value)
        return self.of(getattr(value, "__dict__", None))

    def _code(self, definition: type | FunctionType) -> str:
        """Its name. That of the user's own code has a digest of it as it is now in memory."""
        name = f"{definition.__module__}.{definition.__qualname__}"
        if not self._note(definition.__module__):
            return name
        content: object
        if isinstance(definition, type):
            members = {key: _unwrapped(each) for key, each in vars(definition).items()}
            # Python and pickle keep their own notes under such names.
            own = {
                k: v for k, v in members.items() if callable(v) or not k.startswith(("__", "_abc"))
            }
            content = self.of([definition.__bases__, own])
        else:
            content = [_steps(definition.__code__), self.of(self._used_by(definition))]
        return f"{name} {_digest(repr(content).encode())}"

    def _used_by(self, function: FunctionType) -> list[object]:
        """Its defaults, and what it reads from around it and from the user's other modules."""
        steps = list(_instructions(function.__code__))
        read = sorted({step.argval for step in steps if step.opname == "LOAD_GLOBAL"})
        used = [function.__globals__.get(name) for name in read]
        with suppress(ValueError):  # A name that is not bound yet.
            used += [cell.cell_contents for cell in function.__closure__ or ()]
        names = sorted({step.argval for step in steps if isinstance(step.argval, str)})
        for module in [
            each for each in used if inspect.ismodule(each) and self._note(each.__name__)
        ]:
            used += [vars(module).get(name) for name in names]
        return [function.__defaults__, function.__kwdefaults__, *used]

    def _note(self, module: str) -> bool:
        """Records its version, and says whether it is the user's own."""
        top = module.partition(".")[0]
        if top == "pyweka_ps" or (top in sys.stdlib_module_names and top != "__main__"):
            return False
        file = getattr(sys.modules.get(module), "__file__", None)
        if file and LIBRARY_FOLDERS & set(Path(file).parts):
            self.versions[top] = self.versions.get(top) or library_version(top)
            return False
        if top not in self.sources and top != "__main__":  # A script changes with its study.
            folders = getattr(sys.modules.get(top), "__path__", [])
            files = sorted(path for folder in folders for path in Path(folder).rglob("*.py"))
            if not files and file and Path(file).is_file():
                files = [Path(file)]
            self.sources[top] = _digest(b"".join(path.read_bytes() for path in files))
        return True


def _is_distribution(value: object) -> TypeGuard["rv_frozen"]:
    return hasattr(value, "rvs") and hasattr(value, "kwds")


def _unwrapped(member: object) -> object:
    return getattr(member, "__func__", None) or getattr(member, "fget", None) or member


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for inner in code.co_consts:
        yield from _instructions(inner) if isinstance(inner, CodeType) else ()


def library_version(name: str) -> str:
    version = getattr(sys.modules[name], "__version__", None)
    return str(version or " ".join(map(metadata.version, _distributions(name))))


def _distributions(name: str) -> list[str]:
    return sorted(metadata.packages_distributions().get(name, []))


def _parameters(estimator: "BaseEstimator") -> dict[str, object]:
    return {k: v for k, v in estimator.get_params(deep=False).items() if k not in _WITHOUT_EFFECT}


def _steps(code: CodeType) -> list[object]:
    """What a function does, apart from where it stands."""
    return [code.co_code, code.co_names, [_constant(each) for each in code.co_consts]]


def _constant(value: object) -> object:
    if isinstance(value, CodeType):
        return _steps(value)
    # A set's order differs from one process to the next.
    return sorted(map(repr, value)) if type(value) is frozenset else value


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]
