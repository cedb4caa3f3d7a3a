"""The methods by their short names, as commands, studies and model files give them."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from .._errors import InputError, did_you_mean
from .._files import PathLike
from ..data._text import naming
from ._base import Method
from ._binary_relevance import BinaryRelevance
from ._ensemble_pruned_sets import EnsemblePrunedSets
from ._label_clustering import LabelClustering
from ._label_powerset import LabelPowerset
from ._label_ranking import LabelRanking
from ._model_file import read_model
from ._pruned_sets import PrunedSets
from ._rakel import RAkEL

METHODS: dict[str, type[Method]] = {
    method._name: method
    for method in (
        LabelPowerset,
        BinaryRelevance,
        LabelRanking,
        PrunedSets,
        EnsemblePrunedSets,
        RAkEL,
        LabelClustering,
    )
}


def _parse(name: str, value: Any) -> Any:
    """The value of a setting that may be a number or a word, from its text."""
    if name == "max_cluster_size" and str(value).lower() == "none":
        return None
    with suppress(ValueError):
        if isinstance(value, str) and name in ("threshold", "max_cluster_size"):
            return float(value) if name == "threshold" else int(value)
    return value


def make_method(name: str, settings: Mapping[str, Any]) -> Method:
    """An estimator whose settings have been checked."""
    if name not in METHODS:
        raise InputError(f"there is no method '{name}'. Choose from {', '.join(METHODS)}.")
    method = METHODS[name]()
    known = method.get_params()
    for setting in settings.keys() - known.keys():
        advice = did_you_mean(setting, known) or f" It has {', '.join(known)}."
        raise InputError(f"{name} has no setting '{setting}'.{advice}")
    method.set_params(**{key: _parse(key, value) for key, value in settings.items()})
    method._check_settings()
    return method


def load_model(path: PathLike, *, allow: Sequence[str] = ()) -> Method:
    """Read a file that an estimator's ``save`` or ``pyweka-ps train`` wrote.

    Parameters
    ----------
    path : str or path
    allow : list of str, optional
        Java classes to accept beyond the allow-list, such as ``"org.example.**"`` for a Weka
        package that brings its own. Only for files that you trust.
    """
    with naming(path):
        stored = read_model(path, [allow] if isinstance(allow, str) else list(allow))
        method = make_method(stored.method, stored.settings)
    return method._set_fitted(stored.schema, stored.members, stored.threshold)
