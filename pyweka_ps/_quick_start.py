"""Importing scikit-learn for a command, without the parts of it that our methods never use."""

import importlib.util
import sys
from types import ModuleType

_UNUSED = ("scipy.stats", "pandas")  # They are over half of the time that `import sklearn` takes.


class _Postponed(ModuleType):
    def __getattr__(self, name: str) -> object:
        if name.startswith("__") and name != "__version__":
            raise AttributeError(name)
        self.withdraw()
        return getattr(importlib.import_module(self.__name__), name)

    def withdraw(self) -> None:
        if sys.modules.get(self.__name__) is self:
            del sys.modules[self.__name__]


def import_scikit_learn() -> None:
    """Import scikit-learn, postponing each module of ``_UNUSED`` until its first use, if any."""
    postponed = [
        _Postponed(name)
        for name in _UNUSED
        if name not in sys.modules and importlib.util.find_spec(name)
    ]
    sys.modules.update({module.__name__: module for module in postponed})
    try:
        importlib.import_module("sklearn.base")
    finally:
        for module in postponed:
            module.withdraw()
