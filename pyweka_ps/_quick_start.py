"""Importing scikit-learn for a command, without the parts of it that our methods never use.

scipy.stats and pandas are over half of the time that `import sklearn` takes.
"""

import importlib
import sys
from types import ModuleType


class _Postponed(ModuleType):
    def __getattr__(self, name: str) -> object:
        if name.startswith("__"):
            raise AttributeError(name)
        self.withdraw()
        return getattr(importlib.import_module(self.__name__), name)

    def withdraw(self) -> None:
        if sys.modules.get(self.__name__) is self:
            del sys.modules[self.__name__]


def import_scikit_learn() -> None:
    """Neither module is imported now, and each is imported as usual by whatever uses it later."""
    stats, hides_pandas = _Postponed("scipy.stats"), "pandas" not in sys.modules
    sys.modules.setdefault("scipy.stats", stats)
    if hides_pandas:  # scikit-learn does without it, and imports it again wherever it needs it.
        sys.modules["pandas"] = None  # type: ignore[assignment]
    try:
        importlib.import_module("sklearn.base")
    finally:
        stats.withdraw()
        if hides_pandas:
            del sys.modules["pandas"]
