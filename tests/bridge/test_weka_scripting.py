"""Beside python-weka-wrapper3, which here reads, filters and trains with no help from us."""

import pickle
import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from helpers import INPUTS, cli, data_file, process, python, real
from scipy import sparse
from sklearn import config_context
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV

from pyweka_ps import (
    BinaryRelevance,
    Dataset,
    PrunedSets,
    TunedCV,
    bridge,
    from_instances,
    load_arff,
    load_model,
    to_instances,
)
from pyweka_ps.bridge._jvm import weka_jars
from pyweka_ps.data import with_header


@pytest.fixture
def weka():
    bridge.weka_version()
    import weka.classifiers
    import weka.core.converters
    import weka.filters

    return weka


def read(weka, path):
    return weka.core.converters.Loader("weka.core.converters.ArffLoader").load_file(str(path))


def stock_predictions(weka, instances):
    instances.class_is_last()
    smo = weka.classifiers.Classifier("weka.classifiers.functions.SMO")
    smo.build_classifier(instances)
    return [instances.class_attribute.value(int(smo.classify_instance(row))) for row in instances]


@pytest.mark.parametrize("name", ["flags.arff", "Music.arff", "medical-train.arff"])
def test_binary_relevance_is_one_stock_smo_for_each_label(weka, name):
    data, instances = load_arff(data_file(name)), read(weka, data_file(name))
    predicted = BinaryRelevance().fit(data).predict(data.X)
    features = [column.position + 1 for column in data.X.header]
    for number, label in enumerate(data.Y.header[:7]):
        order = ",".join(map(str, [*features, label.position + 1]))
        reorder = weka.filters.Filter(
            "weka.filters.unsupervised.attribute.Reorder", options=["-R", order]
        )
        reorder.inputformat(instances)
        expected = stock_predictions(weka, reorder.filter(instances))
        assert predicted[:, number].tolist() == list(map(int, expected))


@pytest.mark.parametrize("name", ["flags", "music"])
def test_weka_learns_the_same_from_the_transformed_file(weka, name, tmp_path):
    data = real(name)
    cli("transform", name, "-p", 3, "-o", tmp_path / "t.arff")
    model = PrunedSets(p=3).fit(data)
    rows = model.make_problems(np.asarray(data.Y) == 1, None)[0].rows
    ours = ["+".join(np.array(data.label_names)[y == 1]) for y in model.predict(data.X[rows])]
    assert stock_predictions(weka, read(weka, tmp_path / "t.arff")) == ours


@pytest.mark.parametrize("name", ["labels-last.arff", "sparse.arff"])
def test_instances_are_taken_as_they_are(weka, name):
    instances, data = read(weka, INPUTS / name), load_arff(INPUTS / name)
    expected = PrunedSets().fit(data).predict(data.X).tolist()
    assert PrunedSets().fit(instances).predict(instances).tolist() == expected
    assert PrunedSets().fit(instances, data.Y).n_features_in_ == 2
    assert from_instances(instances).Y.tolist() == data.Y.tolist()


def test_the_learner_may_be_a_classifier(weka, sample):
    learner = weka.classifiers.Classifier("weka.classifiers.trees.J48", options=["-M", "9"])
    expected = PrunedSets(learner="J48 -M 9").fit(sample).predict(sample.X)
    model = PrunedSets(learner=learner)
    for copy in (model, clone(model), pickle.loads(pickle.dumps(model))):
        np.testing.assert_array_equal(copy.fit(sample).predict(sample.X), expected)
    search = GridSearchCV(PrunedSets(), {"learner": [learner, "ZeroR"]}, cv=2).fit(
        sample.X, sample.Y
    )
    assert search.best_index_ == 0
    assert "J48 pruned tree" in str(model.members_[0].classifier)


def test_a_classifier_as_learner_is_cloned_whole_and_shown_as_its_command(weka):
    learner = weka.classifiers.Classifier("weka.classifiers.trees.J48", options=["-M", "9"])
    with config_context(enable_metadata_routing=True):
        model = PrunedSets(learner=learner).set_fit_request(sample_weight=True)
        assert clone(model).get_metadata_routing().fit.requests["sample_weight"] is True
    assert repr(model) == "PrunedSets(learner='weka.classifiers.trees.J48 -C 0.25 -M 9')"
    assert "J48 -C 0.25 -M 9" in repr(TunedCV(model))
    assert model.get_params()["learner"] is learner


@pytest.mark.parametrize("learner", ["SMO", 'SMO -M -K "RBFKernel -G 1"'])
def test_a_fast_member_can_be_copied(weka, sample, learner):
    member = PrunedSets(p=9, learner=learner).fit(sample).members_[0].classifier
    copy = weka.classifiers.Classifier.make_copy(member)
    row = weka.core.dataset.Instance.create_instance(sample.X[3].tolist())
    assert str(copy) == str(member)
    assert [*copy.distribution_for_instance(row)] == [*member.distribution_for_instance(row)]


