"""A planted secret cannot be read back from anything that is saved."""

import io
import pickle
import zipfile
from functools import cache
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from helpers import METHODS, TESTS, cli
from meka_helpers import PACKAGE, library, meka
from samples import messages

from pyweka_ps import CalibratedPrunedSets, MekaClassifier, PrunedSets, PywekaWarning
from pyweka_ps.encoding import TERM
from pyweka_ps.meka import export_model
from pyweka_ps.methods import make_method

SENTENCE = "I am Zyxwen Quorvath of Pflumhoek Lane and my card is 4929771386"
NAME = "Ozymandra Vrijk"
SECRETS = "zyxw", "quorv", "pflum", "92977", "ozyma", "vrijk"


@cache
def rows(form):
    """The secret's row is there three times, with other spellings and other numbers beside it."""
    X, Y = messages(60)
    X.loc[:2, "text"] = SENTENCE, SENTENCE.upper(), SENTENCE.replace(" ", "  ")
    X.loc[:2, "sender"] = NAME
    return (X[["text"]] if form == "text" else X), Y


def unpacked(data):
    """The bytes, with those of a model file's entries."""
    if not data.startswith(b"PK"):
        return data
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return b"".join(map(archive.read, archive.namelist()))


def secrets_in(data):
    text = unpacked(data).replace(b"\0", b"").lower()  # Java may write two bytes for a letter.
    return [secret for secret in SECRETS if secret.encode() in text]


@pytest.mark.parametrize("form", ["text", "mixed"])
@pytest.mark.parametrize("name", METHODS)
def test_no_file_holds_the_secret(name, form, tmp_path):
    library()
    model = make_method(name, {}).fit(*rows(form))
    model.save(tmp_path / "model")
    export_model(model, tmp_path / "for MEKA")
    for data in (*(path.read_bytes() for path in tmp_path.iterdir()), pickle.dumps(model)):
        assert b"umbrella" in unpacked(data)  # So a word that it held would be found.
        assert not secrets_in(data)
    said = cli("info", tmp_path / "model").stdout
    holds_numbers = (name, form) == ("cps", "mixed")
    assert ("but not those of their texts" if holds_numbers else "holds no training row") in said


def test_nor_does_a_pickle_of_a_meka_classifier():
    library()
    data = pickle.dumps(MekaClassifier("BR -W SMO").fit(*rows("mixed")))
    assert b"umbrella" in data and not secrets_in(data)


@pytest.mark.parametrize("name", ["PyCPS", "PyEPS"])
@pytest.mark.slow
def test_nor_does_a_classifier_that_meka_trains(name, write, tmp_path):
    X, Y = rows("text")
    header = "@relation 'r: -C 2'\n@attribute a {0,1}\n@attribute b {0,1}\n@attribute t string\n"
    texts = X["text"].fillna("").str.replace("'", "")
    lines = [f"{a},{b},'{text}'" for a, b, text in zip(Y["food"], Y["rain"], texts, strict=True)]
    path = write("\n".join([header, "@data", *lines]), "d.arff")
    meka(PACKAGE + name, "-t", path, "-T", path, "-d", tmp_path / "model")
    # After the classifier, MEKA itself writes the data's header with all its strings.
    data = (tmp_path / "model").read_bytes().partition(b"weka.core.Instances")[0]
    assert b"umbrella" in data and not secrets_in(data)


def test_a_text_column_of_few_short_values_holds_none_either(write, tmp_path):
    lines = [f"{n % 2},{n},'{NAME if n == 5 else ('umbrella', 'coat')[n % 2]}'" for n in range(40)]
    header = "@relation r\n@attribute a {0,1}\n@attribute n real\n@attribute t string\n@data"
    path = write("\n".join([header, *lines]), "d.arff")
    cli("train", path, "--labels", 1, "-o", tmp_path / "model")
    data = (tmp_path / "model").read_bytes()
    assert b"umbrella" in unpacked(data) and not secrets_in(data)


def test_nor_do_many_copies_or_a_full_stop_give_it_away():
    X, Y = messages(60)
    X.loc[:12, "text"] = [SENTENCE] * 12 + [f"{SENTENCE}."]
    assert not secrets_in(pickle.dumps(PrunedSets().fit(X, Y)))


def test_nor_does_a_text_that_is_there_twice_under_other_numbers():
    X, Y = messages(60)
    X.loc[:1, "text"] = [f"{SENTENCE} (ref {number})" for number in (100_234, 100_871)]
    assert not secrets_in(pickle.dumps(CalibratedPrunedSets().fit(X[["text"]], Y)))


def test_nor_does_a_doubled_table_of_categories():
    X = pd.DataFrame({"who": ["umbrella", "coat"] * 20 + [NAME] * 2})
    data = pickle.dumps(PrunedSets().fit(X, [[1, 0], [0, 1]] * 21))
    assert b"umbrella" in data and not secrets_in(data)


def test_no_kernel_expert_holds_a_term():
    model = CalibratedPrunedSets().fit(*rows("mixed")).model_
    scaling, kernels = model.encoders[-1], [m for m in model.members if m.tag == "kernel"]
    terms = scaling.starts[:-1][scaling.roles == TERM]
    assert kernels and not any(np.isin(kernel.points.columns, terms).any() for kernel in kernels)


def test_the_order_of_the_terms_spells_no_text():
    for vocabulary in CalibratedPrunedSets().fit(*rows("text")).model_.encoders[0].vocabularies:
        assert all(first < second for first, second in pairwise(vocabulary.terms))


def test_a_withheld_category_changes_no_other_answer():
    X, Y = rows("mixed")
    withheld = PrunedSets().fit(X, Y)
    short = X.replace({"sender": {NAME: "Oz"}})  # Sorted into the same place, and kept.
    np.testing.assert_array_equal(
        withheld.predict(X[3:]), PrunedSets().fit(short, Y).predict(X[3:])
    )
    with pytest.warns(PywekaWarning, match="keeps no value that only one training row had"):
        withheld.predict(X[:1])


def test_a_stock_phrase_is_learned_from():
    answers = ["I could not agree more", "that is not true at all"] * 20
    X, Y = pd.DataFrame({"answer": answers, "age": np.arange(40) // 2}), [[1, 0], [0, 1]] * 20
    assert PrunedSets().fit(X, Y).predict(X).tolist() == Y


@pytest.mark.parametrize(
    ("form", "options", "said"),
    [
        ("numbers", {"learner": "SMO -K RBFKernel"}, "it holds the features of training rows"),
        ("numbers", {"learner": "SMO -K RBFKernel", "engine": "stock"}, "it holds the features"),
        ("numbers", {"engine": "stock"}, "it holds no training row"),
        ("numbers", {"learner": "J48"}, "it holds no training row"),
        ("text", {"learner": "IBk"}, "and so the words of their texts"),
        ("text", {"learner": "FilteredClassifier -F StringToWordVector"}, "texts as they are"),
    ],
)
def test_info_says_what_a_model_holds(form, options, said, sample, tmp_path):
    data = rows(form) if form == "text" else (sample.X[:60], sample.Y[:60])
    PrunedSets(**options).fit(*data).save(tmp_path / "model")
    assert said in cli("info", tmp_path / "model").stdout


def test_info_says_that_an_earlier_cps_model_holds_its_texts():
    path = TESTS / "stored" / "release-c8de089" / "cps-texts.pyweka"
    assert "and so the words of their texts" in cli("info", path).stdout
