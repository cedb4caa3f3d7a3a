"""Any method in a study, its grid, and when its folds are reused."""

import json

import numpy as np
import pandas as pd
import pytest
import sklearn
from meka_helpers import library
from scipy.stats import uniform
from sklearn.base import BaseEstimator
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.model_selection import GridSearchCV, GroupKFold, RandomizedSearchCV
from sklearn.multioutput import ClassifierChain
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler

from pyweka_ps import (
    Dataset,
    MekaClassifier,
    PrunedSets,
    PywekaError,
    PywekaWarning,
    RAkEL,
    TunedCV,
    bridge,
)
from pyweka_ps.evaluation import cross_validation, evaluate_fold, holdout
from pyweka_ps.study import run_study

KNN = "sklearn.neighbors.KNeighborsClassifier"
OWN = """
import numpy as np
class Common:
    def __init__(self, least=0.5):
        self.least = least
    def fit(self, X, Y):
        self.shares = Y.mean(axis=0)
    def predict(self, X):
        return np.tile(self.shares > self.least, (len(X), 1))
"""


class Loose(BaseEstimator):
    def __init__(self, **others):
        self.others = others


class Renaming(BaseEstimator):
    def __init__(self, k=3):
        self.n = k


@pytest.fixture(autouse=True)
def no_pictures(monkeypatch):
    monkeypatch.setattr("pyweka_ps.study._report._overview", lambda *_: [])


def run(out, methods, **keys):
    """The rows, and how many folds were found stored."""
    found = []
    study = {"split": 0.5, "datasets": {"sample": {}}, "methods": methods} | keys
    results = run_study(study, out, progress=lambda done, _: found.append(done))
    assert not results.failures
    return results.rows, found[0]


def half(data):
    return [data.take(rows) for rows in holdout(len(data.Y))[0]]


def test_a_file_names_pipelines_wrappers_searches_and_meka(write, sample, tmp_path):
    library()
    text = f"""
    split = 0.5
    [datasets.sample]
    [methods.Scaled]
    estimator = "sklearn.pipeline.Pipeline"
    steps = [
        {{ estimator = "sklearn.preprocessing.MinMaxScaler", feature_range = [-1, 1] }},
        {{ estimator = "{KNN}", p = 1 }},
    ]
    kneighborsclassifier__n_neighbors = 3
    [methods.Chain]
    estimator = "sklearn.multioutput.ClassifierChain"
    params.estimator = {{ estimator = "sklearn.linear_model.LogisticRegression", tol = 0.1 }}
    order = "random"
    [methods.Search]
    estimator = "sklearn.model_selection.GridSearchCV"
    params = {{ estimator = {{ estimator = "{KNN}" }}, param_grid = {{ n_neighbors = [4] }} }}
    [methods.MEKA]
    meka = "BR -W NaiveBayes"
    """
    rows = run_study(write(text, "s.toml"), tmp_path / "out").rows
    same = (
        make_pipeline(MinMaxScaler((-1, 1)), KNeighborsClassifier(3, p=1)),
        ClassifierChain(LogisticRegression(tol=0.1), order="random", random_state=0),
        KNeighborsClassifier(4),
        MekaClassifier("BR -W NaiveBayes"),
    )
    for row, estimator in zip(rows, same, strict=True):
        assert row.items() >= evaluate_fold(estimator, *half(sample)).metrics.items()
    assert (rows[0]["p"], rows[2]["n_neighbors"]) == (None, 4)
    assert "meka-1.9.9" in rows[3]["libraries"]


def test_objects_give_what_names_give(sample, tmp_path):
    named = {"PS": {"p": 2}, "kNN": {"estimator": KNN}, "RAkEL": {"tune": True, "max_k": 2}}
    objects = {
        "PS": PrunedSets(2),
        "kNN": KNeighborsClassifier(),
        "RAkEL": TunedCV(RAkEL(), max_k=2),
    }
    rows, _ = run(tmp_path, named)
    assert run(tmp_path, objects, datasets={"sample": sample})[1] == 2
    frames = Dataset("own", sample.to_frame(labels=False), pd.DataFrame(np.asarray(sample.Y)))
    again, _ = run(tmp_path / "fresh", objects, datasets={"sample": frames})
    assert [row["log_loss"] for row in again] == [row["log_loss"] for row in rows]


