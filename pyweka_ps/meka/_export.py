"""A fitted estimator in the forms that the plugin and MEKA read."""

import subprocess
from numbers import Integral

from sklearn.utils.validation import check_is_fitted

from .. import bridge
from .._errors import InputError, SetupError
from .._files import PathLike, atomic_write, check_writable
from .._table import Column, Header
from ..data._labels import label_value
from ..methods._base import Method
from ..methods._description import describe
from ..methods._thresholds import top_count
from ._plugin import java_command
from ._release import meka_library
from ._wire import block, encode_settings

_CLASS_NAMES = {"rakel": "RAkEL", "algl": "AlgL"}


def predictor_bytes(model: Method, labels: Header) -> bytes:
    vote, top = model._vote, top_count(model.threshold_)
    threshold = 0.0 if top else float(model.threshold_)
    return bridge.pack_predictor(
        model._schema.features,
        model._schema.named,
        labels,
        [_on_value(label) for label in labels],
        [(member._trained, member.labels, member.table) for member in model.members_],
        (vote.soft, vote.by_total, vote.keep_top, threshold, top or 0),
        describe(model),
    )


def _on_value(label: Column) -> str:
    return next((value for value in label.values if label_value(value) == 1), "1")


def _labels_as_meka_names_them(model: Method) -> Header:
    """MEKA adds a dash to labels that it moves from the end of a file."""
    labels, features = model._schema.labels, model._schema.features
    last = min(label.position for label in labels) > max(column.position for column in features)
    return tuple(label._replace(name=label.name + "-" * last) for label in labels)


def write_meka_model(model: object, path: PathLike) -> None:
    if not isinstance(model, Method):
        raise InputError("Only a fitted pyweka_ps estimator can be exported, without a Pipeline.")
    check_is_fitted(model)
    check_writable(path)
    settings = model._plain_settings() | {"learner": bridge.Learner(model.learner).full_command()}
    settings["n_jobs"] = model.n_jobs or 1
    if not isinstance(model.random_state, Integral):
        del settings["random_state"]
    name = _CLASS_NAMES.get(model._name, model._name.upper())
    done = subprocess.run(
        [
            *java_command(meka_library()),
            "pywekaps.meka.Export",
            f"meka.classifiers.multilabel.Py{name}",
        ],
        input=block(encode_settings(settings))
        + block(predictor_bytes(model, _labels_as_meka_names_them(model))),
        capture_output=True,
        check=False,
    )
    if done.returncode or not done.stdout.startswith(b"\xac\xed"):
        said = done.stderr.decode(errors="replace").strip().partition("\n\t")[0]
        raise SetupError(f"MEKA could not write {path}. Does it have the learner? It said: {said}")
    with atomic_write(path) as file:
        file.write(done.stdout)
