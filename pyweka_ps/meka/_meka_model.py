"""A fitted estimator as a model file of MEKA's."""

from numbers import Integral

from .. import bridge
from .._errors import InputError, SetupError
from .._files import PathLike, atomic_write, check_output
from .._importing import folder_of_own_module
from .._table import Header
from ..bridge import wire
from ..data import Dataset
from ..evaluation import (
    TunedCV,
    after_filters,
    filters_apart,
    filters_like,
    model_of_fitted,
    named_parameters,
)
from ..methods import LoadedModel
from ..model import Estimator, Model, OutsideMember, java_bytes
from ._pickles import pickled
from ._plugin import plugin_classes
from ._process import MekaProcess
from ._wire import block, encode_settings


def write_meka_model(estimator: Estimator, path: PathLike, data: Dataset | None) -> None:
    model = model_of_fitted(estimator, data)
    check_output(path)
    classes = plugin_classes()
    name = model.recipe.method
    is_listed = name in classes and name != "estimator" and not model.filters
    if is_listed and (model.has_twin or name == "cps"):
        meka_class, settings = classes[name], _settings_of_method(model)
    else:
        meka_class, settings = classes["estimator"], _settings_of_estimator(estimator, model)
    stored = java_bytes(
        model, _labels_as_meka_names_them(model), None if model.has_twin else pickled(model)
    )
    failure = f"MEKA could not write {path}. Does it have the learner? It said:"
    with MekaProcess("pywekaps.meka.Export", failure) as process:
        try:
            reply = process.ask(
                wire.text(meka_class), block(encode_settings(settings)), block(stored)
            )
        except InputError as fault:
            raise SetupError(str(fault)) from None
    with atomic_write(path) as file:
        file.write(reply)


def _labels_as_meka_names_them(model: Model) -> Header:
    """MEKA adds a dash to labels that it moves from the end of a file."""
    labels, features = model.columns.labels, model.columns.features
    last = min(label.position for label in labels) > max(column.position for column in features)
    return tuple(label._replace(name=label.name + "-" * last) for label in labels)


def _settings_of_method(model: Model) -> dict[str, object]:
    settings = dict(model.recipe.settings)
    if "learner" in settings:
        settings["learner"] = bridge.Learner(settings["learner"]).full_command()
    if "embeddings" in settings and model.has_twin:
        settings["embeddings"] = "none"
    settings["n_jobs"] = settings["n_jobs"] or 1
    if not isinstance(settings["random_state"], Integral):
        del settings["random_state"]
    return settings


def _settings_of_estimator(estimator: Estimator, model: Model) -> dict[str, object]:
    """PyEstimator's options, with which MEKA can train such a model again."""
    estimator = filters_apart(estimator)[1]
    if isinstance(first := model.members[0], OutsideMember):
        estimator = first.estimator
    elif isinstance(estimator, TunedCV):
        estimator = estimator.best_estimator_
    elif isinstance(estimator, LoadedModel):  # Its file does not name its module.
        return {"estimator": model.recipe.estimator}
    whole = after_filters(filters_like(model), estimator)
    return {
        "estimator": f"{type(whole).__module__}.{type(whole).__qualname__}",
        "params": "; ".join(named_parameters(whole)),
        "path": folder_of_own_module(type(estimator).__module__) or "",
    }
