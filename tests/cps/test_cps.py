"""Calibrated Pruned Sets, as its users meet it."""

import os
import pickle
import re
import signal
import subprocess
import tracemalloc
from contextlib import suppress
from functools import cache

import numpy as np
import pandas as pd
import pytest
from helpers import COMMAND, INPUTS, cli, environment, halves, posix_only, real
from samples import bags, messages
from scipy import sparse
from scipy.optimize import approx_fprime
from scipy.special import expit
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC
from twins import twin_answers

from pyweka_ps import CalibratedPrunedSets, EnsemblePrunedSets, PywekaError, _progress, load_model
from pyweka_ps._settings import OBJECTIVE
from pyweka_ps.bridge import smo_on_gram
from pyweka_ps.cps import _experts, _kernels, _label_sets, _likelihood, _training_set
from pyweka_ps.evaluation import accuracy, measures


def noisy(n_rows, seed=0):
    """Rows, labels, and the probabilities that the labels were drawn with."""
    random = np.random.RandomState(seed)
    X = random.randn(n_rows, 6)
    chances = expit(2 * X[:, :5] - np.arange(5) + X[:, 5:])
    return X, (random.rand(n_rows, 5) < chances).astype(int), chances


@cache
def fitted():
    return pickle.dumps(CalibratedPrunedSets().fit(*noisy(600)[:2]))


@pytest.fixture
def model():
    return pickle.loads(fitted())


def test_probabilities_are_near_the_true_ones(model):
    X, Y, chances = noisy(3000, seed=1)
    assert abs(model.predict_proba(X) - chances).mean() < 0.04
    confidence, predicted = model.confidence(X), model.predict(X)
    for rows in np.array_split(np.argsort(confidence), 3):
        assert confidence[rows].mean() == pytest.approx(
            accuracy(Y[rows], predicted[rows]), abs=0.06
        )


@pytest.mark.slow
def test_each_objective_is_best_at_its_own_measure_with_no_new_fit(model):
    X, Y, _ = noisy(4000, seed=1)
    answers = {o: model.set_params(objective=o).predict(X) for o in OBJECTIVE.words}
    assert len({each.tobytes() for each in answers.values()}) == len(answers)
    table = pd.DataFrame({objective: measures(Y, each) for objective, each in answers.items()}).T
    table["hamming_loss"] *= -1
    for objective in answers:
        assert table[objective][objective] > table[objective].max() - 0.005


def test_an_objective_is_checked_and_saved_when_set_after_fitting(model, tmp_path):
    X = noisy(200, seed=1)[0]
    model.set_params(objective="hamming_loss").save(tmp_path / "m")
    loaded = load_model(tmp_path / "m")
    np.testing.assert_array_equal(loaded.predict(X), model.predict_proba(X) > 0.5)
    with pytest.raises(PywekaError, match="objective must be 'accuracy', "):
        model.set_params(objective="f1").predict(X)
    assert not hasattr(loaded, "threshold_")


def test_all_sets_together_give_the_label_probabilities(model):
    X = noisy(20, seed=1)[0]
    sets, chances = model.predict_sets(X, 100)
    assert sets.shape == (20, 32, 5)
    np.testing.assert_allclose(np.einsum("rs,rsl->rl", chances, sets), model.predict_proba(X))
    np.testing.assert_array_equal(model.set_params(objective="exact_match").predict(X), sets[:, 0])
    with pytest.raises(PywekaError, match="k must be"):
        model.predict_sets(X, 0)


@pytest.mark.parametrize("make", [messages, bags, lambda n: noisy(n)[:2]])
def test_an_answer_depends_on_neither_its_batch_nor_the_threads(make):
    X, Y = make(90)
    one, three = (CalibratedPrunedSets(n_jobs=n).fit(X[:60], Y[:60]) for n in (1, 3))
    for ask in ("predict", "predict_proba", "confidence"):
        whole = getattr(one, ask)(X[60:])
        np.testing.assert_array_equal(getattr(three, ask)(X[60:]), whole)
        for start, end in ((60, 61), (67, 70), (89, 90)):
            np.testing.assert_array_equal(
                getattr(one, ask)(X[start:end]), whole[start - 60 : end - 60]
            )


