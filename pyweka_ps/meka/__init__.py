"""Working with MEKA: running its classifiers, and moving models to it and from it.

The ``meka`` commands install and start it.
"""

from typing import TYPE_CHECKING

from .._files import PathLike
from ..bridge import wire
from ._plugin import (
    JAR_NAME as JAR_NAME,
    build_plugin as build_plugin,
    java_command as java_command,
)
from ._process import opened_in_meka as opened_in_meka
from ._release import library_of as library_of, meka_library as meka_library
from ._weka_package import (
    install_weka_package as install_weka_package,
    uninstall_weka_package as uninstall_weka_package,
    weka_package_folder as weka_package_folder,
)
from ._wire import rows_bytes

if TYPE_CHECKING:
    from ..data import Dataset
    from ..methods import Method
    from ..model import Estimator
    from ._classifier import MekaClassifier

__all__ = ["MekaClassifier", "export_model", "import_model"]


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
        The file to write.
    data : Dataset, optional
        What another library's estimator was trained on. Without it, that estimator's features
        must be numbers or one text, and its labels count by position.
    """
    from ._meka_model import write_meka_model

    write_meka_model(model, path, data)


def import_model(path: PathLike, threshold: float | None = None) -> "Method | MekaClassifier":
    """Read a ``.model`` file that MEKA has saved. It can run any code, so it must be trusted.

    Parameters
    ----------
    path : str or path
        The file.
    threshold : float, optional
        For one of MEKA's own classifiers, the score from which a label is predicted. The default
        is 0.5, as under MEKA's ``-predictions``, since PCut needs the training labels. It is on
        MEKA's own scale, which for RAkEL counts votes.

    Returns
    -------
    estimator
        For a ``Py`` classifier our own, which ``save`` writes as a model file. For any other a
        fitted ``MekaClassifier``, which can only be pickled. Labels that MEKA moved from the end of
        a file lose the dash that it added to their names.
    """
    from ._saved_models import read_meka_model

    return read_meka_model(path, threshold)


def explorer_input(data: "Dataset") -> bytes:
    """The data, for the standard input of OpenExplorer.java.

    Untagged rows are left out, since MEKA would take them for rows with no label.
    """
    from ..data import features_of, labelled, labels_first, labels_of

    data = labelled(data)
    labels = labels_of(data)
    table = labels_first(labels.matrix(), labels.header, features_of(data))
    # MEKA reads options from all that follows the first colon of a relation's name.
    name = data.name.replace(":", " ")
    return wire.text(name) + rows_bytes(table, data.weights, len(labels.header))
