"""Working with MEKA: running its classifiers, and exporting models to it.

The ``meka`` commands install and start it.
"""

from typing import TYPE_CHECKING

from .._files import PathLike
from ._plugin import (
    JAR_NAME as JAR_NAME,
    build_plugin as build_plugin,
    java_command as java_command,
)
from ._release import library_of as library_of, meka_library as meka_library
from ._weka_package import (
    install_weka_package as install_weka_package,
    uninstall_weka_package as uninstall_weka_package,
    weka_package_folder as weka_package_folder,
)

if TYPE_CHECKING:
    from ..data import Dataset
    from ..model import Estimator
    from ._classifier import MekaClassifier

__all__ = ["MekaClassifier", "export_model"]


def __getattr__(name: str) -> type["MekaClassifier"]:
    if name != "MekaClassifier":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from ._classifier import MekaClassifier  # The `meka` commands need no scikit-learn.

    return MekaClassifier


def export_model(model: "Estimator", path: PathLike, data: "Dataset | None" = None) -> None:
    """Write a fitted estimator as a ``.model`` file for a MEKA that has the plugin.

    This needs MEKA's classes: those in ``MEKA_HOME``, or else the pinned release, fetched once.

    Parameters
    ----------
    model : estimator
        One of ours, or any other with ``fit(X, Y)`` and ``predict(X)``.
    path : str or path
    data : Dataset, optional
        What another library's estimator was trained on. Without it, that estimator's features
        must be numbers or one text, and its labels count by position.
    """
    from ._meka_model import write_meka_model

    write_meka_model(model, path, data)