def test_no_label_set_repeats():
    X = np.random.RandomState(0).randn(160, 4)
    Y = (X @ np.random.RandomState(1).randn(4, 170) > 0.3).astype(int)
    assert len(np.unique(Y[:80], axis=0)) == 80
    model = CalibratedPrunedSets().fit(X[:80], Y[:80])
    assert accuracy(Y[80:], model.predict(X[80:])) > 0.8


@pytest.mark.filterwarnings("ignore:Column 'sender' holds")
@pytest.mark.parametrize("n_rows", [1, 2, 4, 20])
def test_very_few_rows(n_rows):
    X, Y = messages(30)
    model = CalibratedPrunedSets().fit(X[:n_rows], Y[:n_rows])
    chances = model.predict_proba(X)
    assert ((chances > 0) & (chances < 1)).all()
    np.testing.assert_allclose(twin_answers(model.model_, X)[1], chances, atol=1e-9)


ODD_COLUMNS = {
    "constant": lambda x: np.ones(len(x)),
    "missing": lambda x: x * np.nan,
    "huge": lambda x: np.sign(x) * 1.7e308,
    "tiny": lambda x: x * 1e-320,
    "one outlier": lambda x: np.r_[1e300, x[1:]],
    "blank text": lambda x: [""] * len(x),
    "many categories": lambda x: pd.Categorical(np.arange(len(x))),
}


@pytest.mark.parametrize("name", ODD_COLUMNS)
def test_an_odd_column_does_no_harm_and_will_do_alone(name):
    good, odd = np.random.RandomState(0).randn(2, 120)
    X, Y = pd.DataFrame({"good": good, "odd": ODD_COLUMNS[name](odd)}), np.c_[good > 0, good < 1]
    model = CalibratedPrunedSets().fit(X[:60], Y[:60])
    assert accuracy(Y[60:], model.predict(X[60:])) > 0.9
    np.testing.assert_allclose(twin_answers(model.model_, X)[1], model.predict_proba(X), atol=1e-9)
    alone = CalibratedPrunedSets().fit(X[["odd"]][:60], Y[:60]).predict_proba(X[["odd"]][60:])
    np.testing.assert_allclose(alone.mean(axis=0), Y[:60].mean(axis=0), atol=0.15)


def test_every_kind_of_column_is_heard_in_a_mix():
    (X, Y), (X_test, Y_test) = messages(300), messages(300, seed=1)
    for features, labels in ((X, Y), (X_test, Y_test)):
        labels["large"], labels["spam"] = features["size"] > 2, features["folder"] == "spam"
        labels["undated"] = features["sent"].isna()
    predicted = CalibratedPrunedSets().fit(X, Y.astype(int)).predict(X_test)
    assert (predicted == Y_test).mean().min() > 0.96


def test_sparse_and_dense_rows_give_one_model():
    X, Y = bags()
    a, b = (CalibratedPrunedSets().fit(each[:100], Y[:100]) for each in (X, X.toarray()))
    np.testing.assert_array_equal(a.predict_proba(X.toarray()), b.predict_proba(X))
    assert accuracy(Y[100:], a.predict(X[100:])) > 0.75


def test_rules_are_found_among_irrelevant_numbers():
    X = np.random.RandomState(0).randn(800, 25)
    Y = np.c_[(X[:, 0] > 0) & (X[:, 1] > 0), abs(X[:, 2]) > 1]
    assert accuracy(Y[300:], CalibratedPrunedSets().fit(X[:300], Y[:300]).predict(X[300:])) > 0.95


def test_row_weights_shift_the_probabilities():
    X, Y = np.zeros((200, 1)), np.arange(200)[:, np.newaxis] % 2
    model = CalibratedPrunedSets().fit(X, Y, sample_weight=1 + 3 * Y[:, 0])
    assert model.predict_proba(X[:1]).item() == pytest.approx(0.8, abs=0.03)


