"""Memory, with the heap held small."""

import pytest
from helpers import COMMAND, data_file, process, python

pytestmark = pytest.mark.slow


def test_pairs_that_cannot_fit_are_refused_before_training(tmp_path):
    data_file("Corel5k.xml")
    args = "train", "corel5k-train", "--method", "cm", "-o", tmp_path / "m"
    done = process(*COMMAND, *args, ok=False, PYWEKA_PS_HEAP="256m")
    assert "2,925 classes" in done.stderr
    assert "GB. Prune" in done.stderr


def test_weights_that_outgrow_the_heap_change_nothing_and_leave_no_file(tmp_path):
    data_file("Enron.arff.bz2")
    code = """
        import psutil, pyweka_ps as ps
        data = ps.load_dataset("enron")
        model = ps.LabelPowerset().fit(data.take(slice(440)))  # Few enough classes to keep weights.
        print(model.predict(data.X[-200:]).tolist())
        print(any(".weights" in mapping.path for mapping in psutil.Process().memory_maps()))
    """
    in_folder = f"-Djava.io.tmpdir={tmp_path}"
    small = python(code, PYWEKA_PS_HEAP="64m", JAVA_TOOL_OPTIONS=in_folder).stdout.splitlines()
    large = python(code, PYWEKA_PS_HEAP="2g").stdout.splitlines()
    assert (small[1], large[1], small[0]) == ("True", "False", large[0])
    assert not list(tmp_path.iterdir())


def test_prediction_takes_memory_for_a_batch():
    code = """
        import numpy as np, pyweka_ps as ps
        random = np.random.RandomState(0)
        X = random.rand(100_000, 200)  # More than the heap holds.
        model = ps.PrunedSets().fit(X[:300], X[:300, :5] > 0.5)
        predicted = model.predict(X)
        print(predicted.shape, (predicted[-9:] == model.predict(X[-9:])).all())
    """
    assert python(code, PYWEKA_PS_HEAP="128m").stdout == "(100000, 5) True\n"


def test_two_hundred_fits_leave_nothing_on_the_heap():
    code = """
        import jpype, pyweka_ps as ps
        data = ps.load_dataset("sample")
        for _ in range(2):
            for _ in range(100):
                ps.PrunedSets().fit(data).predict(data.X)
            runtime = jpype.JClass("java.lang.Runtime").getRuntime()
            runtime.gc()
            beans = jpype.JClass("java.lang.management.ManagementFactory").getMemoryPoolMXBeans()
            print(sum(b.getCollectionUsage().getUsed() for b in beans if "Old" in b.getName()))
    """
    early, late = map(int, python(code).stdout.split())
    assert early > 0
    assert late - early < 1_000_000  # One model is a tenth of that.
