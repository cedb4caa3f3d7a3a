"""A fitted estimator as a model file of MEKA's."""

import subprocess
from numbers import Integral

from .. import bridge
from .._errors import InputError, SetupError
from .._files import PathLike, atomic_write, check_output
from .._table import Header
from ..methods import Method, whole_model
from ..model import Model, java_bytes
from ._plugin import java_command, plugin_classes
from ._release import meka_library
from ._wire import block, encode_settings


def _labels_as_meka_names_them(model: Model) -> Header:
    """MEKA adds a dash to labels that it moves from the end of a file."""
    labels, features = model.columns.labels, model.columns.features
    last = min(label.position for label in labels) > max(column.position for column in features)
    return tuple(label._replace(name=label.name + "-" * last) for label in labels)


def write_meka_model(estimator: object, path: PathLike) -> None:
    if not isinstance(getattr(estimator, "estimator", estimator), Method):
        raise InputError("Only a fitted pyweka_ps estimator can be exported, without a Pipeline.")
    model = whole_model(estimator)
    check_output(path)
    meka_class = plugin_classes().get(model.recipe.method)
    if meka_class is None:
        raise InputError(
            f"The MEKA plugin has no classifier for {model.recipe.estimator}, so it cannot be "
            "exported. Write a model file with save."
        )
    settings = dict(model.recipe.settings)
    if "learner" in settings:
        settings["learner"] = bridge.Learner(settings["learner"]).full_command()
    settings["n_jobs"] = settings["n_jobs"] or 1
    if not isinstance(settings["random_state"], Integral):
        del settings["random_state"]
    done = subprocess.run(
        [*java_command(meka_library()), "pywekaps.meka.Export", meka_class],
        input=block(encode_settings(settings))
        + block(java_bytes(model, _labels_as_meka_names_them(model))),
        capture_output=True,
        check=False,
    )
    if done.returncode or not done.stdout.startswith(b"\xac\xed"):
        said = done.stderr.decode(errors="replace").strip().partition("\n\t")[0]
        raise SetupError(f"MEKA could not write {path}. Does it have the learner? It said: {said}")
    with atomic_write(path) as file:
        file.write(done.stdout)
