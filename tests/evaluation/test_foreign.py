"""Estimators from elsewhere, in evaluate_fold and on the command line."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from helpers import cli, halves, real
from samples import messages
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier, VotingClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LinearRegression, LogisticRegression, RidgeClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.multiclass import OneVsRestClassifier
from sklearn.multioutput import ClassifierChain, MultiOutputClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from pyweka_ps import Dataset, PrunedSets, PywekaError, PywekaWarning
from pyweka_ps.evaluation import evaluate_fold
from pyweka_ps.study import _cells, run_study


class Spy:
    """With none of scikit-learn's bases."""

    def fit(self, X, Y):
        self.X, self.n_labels = X, Y.shape[1]

    def predict(self, X):
        self.asked = X
        return sparse.lil_matrix((len(X), self.n_labels))


def of_each_label(scores):
    return np.column_stack([each[:, 1] for each in scores])


@pytest.mark.parametrize(
    ("estimator", "scores"),
    [
        (RandomForestClassifier(9, random_state=0), lambda e, X: of_each_label(e.predict_proba(X))),
        (MultiOutputClassifier(GaussianNB()), lambda e, X: of_each_label(e.predict_proba(X))),
        (ClassifierChain(LogisticRegression()), lambda e, X: e.predict_proba(X)),
        (OneVsRestClassifier(LinearSVC()), lambda e, X: e.decision_function(X)),
        (make_pipeline(StandardScaler(), RidgeClassifier()), lambda e, X: e.decision_function(X)),
        (MultiOutputClassifier(LinearSVC()), lambda e, X: e.predict(X)),
        (
            GridSearchCV(KNeighborsClassifier(), {"n_neighbors": [3, 7]}, cv=2),
            lambda e, X: of_each_label(e.predict_proba(X)),
        ),
    ],
    ids=range(7),
)
def test_the_answers_are_the_estimators_own(estimator, scores, sample):
    train, test = halves(sample)
    fold = evaluate_fold(estimator, train, test)
    assert not hasattr(estimator, "n_features_in_")
    estimator.fit(np.asarray(train.X), np.asarray(train.Y))
    np.testing.assert_array_equal(fold.predicted, estimator.predict(np.asarray(test.X)))
    np.testing.assert_allclose(fold.scores, scores(estimator, np.asarray(test.X)), atol=1e-4)
    assert type(fold.model) is type(estimator)
    assert ("log_loss" in fold.metrics) == (fold.scores.min() >= 0)


@pytest.mark.parametrize(
    "alone", [LinearSVC(), VotingClassifier([("a", GaussianNB())], voting="soft")]
)
def test_a_single_label_classifier_learns_each_label(alone, sample):
    wrapped = OneVsRestClassifier(alone)
    first, second = (evaluate_fold(each, *halves(sample)) for each in (alone, wrapped))
    assert first.metrics == second.metrics


class OwnOfOneLabel(ClassifierMixin, BaseEstimator):
    def fit(self, X, y):
        self.inner_ = GaussianNB().fit(X, y)
        self.classes_ = self.inner_.classes_
        return self

    def predict(self, X):
        return self.inner_.predict(X)


class OwnOfManyLabels(OwnOfOneLabel):
    def fit(self, X, Y):
        self.inner_ = KNeighborsClassifier().fit(X, Y)
        return self


class WithABug(OwnOfOneLabel):
    def fit(self, X, Y):
        if Y.ndim > 1:
            raise ValueError("operands could not be broadcast together")
        return super().fit(X, Y)


class WithASingleLabelPart(OwnOfOneLabel):
    def fit(self, X, Y):
        self.n_labels_ = Y.shape[1]
        return super().fit(X, Y)


@pytest.mark.parametrize(
    ("estimator", "message"),
    [
        (make_pipeline(SelectKBest(k="all"), PrunedSets()), "should be a 1d array.*one label"),
        (make_pipeline(SelectKBest(k="all"), KNeighborsClassifier()), "should be a 1d array"),
        (WithABug(), "WithABug stopped with ValueError: operands could not"),
        (WithASingleLabelPart(), "should be a 1d array"),
    ],
    ids=range(4),
)
def test_a_failure_is_not_tried_again_label_by_label(estimator, message, sample):
    with pytest.raises(PywekaError, match=message):
        evaluate_fold(estimator, sample, sample)


