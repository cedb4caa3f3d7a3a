"""MEKA's own classifiers as estimators, against MEKA's command line."""

import pickle
import re
import subprocess
import sys
import time

import numpy as np
import psutil
import pytest
from helpers import INPUTS, TESTS, cli, halves, python, real
from meka_helpers import PACKAGE, library, meka
from samples import messages

from pyweka_ps import MekaClassifier, load_arff
from pyweka_ps.data import features_of, labels_first, write_arff
from pyweka_ps.evaluation import accuracy, evaluate_fold

SMO = "weka.classifiers.functions.SMO"


@pytest.fixture(autouse=True)
def needs_meka():
    library()


@pytest.mark.parametrize(
    ("name", "short", "full"),
    [
        ("music", "BCC", "BCC"),
        ("flags", "RAkEL -k 3", "RAkEL -k 3"),
        ("medical", "PS -P 1 -N 2 -W SMO", f"PS -P 1 -N 2 -W {SMO}"),
        ("music", "BR -threshold PCutL -W IBk -- -K 5", "BR -threshold PCutL -W IBk -- -K 5"),
        ("flags", "EM -I 2 -threshold 0.3", "meta.EM -I 2 -threshold 0.3"),
        (
            "music",
            "EnsembleML -I 3 -W CC -- -W SMO",
            f"meta.EnsembleML -I 3 -W {PACKAGE}CC -- -W {SMO}",
        ),
        ("flags", "MULAN -S MLkNN", "MULAN -S MLkNN"),
    ],
)
def test_the_measures_are_those_of_mekas_command_line(name, short, full, tmp_path):
    parts = halves(real(name), 200)
    for part, file in zip(parts, ("train.arff", "test.arff"), strict=True):
        table = labels_first(part.Y, part.Y.header, features_of(part))
        write_arff(tmp_path / file, f"d: -C {part.Y.shape[1]}", table)
    first, *options = full.split()
    files = "-t", tmp_path / "train.arff", "-T", tmp_path / "test.arff", "-verbosity", 3
    printed = meka(PACKAGE + first, *files, *options).stdout
    ours = evaluate_fold(MekaClassifier(short), *parts).metrics
    titles = {"accuracy": "Accuracy", "exact_match": "Exact match", "hamming_loss": "Hamming loss"}
    for measure, title in (titles | {"f1_micro": r"F1 \(micro averaged\)"}).items():
        theirs = float(re.search(rf"^{title} +(\S+)", printed, re.MULTILINE)[1])
        assert ours[measure] == pytest.approx(theirs, abs=0.00051), measure


@pytest.mark.filterwarnings("ignore::pyweka_ps.PywekaWarning")
def test_text_is_encoded_and_a_pickle_keeps_it():
    (X, Y), (new, truth) = messages(), messages(40, seed=1)
    held = pickle.dumps(MekaClassifier("BR -W SMO").fit(X, Y))
    assert accuracy(truth, pickle.loads(held).predict(new[new.columns[::-1]])) > 0.7
    assert not re.search(rb"pyweka_ps[\w.]*\._", held)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
def test_a_stored_pickle_keeps_opening():
    data = load_arff(INPUTS / "clean.arff")
    model = pickle.loads((TESTS / "stored" / "meka-classifier-1.pickle").read_bytes())
    np.testing.assert_array_equal(model.predict(data.X), data.Y)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("Magic", "no such multi-label classifier"),
        ("SMO", "no such multi-label classifier"),
        ("RAkEL -k three", "bad option: not a number"),
        ("BCC -x 10", "Illegal options: -x 10"),
        ("BR -W SMO -- -Z", "Illegal options: -Z"),
        ("BR -W SimpleLinearRegression", "Cannot handle"),
    ],
)
def test_what_meka_refuses_is_told_in_one_line(command, message):
    said = cli("evaluate", INPUTS / "clean.arff", "--meka", command, "--cv", 2, ok=False).stderr
    assert message in said and len(said.splitlines()) == 1


def test_it_runs_after_the_user_has_started_weka():
    code = """
    import weka.core.jvm
    weka.core.jvm.start()
    import pyweka_ps as ps
    data = ps.load_dataset("sample")
    print(ps.MekaClassifier("LC -W IBk").fit(data).score(data.X, data.Y))
    """
    assert python(code).stdout.split() == ["1.0"]


def test_meka_ends_when_python_is_killed():
    code = (
        "import pyweka_ps as p; p.MekaClassifier('BPNN -E 9999999').fit(p.load_dataset('sample'))"
    )
    with subprocess.Popen([sys.executable, "-c", code]) as parent:
        for _ in range(1200):
            try:
                busy = [c for c in psutil.Process(parent.pid).children() if "train" in c.cmdline()]
            except psutil.NoSuchProcess:
                busy = []
            if busy and busy[0].cpu_times().user > 2:
                break
            time.sleep(0.05)
        parent.kill()
    assert busy
    _, alive = psutil.wait_procs(busy, timeout=5)
    assert all(each.status() == psutil.STATUS_ZOMBIE for each in alive)
