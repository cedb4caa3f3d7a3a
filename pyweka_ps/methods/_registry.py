"""The methods by their short names, as commands, studies and model files give them."""

from collections.abc import Mapping, Sequence

from .._errors import InputError, did_you_mean
from .._files import PathLike
from .._settings import COMMON, EMBEDDINGS, Embeddings
from ..learning import Trainer
from ..model import Model, Recipe, with_embeddings
from ._base import BY_SHORT_NAME, Method, check_settings


def make_method(name: str, settings: Mapping[str, object]) -> Method:
    """An estimator whose settings have been checked. They may be given as text."""
    if name not in BY_SHORT_NAME:
        raise InputError(f"there is no method '{name}'. Choose from {', '.join(BY_SHORT_NAME)}.")
    method = BY_SHORT_NAME[name]()
    known = method.get_params()
    for setting in settings.keys() - known.keys():
        advice = did_you_mean(setting, known) or f" It has {', '.join(known)}."
        raise InputError(f"{name} has no setting '{setting}'.{advice}")
    parsed = {
        setting.name: setting.parse(text)
        for setting in (*COMMON, *method.settings)
        if isinstance(text := settings.get(setting.name), str)
    }
    check_settings(method.set_params(**dict(settings) | parsed))
    return method


class LoadedModel(Method):
    """Stands in for a method whose class is not imported. It predicts, but cannot be fitted."""

    def _recipe(self) -> Recipe:
        return self._model.recipe

    def _learn(self, trainer: Trainer) -> Model:
        raise InputError("To fit this method again, import its class before load_model.")


def load_model(
    path: PathLike, *, allow: Sequence[str] = (), embeddings: Embeddings = None
) -> Method:
    """Read a file that an estimator's ``save`` or ``pyweka-ps train`` wrote.

    Parameters
    ----------
    path : str or path
        The file.
    allow : list of str, optional
        Java or Python classes to accept beyond the allow-list, such as ``"org.example.**"`` for a
        Weka package that brings its own, or ``"lightgbm.*"``. Only for files that you trust.
    embeddings : str, path or object, optional
        The folder or the hub name of the model's sentence encoder, if it is no longer where it was.
        If the model was trained with an object, that object.

    Returns
    -------
    estimator
        The fitted method, with the settings and the answers that it was saved with.
    """
    model = Model.load(path, allow=allow)
    if embeddings is None:
        return estimator_of(model)
    method = estimator_of(with_embeddings(model, setting := EMBEDDINGS.plain(embeddings)))
    if not isinstance(setting, str) and hasattr(method, "embeddings"):  # For pickles and new fits.
        method.set_params(embeddings=setting)
    return method


def estimator_of(model: Model) -> Method:
    """A fitted estimator of the class that made the model, if that is imported."""
    kind, settings = BY_SHORT_NAME.get(model.recipe.method), model.recipe.settings
    if kind is None or not settings.keys() <= set(kind._get_param_names()):
        return LoadedModel()._adopt(model)
    return kind(**settings)._adopt(model)
