"""A model that MEKA has saved, as a fitted estimator."""

import io
from dataclasses import replace
from pathlib import Path

from .._errors import InputError, naming
from .._files import PathLike
from ..bridge import wire
from ..data import Columns
from ..io import read_bytes
from ..methods import BY_SHORT_NAME, Method, estimator_of
from ..model import Model, model_of_twin, read_java_fields
from ._classifier import MekaClassifier
from ._pickles import unpickled
from ._process import opened_in_meka


def read_meka_model(path: PathLike, threshold: float | None) -> Method | MekaClassifier:
    with naming(file := Path(path)):
        content = read_bytes(file)
        if not content.startswith(wire.SERIALISED):
            raise InputError("this is no model that MEKA has saved. Give such a file.")
    reply = io.BytesIO(opened_in_meka(file, content, "model"))
    if wire.read_text(reply) != "ours":
        return _of_mekas(reply, 0.5 if threshold is None else threshold)
    if threshold is not None:
        raise InputError(f"{path} is one of our models, which has its own rule. Give no threshold.")
    stored = read_java_fields(reply)
    model = unpickled(stored["pickle"]) if "pickle" in stored else _named(model_of_twin(stored))
    return estimator_of(replace(model, columns=_as_in_the_file(model.columns)))


def _named(model: Model) -> Model:
    """With its method's short name and all its settings, if that method is imported."""
    for name, kind in BY_SHORT_NAME.items():
        if kind.__name__ == model.recipe.estimator and kind.__module__ == "pyweka_ps.methods":
            # A model with a twin has no sentence encoder.
            unsaid = {"embeddings": "none"} if name == "cps" else {}
            settings = kind().get_params() | dict(model.recipe.settings) | unsaid
            return replace(model, recipe=replace(model.recipe, method=name, settings=settings))
    return model


def _of_mekas(reply: io.BytesIO, threshold: float) -> MekaClassifier:
    name, _, options = wire.read_text(reply).partition(" ")
    n_labels, header = wire.read_count(reply), wire.read_header(reply)
    if not all(len(label.values) == 2 for label in header[:n_labels]):
        raise InputError("The model has a label with more than two values. Use it in MEKA.")
    columns = _as_in_the_file(Columns(header[n_labels:], header[:n_labels], named=True))
    command = f"{name} -threshold {float(threshold)} {options}".rstrip()
    return MekaClassifier(command)._adopt(columns, reply.read())


def _as_in_the_file(columns: Columns) -> Columns:
    """MEKA moves labels from the end of a file to its start, and adds a dash to their names."""
    if not all(label.name.endswith("-") for label in columns.labels):
        return columns
    features = tuple(c._replace(position=place) for place, c in enumerate(columns.features))
    labels = tuple(
        label._replace(name=label.name[:-1], position=place)
        for place, label in enumerate(columns.labels, start=len(features))
    )
    return replace(columns, features=features, labels=labels)