def test_the_results_say_what_was_copied_for_each_label(tmp_path):
    methods = {
        "own": OwnOfOneLabel(),
        "selected": make_pipeline(SelectKBest(k=5), GaussianNB()),
        "many": OwnOfManyLabels(),
    }
    rows = run_study({"split": 0.5, "datasets": {"sample": {}}, "methods": methods}, tmp_path).rows
    assert [row["wrapper"] for row in rows] == [
        "MultiOutputClassifier",
        "OneVsRestClassifier",
        None,
    ]
    assert (tmp_path / "report.md").read_text("utf-8").count("a copy for each label") == 2
    said = cli("evaluate", "sample", "--split", 0.5, "--estimator", "sklearn.svm.LinearSVC").stdout
    assert "OneVsRestClassifier trained a copy for each label" in said


def test_stored_folds_that_may_have_been_swapped_run_again(tmp_path, monkeypatch):
    methods = {
        "ours": make_pipeline(StandardScaler(), PrunedSets()),
        "own": OwnOfManyLabels(),
        "plain": make_pipeline(StandardScaler(), KNeighborsClassifier()),
    }
    study = {"split": 0.5, "datasets": {"sample": {}}, "methods": methods}
    with monkeypatch.context() as earlier:
        earlier.setattr(_cells, "correction_marks", lambda *_: {})
        before = run_study(study, tmp_path).rows
    pairs = zip(before, run_study(study, tmp_path).rows, strict=True)
    assert [old["predictions"] == new["predictions"] for old, new in pairs] == [False, False, True]


def test_constant_labels_keep_their_value(sample):
    data = Dataset("d", sample.X, np.c_[np.zeros(400), np.ones(400), sample.Y[:, 0]])
    scores = evaluate_fold(DecisionTreeClassifier(), *halves(data)).scores
    assert (scores[:, 0].max(), scores[:, 1].min(), len(set(scores[:, 2]))) == (0, 1, 2)


@pytest.mark.filterwarnings("ignore:Label")
@pytest.mark.parametrize(
    "estimator", [LinearSVC(), OneVsRestClassifier(LinearSVC()), ClassifierChain(LinearSVC())]
)
def test_a_label_that_never_varied_is_beyond_every_margin(estimator, sample):
    data = Dataset("d", sample.X, np.c_[np.zeros(400), np.ones(400), sample.Y])
    scores = evaluate_fold(estimator, *halves(data)).scores
    assert scores[:, 0].max() < scores[:, 2:].min() < scores[:, 2:].max() < scores[:, 1].min()


@pytest.mark.parametrize("estimator", [KNeighborsClassifier(), LinearSVC()])
def test_one_label(estimator, sample):
    fold = evaluate_fold(estimator, *halves(Dataset("d", sample.X, sample.Y[:, :1])))
    assert fold.scores.shape == (200, 1) and fold.metrics["auc_macro"] > 0.9


def test_categories_arrive_as_indicators_and_by_name():
    def data(colours, known):
        X = pd.DataFrame({"colour": pd.Categorical(colours, known), "size": 2.5})
        return Dataset("d", X, np.eye(3)[:, :2])

    train = data(["red", "blue", "green"], ["red", "green", "blue"])
    spy = evaluate_fold(Spy(), train, data(["blue", None, "red"], ["blue", "red"])).model
    assert spy.X.tolist() == [[2.5, 1, 0, 0], [2.5, 0, 0, 1], [2.5, 0, 1, 0]]
    assert spy.asked.tolist() == [[2.5, 0, 0, 1], [2.5, 0, 0, 0], [2.5, 1, 0, 0]]