@pytest.mark.parametrize("measure", ["accuracy", "ranking_loss"])
def test_a_grid_chooses_on_the_training_rows(measure, sample, tmp_path):
    values = [1, 3, 41]
    train, test = half(sample)
    inner = [(train.take(a), train.take(b)) for a, b in cross_validation(200, 3)]
    merits = [
        np.mean([evaluate_fold(KNeighborsClassifier(k), *each).metrics[measure] for each in inner])
        for k in values
    ]
    best = values[np.argmax(merits) if measure == "accuracy" else np.argmin(merits)]
    method = {"kNN": {"estimator": KNN, "grid": {"n_neighbors": values}, "tune_for": measure}}
    for tested in (test, Dataset("flipped", test.X, 1 - test.Y)):
        (row,), _ = run(
            tmp_path / tested.name, method, datasets={"d": {"data": train, "test": tested}}
        )
        assert row["n_neighbors"] == best
        assert (
            row[measure]
            == evaluate_fold(KNeighborsClassifier(best), train, tested).metrics[measure]
        )
        (cell,) = (tmp_path / tested.name).glob("cells/*.json")
        assert [t[measure] for t in json.loads(cell.read_text())["trials"]] == pytest.approx(merits)


def test_a_grid_over_learners_skips_what_cannot_work(tmp_path):
    grid = {"learner": ["ZeroR", "SMO -C 1"], "p": [999, 2]}
    (row,), _ = run(tmp_path, {"PS": {"grid": grid}})
    assert (row["learner"], row["p"]) == ("SMO -C 1", 2)
    assert "p=2, A2, learner=SMO -C 1" in (tmp_path / "report.md").read_text("utf-8")


def test_a_candidate_that_fails_is_left_out_aloud(tmp_path):
    with pytest.warns(PywekaWarning, match="'n_neighbors': 180} out of a grid"):
        (row,), _ = run(tmp_path, {"kNN": {"estimator": KNN, "grid": {"n_neighbors": (180, 3)}}})
    assert row["n_neighbors"] == 3


def test_a_search_by_groups_gets_them(sample, tmp_path):
    search = GridSearchCV(KNeighborsClassifier(), {"n_neighbors": [3]}, cv=GroupKFold(2))
    datasets = {"d": {"data": sample, "group": np.arange(400) % 9}}
    assert run(tmp_path, {"Search": search}, datasets=datasets)[0][0]["n_neighbors"] == 3


def test_a_grid_keeps_groups_whole_too(tmp_path):
    """A group's rows are equal and its labels are noise, so a leak favours one neighbour."""
    random = np.random.RandomState(0)
    groups = np.repeat(np.arange(60), 6)
    X = pd.DataFrame({"x": random.rand(60)[groups], "who": groups})
    data = Dataset("d", X, (random.rand(60, 4) < 0.2)[groups])
    method = {
        "kNN": {"estimator": KNN, "grid": {"n_neighbors": [1, 99]}, "tune_for": "hamming_loss"}
    }
    tables = {"leaky": {"data": data, "copies": "apart"}, "column": {"data": data, "group": "who"}}
    tables["values"] = {"data": Dataset("d", X[["x"]], data.Y), "group": groups}
    rows, _ = run(tmp_path, method, datasets=tables | {"copies": data})
    assert [row["n_neighbors"] for row in rows] == [1, 99, 99, 99]
    assert rows[1]["coverage"] == rows[2]["coverage"]