@pytest.mark.parametrize(
    ("make", "tags"),
    [
        (messages, "trees linear linear trees"),
        (lambda n: (noisy(n)[0], noisy(n)[2] > 0.5), "trees kernel kernel linear linear trees"),
    ],
)
def test_past_the_size_of_kernels_linear_models_learn_from_all_rows(make, tags, monkeypatch):
    monkeypatch.setattr(_training_set, "MOST_VALIDATION_ROWS", 100)
    X, Y = make(500)
    model = CalibratedPrunedSets().fit(X[:400], Y[:400])
    assert [member.tag for member in model.members_] == tags.split()
    assert all(m.points.shape[0] == 100 for m in model.members_ if m.tag == "kernel")
    assert accuracy(Y[400:], model.predict(X[400:])) > 0.8
    np.testing.assert_array_equal(twin_answers(model.model_, X[400:])[0], model.predict(X[400:]))


def test_past_so_many_labels_the_costliest_experts_are_left_out(monkeypatch):
    monkeypatch.setattr(_experts, "_MANY_LABELS", 4)
    monkeypatch.setattr(_kernels, "_MOST_LABEL_SVMS", 4)
    X, _, chances = noisy(400)
    model = CalibratedPrunedSets().fit(X[:300], chances[:300] > 0.5)
    assert [member.tag for member in model.members_] == ["kernel", "kernel", "linear", "trees"]
    assert [head.tag for head in model.members_[0].heads] == ["pairs"]
    assert accuracy(chances[300:] > 0.5, model.predict(X[300:])) > 0.85
    np.testing.assert_array_equal(twin_answers(model.model_, X[300:])[0], model.predict(X[300:]))


def test_too_many_labels_are_refused():
    with pytest.raises(PywekaError, match="at most 10,000 labels, and these rows have 10,001"):
        CalibratedPrunedSets().fit(np.eye(20), sparse.eye(20, 10_001))


@pytest.mark.slow
def test_memory_grows_with_neither_rows_squared_nor_rows_times_sets(monkeypatch):
    monkeypatch.setattr(_training_set, "MOST_VALIDATION_ROWS", 200)
    monkeypatch.setattr(_label_sets, "_MOST_SETS", 50)
    random = np.random.RandomState(0)
    X, Y = random.rand(6000, 2), random.rand(6000, 14) < 0.5
    tracemalloc.start()
    try:
        CalibratedPrunedSets().fit(X, Y).predict(X)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 6000 * len(np.unique(Y, axis=0)) * 8


def test_it_beats_eps_on_real_data():
    train, test = halves(real("medical"))
    cps, eps = (each().fit(train) for each in (CalibratedPrunedSets, EnsemblePrunedSets))
    assert accuracy(test.Y, cps.predict(test.X)) > accuracy(test.Y, eps.predict(test.X)) + 0.03


def test_smo_on_shared_kernel_values_agrees_with_libsvm():
    X, Y, _ = noisy(150)
    gram, rows, weights = rbf_kernel(X), np.arange(20, 150), np.linspace(0.5, 2, 150)
    alphas, biases = smo_on_gram(gram, weights, (rows, Y[rows, 0], 2), 2, 1e-4)
    theirs = SVC(C=2, gamma=1 / 6, tol=1e-5).fit(X[rows], Y[rows, 0], weights[rows])
    ours = gram[:, rows] @ (alphas[:, 0] - alphas[:, 1]) + biases[1, 0]
    np.testing.assert_allclose(ours, theirs.decision_function(X), atol=0.01)


