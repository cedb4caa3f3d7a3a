"""Label cells that are not known: learning from the others, and measuring by them."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from helpers import INPUTS, cli, halves, real
from samples import messages
from sklearn.metrics import (
    average_precision_score,
    f1_score,
    hamming_loss,
    log_loss,
    precision_score,
    recall_score,
    roc_auc_score,
)

from pyweka_ps import (
    BinaryRelevance,
    CalibratedPrunedSets,
    PrunedSets,
    PywekaError,
    PywekaWarning,
    load_csv,
)
from pyweka_ps.cps._label_sets import label_sets
from pyweka_ps.evaluation import accuracy, measures

LOSES_A = INPUTS / "models" / "unknown-where-a-is-on.csv"


def hidden(Y, share=0.3):
    """The first label of each row stays known."""
    is_hidden = np.random.RandomState(0).rand(*Y.shape) < share
    is_hidden[:, 0] &= ~is_hidden.all(axis=1)
    return np.where(is_hidden, np.nan, Y)


@pytest.mark.parametrize("name", ["music", "medical"])
def test_cps_learns_as_much_from_most_cells_as_from_most_rows(name):
    train, test = halves(real(name))
    of_cells = CalibratedPrunedSets().fit(replace(train, Y=hidden(train.Y)))
    of_rows = CalibratedPrunedSets().fit(train.take(slice(round(0.7 * len(train.Y)))))
    found, wanted = (accuracy(test.Y, each.predict(test.X)) for each in (of_cells, of_rows))
    assert found > wanted - 0.03
    assert of_cells.confidence(test.X).mean() == pytest.approx(found, abs=0.06)
    assert of_cells.predict_proba(test.X).mean() == pytest.approx(test.Y.mean(), rel=0.1)


def test_cps_needs_no_row_to_be_whole():
    (X, Y), (X_test, Y_test) = messages(400), messages(seed=1)
    one_known = Y.where(np.arange(400)[:, np.newaxis] % 5 == np.arange(5))
    assert (CalibratedPrunedSets().fit(X, one_known).predict(X_test) == Y_test).mean().min() > 0.85


def test_the_sets_of_partly_known_rows_are_estimated_from_the_others():
    sets = np.array([[1, 1, 0, 0], [0, 0, 1, 0], [0, 1, 0, 1]], dtype=bool)
    Y = sets[np.arange(600) % 6 // 2]
    known = ~np.isnan(hidden(Y))
    found = label_sets(Y & known, known, np.arange(600))
    counts = np.asarray(found.memberships.sum(axis=0)).ravel()
    largest = np.argsort(-counts)[:3]
    assert sorted(found.sets[largest].tolist()) == sorted(sets.tolist())
    np.testing.assert_allclose(counts[largest], 200, atol=15)


def test_bm_learns_each_label_from_its_known_cells(sample):
    Y = hidden(sample.Y)
    together = BinaryRelevance().fit(sample.X, Y).predict(sample.X)
    for label, cells in enumerate(Y.T):
        rows = ~np.isnan(cells)
        alone = BinaryRelevance().fit(sample.X[rows], Y[rows][:, [label]])
        np.testing.assert_array_equal(alone.predict(sample.X)[:, 0], together[:, label])


def test_a_learned_threshold_takes_no_unknown_cell_for_off(sample):
    model = BinaryRelevance("cardinality", learner="Logistic").fit(sample.X, hidden(sample.Y, 0.5))
    assert model.predict(sample.X).mean() == pytest.approx(sample.Y.mean(), rel=0.15)


@pytest.mark.parametrize("method", [BinaryRelevance, CalibratedPrunedSets])
def test_a_label_with_no_known_cell_is_never_on(method, sample):
    Y = np.c_[sample.Y[:60], np.full(60, np.nan)]
    with pytest.warns(PywekaWarning, match="whether it has 'label6'"):
        assert not method().fit(sample.X[:60], Y).predict(sample.X)[:, -1].any()


def test_a_method_of_whole_sets_says_what_it_loses():
    X, Y = np.arange(5.0)[:, np.newaxis], [[1, 0], [1, 0], [0, 1], [0, 1], [1, np.nan]]
    with pytest.warns(PywekaWarning, match=r"1 of 5 rows.* loses 20% of the positives.*cps"):
        PrunedSets().fit(X, Y)


def test_it_refuses_to_lose_a_label():
    data = load_csv(LOSES_A, 3)
    with pytest.raises(PywekaError, match=r"no example is left of 'a'.*cps"):
        PrunedSets().fit(data)
    assert "left of 'a'" in cli("evaluate", LOSES_A, "--labels", 3, "-p", 1, ok=False).stderr
    assert (CalibratedPrunedSets().fit(data).predict(data.X)[:, 0] == data.Y[:, 0]).mean() > 0.9


def test_measures_are_of_the_known_cells():
    random = np.random.RandomState(1)
    Y, scores = hidden(random.rand(50, 5) < 0.4), random.rand(50, 5).round(1).clip(0.1, 0.9)
    known, predicted = ~np.isnan(Y), scores > 0.5
    with pytest.warns(PywekaWarning, match=f"the {known.sum()} of 250 label cells"):
        found = measures(Y, predicted, scores)
    by_label = [(Y[k, j], predicted[k, j], scores[k, j]) for j, k in enumerate(known.T)]
    expected = {
        "f1_micro": f1_score(Y[known], predicted[known]),
        "hamming_loss": hamming_loss(Y[known], predicted[known]),
        "auc_micro": roc_auc_score(Y[known], scores[known]),
        "log_loss": log_loss(Y[known], scores[known]),
        "f1_macro": np.mean([f1_score(y, p) for y, p, _ in by_label]),
        "auc_macro": np.mean([roc_auc_score(y, s) for y, _, s in by_label]),
    }
    for name, score in (("precision", precision_score), ("recall", recall_score)):
        expected[f"{name}_micro"] = score(Y[known], predicted[known])
        expected[f"{name}_macro"] = np.mean([score(y, p) for y, p, _ in by_label])
    expected["auprc_micro"] = average_precision_score(Y[known], scores[known])
    expected["auprc_macro"] = np.mean([average_precision_score(y, s) for y, _, s in by_label])
    by_row = [
        measures([y[k]], [p[k]], [s[k]])
        for y, p, s, k in zip(Y, predicted, scores, known, strict=True)
    ]
    for name in found.keys() - expected.keys():
        expected[name] = np.mean([each[name] for each in by_row])
    assert found == pytest.approx(expected)


@pytest.mark.parametrize("method", ["bm", "ps"])
def test_evaluate_tests_every_row_and_doubts_no_unknown_cell(method, sample, tmp_path):
    Y = hidden(sample.Y, 0.1)
    frame = pd.concat([pd.DataFrame(Y, columns=sample.label_names), sample.to_frame(False)], axis=1)
    frame.to_csv(tmp_path / "d.csv", index=False)
    args = "evaluate", tmp_path / "d.csv", "--labels", 6, "--method", method, "--cv", 3
    result = cli(*args, "--review", tmp_path / "r.csv")
    n_known = int((~np.isnan(Y)).sum())
    assert f"the {n_known:,} of 2,400 label cells that are known" in result.stdout
    assert result.stderr.count("whole label sets") == (method == "ps")
    facts = json.loads(cli(*args, "--json").stdout)
    assert (facts["test_rows"], facts["known_cells"]) == (400, n_known)
    review = pd.read_csv(tmp_path / "r.csv").dropna(subset="missing")
    assert len(review)
    for row, missing in zip(review["row"], review["missing"], strict=True):
        assert (frame.loc[row - 1, missing.split(";")] == 0).all()


def test_score_counts_the_known_cells():
    model = BinaryRelevance().fit(np.eye(2), np.eye(2))
    assert model.score(np.eye(2), [[1, np.nan], [np.nan, 0]]) == 0.5
