"""MEKA's own classifiers as estimators, against MEKA's command line."""

import gc
import pickle
import re
import subprocess
import sys
import time

import numpy as np
import pandas as pd
import psutil
import pytest
from helpers import INPUTS, TESTS, cli, error_of, halves, python, real
from meka_helpers import PACKAGE, java, library, meka, meka_scores, write_for_meka
from samples import messages

from pyweka_ps import Dataset, MekaClassifier, PrunedSets, PywekaError, load_arff
from pyweka_ps.data import with_header
from pyweka_ps.evaluation import accuracy, evaluate_fold
from pyweka_ps.meka import export_model
from pyweka_ps.study import run_study

pytestmark = pytest.mark.slow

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
        write_for_meka(tmp_path / file, part)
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
        ("BR -threshold own", "Only MULAN's methods"),
        ("BR -threshold [0.1,0.2,0.3,0.4,0.5,0.6,0.7]", "needs one threshold, or"),
    ],
)
def test_what_meka_refuses_is_told_in_one_line(command, message):
    done = cli("evaluate", INPUTS / "clean.arff", "--meka", command, "--cv", 2, ok=False)
    assert message in error_of(done)


def test_calibrated_label_ranking_chooses_its_own_labels(sample):
    train, test = halves(sample, 200)
    model = MekaClassifier("MULAN -S CLR -W SMO -threshold own").fit(train)
    answers = model.answers(test.X)
    usual = MekaClassifier("MULAN -S CLR -W SMO").fit(train).answers(test.X)
    np.testing.assert_array_equal(answers.scores, usual.scores)
    # A score is a label's votes over their number. The calibration label has the votes left over.
    n_labels = sample.Y.shape[1]
    votes = np.rint(answers.scores * n_labels)
    calibration = n_labels * (n_labels + 1) / 2 - votes.sum(axis=1, keepdims=True)
    np.testing.assert_array_equal(answers.labels, votes >= calibration)
    assert (answers.labels != usual.labels).any()
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(model)).predict(test.X), answers.labels)


def test_constant_labels_are_left_out_if_meka_fails_on_them():
    train, test = real("medical-train"), real("medical-test").take(slice(50))
    X, Y, new = train.X, pd.DataFrame(np.asarray(train.Y), columns=train.label_names), test.X
    occurs = Y.any().to_numpy()
    command = "MULAN -S HOMER.BalancedClustering.3.BinaryRelevance -W FastSMO -threshold own"
    predicted = pickle.loads(pickle.dumps(MekaClassifier(command).fit(X, Y))).predict(new)
    expected = MekaClassifier(command).fit(X, Y.loc[:, occurs]).predict(new)
    np.testing.assert_array_equal(predicted[:, occurs], expected)
    assert expected.any() and not occurs.all() and not predicted[:, ~occurs].any()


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
                busy = [c for c in psutil.Process(parent.pid).children() if c.cpu_times().user > 2]
            except psutil.NoSuchProcess:
                busy = []
            if busy:
                break
            time.sleep(0.05)
        parent.kill()
    assert busy
    _, alive = psutil.wait_procs(busy, timeout=5)
    assert all(each.status() == psutil.STATUS_ZOMBIE for each in alive)


REGRESSION = "meka.classifiers.multitarget.CR -- -W weka.classifiers.functions.LinearRegression"
# With their defaults, these fail on such data on MEKA's own command line too.
NEEDED = {
    "Maniac": f"-numberAutoencoders 1 -compression 0.4 -W {REGRESSION}",
    "PLST": f"-size 2 -W {REGRESSION}",
    "MLCBMaD": f"-size 2 -W {PACKAGE}BR",
    "PMCC": "-Is 10",
    "meta.MLRF": "-K 2 -k 2",
    "meta.FilteredClassifier": "-do-not-check-capabilities -F weka.filters.AllFilter",
}


