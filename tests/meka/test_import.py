"""Models that MEKA has saved, back in Python."""

import json
import pickle

import numpy as np
import pytest
from helpers import INPUTS, TESTS, cli, data_file, error_of, halves, real
from meka_helpers import PACKAGE, library, meka

from pyweka_ps import (
    CalibratedPrunedSets,
    MekaClassifier,
    PrunedSets,
    load_arff,
    load_csv,
    load_model,
)
from pyweka_ps._table import Table
from pyweka_ps.io import write_arff
from pyweka_ps.meka import export_model, import_model

pytestmark = pytest.mark.slow
STORED = TESTS / "stored"


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """Flags with its labels last, of which the first is declared as {1,0}."""
    folder = tmp_path_factory.mktemp("flags")
    for name, data in zip(("train", "test"), halves(real("flags")), strict=True):
        labels = (data.Y.header[0]._replace(values=("1", "0")), *data.Y.header[1:])
        table = Table(np.c_[data.X, 1 - data.Y[:, :1], data.Y[:, 1:]], data.X.header + labels)
        write_arff(folder / f"{name}.arff", "flags: -C -7", table)
    return folder / "train.arff", folder / "test.arff"


def saved_in_meka(command, files, folder):
    """The model's file, and the labels that MEKA predicts with it."""
    name, *options = command.split()
    outputs = "-d", folder / "m.model", "-predictions", folder / "p.arff"
    meka(PACKAGE + name, "-t", files[0], "-T", files[1], *outputs, *options)
    return folder / "m.model", load_arff(folder / "p.arff", 7).Y


@pytest.mark.parametrize(
    ("command", "shown"),
    [
        ("PyPS -P 2 -W weka.classifiers.trees.J48", "PrunedSets(b=2, p=2,"),
        ("PyCPS -objective exact_match", "CalibratedPrunedSets(objective=exact_match"),
        ("PyEstimator -param n_estimators=9", "RandomForestClassifier(n_estimators=9"),
    ],
)
def test_our_classifier_becomes_a_model_file(command, shown, files, tmp_path):
    saved, expected = saved_in_meka(command, files, tmp_path)
    cli("meka", "import", saved, "-o", tmp_path / "m.pyweka")
    model, test = load_model(tmp_path / "m.pyweka"), load_arff(files[1])
    np.testing.assert_array_equal(model.predict(test.X), expected)
    assert model.label_names_ == test.label_names
    assert shown in cli("info", tmp_path / "m.pyweka").stdout
    assert "Accuracy" in cli("evaluate", tmp_path / "m.pyweka", files[1]).stdout


@pytest.mark.parametrize("command", ["BR -W weka.classifiers.trees.J48", "meta.EM -I 2", "PS -P 1"])
def test_mekas_own_becomes_a_fitted_classifier(command, files, tmp_path):
    saved, expected = saved_in_meka(command, files, tmp_path)
    model, test = import_model(saved), load_arff(files[1])
    assert isinstance(model, MekaClassifier) and model.label_names_ == test.label_names
    for each in (model, pickle.loads(pickle.dumps(model))):
        np.testing.assert_array_equal(each.predict(test.X), expected)
    if command.startswith("BR"):
        assert str(model).count("J48 pruned tree") == 7
        assert import_model(saved, threshold=0).predict(test.X)[:, 1:].all()
        assert "import_model" in error_of(
            cli("meka", "import", saved, "-o", tmp_path / "m", ok=False)
        )


def test_a_classifier_that_python_fitted_prints_its_model(sample):
    library()
    assert "J48 pruned tree" in str(MekaClassifier("CC -W J48").fit(sample))
    assert str(MekaClassifier("LC")) == "MekaClassifier(command='LC')"


def test_every_stored_format_is_imported():
    library()
    X = load_arff(INPUTS / "clean.arff").X
    for path in STORED.glob("v1-*.model"):
        expected = load_model(path.with_suffix(".pyweka")).predict_proba(X)
        np.testing.assert_array_equal(import_model(path).predict_proba(X), expected)
    X = load_arff(STORED / "format-2" / "mixed.arff").X
    for name, answers in json.loads((STORED / "format-2" / "answers.json").read_text()).items():
        model = import_model(STORED / "format-2" / f"{name}.model")
        np.testing.assert_allclose(model.predict_proba(X), answers["scores"], atol=1e-9)
    for folder in (STORED / "format-3", STORED / "format-4"):
        for name, ranked in json.loads((folder / "meka.json").read_text()).items():
            np.testing.assert_array_equal(
                import_model(folder / name).predict(X), np.array(ranked) > 0.5
            )


def test_a_model_of_texts_comes_back_whole(tmp_path):
    library()
    data = load_csv(data_file("banking.csv"), tags="tags", ignore="id", blank="no")
    model = CalibratedPrunedSets().fit(data.take(slice(300)))
    export_model(model, tmp_path / "m.model")
    back, rows = import_model(tmp_path / "m.model"), ["my card is lost", "", "ξένη γλώσσα εδώ"]
    np.testing.assert_allclose(back.predict_proba(rows), model.predict_proba(rows), atol=1e-9)
    np.testing.assert_array_equal(
        back.predict(rows, precision=0.8), model.predict(rows, precision=0.8)
    )
    assert back.unfamiliar(rows).tolist() == model.unfamiliar(rows).tolist() == [False, True, True]


def test_what_is_no_meka_model_is_refused(sample, tmp_path):
    library()
    PrunedSets().fit(sample).save(tmp_path / "ours")
    (tmp_path / "cut").write_bytes((STORED / "v1-linear.model").read_bytes()[:900])
    for path, message in [
        (tmp_path / "ours", "no model that MEKA has saved"),
        (tmp_path / "cut", "cut or damaged"),
        (tmp_path / "absent", "No such file"),
        (STORED / "fast-smo-1.weka", "Give a multi-label model"),
    ]:
        said = error_of(cli("meka", "import", path, "-o", tmp_path / "m", ok=False))
        assert message in said and path.name in said
    assert not (tmp_path / "m").exists()
