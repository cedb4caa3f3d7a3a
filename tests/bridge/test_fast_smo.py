"""FastSMO against SMO, as Weka classifiers. Every comparison is exact."""

import re

import jpype
import numpy as np
import pytest
from helpers import TESTS, python
from hypothesis import given, settings, strategies as st

from pyweka_ps import BinaryRelevance, PywekaError, load_model
from pyweka_ps.bridge._jvm import core_class, java_class
from pyweka_ps.model import rows_held

KERNELS = ["", '-K "PolyKernel -E 2"', '-K "RBFKernel -G 0.5"', "-K Puk"]


def classifier(command):
    name, *options = core_class("learn.Learner").withFullNames(command)
    return java_class("weka.classifiers.AbstractClassifier").forName(name, options)


def instances(seed, mixed=False):
    """The class stands anywhere, may be missing, and may have values that no row has."""
    random = np.random.RandomState(seed)
    n_rows, n_columns, n_classes = random.randint(8, 40), random.randint(2, 9), random.randint(2, 7)
    sizes = np.where(random.rand(n_columns) < 0.4, random.randint(1, 5, n_columns), 0)
    place = random.randint(n_columns)
    sizes[place] = n_classes
    X = random.normal(size=(n_rows, n_columns)).round(random.choice([0, 9]))
    X *= random.rand(*X.shape) < random.choice([0.3, 1])
    for column in np.flatnonzero(sizes):
        X[:, column] = random.randint(sizes[column], size=n_rows)
    X[:, place] = random.choice(random.randint(n_classes, size=random.randint(1, 9)), n_rows)
    X[1:][random.rand(n_rows - 1, n_columns) < random.choice([0, 0.15])] = np.nan
    weights = random.choice([0, 1, 1.3, 2], n_rows) if seed % 2 else np.ones(n_rows)
    weights[0] = 1
    kinds = ["{" + ",".join("pqrstuv"[:size]) + "}" if size else "numeric" for size in sizes]
    text = "@relation r\n" + "".join(f"@attribute a{j} {k}\n" for j, k in enumerate(kinds))
    data = java_class("weka.core.Instances")(java_class("java.io.StringReader")(text + "@data\n"))
    data.setClassIndex(place)
    is_sparse = random.rand(n_rows) < (0.5 if mixed else random.randint(2))
    for row, weight, sparse in zip(X, weights, is_sparse, strict=True):
        make = java_class("weka.core.SparseInstance" if sparse else "weka.core.DenseInstance")
        data.add(make(weight, jpype.JArray(jpype.JDouble)(row + 0.0)))
    return data


def outcome(model, data):
    """All that a user can see of a trained model, but for its count of kernel evaluations."""
    shares = [list(map(repr, model.distributionForInstance(row))) for row in data]
    printed = re.sub("kernel evaluations: .*", "", str(model))
    biases = [list(row) for row in model.bias()]
    return shares, [repr(model.classifyInstance(row)) for row in data], printed, biases


def trained(command, data):
    model = classifier(command)
    try:
        model.buildClassifier(data)
    except jpype.JException as refusal:
        return str(refusal.getMessage()).replace("FastSMO", "SMO")
    return model


def is_fast(model):
    field = model.getClass().getDeclaredField("model")
    field.setAccessible(True)
    return field.get(model) is not None


def copy_of(model):
    return java_class("weka.core.SerializedObject")(model).getObject()


@settings(max_examples=300)
@given(
    st.integers(0, 10**6),
    st.sampled_from(KERNELS),
    st.sampled_from(["", "", "-M", "-M -V 2", "-M -calibrator RandomForest"]),
    st.sampled_from(["", "-N 1", "-N 2 -C 5 -W 3"]),
)
def test_it_answers_and_prints_as_smo_does(seed, kernel, calibration, more):
    data = instances(seed)
    fast, stock = (trained(f"{n} {kernel} {calibration} {more}", data) for n in ("FastSMO", "SMO"))
    if isinstance(stock, str):
        assert fast == stock
        return
    assert is_fast(fast) == (kernel != "-K Puk")
    assert outcome(fast, data) == outcome(stock, data) == outcome(copy_of(fast), data)


def test_it_hands_the_rest_to_smo_and_can_be_trained_again():
    model = classifier("FastSMO")
    for data, covered in ((instances(4), True), (instances(6, True), False), (instances(8), True)):
        model.buildClassifier(data)
        assert is_fast(model) == covered
        assert outcome(model, data) == outcome(trained("SMO", data), data)


@pytest.mark.parametrize("options", ["", "-N 1", '-K "RBFKernel -G 1"', "-N 2"])
def test_the_same_features_with_other_classes_or_weights(options):
    """A model may share the last one's scaled rows, but only where they are the same."""
    data = instances(12)
    for step in range(6):
        row = data.get(step)
        if step % 2:
            row.setWeight(7.0)
        else:
            row.setClassValue(float(step % data.numClasses()))
        for command in (options, ""):
            fast, stock = trained(f"FastSMO {command}", data), trained(f"SMO {command}", data)
            assert outcome(fast, data) == outcome(stock, data)


