"""What the plugin asks of Python: to train, and to predict with a model that has no Java twin."""

import re
from pathlib import Path

import numpy as np

from .._errors import InputError
from .._importing import importing_from
from .._table import Table
from ..bridge import wire
from ..columns import label_value
from ..data import Dataset, split_table, with_header
from ..evaluation import TunedCV, build_estimator, parameters_of, trained_model
from ..methods import Method, make_method
from ..model import Estimator, Model, java_bytes
from ._pickles import pickled, unpickled
from ._wire import decode_settings, setting_value

_MOST_KEPT_BYTES = 500 << 20
# A semicolon inside quotes belongs to a value.
_PARAMETER = re.compile(r"""(?:"(?:\\.|[^"\\])*"|'[^']*'|[^;])+""")

_models: dict[bytes, tuple[Model, int]] = {}  # With each one's size; the one used last comes last.


def train(settings: bytes, rows: bytes) -> bytes:
    texts = decode_settings(settings)
    data = _training_data(rows, int(texts.pop("labels")))
    folder = _folder(texts.pop("path", ""))
    with importing_from(folder):
        model = trained_model(_estimator(texts), data)
        return java_bytes(model, data.Y.header, None if model.has_twin else pickled(model))


def _folder(path: str) -> Path:
    folder = Path(path).expanduser()
    if folder.suffix == ".py" and folder.is_file():
        return folder.parent
    if not folder.is_dir():
        raise InputError(f"-path is {path}, which is no folder. Name the one with your module.")
    return folder


def _training_data(rows: bytes, n_labels: int) -> Dataset:
    table, weights = wire.read_table(rows)
    header, n_labels = list(table.header), max(n_labels, 0)
    for index, label in enumerate(header[:n_labels]):
        if len(label.values) == 2 and set(map(label_value, label.values)) != {0, 1}:
            header[index] = label._replace(values=("0", "1"))  # To MEKA, the second value is on.
    return split_table("MEKA's data", Table(table.values, tuple(header)), weights, n_labels, ())


def _estimator(texts: dict[str, str]) -> Estimator:
    name, tune = texts.pop("method"), texts.pop("tune", "") == "true"
    max_k = setting_value(texts.pop("max_k", "None"))
    estimator: Estimator
    if name == "estimator":
        estimator = _named_estimator(texts)
    else:
        estimator = make_method(name, {key: setting_value(text) for key, text in texts.items()})
    if not tune:
        return estimator
    if not isinstance(estimator, Method):
        raise InputError("-tune is for methods of pyweka_ps. Use GridSearchCV as the estimator.")
    assert isinstance(max_k, int | None)
    return TunedCV(estimator, max_k=max_k, random_state=estimator.random_state)


def _named_estimator(texts: dict[str, str]) -> Estimator:
    given = filter(str.strip, _PARAMETER.findall(texts.get("params", "")))
    parameters, seed = parameters_of(given, "-param"), int(texts.get("random_state", 0))
    estimator = build_estimator(texts["estimator"], parameters, seed)
    takes_seed = isinstance(estimator, Method) and "random_state" in estimator.get_params()
    if takes_seed and seed and "random_state" not in parameters:
        assert isinstance(estimator, Method)
        estimator.set_params(random_state=seed)
    return estimator


def predict(name: bytes, rows: bytes, pickle: bytes | None = None) -> bytes:
    """For each row, its decisions and its scores. Nothing, if the model must first be sent."""
    if pickle is None and name not in _models:
        return b""
    model, size = _models.pop(name) if pickle is None else (unpickled(pickle), len(pickle))
    while _models and size + sum(each for _, each in _models.values()) > _MOST_KEPT_BYTES:
        del _models[next(iter(_models))]
    _models[name] = model, size
    table = wire.read_table(rows)[0]
    features = table.select(range(len(model.label_names), len(table.header)))
    is_bare = not model.columns.named and {c.kind for c in model.columns.features} == {"numeric"}
    # As in a twin, a model that learned from a bare array gets the index of each nominal value.
    X = features.values if is_bare else with_header(features.values, features.header)
    labels, scores, _ = model.answers(X)
    return b"".join(
        map(wire.doubles, np.stack([labels, scores], axis=1).reshape(-1, labels.shape[1]))
    )
