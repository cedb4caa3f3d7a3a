"""Any Python estimator in real MEKA."""

import re
import shlex
import sys
from textwrap import dedent

import numpy as np
import pytest
from helpers import ROOT, cli, halves, real
from meka_helpers import (
    PACKAGE,
    java,
    library,
    meka,
    meka_scores,
    reported_accuracy,
    write_for_meka,
)
from samples import messages
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.svm import LinearSVC

import pyweka_ps as ps
from pyweka_ps.evaluation import evaluate_fold
from pyweka_ps.meka import export_model

pytestmark = pytest.mark.slow

PY = PACKAGE + "PyEstimator"
NO_PYTHON = {"PYWEKA_PS_PYTHON": "/no/python"}
OWN = """
    import os, sys
    import numpy as np
    from sklearn.neighbors import KNeighborsClassifier

    class Noting(KNeighborsClassifier):
        def predict(self, X):
            with open(os.environ["CALLS"], "a") as calls:
                print(len(X), X.shape[1], repr(sys.stdin.read()), file=calls)
            print("Anything may be printed.")
            return super().predict(X)

    class Dying(KNeighborsClassifier):
        def predict(self, X):
            os.kill(os.getpid(), 9)

    class Leaving(KNeighborsClassifier):
        def fit(self, X, Y):
            sys.exit(0)
"""


@pytest.fixture(scope="module")
def flags(tmp_path_factory):
    """The two halves, and their files. They have categories."""
    library()
    folder, parts = tmp_path_factory.mktemp("flags"), halves(real("flags"))
    return *parts, [write_for_meka(folder / f"{n}.arff", part) for n, part in enumerate(parts)]


@pytest.fixture
def own(tmp_path):
    folder = tmp_path / "my modules é"
    folder.mkdir()
    (folder / "mine.py").write_text(dedent(OWN))
    page = (ROOT / "docs" / "guide" / "own-methods.md").read_text("utf-8")
    (folder / "blocks.py").write_text(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1])
    return folder


def test_meka_gets_pythons_answers(flags):
    train, test, files = flags
    steps = (
        "{estimator='sklearn.preprocessing.StandardScaler'}, {estimator='sklearn.svm.LinearSVC'}"
    )
    cases = {
        "-param n_estimators=9 -param criterion=entropy -S 4": RandomForestClassifier(
            9, criterion="entropy", random_state=4
        ),
        f'-estimator sklearn.pipeline.Pipeline -param "steps=[{steps}]"': make_pipeline(
            StandardScaler(), LinearSVC(random_state=0)
        ),
        "-estimator sklearn.neighbors.KNeighborsClassifier -param n_neighbors=4;p=1": (
            KNeighborsClassifier(4, p=1)
        ),
        "-estimator pyweka_ps.RAkEL -param learner=sklearn.naive_bayes.GaussianNB -S 2": ps.RAkEL(
            learner=GaussianNB(), random_state=2
        ),
    }
    commands = [f"{PY} {flag} {options}" for options in cases for flag in ("", "-scores")]
    found = meka_scores(*files, *commands)
    for estimator, ranked, scores in zip(cases.values(), found[::2], found[1::2], strict=True):
        fold = evaluate_fold(estimator, train, test)
        expected = 1 / (1 + np.exp(-fold.scores)) if fold.scores.min() < 0 else fold.scores
        np.testing.assert_array_equal(ranked >= 0.5, fold.predicted)
        np.testing.assert_allclose(scores, expected, atol=1e-12)


def test_options_survive_the_experimenters_copy():
    line = PY + r' -decisions -estimator a.B -param "x=\"a; b\"" -param "y=[1, 2]" -path "/a b"'
    copied = shlex.split(java("DescribeOptions", line).stdout)
    assert copied[1:] == [
        *("-decisions", "-estimator", "a.B", "-param", 'x="a; b"; y=[1, 2]', "-path", "/a b"),
        *("-S", "0"),
    ]


def test_a_method_from_the_manual_needs_no_python_once_trained(flags, own, tmp_path):
    _, test, (train_file, test_file) = flags
    options = "-estimator", "blocks.LabelBlocks", "-param", "size=2", "-path", own
    printed = meka(PY, "-t", train_file, "-d", tmp_path / "saved.model", "-T", test_file, *options)
    assert "through Python" not in printed.stdout
    cli_options = "--estimator", "blocks.LabelBlocks", "--param", "size=2"
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(own)
        cli("train", train_file, *cli_options, "-o", tmp_path / "m")
    cli("meka", "export", tmp_path / "m", "-o", tmp_path / "exported.model")
    models = tmp_path / "saved.model", tmp_path / "exported.model"
    expected = ps.load_model(tmp_path / "m").predict(test.X)
    np.testing.assert_array_equal(meka_scores("", test_file, *models, **NO_PYTHON), [expected] * 2)


def test_a_test_set_costs_one_call_which_sees_no_label(flags, own, tmp_path):
    _, test, (train_file, test_file) = flags
    args = "-t", train_file, "-T", test_file, "-estimator", "mine.Noting"
    printed = meka(PY, *args, cwd=own, CALLS=tmp_path / "calls").stdout
    assert "which predicts through Python" in printed
    width = evaluate_fold(GaussianNB(), test, test).model.n_features_in_
    assert (tmp_path / "calls").read_text() == f"{len(test.Y)} {width} ''\n"