@pytest.mark.parametrize("share", range(4))
def test_every_classifier_of_mekas_gives_its_own_answers(share, tmp_path):
    names = java("ListClassifiers", *library().glob("meka*.jar")).stdout.split()
    assert len(names) > 50 and PACKAGE + "meta.HOMER" in names
    names.remove(PACKAGE + "neurofuzzy.WARAM")  # It fails in MEKA with any options.
    commands = [f"{name} {NEEDED.get(name.removeprefix(PACKAGE), '')}" for name in names[share::4]]
    music = real("music")  # Its features lie from 0 to 1, as the ARAM networks need.
    few = Dataset("d", with_header(music.X[:, :8], music.X.header[:8]), music.Y)
    train, test = few.take(slice(50)), few.take(slice(50, 70))
    files = write_for_meka(tmp_path / "a.arff", train), write_for_meka(tmp_path / "b.arff", test)
    for command, theirs in zip(commands, meka_scores(*files, *commands), strict=True):
        ours = MekaClassifier(command).fit(train).predict_proba(test.X)
        theirs = np.nan_to_num(theirs[:, :6])
        assert 0 <= ours.min() <= ours.max() <= 1, command
        if "Maniac" in command:  # It takes no seed, so two runs differ.
            assert ours.shape == theirs.shape and ours.std() > 0
            continue
        if "neurofuzzy" in command:
            theirs = theirs / (1 + theirs)
        most = round(theirs.max() / ours.max())  # Counts of votes have become shares.
        np.testing.assert_allclose(ours * most, theirs, atol=1e-9, err_msg=command)


def test_a_model_that_cannot_be_serialised_lives_in_its_process(sample):
    def javas():
        gc.collect()
        return [c for c in psutil.Process().children() if "pywekaps.meka.Runner" in c.cmdline()]

    before = set(javas())
    homer, *others = (MekaClassifier(name).fit(sample) for name in ("HOMER", "BR", "LC", "CC"))
    assert len(set(javas()) - before) == 2  # HOMER's, and that of the last one.
    assert all(accuracy(sample.Y, each.predict(sample.X)) > 0.5 for each in (homer, *others))
    with pytest.raises(PywekaError, match="cannot serialise 'HOMER'"):
        pickle.dumps(homer)
    del others
    (process,) = set(javas()) - before
    process.kill()
    homer._trained._process._java.wait()
    with pytest.raises(PywekaError, match=r"has ended\. Fit it again"):
        homer.predict(sample.X)


def test_javas_own_messages_do_not_reach_the_reply(sample, tmp_path, monkeypatch):
    expected = MekaClassifier("RAkEL -W SMO").fit(sample).predict_proba(sample.X)
    monkeypatch.setenv("_JAVA_OPTIONS", "-verbose:gc -verbose:class -XX:+PrintCompilation -Xmn4m")
    model = MekaClassifier("RAkEL -W FastSMO").fit(sample)
    np.testing.assert_array_equal(model.predict_proba(sample.X), expected)
    export_model(PrunedSets().fit(sample), tmp_path / "m.model")
    monkeypatch.delenv("_JAVA_OPTIONS")
    (scores,) = meka_scores("", write_for_meka(tmp_path / "d.arff", sample), tmp_path / "m.model")
    np.testing.assert_array_equal(scores, PrunedSets().fit(sample).predict(sample.X))


def test_reports_state_the_threshold(sample, tmp_path):
    methods = {
        "cut": {"meka": "MULAN -S MLkNN"},
        "half": {"meka": "MULAN -S MLkNN -threshold 0.5"},
        "own": {"estimator": "sklearn.neighbors.KNeighborsClassifier"},
    }
    rows = run_study({"split": 0.5, "datasets": {"d": sample}, "methods": methods}, tmp_path).rows
    assert [row["threshold"] for row in rows] == ["PCut1", 0.5, None]
    table = (tmp_path / "report.md").read_text("utf-8").partition("Parameters")[2]
    assert all(f"| {each} |" in table for each in ("PCut1", "t=0.50", "its own rule"))
    assert "MEKA's threshold PCut1" in cli("evaluate", "sample", "--meka", "BR", "--cv", 2).stdout
