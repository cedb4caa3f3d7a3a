from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from helpers import METHODS, halves, real
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import get_scorer, make_scorer
from sklearn.model_selection import (
    GridSearchCV,
    cross_val_predict,
    cross_validate,
    train_test_split,
)
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from pyweka_ps import (
    BinaryRelevance,
    CalibratedPrunedSets,
    Dataset,
    EnsembleClassifierChains,
    EnsemblePrunedSets,
    LabelClustering,
    LabelPowerset,
    LabelRanking,
    PrunedSets,
    PywekaError,
    PywekaWarning,
    RAkEL,
    TunedCV,
    load_model,
)
from pyweka_ps.evaluation import accuracy, evaluate_fold
from pyweka_ps.methods import make_method


def expected_failures(estimator):
    failures = {}
    if not isinstance(estimator, CalibratedPrunedSets):
        failures["classifiers_multilabel_output_format_predict_proba"] = "Votes may be 0 or 1."
    if isinstance(estimator, PrunedSets | LabelClustering | TunedCV | CalibratedPrunedSets):
        for form in ("dense", "sparse"):
            failures[f"sample_weight_equivalence_on_{form}_data"] = "Pruning and folds count rows."
    if isinstance(estimator, EnsemblePrunedSets | LabelRanking):
        failures["classifier_multioutput"] = "Scores sum to 1, so 0.5 is not their threshold."
    if isinstance(estimator, EnsembleClassifierChains):
        for form in ("dense", "sparse"):
            failures[f"sample_weight_equivalence_on_{form}_data"] = "Samples count rows."
        for check in ("classifier_multioutput", "classifiers_train"):
            failures[check] = "Its threshold is learned, so it is not 0.5."
    if isinstance(estimator, LabelRanking):
        failures["classifiers_train"] = (
            "RM always predicts its top label, so a lone one is always on."
        )
    return {f"check_{name}": reason for name, reason in failures.items()}


@pytest.mark.filterwarnings("ignore::pyweka_ps.PywekaWarning")
@parametrize_with_checks(
    [*(make_method(name, {}) for name in METHODS), TunedCV(RAkEL(n_estimators=2), cv=2, max_k=3)],
    expected_failed_checks=expected_failures,
)
def test_estimator_checks(estimator, check, monkeypatch):
    # These check conventions, and fit CPS over a hundred times. A few trees will do for that.
    monkeypatch.setattr("pyweka_ps.cps._boosting._ROUNDS", 3)
    monkeypatch.setattr("pyweka_ps.cps._forest._MOST_ROUNDS", 2)
    check(estimator)


@pytest.mark.parametrize("labels", [np.asarray, sparse.csr_matrix, np.ndarray.tolist, pd.DataFrame])
@pytest.mark.parametrize("rows", [np.asarray, sparse.coo_matrix, np.ndarray.tolist, pd.DataFrame])
def test_a_dataset_of_ones_own_arrays(rows, labels, sample):
    data = Dataset("own", rows(np.asarray(sample.X)), labels(np.asarray(sample.Y)))
    names = {"label_names": [f"label{number}" for number in range(6)]}
    assert data.statistics() == sample.statistics() | names
    assert data.feature_names == sample.feature_names
    ours, usual = (evaluate_fold(PrunedSets(), *halves(each, 99)) for each in (data, sample))
    assert ours.metrics == usual.metrics


def test_a_pipeline_after_tfidf():
    texts = [
        "budget meeting today",
        "dinner with family",
        "family budget plan",
        "meeting notes",
    ] * 5
    Y = np.array([[1, 0], [0, 1], [1, 1], [1, 0]] * 5)
    pipeline = make_pipeline(TfidfVectorizer(), EnsemblePrunedSets()).fit(texts, Y)
    assert pipeline.predict(["family dinner", "meeting"]).tolist() == [[0, 1], [1, 0]]


@pytest.mark.slow
def test_searches_in_other_processes_keep_nominal_features():
    data, scoring = real("flags"), make_scorer(accuracy)
    here, there = (
        cross_validate(
            PrunedSets(), data.X, data.Y, scoring=scoring, n_jobs=n, return_estimator=True
        )
        for n in (1, 2)
    )
    assert here["test_score"].tolist() == there["test_score"].tolist()
    assert "landmass=2" in str(there["estimator"][0].members_[0].classifier)
    assert there["estimator"][0].label_names_ == data.label_names
    search = GridSearchCV(PrunedSets(), {"p": [1, 3]}, scoring=scoring, n_jobs=2).fit(
        data.X, data.Y
    )
    assert search.cv_results_["mean_test_score"][0] == pytest.approx(here["test_score"].mean())
    assert cross_val_predict(PrunedSets(), data.X, data.Y, method="predict_proba").shape == (194, 7)


@pytest.mark.parametrize("name", ["flags", "medical"])
def test_train_test_split_keeps_the_columns(name):
    assert train_test_split(real(name).X)[0].header == real(name).X.header