class TestReuse:
    def test_another_version_runs_again_and_the_first_is_kept(self, tmp_path, monkeypatch):
        methods = {"PS": {}, "kNN": {"estimator": KNN}}
        assert [run(tmp_path, methods)[1] for _ in range(2)] == [0, 2]
        for owner, name, value in (
            (sklearn, "__version__", "99"),
            (PrunedSets, "version", "2"),
            (bridge, "weka_version", lambda: "4"),
            (PrunedSets.__init__, "__defaults__", (3, "A", 2)),
            (KNeighborsClassifier.__init__, "__defaults__", (3,)),
        ):
            with monkeypatch.context() as patch:
                patch.setattr(owner, name, value)
                assert [run(tmp_path, methods)[1] for _ in range(2)] == [1, 2], name
        assert run(tmp_path, methods)[1] == 2

    def test_the_users_class_runs_again_when_its_file_changes(self, write, tmp_path):
        text = 'split = 0.5\n[datasets.sample]\n[methods.Own]\nestimator = "own_rule.Common"\n'
        study, accuracies = write(text, "s.toml"), []
        for code in (OWN, OWN, OWN.replace("self.shares >", "self.shares <=")):
            write(code, "own_rule.py")
            accuracies.append(run_study(study, tmp_path / "out").rows[0]["accuracy"])
        assert accuracies[0] == accuracies[1] != accuracies[2]
        assert len(list(tmp_path.glob("out/cells/*.json"))) == 2

    def test_so_does_code_that_has_no_file(self, tmp_path):
        code = """
from sklearn.tree import DecisionTreeClassifier
LEAF = 1
def tree(depth):
    return DecisionTreeClassifier(max_depth=depth, min_samples_leaf=LEAF, random_state=0)
class Own:
    depth = 2
    def fit(self, X, Y):
        self.tree = tree(self.depth).fit(X, Y)
    def predict(self, X):
        return self.tree.predict(X)
"""
        edits = (
            ("", ""),
            ("", "#"),
            ("LEAF = 1", "LEAF = 9"),
            ("depth = 2", "depth = 3"),
            ("e=0", "e=1"),
        )
        found = []
        for old, new in edits:
            exec(code.replace(old, new, 1), notebook := {"__name__": "__main__"})
            found.append(run(tmp_path, {"Own": notebook["Own"]()})[1])
        assert found == [0, 1, 0, 0, 0]

    def test_functions_and_distributions_are_told_apart(self, tmp_path):
        def methods(function, widest):
            search = RandomizedSearchCV(RidgeClassifier(), {"alpha": uniform(1, widest)}, n_iter=1)
            steps = SimpleImputer(), FunctionTransformer(function), KNeighborsClassifier()
            return {"Mapped": make_pipeline(*steps), "Search": search}

        assert run(tmp_path, methods(lambda X: X + 1, 2))[1] == 0
        np.random.rand()
        assert run(tmp_path, methods(lambda X: X + 1, 2))[1] == 2
        assert run(tmp_path, methods(lambda X: X * X, 3))[1] == 0


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"estimator": KNN, "n_neighbours": 3}, "Did you mean 'n_neighbors'"),
        ({"estimator": KNN, "tune": True}, "Give a grid"),
        ({"estimator": KNN, "meka": "BR"}, "only one of"),
        ({"estimator": "sklearn.multioutput.ClassifierChain", "x__y": 1}, "cannot be made"),
        ({"meka": "BR", "k": 3}, "Put options in the meka command"),
        ({"grid": {"p": 2}}, "a list of values"),
        ({"grid": {"p": []}}, "a list of values"),
        ({"grid": {"q": [1]}}, "no setting 'q'"),
        ({"grid": {"p": [1, -1]}}, "p must be"),
        ({"grid": {"p": [1]}, "p": 2}, "in the grid too"),
        ({"grid": {"p": [1]}, "tune_for": "auc"}, "tune_for names 'auc'"),
        ({"grid": {"p": [1]}, "inner_cv": 999}, "too few"),
        ({"gird": {"p": [1]}}, "Did you mean 'grid'"),
        ({"meka": "BCC", "grid": {"meka": ["BR"]}}, "in the grid too"),
        ({"estimator": Loose, "depth": 1}, "would lose 'depth'"),
        ({"estimator": Renaming}, "has no attribute 'k'"),
        (
            {"estimator": "sklearn.pipeline.Pipeline", "steps": []},
            "cannot be made|is no classifier",
        ),
        ({"tune_for": "accuracy"}, "for a grid"),
        ({"tune": "yes"}, "tune is 'yes'. Give true or false"),
    ],
    ids=range(19),
)
def test_a_method_is_checked_first(table, message, tmp_path):
    with pytest.raises(PywekaError, match=rf"\[methods.PS\].*{message}"):
        run(tmp_path / "out", {"PS": table})
    assert not (tmp_path / "out").exists()
