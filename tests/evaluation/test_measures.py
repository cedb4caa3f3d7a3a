from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from helpers import sets
from hypothesis import given, strategies as st
from hypothesis.extra.numpy import arrays
from scipy import stats
from sklearn import metrics

from pyweka_ps import PywekaError, PywekaWarning
from pyweka_ps.bridge._jvm import java_class
from pyweka_ps.evaluation import (
    accuracy,
    cross_validation,
    holdout,
    measures,
    paired_t_test,
    per_label,
    wilcoxon_test,
)


def test_a_worked_example():
    true, predicted = sets("ab", "c", labels="abc"), sets("a", "bc", labels="abc")
    assert measures(true, predicted, [[0.9, 0.1, 0.3], [0.0, 0.8, 0.6]], at=2) == pytest.approx(
        {
            "accuracy": 1 / 2,
            "f1_micro": 4 / 6,
            "hamming_loss": 2 / 6,
            "exact_match": 0,
            "f1_example": 2 / 3,
            "f1_macro": 2 / 3,
            "ranking_loss": 1 / 2,
            "one_error": 1 / 2,
            "average_precision": ((1 + 2 / 3) / 2 + 1 / 2) / 2,
            "auc_micro": 6 / 9,
            "auc_macro": 2 / 3,
            "coverage": (3 + 2) / 2,
            "log_loss": -np.log([0.9, 0.1, 0.7, 1, 0.2, 0.6]).mean(),
            "precision_micro": 2 / 3,
            "precision_macro": 2 / 3,
            "precision_example": (1 + 1 / 2) / 2,
            "recall_micro": 2 / 3,
            "recall_macro": 2 / 3,
            "recall_example": (1 / 2 + 1) / 2,
            "auprc_micro": (1 + 2 / 3 + 3 / 5) / 3,
            "auprc_macro": (1 + 1 / 2 + 1) / 3,
            "precision_at_2": 1 / 2,
            "ndcg_at_2": (1 / (1 + 1 / np.log2(3)) + 1 / np.log2(3)) / 2,
        }
    )


@given(arrays(bool, (6, 4)), arrays(bool, (6, 4)), arrays(int, (6, 4), elements=st.integers(0, 4)))
def test_measures_equal_scikit_learns(true, predicted, scores):
    ours = measures(true, predicted, scores / 4)
    for name in ("one_error", "precision_at_1", "precision_at_3", "precision_at_5"):
        del ours[name]
    for name, pairs in (
        ("micro", [(true.ravel(), scores.ravel())]),
        ("macro", list(zip(true.T, scores.T, strict=True))),
    ):
        areas = [metrics.roc_auc_score(t, s) for t, s in pairs if len(set(t)) == 2]
        assert ours.pop(f"auc_{name}", None) == pytest.approx(np.mean(areas) if areas else None)
        areas = [metrics.average_precision_score(t, s) for t, s in pairs if t.any()]
        assert ours.pop(f"auprc_{name}", None) == pytest.approx(np.mean(areas) if areas else None)
    is_empty = ~(true | predicted).any(axis=1)  # A right empty prediction scores 1 here.
    for average, extra in {"micro": is_empty.all(), "macro": 0, "samples": is_empty.mean()}.items():
        found = metrics.precision_recall_fscore_support(
            true, predicted, average=average, zero_division=0
        )
        for name, value in zip(("precision", "recall"), found, strict=False):
            key = f"{name}_{average.replace('samples', 'example')}"
            assert ours.pop(key) == pytest.approx(value + extra)
    assert ours == pytest.approx(
        {
            "accuracy": metrics.jaccard_score(true, predicted, average="samples", zero_division=1),
            "f1_micro": metrics.f1_score(true, predicted, average="micro", zero_division=1),
            "f1_example": metrics.f1_score(true, predicted, average="samples", zero_division=1),
            "f1_macro": metrics.f1_score(true, predicted, average="macro", zero_division=0),
            "hamming_loss": metrics.hamming_loss(true, predicted),
            "exact_match": metrics.accuracy_score(true, predicted),
            "ranking_loss": metrics.label_ranking_loss(true, scores),
            "average_precision": metrics.label_ranking_average_precision_score(true, scores),
            "coverage": metrics.coverage_error(true, scores),
            "log_loss": metrics.log_loss(true.ravel(), scores.ravel() / 4, labels=[False, True]),
            **{f"ndcg_at_{k}": metrics.ndcg_score(true, scores, k=k) for k in (1, 3, 5)},
        }
    )
    precision, recall, f1, _ = metrics.precision_recall_fscore_support(
        true, predicted, average=None, zero_division=0
    )
    assert per_label(true, predicted)["precision"] == pytest.approx(precision)
    assert per_label(true, predicted)["recall"] == pytest.approx(recall)
    assert per_label(true, predicted)["f1"] == pytest.approx(f1)


@pytest.mark.parametrize("k", [1, 2, 3])
def test_precision_at_k_is_scikit_learns_precision_of_the_top_labels_over_all_orders_of_ties(k):
    random = np.random.default_rng(k)
    true, scores = random.random((30, 4)) < 0.4, random.integers(0, 3, (30, 4))
    places = ((-10 * scores + order).argsort().argsort() for order in permutations(range(4)))
    expected = [metrics.precision_score(true, each < k, average="samples") for each in places]
    found = measures(true, true, scores, at=k)[f"precision_at_{k}"]
    assert found == pytest.approx(np.mean(expected))


