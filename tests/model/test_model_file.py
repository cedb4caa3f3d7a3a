import json
import pickle
import struct
import zipfile

import joblib
import numpy as np
import pandas as pd
import pytest
from helpers import INPUTS, METHODS, TESTS, halves, python, real

from pyweka_ps import EnsemblePrunedSets, PrunedSets, PywekaError, load_arff, load_model
from pyweka_ps.bridge import Trained
from pyweka_ps.bridge._jvm import java_class
from pyweka_ps.methods import make_method

LEARNERS = [
    *(
        "SMO -M",
        'SMO -K "RBFKernel -G 1"',
        "SMO -K Puk",
        "J48",
        "RandomForest -I 5",
        "REPTree",
        "LMT",
    ),
    *("NaiveBayes", "NaiveBayes -K", "BayesNet", "IBk", "KStar", "LWL", "Logistic", "JRip", "PART"),
    *("OneR", "DecisionTable", "MultilayerPerceptron -N 3", "HoeffdingTree", "SimpleLogistic"),
    *("AdaBoostM1", "Bagging", "LogitBoost", "RandomSubSpace", "AttributeSelectedClassifier"),
    *("FilteredClassifier", "MultiClassClassifier -W SGD", "ClassificationViaRegression"),
]


@pytest.fixture
def saved(sample, tmp_path):
    EnsemblePrunedSets(n_estimators=2).fit(sample).save(tmp_path / "m.model")
    return tmp_path / "m.model"


def rewrite(path, name, change):
    with zipfile.ZipFile(path) as archive:
        entries = {entry: archive.read(entry) for entry in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for entry, data in entries.items():
            archive.writestr(entry, change(data) if entry == name else data)


@pytest.mark.parametrize(
    ("name", "learner"),
    [*((name, None) for name in METHODS), *(("rm", each) for each in LEARNERS)],
)
def test_a_loaded_model_is_the_saved_one(name, learner, tmp_path):
    train, test = halves(real("flags"), 80)
    settings = {"learner": learner, "threshold": 0.2} if learner else {}
    model = make_method(name, settings).fit(train)
    model.save(tmp_path / "m.model")
    loaded = load_model(tmp_path / "m.model")
    assert (type(loaded), loaded.get_params()) == (type(model), model.get_params())
    assert (loaded.label_names_, loaded.engine_) == (train.label_names, model.engine_)
    np.testing.assert_array_equal(loaded.predict_proba(test.X), model.predict_proba(test.X))
    np.testing.assert_array_equal(loaded.predict(test.X), model.predict(test.X))


@pytest.mark.slow
def test_files_pickles_and_joblib_open_in_a_new_process(sample, tmp_path):
    model = EnsemblePrunedSets(n_estimators=2).fit(sample)
    model.save(tmp_path / "a")
    (tmp_path / "b").write_bytes(pickle.dumps(model))
    joblib.dump(model, tmp_path / "c")
    code = """
        import joblib, pickle, pyweka_ps as ps
        models = pickle.load(open("b", "rb")), joblib.load("c"), ps.load_model("a")
        print([m.predict_proba(ps.load_dataset("sample").X).tolist() for m in models])
    """
    assert (
        json.loads(python(code, cwd=tmp_path).stdout)
        == [model.predict_proba(sample.X).tolist()] * 3
    )


@pytest.mark.parametrize("path", sorted((TESTS / "stored").glob("v*.pyweka")), ids=lambda p: p.name)
def test_models_of_every_format_version_keep_opening(path):
    expected = json.loads(path.with_suffix(".json").read_text())
    assert load_model(path).predict_proba(load_arff(INPUTS / "clean.arff").X).tolist() == expected


@pytest.mark.parametrize("compression", [12, 14, 93], ids=["bzip2", "LZMA", "Zstandard"])
def test_a_changed_byte_that_names_another_compression_is_damage(compression, saved):
    with zipfile.ZipFile(saved, "w") as archive:
        archive.writestr("model.json", bytes([0, 0, 5, 0, *[255] * 40]))
    whole = bytearray(saved.read_bytes())
    whole[whole.index(b"PK\x01\x02") + 10] = compression
    saved.write_bytes(whole)
    with pytest.raises(PywekaError, match="cut or damaged"):
        load_model(saved)


def test_cut_and_flipped_files_are_refused(saved, sample):
    whole = saved.read_bytes()
    expected = load_model(saved).predict(sample.X).tolist()
    for size in range(0, len(whole), len(whole) // 20):
        saved.write_bytes(whole[:size])
        with pytest.raises(PywekaError, match=r"m\.model: .*cut or damaged"):
            load_model(saved)
    for place in [*range(0, len(whole), 401), *range(len(whole) - 200, len(whole))]:
        saved.write_bytes(whole[:place] + bytes([whole[place] ^ 0x55]) + whole[place + 1 :])
        try:
            assert load_model(saved).predict(sample.X).tolist() == expected  # A date, say.
        except PywekaError as fault:
            assert "m.model: " in str(fault)


def test_a_damaged_member_in_a_sound_zip_is_refused(saved):
    rewrite(saved, "members/0", lambda data: data[:500])
    with pytest.raises(PywekaError, match="member is damaged"):
        load_model(saved)


def test_a_newer_format_is_refused(saved):
    rewrite(saved, "model.json", lambda data: json.dumps(json.loads(data) | {"format_version": 99}))
    with pytest.raises(PywekaError, match=r"format version 99.*Upgrade"):
        load_model(saved)


@pytest.mark.parametrize(
    "name",
    [
        "java.util.PriorityQueue",
        "weka.classifiers.misc.SerializedClassifier",
        "weka.core.converters.CSVLoader",
        "weka.classifiers.meta.Vote",
        "weka.filters.unsupervised.attribute.MathExpression",
    ],
)
def test_java_objects_off_the_allow_list_are_refused(saved, name):
    buffer = java_class("java.io.ByteArrayOutputStream")()
    java_class("weka.core.SerializationHelper").write(buffer, java_class(name)())
    payload = bytes(memoryview(buffer.toByteArray()))
    member = b"\0\5stock" + struct.pack(">i?i", 2, False, len(payload)) + payload
    rewrite(saved, "members/0", lambda _: member)
    with pytest.raises(PywekaError, match=f"{name}, which is not on the allow-list"):
        load_model(saved)


def test_paths_in_a_model_are_blanked(tmp_path):
    learner = f'FilteredClassifier -F "StringToWordVector -dictionary {tmp_path}/words" -W SMO'
    X = pd.DataFrame({"text": ["one word", "two words"]})
    PrunedSets(p=0, learner=learner).fit(X, [[0], [1]]).save(tmp_path / "m")
    loaded = load_model(tmp_path / "m")
    assert str(loaded.members_[0].classifier.jobject.getFilter().getDictionaryFileToSaveTo()) == ""
    assert loaded.predict(X).tolist() == [[0], [1]]


def test_a_failed_save_leaves_the_old_file(saved, sample, monkeypatch):
    def disk_full(self):
        raise OSError("No space left on device")

    before = saved.read_bytes()
    monkeypatch.setattr(Trained, "to_bytes", disk_full)
    with pytest.raises(OSError, match="No space"):
        PrunedSets().fit(sample).save(saved)
    assert [path.read_bytes() for path in saved.parent.iterdir()] == [before]
