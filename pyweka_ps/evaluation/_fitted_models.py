"""The model of an estimator that someone else has fitted."""

import numpy as np
from sklearn.utils.validation import check_is_fitted

from .._errors import InputError
from .._table import Array, Column, Header, Table, binary_column
from ..data import Columns, Dataset, as_array, read_examples
from ..encoding import encoded
from ..learning import encoded_for
from ..methods import MultiLabelClassifier, whole_model
from ..model import Estimator, Form, Model, OutsideMember, as_input, blaming
from ._filtered import filters_apart, model_after_filters
from ._foreign import check_estimator, gives_only_its_models_answers, outside_form, outside_model


def model_of_fitted(estimator: Estimator, data: Dataset | None) -> Model:
    """``data`` is what it was trained on. It names the columns, if the estimator does not."""
    filters, last = filters_apart(estimator)
    if gives_only_its_models_answers(last):
        return model_after_filters(filters, whole_model(last))
    if filters and data is None:
        raise InputError("Give the data that this pipeline was trained on, as `data`.")
    check_estimator(estimator)
    form = outside_form(estimator)
    if isinstance(estimator, MultiLabelClassifier):
        check_is_fitted(estimator)
        return _of_all_labels(estimator, form, estimator._columns())
    if data is None:
        return _without_data(estimator, form)
    examples = read_examples(data, None, None)
    prepared = encoded_for(estimator, form, examples)
    # It may have been given data.X as it is, and not by evaluate_fold.
    if (
        getattr(estimator, "n_features_in_", None)
        == len(examples.table.header)
        != len(prepared.table.header)
    ):
        prepared = encoded(examples)
    ever_on = np.asarray(examples.Y.any(axis=0))
    varies = ever_on & ~examples.Y.all(axis=0)
    n_columns = _label_count(estimator, form, prepared.table.take(slice(1)))
    labels = np.arange(len(varies)) if n_columns == len(varies) else np.flatnonzero(varies)
    if n_columns != max(len(labels), 2):
        raise InputError(
            f"{type(estimator).__name__} predicts {n_columns} labels, and the data has "
            f"{len(varies)}. Give the data that it was trained on."
        )
    member = OutsideMember(estimator, form, np.resize(labels, n_columns), ever_on, varies)
    return outside_model(prepared.columns, prepared.encoders, member)


def _without_data(estimator: Estimator, form: Form) -> Model:
    """Its features must be numbers, or one text. Its labels count by position."""
    names = getattr(estimator, "feature_names_in_", None)
    n_features = getattr(estimator, "n_features_in_", None)
    features: Header
    if form == "texts":
        features = (Column("text", "string", ("",)),)
    elif names is not None:
        features, form = tuple(map(Column, names)), "ours" if form == "ours" else "frame"
    elif n_features is not None:
        features = tuple(Column(f"feature{place}") for place in range(n_features))
    else:
        raise InputError(
            f"{type(estimator).__name__} is not fitted, or does not say what its features are. "
            "Fit it, and give its training data as `data`."
        )
    n_labels = _label_count(estimator, form, Table(np.zeros((1, len(features))), features))
    labels = tuple(binary_column(f"label{place}") for place in range(n_labels))
    return _of_all_labels(estimator, form, Columns(features, labels, names is not None))


def _of_all_labels(estimator: Estimator, form: Form, columns: Columns) -> Model:
    every = np.arange(len(columns.labels))
    ever_on = _ever_on(estimator, len(every))
    return outside_model(columns, (), OutsideMember(estimator, form, every, ever_on, ever_on))


def _ever_on(estimator: Estimator, n_labels: int) -> Array:
    """A forest gives a label that it has never seen on a single column, for "off"."""
    classes = getattr(estimator, "classes_", None)
    if isinstance(classes, list) and len(classes) == n_labels:
        return np.array([1 in each for each in classes])
    return np.ones(n_labels, dtype=bool)


def _label_count(estimator: Estimator, form: Form, row: Table) -> int:
    with blaming(estimator):
        predicted = as_array(estimator.predict(as_input(row, form)))
    if predicted.ndim != 2:
        raise InputError(
            f"{type(estimator).__name__} predicts a single class. Fit it on a column for each "
            "label, inside OneVsRestClassifier if need be."
        )
    return predicted.shape[1]
