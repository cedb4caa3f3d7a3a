"""Python's estimators in a model file: in skops's format, which holds no pickle and no code."""

import importlib
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from .._errors import InputError, PywekaError, listed, warn
from ._tree_checks import CHECKED_TYPES, check_trees

# skops trusts scikit-learn's estimators, but not these parts of them. They only compute.
_TRUSTED_MODULES = frozenset(
    f"sklearn.{name}"
    for name in (
        "calibration",
        "feature_selection._mutual_info",
        "feature_selection._univariate_selection",
        "gaussian_process._gpc",
        "gaussian_process.kernels",
        "metrics._classification",
        "metrics._dist_metrics",
        "metrics._ranking",
        "metrics._scorer",
        "model_selection._split",
        "multiclass",
        "neural_network._stochastic_optimizers",
    )
)
_PLAIN_DATA = frozenset({"numpy.dtype", "sklearn.utils._bunch.Bunch"})


def estimator_bytes(estimator: object) -> bytes:
    import skops.io  # Late, since it imports all of scikit-learn.

    name = type(estimator).__name__
    try:
        data = skops.io.dumps(estimator)
        if strangers := list(_strangers(skops.io.get_untrusted_types(data=data))):
            read_estimator(data, ["*"])  # A lambda, for one, is written but cannot be read.
    except Exception as fault:
        raise InputError(
            f"{name} cannot be written to a model file ({fault}). Define its classes and "
            "functions at the top level of a module, or save it with pickle or joblib."
        ) from fault
    if strangers:
        warn(
            f"The model holds {listed(strangers)}, which loading does not trust by default. Name "
            "each with --allow (in Python, allow=[...]) when you load it."
        )
    return data


def read_estimator(data: bytes, allow: Sequence[str]) -> object:
    import skops.io

    untrusted = skops.io.get_untrusted_types(data=data)
    for name in _strangers(untrusted):
        if not any(fnmatchcase(name, pattern) for pattern in allow):
            raise InputError(
                f"it holds the Python object {name}, which is not on the allow-list. If you trust "
                "the file, name that object with --allow (in Python, allow=[...])."
            )
    try:
        estimator = skops.io.loads(data, trusted=untrusted)
    except ImportError as fault:
        raise InputError(
            f"it needs a Python module that is not installed ({fault}). Install it."
        ) from None
    except (PywekaError, MemoryError, Warning):
        raise
    except Exception as fault:
        raise ValueError(fault) from fault
    check_trees(estimator)
    return estimator


def _strangers(names: Sequence[str]) -> Iterator[str]:
    for name in names:
        module, _, last = name.rpartition(".")
        if module in _TRUSTED_MODULES:
            # A module also has the names that it imports.
            found = getattr(importlib.import_module(module), last, None)
            if getattr(found, "__module__", None) == module:
                continue
        if name not in CHECKED_TYPES and name not in _PLAIN_DATA:
            yield name