def test_unknown_labels_take_no_place_in_a_ranking():
    with pytest.warns(PywekaWarning, match="cells that are known"):
        found = measures([[np.nan, 1, 0]], [[1, 1, 0]], [[0.9, 0.5, 0.1]])
    names = "precision_at_1", "ndcg_at_3", "auprc_micro", "precision_micro"
    assert [found[name] for name in names] == [1] * 4


@pytest.mark.parametrize("at", [0, [1, 2.5], "3"])
def test_k_is_a_count(at):
    with pytest.raises(PywekaError, match="whole numbers from 1"):
        measures([[1, 0]], [[1, 0]], [[1, 0]], at=at)


def test_wilcoxons_test_is_scipys_with_holms_steps():
    gaps = np.array([[1, 2, 3, 4, 5, 6, 7, 8], [1, -2, -3, -4, -5, -6, -7, -8], [1, 2, 3, 4] * 2])
    gaps = np.r_[gaps.astype(float), [[0] * 8]]
    gaps[2, 4:] = np.nan
    leads, p = wilcoxon_test(gaps.T + 0.5, np.full(8, 0.5))
    plain = [stats.wilcoxon(each[~np.isnan(each)]).pvalue for each in gaps[:3]]
    assert leads.tolist() == [36, -34, 10, 0]
    assert p == pytest.approx([4 * plain[0], 3 * plain[1], 2 * plain[2], 1])
    assert wilcoxon_test(gaps[[0, 0]].T, np.zeros(8))[1] == pytest.approx([2 * plain[0]] * 2)


def test_wilcoxons_test_is_exact_with_ties():
    gaps = np.array([0, 1, 1, -1, 2, 3, 3, 4.0])
    exact = stats.permutation_test(
        [gaps], lambda x: np.sign(x) @ stats.rankdata(abs(x)), permutation_type="samples"
    )
    assert wilcoxon_test(np.c_[gaps], np.zeros(8))[1] == pytest.approx([exact.pvalue])


@pytest.mark.parametrize("measure", [accuracy, measures, per_label])
@pytest.mark.parametrize(
    ("true", "predicted", "message"),
    [
        ([[1, 0]], [[0.9, 0.1]], "Y_pred must hold only 0 and 1, but row 0 has 0.9"),
        ([[0, 0], [2, 0]], [[0, 0], [0, 0]], "Y_true must hold only 0 and 1, but row 1 has 2"),
        ([[1, 0]], [[1, np.nan]], "Y_pred .* has nan"),
        ([[1, 0, -1]], [[1, 0, 0]], "Y_true .* has -1"),
        ([["work", "home"]], [[1, 0]], "Use predict_tags"),
        ([[1, 0], [1]], [[1, 0], [1]], "matrices of numbers"),
        (pd.DataFrame({"a": [1], "b": 0}), pd.DataFrame({"c": [0], "a": 1}), "differ in 'b', 'c'"),
    ],
)
def test_nonsense_is_refused(measure, true, predicted, message):
    with pytest.raises(PywekaError, match=message):
        measure(true, predicted)


def test_scores_need_a_rank():
    with pytest.raises(PywekaError, match="scores hold NaN"):
        measures([[1, 0]], [[1, 0]], [[np.nan, 0]])


def test_minus_one_may_stand_for_off():
    assert accuracy([[1, -1, 1]], [[1, -1, -1]]) == 0.5


def test_named_columns_are_matched_by_name(sample):
    true = pd.DataFrame(sample.Y, columns=sample.label_names)
    turned = true.iloc[:, ::-1]
    perfect = measures(sample.Y, sample.Y, sample.Y)
    assert measures(true, turned, turned) == measures(sample.Y, turned, true) == perfect
    assert measures(true.to_numpy(), true, turned) == perfect
    assert measures(true, true.to_numpy(), true.add_suffix("_score")) == perfect
    assert per_label(true, turned)["support"].tolist() == true.sum().tolist()


def test_rows_with_missing_labels_are_not_scored():
    with pytest.warns(PywekaWarning, match="Left out 1 of 2 rows"):
        assert accuracy([[1, 0], [np.nan, np.nan]], [[1, 0], [0, 0]]) == 1


def test_t_tests_equal_scipys_and_wekas():
    first, second = np.random.RandomState(0).rand(2, 10)
    assert paired_t_test(first, second) == pytest.approx(tuple(stats.ttest_rel(first, second)))
    weka = java_class("weka.experiment.PairedStatsCorrected")(0.05, 1 / 9)
    for pair in zip(first.tolist(), second.tolist(), strict=True):
        weka.add(*pair)
    weka.calculateDerived()
    assert paired_t_test(first, second, 1 / 9)[1] == pytest.approx(weka.differencesProbability)


def test_t_test_without_variance():
    assert paired_t_test([1, 2], [1, 2]) == (0, 1)
    assert paired_t_test([2, 3], [1, 2]) == (np.inf, 0)


def test_five_by_two_tests_each_row_five_times():
    splits = cross_validation(11, "5x2")
    assert np.bincount(np.concatenate([test for _, test in splits])).tolist() == [5] * 11
    assert all(sorted([*train, *test]) == list(range(11)) for train, test in splits)


@pytest.mark.parametrize(
    ("split", "setting", "message"),
    [
        (cross_validation, 10, "4 rows are too few for 10 folds"),
        (cross_validation, 1, "2 or more folds"),
        (cross_validation, "five", "such as 10"),
        (holdout, 50, "between 0 and 1"),
        (holdout, 0.01, "empty"),
    ],
)
def test_impossible_splits(split, setting, message):
    with pytest.raises(PywekaError, match=message):
        split(4, setting)