def test_a_fast_member_is_a_weka_classifier(weka, sample):
    model = PrunedSets().fit(sample)
    member = model.members_[0]
    row = weka.core.dataset.Instance.create_instance(sample.X[3].tolist())
    chosen = int(member.classifier.classify_instance(row))
    assert member.table[chosen].tolist() == model.predict(sample.X[[3]])[0].tolist()
    assert member.classifier.distribution_for_instance(row).argmax() == chosen
    assert "* x19" in str(member.classifier)


@pytest.mark.slow
def test_these_tests_pass_too_after_the_user_has_started_weka():
    code = (
        "import sys, pytest, weka.core.jvm as jvm; jvm.start(); sys.exit(pytest.main(sys.argv[1:]))"
    )
    chosen = "not user_has_started and not installed and not one_stock_smo and not transformed"
    assert " passed" in python(code, __file__, "-k", chosen, "-p", "no:cacheprovider").stdout


@pytest.mark.slow
def test_a_classifier_from_an_installed_package(tmp_path):
    package = tmp_path / "packages" / "ownTree"
    package.mkdir(parents=True)
    (package / "Description.props").write_text(
        "PackageName=ownTree\nVersion=1.0.0\nDepends=weka (>=3.8.0)\nPackageURL=file:ownTree.zip\n"
    )
    source = tmp_path / "OwnTree.java"
    source.write_text(
        "package org.example; public class OwnTree extends weka.classifiers.trees.J48 {}"
    )
    weka_jar = next(jar for jar in weka_jars() if jar.name == "weka.jar")
    process("javac", "--release", "11", "-cp", weka_jar, "-d", tmp_path / "classes", source)
    shutil.move(
        shutil.make_archive(tmp_path / "own", "zip", tmp_path / "classes"), package / "own.jar"
    )
    start = "import pyweka_ps as ps; data = ps.load_dataset('sample')\n"
    options = {"cwd": tmp_path, "WEKA_HOME": tmp_path}
    python(start + "ps.PrunedSets(learner='org.example.OwnTree').fit(data).save('m')", **options)
    load = """
try:
    ps.load_model("m")
except ps.PywekaError as fault:
    print(fault)
model = ps.load_model("m", allow=["org.example.*"])
print(model.score(data.X, data.Y) == ps.PrunedSets(learner="J48").fit(data).score(data.X, data.Y))
"""
    refusal, same = python(start + load, **options).stdout.splitlines()
    assert "org.example.OwnTree, which is not on the allow-list" in refusal
    assert same == "True"


@pytest.mark.parametrize("name", ["clean.arff", "labels-last.arff", "sparse.arff"])
def test_a_data_set_goes_to_weka_and_back(weka, name):
    data = load_arff(INPUTS / name)
    Y = np.where(np.arange(8)[:, np.newaxis] == 2, np.nan, data.Y)
    data = replace(data, Y=with_header(Y, data.Y.header), weights=np.arange(1.0, 9))
    instances = to_instances(data)
    back = from_instances(instances)
    assert instances.attribute_names() == data.label_names + data.feature_names
    assert sparse.issparse(back.X) == sparse.issparse(data.X)
    pd.testing.assert_frame_equal(back.to_frame(), data.to_frame())
    np.testing.assert_array_equal(back.weights, data.weights)


def test_a_frames_texts_and_dates_reach_weka(weka):
    X = pd.DataFrame({"text": ["it's", None], "sent": pd.to_datetime(["2024-03-04", None])})
    instances = to_instances(Dataset("a: -C 9", X, [[1], [0]]))
    assert [str(row) for row in instances][1] == "0,?,?"
    assert instances.get_instance(0).get_string_value(1) == "it's"
    assert from_instances(instances).to_frame()["sent"][0] == X["sent"][0]


@pytest.mark.parametrize("learner", ["J48", "NaiveBayes", "SMO", "FilteredClassifier"])
def test_a_members_classes_have_their_labels_names(weka, learner, sample, tmp_path):
    model = PrunedSets(p=9, learner=learner).fit(sample)
    model.save(tmp_path / "m")
    for each in (model, load_model(tmp_path / "m"), pickle.loads(pickle.dumps(model))):
        assert "work+travel" in str(each.members_[0].classifier)


def test_the_names_of_labels_change_no_answer(sample):
    """A forest seeds itself from the text of a row."""
    forest = PrunedSets(learner="RandomForest -I 3")
    scores = [forest.fit(sample.X, Y).predict(sample.X + 1) for Y in (sample.Y, sample.Y + 0)]
    np.testing.assert_array_equal(*scores)