def test_the_likelihoods_gradient_is_its_slope():
    random = np.random.RandomState(0)
    sets = np.array([[1, 0], [1, 1], [0, 1]])
    likelihood = _likelihood.Likelihood(
        *(random.randn(2, 4, 2), random.randn(2, 3, 4), sparse.csr_matrix(sets)),
        Y=np.array([[1, 0], [1, 0], [0, 1], [0, 0]]),
        is_known=np.array([[1, 1], [1, 0], [1, 1], [1, 1]], dtype=bool),
        row_weights=random.rand(4),
        agreeing=(np.array([0, 0, 1]), np.array([0, 1, 1])),
        barred=(np.array([2]), np.array([2])),
    )
    at = _likelihood.Weights(*(random.standard_normal(s) for s in ((2, 2), (2, 2), 2, ())))
    slopes = approx_fprime(at.flat(), lambda flat: likelihood.loss(at.like(flat))[0], 1e-3)
    np.testing.assert_allclose(likelihood.loss(at)[1].flat(), slopes, atol=0.005)


def test_long_work_prints_lines_where_there_is_no_terminal(monkeypatch, capsys):
    X, Y = bags()
    CalibratedPrunedSets().fit(X, Y)
    assert not capsys.readouterr().err
    monkeypatch.setattr(_progress, "_SECONDS_BETWEEN_LINES", 0.01)
    CalibratedPrunedSets().fit(X, Y)
    shown = [*map(int, re.findall(r"^Learning (\d+)% \(\d+ s\)$", capsys.readouterr().err, re.M))]
    assert shown == sorted(shown) and len(set(shown)) > 1


@pytest.mark.slow
@posix_only
def test_a_terminal_shows_a_bar_and_ctrl_c_leaves_no_model(tmp_path):
    ours, theirs = os.openpty()
    X, Y, _ = noisy(5000)
    pd.DataFrame(np.c_[Y, X]).add_prefix("c").to_csv(tmp_path / "d.csv", index=False)
    with subprocess.Popen(
        [*COMMAND, "train", "d.csv", "--labels", "5", "--method", "cps", "-o", "m"],
        stderr=theirs,
        cwd=tmp_path,
        env=environment(TERM="xterm"),
        # Background jobs inherit an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as child:
        os.close(theirs)
        shown = b""
        while b"/100" not in shown:
            shown += os.read(ours, 9999)
        child.send_signal(signal.SIGINT)
        # A terminal that nobody reads fills up, and blocks the program that writes to it.
        with suppress(OSError):
            while more := os.read(ours, 9999):
                shown += more
        assert child.wait(60)
    os.close(ours)
    assert b"Learning" in shown and b"Traceback" not in shown
    assert list(tmp_path.iterdir()) == [tmp_path / "d.csv"]


@pytest.mark.parametrize(
    ("options", "method"),
    [("", "cps"), ("--seed 3 --jobs 1", "cps"), ("-p 2", "eps"), ("--learner J48", "eps")],
)
def test_cps_is_the_default_unless_a_setting_of_eps_is_given(options, method, tmp_path):
    data = INPUTS / "models" / "true-false.csv", "--tags", "tags", *options.split()
    assert cli("evaluate", *data, "--split", 0.5).stdout.startswith(f"{method} on")
    cli("train", *data, "-o", tmp_path / "m")
    assert load_model(tmp_path / "m").short_name.lower() == method


def test_transform_says_that_cps_has_no_one_problem(tmp_path):
    result = cli("transform", "sample", "--method", "cps", "-o", tmp_path / "p.arff", ok=False)
    assert "Use --method ps" in result.stderr


def test_mostly_empty_amounts_keep_their_size():
    random, X = np.random.RandomState(0), np.zeros((400, 25))
    X[np.arange(400), random.randint(0, 25, 400)] = random.uniform(1, 200, 400)
    Y = np.c_[X.sum(axis=1) > 100, X.sum(axis=1) <= 100]
    assert accuracy(Y[300:], CalibratedPrunedSets().fit(X[:300], Y[:300]).predict(X[300:])) > 0.8


def test_weights_too_far_apart_for_floats(sample):
    model = CalibratedPrunedSets().fit(sample.X[:40], sample.Y[:40], [1e300] + [1e-300] * 39)
    assert np.isfinite(model.predict_proba(sample.X)).all()