def test_every_container_gives_the_same_model(sample):
    X, Y = np.asarray(sample.X), np.asarray(sample.Y)
    expected = PrunedSets().fit(X, Y).predict(X)
    sparse_frame = pd.DataFrame(X).astype(pd.SparseDtype(float, 0))
    for form in (
        X.tolist(),
        sparse.coo_array(X),
        sparse.csc_matrix(X),
        pd.DataFrame(X),
        sparse_frame,
    ):
        np.testing.assert_array_equal(PrunedSets().fit(form, Y).predict(form), expected)
    for form in (Y.tolist(), Y == 1, sparse.csr_matrix(Y), pd.DataFrame(Y)):
        np.testing.assert_array_equal(PrunedSets().fit(X, form).predict(X), expected)


@pytest.fixture
def frame():
    colour = pd.Categorical(["red", "green", "blue"] * 4)
    X = pd.DataFrame({"colour": colour, "size": [1.0, None] * 6})
    return X, pd.DataFrame({"go": colour == "green", "stop": colour == "red"})


def test_categoricals_are_nominal_and_matched_by_name(frame):
    X, Y = frame
    model = BinaryRelevance().fit(X, Y)
    assert model.label_names_ == ["go", "stop"]
    other = pd.DataFrame({"id": [7, 8], "size": [1, 1], "colour": ["red", "green"]})
    assert model.predict(other).tolist() == [[0, 1], [1, 0]]
    with pytest.warns(PywekaWarning, match="'colour' holds 'pink'"):
        model.predict(other.assign(colour="pink"))
    with pytest.raises(PywekaError, match=r"trained with 'colour'.*Did you mean 'color'"):
        model.predict(other.rename(columns={"colour": "color"}))
    with pytest.raises(PywekaError, match="7 is not the index"):
        model.predict([[7, 1]])


def test_scores_of_two_named_labels(frame):
    X, Y = frame
    model = BinaryRelevance().fit(X, Y)
    assert model.score(X, Y[["stop", "go"]]) == get_scorer("roc_auc")(model, X, Y) == 1
    assert accuracy(Y.astype("Int64"), model.predict(X)) == 1


def test_numbers_as_categories_and_durations():
    X = pd.DataFrame({"n": pd.Categorical([1, 2] * 4), "t": pd.to_timedelta([1, 1, 9, 9] * 2, "s")})
    Y = np.c_[X["n"] == 1, X["t"].dt.seconds > 5]
    model = BinaryRelevance().fit(X, Y)
    assert model.score(X.astype({"n": float, "t": "timedelta64[ms]"}), Y) == 1
    assert model.score(X.astype({"n": float}).astype({"n": "category"}), Y) == 1
    with pytest.warns(PywekaWarning, match="indices"):
        model.predict([[1, 0]])


def test_a_learner_that_takes_text(frame, tmp_path):
    X, Y = frame
    X = X.assign(colour=[f"a {colour} light" + " that shines" * 30 for colour in X["colour"]])
    learner = "FilteredClassifier -F StringToWordVector -W SMO"
    PrunedSets(learner=learner).fit(X, Y).save(tmp_path / "m")
    other = pd.DataFrame({"colour": ["so red", "very green"], "size": 1})
    assert load_model(tmp_path / "m").predict(other).tolist() == [[0, 1], [1, 0]]


def test_a_learner_that_takes_dates(tmp_path):
    X = pd.DataFrame({"when": pd.date_range("2024-01-01", periods=12)})
    Y = np.c_[np.arange(12) < 6, np.arange(12) >= 6]
    PrunedSets(learner="REPTree -P").fit(X, Y).save(tmp_path / "m")
    assert load_model(tmp_path / "m").score(X, Y) == 1


def test_weights_reach_weka():
    X, Y = np.zeros((4, 1)), [[1, 0], [1, 0], [0, 1], [0, 1]]
    for weights, expected in (
        ([5, 5, 1, 1], [1, 0]),
        ([1, 1, 5, 5], [0, 1]),
        ([0, 0, 1, 1], [0, 1]),
    ):
        assert LabelPowerset().fit(X, Y, sample_weight=weights).predict(X[:1]).tolist() == [
            expected
        ]
    with pytest.raises(PywekaError, match="'OneR' cannot use row weights"):
        LabelPowerset(learner="OneR").fit(X, Y, sample_weight=[1, 2, 3, 4])


@pytest.mark.parametrize(
    ("X", "Y", "message"),
    [
        ([[1], [2]], [[0, 2], [1, 0]], r"Y\[0, 1\] is '2'"),
        ([[1], [2]], [[0, 1]], "X has 2 rows and Y has 1"),
        ([[1], [2]], [[3, 4], [3]], "tag names as strings"),
        ([[1], [np.inf]], [[0], [1]], "'x0' holds infinity"),
    ],
)
def test_bad_arrays(X, Y, message):
    with pytest.raises(ValueError, match=message):
        PrunedSets().fit(X, Y)


@pytest.mark.parametrize("learner", ["SMO", "SMO -M", "NaiveBayes"])
def test_use_from_threads(sample, learner):
    shared = PrunedSets(p=9, learner=learner).fit(sample)

    def work(number):
        model = shared if number % 2 else PrunedSets(p=9, learner=learner).fit(sample)
        return model.predict(sample.X).tolist()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(8))) == [work(1)] * 8
