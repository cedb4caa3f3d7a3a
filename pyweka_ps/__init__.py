"""Multi-label classification by Pruned Sets: written in Python, trained by Weka."""

from importlib import import_module
from typing import TYPE_CHECKING

from ._errors import PywekaError as PywekaError, PywekaWarning as PywekaWarning
from ._version import __version__ as __version__

if TYPE_CHECKING:
    from .bridge import fast_smo_jar as fast_smo_jar
    from .data import *  # noqa: F403
    from .evaluation import TunedCV as TunedCV
    from .meka import MekaClassifier as MekaClassifier
    from .methods import *  # noqa: F403
    from .tagging import count_tags as count_tags, fill_tags as fill_tags

_PACKAGE_OF = {
    **dict.fromkeys(("Dataset", "from_instances", "load_dataset"), "data"),
    **dict.fromkeys(("load_arff", "load_csv", "load_file", "to_instances"), "data"),
    "fast_smo_jar": "bridge",
    **dict.fromkeys(("count_tags", "fill_tags"), "tagging"),
    **dict.fromkeys(("WekaFilter", "load_model"), "methods"),
    "TunedCV": "evaluation",
    "MekaClassifier": "meka",
}


def __getattr__(name: str) -> object:
    # Importing on first use keeps scikit-learn out of `pyweka-ps --help`.
    if name == "__all__":
        return __dir__()
    if name in _PACKAGE_OF or (name[0].isupper() and name in _estimators()):
        return getattr(import_module(f".{_PACKAGE_OF.get(name, 'methods')}", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted(["PywekaError", "PywekaWarning", "__version__", *_PACKAGE_OF, *_estimators()])


def _estimators() -> list[str]:
    methods = import_module(".methods", __name__)
    return [name for name in methods.__all__ if getattr(getattr(methods, name), "short_name", "")]