@pytest.mark.parametrize(
    ("columns", "estimator"),
    [
        (["text", "folder", "sender"], LinearSVC(C=10)),
        (["text", "size", "sent"], RandomForestClassifier(30, random_state=0)),
        (["text"], make_pipeline(make_union(TfidfVectorizer(analyzer="char")), LinearSVC())),
        (
            ["size", "text"],
            make_pipeline(make_column_transformer((TfidfVectorizer(), "text")), LinearSVC()),
        ),
    ],
    ids=["encoded", "with gaps", "raw", "frame"],
)
def test_text_is_learned_from(columns, estimator):
    X, Y = messages(300)
    data = Dataset("d", X.fillna({"text": ""})[columns], Y.iloc[:, :3])
    assert evaluate_fold(estimator, *halves(data)).metrics["auc_macro"] > 0.93


def test_words_are_counted_in_the_training_rows_alone():
    train = Dataset("d", ["red fox runs far away", "blue fox sits very still"], np.eye(2))
    spy = evaluate_fold(Spy(), train, Dataset("d", ["green owl"], [[1, 0]])).model
    assert spy.asked.shape[1] == spy.X.shape[1] and not spy.asked.any()


def test_a_search_over_our_method_gets_the_rows_as_they_are():
    parts = halves(real("flags"))
    search = GridSearchCV(PrunedSets(learner="J48"), {"p": [2]}, cv=2)
    alone = PrunedSets(2, learner="J48")
    assert evaluate_fold(search, *parts).metrics == evaluate_fold(alone, *parts).metrics


def test_row_weights_are_passed_on_or_missed_aloud(sample):
    weighted = replace(sample, weights=np.where(sample.Y[:, 0], 1e-9, 1))
    stump = make_pipeline(StandardScaler(), DecisionTreeClassifier(max_depth=1))
    assert evaluate_fold(stump, weighted, sample).scores[:, 0].max() < 1e-6
    with pytest.warns(PywekaWarning, match="KNeighborsClassifier takes no row weights"):
        evaluate_fold(KNeighborsClassifier(), weighted, sample)


@pytest.mark.parametrize(
    ("estimator", "message"),
    [
        (LinearRegression(), "gives more than 0 and 1"),
        (RandomForestClassifier, r"Give RandomForestClassifier\(\)"),
        (StandardScaler(), "is no classifier"),
        (KNeighborsClassifier(-1), "KNeighborsClassifier stopped with InvalidParameterError"),
        (make_pipeline(TfidfVectorizer(), LinearSVC()), "takes one column of text"),
        (GridSearchCV(LinearSVC(), {"C": [1]}), "Wrap what it searches in OneVsRestClassifier"),
    ],
    ids=range(6),
)
def test_what_cannot_work_is_named(estimator, message, sample):
    with pytest.raises(PywekaError, match=message):
        evaluate_fold(estimator, sample, sample)


def test_the_command_runs_it_on_the_same_folds(sample, tmp_path):
    forest = "--estimator", "sklearn.ensemble.RandomForestClassifier"
    parameters = "--param", "n_estimators=7", "--param", "criterion=entropy"
    printed = cli("evaluate", "sample", "--split", 0.5, "--json", *forest, *parameters).stdout
    same = RandomForestClassifier(7, criterion="entropy", random_state=0)
    assert json.loads(printed)["metrics"] == evaluate_fold(same, *halves(sample)).metrics
    review = tmp_path / "review.csv"
    cli("evaluate", "sample", "--cv", 2, "--estimator", "sklearn.svm.LinearSVC", "--review", review)
    assert pd.read_csv(review)["doubt"].between(0.1, 1).all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--estimator sklearn.svm.LinearSvc", "Did you mean 'LinearSV"),
        ("--estimator nowhere.Thing", "cannot be imported"),
        ("--estimator sklearn.svm.SVC --param gama=1", "Did you mean 'gamma'"),
        ("--estimator sklearn.svm.SVC --param C", "NAME=VALUE"),
        ("--estimator sklearn.svm.SVC -p 2", "-p is for our own methods"),
        ("--estimator sklearn.svm.SVC --meka BR", "only one"),
        ("--param C=1", "needs an --estimator"),
    ],
)
def test_the_command_refuses(options, message):
    assert message in cli("evaluate", "sample", *options.split(), ok=False).stderr
