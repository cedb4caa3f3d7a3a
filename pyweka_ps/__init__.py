"""Multi-label classification by Pruned Sets: written in Python, trained by Weka."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ._errors import PywekaError, PywekaWarning
from ._version import __version__

if TYPE_CHECKING:
    from .data import Dataset, from_instances, load_arff, load_csv, load_dataset
    from .evaluation import TunedCV
    from .methods import (
        BinaryRelevance,
        EnsemblePrunedSets,
        LabelClustering,
        LabelPowerset,
        LabelRanking,
        PrunedSets,
        RAkEL,
        load_model,
    )

__all__ = [
    "BinaryRelevance",
    "Dataset",
    "EnsemblePrunedSets",
    "LabelClustering",
    "LabelPowerset",
    "LabelRanking",
    "PrunedSets",
    "PywekaError",
    "PywekaWarning",
    "RAkEL",
    "TunedCV",
    "__version__",
    "from_instances",
    "load_arff",
    "load_csv",
    "load_dataset",
    "load_model",
]


def __getattr__(name: str) -> Any:
    # Importing on first use keeps scikit-learn out of `pyweka-ps --help`.
    if name in __all__:
        for package in (".data", ".methods", ".evaluation"):
            module = import_module(package, __name__)
            if name in module.__all__:
                return getattr(module, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
