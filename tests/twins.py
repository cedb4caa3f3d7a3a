"""A model's Java twin, run in this process as MEKA runs it."""

import io

import numpy as np
from scipy import sparse

from pyweka_ps import bridge
from pyweka_ps._table import Table
from pyweka_ps.bridge._jvm import core_class
from pyweka_ps.bridge._transfer import java_bytes as to_java, to_numpy
from pyweka_ps.data import read_for_prediction
from pyweka_ps.model import java_bytes, model_of_twin, read_java_fields


def twin_of(model):
    """It has been saved and loaded once, so Java's writer is tested too."""
    data = to_java(java_bytes(model, model.columns.labels))
    predictor = core_class("Predictor").fromBytes(data)
    return bridge._jvm.java_class("weka.core.SerializedObject")(predictor).getObject().model


def twin_answers(model, X, label_names=None):
    """The decisions and the scores, on a data set whose labels have these names."""
    features = read_for_prediction(X, model.columns, "model")
    names = label_names or model.label_names
    labels = tuple(c._replace(name=n) for c, n in zip(model.columns.labels, names, strict=True))
    values = sparse.hstack(
        [np.zeros((features.n_rows, len(names))), sparse.csr_matrix(features.values)]
    )
    table = bridge.JavaTable(Table(values.toarray(), labels + features.header)).java
    data = table.header.toInstances("data")
    data.setClassIndex(len(names))
    rows = [table.instance(row, 0.0, data, False) for row in range(features.n_rows)]
    twin = twin_of(model)
    answers = [(row, twin.answer(row)) for row in rows]
    return [
        np.array(
            [to_numpy(twin.forLabelsOf(row, getattr(answer, name))) for row, answer in answers]
        )
        for name in ("decisions", "scores")
    ]


def back_from_java(model):
    java = bridge._jvm.java_class
    written = java("java.io.ByteArrayOutputStream")()
    twin_of(model).writeForPython(java("java.io.DataOutputStream")(written))
    return model_of_twin(read_java_fields(io.BytesIO(bytes(memoryview(written.toByteArray())))))