def test_an_infinite_value_in_a_row_to_predict():
    rows = "0,0,p\n1,0,q\n0,1,r\n"
    text = (
        f"@relation r\n@attribute a real\n@attribute b real\n@attribute c {{p,q,r}}\n@data\n{rows}"
    )
    data = java_class("weka.core.Instances")(java_class("java.io.StringReader")(text))
    data.setClassIndex(2)
    fast, stock = trained("FastSMO -N 2", data), trained("SMO -N 2", data)
    data.get(1).setValue(1, -np.inf)
    assert list(fast.obtainVotes(data.get(1))) == list(stock.obtainVotes(data.get(1)))


def test_it_has_smos_options_and_weights():
    options = '-C 2 -N 1 -K "PolyKernel -E 1"'
    data = instances(2)
    fast, stock = trained(f"FastSMO {options}", data), trained(f"SMO {options}", data)
    assert list(fast.getOptions()) == list(stock.getOptions())
    named = [
        dict(zip(model.attributeNames()[0][1], model.sparseWeights()[0][1], strict=True))
        for model in (fast, stock)
    ]
    named[1].pop(data.classAttribute().name(), None)  # SMO sums it, and never uses it.
    assert named[0] == named[1] != {}


@pytest.mark.parametrize("options", ["", "-M", '-K "RBFKernel"'])
@pytest.mark.slow
def test_wekas_own_checks_pass_as_they_do_for_smo(options):
    code = """
    import sys
    from pyweka_ps.bridge._jvm import core_class, java_class
    name, *options = core_class("learn.Learner").withFullNames(sys.argv[1])
    java_class("weka.classifiers.CheckClassifier").main(["-W", name, "--", *options])
    """
    fast, stock = (python(code, f"{name} {options}").stdout for name in ("FastSMO", "SMO"))
    assert fast.replace("FastSMO", "SMO") == stock
    assert stock.count("...yes") > 15


def test_a_stored_model_keeps_opening():
    path = str(TESTS / "stored" / "fast-smo-1.weka")
    data = instances(2)
    for model in java_class("weka.core.SerializationHelper").readAll(path):
        stock = classifier("SMO")
        stock.setOptions(model.getOptions())
        stock.buildClassifier(data)
        assert is_fast(model)
        assert outcome(model, data) == outcome(stock, data)


def test_inside_a_learner_it_is_saved_and_loaded_safely(sample, tmp_path):
    rows, path = sample.take(range(60)), tmp_path / "m"
    learner = 'Bagging -I 2 -W {} -- -M -K "RBFKernel"'
    model = BinaryRelevance(learner=learner.format("FastSMO")).fit(rows)
    model.save(path)
    expected = BinaryRelevance(learner=learner.format("SMO")).fit(rows).predict_proba(rows.X)
    np.testing.assert_array_equal(load_model(path).predict_proba(rows.X), expected)
    refused = 'FastSMO -M -calibrator "Vote -B weka.classifiers.functions.Logistic"'
    BinaryRelevance(learner=refused, engine="stock").fit(rows).save(path)
    with pytest.raises(PywekaError, match="Vote, which is not on the allow-list"):
        load_model(path)


def test_the_rows_that_it_holds_are_reported(sample):
    for options, held in (("", "no training row"), ("-K RBFKernel", "the features of training")):
        model = BinaryRelevance(learner=f"FastSMO {options}", engine="stock").fit(sample)
        assert held in rows_held(model.model_)


@pytest.mark.parametrize(
    "start",
    ["jvm.start(class_path=[pyweka_ps.fast_smo_jar()])", "jvm.start()", "pass"],
    ids=["on the class path", "joined later", "started by us"],
)
def test_in_a_script_of_python_weka_wrapper3(start):
    code = f"""
    import pyweka_ps
    from weka.core import jvm
    {start}
    data = pyweka_ps.to_instances(pyweka_ps.load_dataset("sample"))
    data.class_index = 0
    from weka.classifiers import Classifier, Evaluation
    from weka.core.classes import Random
    for name in ("FastSMO", "SMO"):
        name = "weka.classifiers.functions." + name
        bagged = Classifier("weka.classifiers.meta.Bagging", options=["-I", "2", "-W", name])
        for model in (Classifier(name, options=["-C", "2"]), bagged):
            evaluation = Evaluation(data)
            evaluation.crossvalidate_model(model, data, 3, Random(1))
            print(evaluation.mean_absolute_error)
    """
    errors = python(code).stdout.split()
    assert errors[:2] == errors[2:] and len(set(errors)) == 2