def test_inside_an_ensemble_that_changes_each_row(flags):
    inner = "-W", PY, "--", "-estimator", "sklearn.neighbors.KNeighborsClassifier"
    printed = meka(PACKAGE + "meta.RandomSubspaceML", "-t", flags[2][0], "-I", 2, *inner).stdout
    assert reported_accuracy(printed) > 0.4


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("-estimator absent.Thing", "No module named 'absent'"),
        ("-param max_dept=3", "Did you mean 'max_depth'?"),
        ("-param 3", "-param takes NAME=VALUE"),
        ("-path nowhere", "-path is nowhere, which is no folder"),
        ("-tune", "-tune is for methods of pyweka_ps"),
        ("-estimator mine.Leaving", "Leaving called exit(0)"),
        ("-estimator mine.Dying", "ended without an answer, with exit code 137"),
    ],
)
def test_a_fault_is_a_plain_message(options, message, flags, own):
    errors = meka(PY, "-t", flags[2][0], *options.split(), ok=False, cwd=own).stderr
    assert message in errors and "\tat " not in errors


def test_a_saved_model_finds_its_module_or_says_what_it_lacks(flags, own, tmp_path):
    train_file, test_file = flags[2]
    saved, env = tmp_path / "m.model", {"CALLS": tmp_path / "calls"}
    args = "-T", test_file, "-threshold", 0.5
    options = "-estimator", "mine.Noting", "-path", own / "mine.py"
    trained = meka(PY, "-t", train_file, "-d", saved, *args, *options, **env).stdout
    loaded = meka(PY, "-l", saved, *args, **env).stdout
    assert reported_accuracy(loaded) == reported_accuracy(trained)
    errors = meka(PY, "-l", saved, *args, ok=False, **NO_PYTHON).stderr
    assert "Predicting with this model needs Python" in errors
    (own / "mine.py").unlink()
    errors = meka(PY, "-l", saved, *args, ok=False).stderr
    assert f"{sys.executable} lacks the module 'mine'" in errors and "\tat " not in errors


def test_export_takes_any_fitted_estimator(flags, tmp_path):
    train, test, (train_file, test_file) = flags

    class Contrary(ps.PrunedSets):
        def predict(self, X):
            return 1 - super().predict(X)

    fold = evaluate_fold(GaussianNB(), train, test)
    steps = FunctionTransformer(lambda X: np.sqrt(X)), KNeighborsClassifier()
    bare = make_pipeline(*steps).fit(np.asarray(train.X), np.asarray(train.Y))
    ours = ps.ClassifierChain(learner=GaussianNB()).fit(train), Contrary().fit(train)
    export_model(fold.model, tmp_path / "0.model", train)
    export_model(bare, tmp_path / "1.model", train)
    for number, estimator in enumerate((bare, *ours), start=2):
        export_model(estimator, tmp_path / f"{number}.model")
    tree = "--estimator", "sklearn.tree.DecisionTreeClassifier"
    cli("train", train_file, *tree, "-o", tmp_path / "m")
    cli("meka", "export", tmp_path / "m", "-o", tmp_path / "5.model")
    expected = [fold.predicted, *[bare.predict(np.asarray(test.X))] * 2]
    expected += [each.predict(test.X) for each in (*ours, ps.load_model(tmp_path / "m"))]
    found = meka_scores("", test_file, *sorted(tmp_path.glob("*.model")))
    np.testing.assert_array_equal(np.array(found) >= 0.5, expected)
    with pytest.raises(ps.PywekaError, match="is not fitted"):
        export_model(KNeighborsClassifier(), tmp_path / "no.model")


def test_an_exported_model_has_options_that_train_it_again(flags, tmp_path):
    train, _, (train_file, test_file) = flags
    method = ps.BinaryRelevance(
        0.4, learner=make_pipeline(StandardScaler(), LogisticRegression(tol=0.1))
    )
    export_model(method.fit(train), tmp_path / "m.model")
    (exported,) = meka_scores("", test_file, tmp_path / "m.model")
    args = "-l", tmp_path / "m.model", "-t", train_file, "-T", test_file, "-threshold", 0.5
    meka(PY, *args, "-d", tmp_path / "again.model")  # With -t, MEKA trains a loaded model again.
    np.testing.assert_allclose(meka_scores("", test_file, tmp_path / "again.model"), [exported])


@pytest.mark.filterwarnings("ignore::pyweka_ps.PywekaWarning")
def test_text_for_a_vectoriser(tmp_path):
    library()
    parts = []
    for X, Y in (messages(), messages(40, seed=1)):
        text = next(name for name in X if X[name].map(str).str.len().mean() > 30)
        parts.append((X[text].fillna("").tolist(), Y))
    (texts, Y), (new, truth) = parts
    pipeline = make_pipeline(TfidfVectorizer(), OneVsRestClassifier(LinearSVC())).fit(texts, Y)
    export_model(pipeline, tmp_path / "m.model")
    rows = "".join(
        ",".join([*map(str, labels), "'" + re.sub(r"(['\\])", r"\\\1", text) + "'"]) + "\n"
        for labels, text in zip(np.asarray(truth, dtype=int), new, strict=True)
    )
    header = "".join(f"@attribute {name} {{0,1}}\n" for name in Y) + "@attribute words string\n"
    (tmp_path / "d.arff").write_text(f"@relation 'd: -C 5'\n{header}@data\n{rows}", "utf-8")
    utf8 = {"JAVA_TOOL_OPTIONS": "-Dfile.encoding=UTF-8"}
    (ranked,) = meka_scores("", tmp_path / "d.arff", tmp_path / "m.model", **utf8)
    np.testing.assert_array_equal(ranked >= 0.5, pipeline.predict(new))
