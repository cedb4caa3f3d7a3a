"""Predicting with CPS starts no Java, so a service may load a model and then fork."""

import pytest
from helpers import TESTS, posix_only, python

STORED = TESTS / "stored" / "release-c8de089"

PREDICT_AND_FORK = """
    import os, pickle, sys
    from pathlib import Path
    import jpype
    from pyweka_ps import load_model

    path = Path(sys.argv[1])
    model = pickle.loads(path.read_bytes()) if path.suffix == ".pickle" else load_model(path)
    texts = ["my new card was stolen", "please refund me"]

    def answers():
        arrays = model.predict(texts), model.predict_proba(texts), model.confidence(texts)
        arrays += model.predict_sets(texts, 2)
        return [array.tolist() for array in arrays], model.explain(texts)

    expected = answers()
    print("parent: Java", jpype.isJVMStarted(), flush=True)
    if not os.fork():
        print("child: same answers", answers() == expected, flush=True)
        print("child: Java", jpype.isJVMStarted(), flush=True)
        os._exit(0)
    sys.exit(os.waitstatus_to_exitcode(os.wait()[1]))
"""


@posix_only
@pytest.mark.parametrize("name", ["cps-texts.pyweka", "cps-texts.pickle"])
@pytest.mark.slow
def test_a_loaded_model_predicts_without_java_before_and_after_a_fork(name):
    assert python(PREDICT_AND_FORK, STORED / name).stdout.splitlines() == [
        "parent: Java False",
        "child: same answers True",
        "child: Java False",
    ]
