"""Model files, pickles and MEKA models of formats 2 to 4 keep opening. Never rewrite the files."""

import json
import pickle

import numpy as np
import pytest
import sklearn
from helpers import TESTS
from meka_helpers import PACKAGE, meka, meka_scores
from packaging.version import Version

from pyweka_ps import load_arff, load_model
from pyweka_ps.data import with_header

FOLDER = TESTS / "stored" / "format-2"
ROWS = FOLDER / "mixed.arff"
ANSWERS = json.loads((FOLDER / "answers.json").read_text())

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")


@pytest.mark.parametrize("name", ANSWERS)
def test_files_and_pickles(name):
    X, pickled = load_arff(ROWS).X, (FOLDER / f"{name}.pickle").read_bytes()
    for model in (load_model(FOLDER / f"{name}.pyweka"), pickle.loads(pickled)):
        assert model.predict(X).tolist() == ANSWERS[name]["predicted"]
        np.testing.assert_allclose(model.predict_proba(X), ANSWERS[name]["scores"], atol=1e-9)


@pytest.mark.parametrize("name", ANSWERS)
def test_meka_models(name, tmp_path):
    args = "-l", FOLDER / f"{name}.model", "-T", ROWS, "-threshold", 0.5
    meka(PACKAGE + name, *args, "-predictions", tmp_path / "p.arff", PYWEKA_PS_PYTHON="/no/python")
    assert load_arff(tmp_path / "p.arff", 2).Y.tolist() == ANSWERS[name]["predicted"]


def test_format_3_holds_the_unit_the_decimal_mark_and_the_order_of_dates():
    folder = TESTS / "stored" / "format-3"
    answers = json.loads((folder / "answers.json").read_text())
    pickled = (folder / "bm.pickle").read_bytes()
    for model in (load_model(folder / "bm.pyweka"), pickle.loads(pickled)):
        assert model.model_.read(answers["rows"]).values[:2, 0].tolist() == [0.9, 1.25]
        scores = model.predict_proba(answers["rows"])
        np.testing.assert_allclose(scores, answers["scores"], atol=1e-9)


@pytest.mark.slow
def test_stored_meka_models_keep_their_output():
    """Format 2 gave the decisions by default. Format 3 ranks, and may predict through Python."""
    old = meka_scores("", ROWS, *(FOLDER / f"{name}.model" for name in ANSWERS))
    assert [each.tolist() for each in old] == [each["predicted"] for each in ANSWERS.values()]
    for folder in (TESTS / "stored" / f"format-{version}" for version in (3, 4)):
        expected = json.loads((folder / "meka.json").read_text())
        found = meka_scores("", ROWS, *(folder / name for name in expected))
        np.testing.assert_allclose(found, list(expected.values()), atol=1e-9)


@pytest.mark.skipif(
    Version(sklearn.__version__) < Version("1.9"), reason="scikit-learn 1.9 stored these"
)
def test_format_3_holds_scikit_learns_classifiers():
    folder = TESTS / "stored" / "format-3"
    expected = json.loads((folder / "learner.json").read_text())
    pickled = (folder / "learner.pickle").read_bytes()
    for model in (load_model(folder / "learner.pyweka"), pickle.loads(pickled)):
        np.testing.assert_allclose(model.predict_proba(load_arff(ROWS).X), expected, atol=1e-9)


def test_format_3_holds_linear_pairs_as_support_vectors():
    folder = TESTS / "stored" / "format-3"
    model = load_model(folder / "support-vectors.pyweka")
    expected = json.loads((folder / "support-vectors.json").read_text())
    assert model.predict_proba(np.array(expected["rows"])).tolist() == expected["scores"]


def test_format_4_knows_the_rows_that_it_has_nothing_to_go_by_for():
    folder = TESTS / "stored" / "format-4"
    answers = json.loads((folder / "answers.json").read_text())
    pickled = (folder / "cps.pickle").read_bytes()
    for model in (load_model(folder / "cps.pyweka"), pickle.loads(pickled)):
        assert model.unfamiliar(answers["rows"]).tolist() == answers["unfamiliar"]
        scores = model.predict_proba(answers["rows"])
        np.testing.assert_allclose(scores, answers["scores"], atol=1e-9)


def test_an_earlier_model_finds_only_empty_rows_unfamiliar():
    X = np.array(load_arff(ROWS).X[:2])
    X[0] = np.nan
    model = load_model(FOLDER / "PyCPS.pyweka")
    rows = with_header(X, load_arff(ROWS).X.header)
    assert model.unfamiliar(rows).tolist() == [True, False]


@pytest.mark.slow
def test_format_4_holds_a_filter():
    folder, X = TESTS / "stored" / "format-4", load_arff(ROWS).X
    expected = json.loads((folder / "filter.json").read_text())
    pickled = pickle.loads((folder / "filter.pickle").read_bytes())
    for model in (load_model(folder / "filter.pyweka"), pickled):
        np.testing.assert_allclose(model.predict_proba(X), expected, atol=1e-9)
    (in_meka,) = meka_scores("", ROWS, folder / "filter.model")
    np.testing.assert_array_equal(in_meka > 0.5, np.array(expected) > 0.5)
