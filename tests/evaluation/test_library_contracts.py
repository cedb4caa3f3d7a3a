import signal
import subprocess
import sys
from textwrap import dedent

import numpy as np
import pytest
from helpers import COMMAND, cli, halves, posix_only, process, python
from sklearn.ensemble import VotingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.multiclass import OneVsRestClassifier
from sklearn.multioutput import MultiOutputClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

import pyweka_ps as ps
from pyweka_ps.evaluation import build_estimator, evaluate_fold, trained_model
from pyweka_ps.model import Model

OWN = """
    import sys
    from sklearn.naive_bayes import GaussianNB

    class Own(GaussianNB):
        pass

    class Leaving(GaussianNB):
        def fit(self, X, y):
            sys.exit(0)
"""


@pytest.fixture
def parts(sample):
    train, test = halves(sample, 200)
    return (
        np.asarray(train.X),
        np.asarray(train.Y),
        ps.Dataset("t", np.asarray(test.X), np.asarray(test.Y)),
    )


def by_label(estimator, X, Y, test, **weights):
    return np.column_stack([estimator.fit(X, y, **weights).predict(test.X) for y in Y.T])


@pytest.mark.parametrize(
    "wrap", [lambda e: e, make_pipeline, lambda e: GridSearchCV(e, {"estimator__C": [1]}, cv=2)]
)
def test_one_vs_rest_with_a_constant_first_label(parts, wrap):
    X, Y, test = parts
    Y = np.c_[np.zeros(len(Y), int), Y[:, 1:]]
    fold = evaluate_fold(
        wrap(OneVsRestClassifier(LinearSVC(random_state=0))), ps.Dataset("d", X, Y), test
    )
    np.testing.assert_array_equal(
        fold.predicted[:, 1:], by_label(LinearSVC(random_state=0), X, Y[:, 1:], test)
    )
    assert not fold.predicted[:, 0].any()


@pytest.mark.parametrize("wrap", [lambda e: e, OneVsRestClassifier, make_pipeline])
def test_row_weights_reach_each_labels_copy(parts, wrap):
    X, Y, test = parts
    weights = 1 + 20.0 * Y[:, 0]
    model = trained_model(wrap(LogisticRegression(max_iter=999)), ps.Dataset("d", X, Y, weights))
    expected = by_label(LogisticRegression(max_iter=999), X, Y, test, sample_weight=weights)
    np.testing.assert_array_equal(Model.from_bytes(model.to_bytes()).predict(test.X), expected)
    assert (expected != by_label(LogisticRegression(max_iter=999), X, Y, test)).any()


def test_a_wrapper_whose_estimator_takes_no_weights(parts):
    X, Y, test = parts
    train = ps.Dataset("d", X, Y, 1.0 + Y[:, 0])
    with pytest.warns(ps.PywekaWarning, match="takes no row weights"):
        fold = evaluate_fold(MultiOutputClassifier(KNeighborsClassifier()), train, test)
    np.testing.assert_array_equal(fold.predicted, by_label(KNeighborsClassifier(), X, Y, test))


def test_a_classifier_with_no_scores(parts):
    X, Y, test = parts
    voters = [("a", GaussianNB()), ("b", make_pipeline(StandardScaler(), KNeighborsClassifier()))]
    fold = evaluate_fold(VotingClassifier(voters), ps.Dataset("d", X, Y), test)
    np.testing.assert_array_equal(fold.predicted, by_label(VotingClassifier(voters), X, Y, test))


class SeedsFromOne(DecisionTreeClassifier):
    def fit(self, X, y):
        if self.random_state < 1:
            raise ValueError('Invalid value given for parameter "random_state": Must be at least 1')
        return super().fit(X, y)


def test_an_estimator_that_refuses_the_seed_0(parts):
    X, Y, test = parts
    fold = evaluate_fold(build_estimator(SeedsFromOne, {}, 0), ps.Dataset("d", X, Y), test)
    expected = DecisionTreeClassifier(random_state=2**31 - 1).fit(X, Y).predict(test.X)
    np.testing.assert_array_equal(fold.predicted, expected)


@pytest.mark.slow
def test_workers_find_the_users_class_and_end_with_the_command(tmp_path):
    (tmp_path / "mine.py").write_text(dedent(OWN))
    bagging = "sklearn.ensemble.BaggingClassifier"
    (tmp_path / "study.toml").write_text(
        f'split = 0.5\n[datasets.sample]\n[methods.B]\nestimator = "{bagging}"\nn_jobs = 2\n'
        'params.estimator = { estimator = "mine.Own" }'
    )
    options = "--param", "n_jobs=2", "--param", 'estimator={estimator="mine.Own"}'
    script = f"{sys.exec_prefix}/bin/pyweka-ps"  # With -m, the folder would be on the path anyway.
    for args in (
        ["evaluate", "sample", "--split", "0.5", "--estimator", bagging, *options],
        ["run", "study.toml", "--out", "o"],
    ):
        # A worker that is left would hold the pipe open for five minutes.
        done = subprocess.run(
            [script, *args], cwd=tmp_path, capture_output=True, timeout=120, check=False
        )
        assert done.returncode == 0, done.stderr


def test_an_estimator_that_calls_exit_is_a_failure(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(dedent(OWN))
    (tmp_path / "s.toml").write_text(
        'cv = 2\n[datasets.sample]\n[methods.L]\nestimator = "mine.Leaving"'
    )
    for args in (
        ["evaluate", "sample", "--estimator", "mine.Leaving"],
        ["run", "s.toml", "--out", "o"],
    ):
        assert "called exit(0)" in cli(*args, ok=False).stderr


def test_a_command_leaves_no_stand_in_for_a_module_and_imports_on_one_thread(tmp_path):
    (tmp_path / "d.svm").write_text("0 1:1\n1 2:1\n0,1 1:1 2:1\n" * 4)
    code = """
    import sys, threading, types
    threads = set()
    def note(event, args):
        if event == "import" and args[0].startswith(("sklearn", "joblib")):
            threads.add(threading.current_thread().name)
    sys.addaudithook(note)
    from pyweka_ps.cli import main
    main(["evaluate", sys.argv[1], "--cv", "2", "--copies", "apart"], standalone_mode=False)
    modules = [m for name, m in list(sys.modules.items()) if name.startswith("sklearn")]
    kept = [value for module in modules for value in vars(module).values()]
    print(threads, [type(v) for v in kept if str(type(v).__module__).startswith("pyweka_ps")])
    """
    assert python(code, tmp_path / "d.svm").stdout.endswith("{'MainThread'} []\n")


@posix_only
def test_sigterm_in_a_save_leaves_only_the_old_file(tmp_path):
    (tmp_path / "m").write_text("old")
    code = """
    import os, signal, sys
    from pyweka_ps._files import atomic_write
    with atomic_write(sys.argv[1]) as file:
        file.write(b"new")
        os.kill(os.getpid(), signal.SIGTERM)
    """
    assert python(code, tmp_path / "m", ok=False).returncode == -signal.SIGTERM
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_redirected_results_are_utf8(tmp_path):
    (tmp_path / "d.csv").write_text("x,tags\n" + "1,東京\n2,b\n" * 3, "utf-8")
    cli("train", tmp_path / "d.csv", "--tags", "tags", "--method", "bm", "-o", tmp_path / "m")
    done = process(
        *COMMAND, "predict", tmp_path / "m", tmp_path / "d.csv", PYTHONIOENCODING="cp1252"
    )
    assert done.stdout.startswith("b,東京\n")
