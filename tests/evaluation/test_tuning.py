import json

import numpy as np
import pytest
from helpers import cli, halves

from pyweka_ps import (
    EnsemblePrunedSets,
    LabelClustering,
    LabelPowerset,
    LabelRanking,
    PrunedSets,
    PywekaError,
    RAkEL,
    TunedCV,
)
from pyweka_ps.evaluation import accuracy, cross_validation
from pyweka_ps.evaluation._tuning import candidates, two_stage_threshold


@pytest.fixture
def small(sample):
    return halves(sample, 240)[0]


def test_the_grids_are_the_papers():
    grid = candidates(PrunedSets(), 6, None)
    assert [each["p"] for each in grid] == [p for p in (5, 4, 3, 2, 1) for _ in range(6)]
    assert {(each["strategy"], each["b"]) for each in grid} == {
        (s, b) for s in "AB" for b in (1, 2, 3)
    }
    assert [each["k"] for each in candidates(RAkEL(), 14, None)] == list(range(2, 15))
    assert [each["k"] for each in candidates(RAkEL(), 15, 9)] == [2, 4, 6, 8]
    assert {each["min_size"] for each in candidates(LabelClustering(), 6, None)} == {2, 3, 4}


def test_trials_equal_separate_fits_with_fewer_models(small):
    search = TunedCV(PrunedSets()).fit(small)
    for trial in search.trials_:
        folds = [
            accuracy(small.Y[b], PrunedSets(**trial.params).fit(small.take(a)).predict(small.X[b]))
            for a, b in cross_validation(len(small.Y), 5)
        ]
        assert trial.accuracy == np.mean(folds)
    assert search.best_params_ == max(search.trials_, key=lambda trial: trial.accuracy).params
    assert search.n_fits_ < 150
    direct = PrunedSets(**search.best_params_).fit(small)
    np.testing.assert_array_equal(search.predict(small.X), direct.predict(small.X))


def test_eps_takes_the_parameters_of_a_single_ps(small):
    ps, eps = (TunedCV(method()).fit(small) for method in (PrunedSets, EnsemblePrunedSets))
    assert eps.best_params_ == ps.best_params_ | {"threshold": eps.best_estimator_.threshold_}
    assert eps.n_fits_ == ps.n_fits_ + 5


@pytest.mark.parametrize(
    ("method", "fits"), [(RAkEL, 5 * 5), (LabelRanking, 5), (LabelPowerset, 0)]
)
def test_thresholds_need_no_more_training(method, fits, small):
    assert TunedCV(method()).fit(small).n_fits_ == fits


def test_the_threshold_has_two_stages():
    scores, Y = np.array([[0.335, 0.325, 0.25]]), np.array([[True, False, False]])
    assert two_stage_threshold(scores, Y, keep_top=False) == 0.33


def test_the_time_budget_leaves_out_all_dearer_values(small):
    search = TunedCV(PrunedSets(), time_budget=0).fit(small)
    assert search.best_params_ == {"p": 5, "strategy": "A", "b": 1}
    assert all("time budget" in trial.left_out for trial in search.trials_[1:])
    assert search.n_fits_ <= 6


def test_a_p_that_prunes_everything_is_skipped(sample):
    search = TunedCV(PrunedSets()).fit(sample.take(slice(20)))
    assert "p=5 prunes every label set" in search.trials_[0].left_out
    assert search.best_params_["p"] < 5


@pytest.mark.parametrize("method", [EnsemblePrunedSets, LabelRanking, RAkEL])
def test_a_count_of_labels_is_kept(method, small):
    search = TunedCV(method(threshold="top-3"), cv=2).fit(small)
    assert "threshold" not in search.best_params_
    assert set(search.predict(small.X).sum(axis=1)) == {3}


def test_the_command_keeps_a_count_of_labels_too(tmp_path):
    options = "--method", "rm", "--tune", "--threshold", "top-3", "-o", tmp_path / "m"
    result = cli("train", "sample", *options)
    assert "Threshold: top-3" in result.stdout
    assert "Warning" not in result.stderr


@pytest.mark.filterwarnings("ignore:Left out")
def test_eps_passes_over_a_p_that_only_a_single_ps_can_use():
    Y = np.eye(2)[np.arange(60) % 2]
    assert TunedCV(PrunedSets(), cv=2).fit(Y, Y).best_params_["p"] == 5
    assert TunedCV(EnsemblePrunedSets(max_samples=0.17), cv=2).fit(Y, Y).best_params_["p"] < 5


def test_too_few_rows(sample):
    with pytest.raises(PywekaError, match="needs 5 folds, but there are 4"):
        TunedCV(PrunedSets()).fit(sample.take(slice(4)))
    with pytest.raises(PywekaError, match="No candidate works"):
        TunedCV(PrunedSets()).fit(sample.X[:6], np.eye(6))


@pytest.mark.parametrize("method", ["ps", "eps", "rm", "rakel", "algl"])
@pytest.mark.slow
def test_tuning_is_blind_to_the_test_rows(method, small, tmp_path):
    def evaluate(flipped):
        Y = np.array(small.Y)
        Y[flipped] = 1 - Y[flipped]
        header = ",".join(small.label_names + small.feature_names)
        np.savetxt(tmp_path / "d.csv", np.c_[Y, small.X], "%g", ",", header=header, comments="")
        options = "--labels", 6, "--method", method, "--cv", 2, "--tune", "--json"
        fold = json.loads(cli("evaluate", tmp_path / "d.csv", *options).stdout)["per_fold"][0]
        tried = [trial["accuracy"] for trial in fold["tuning"]["trials"]]
        return (fold["tuning"]["chosen"], tried), fold["metrics"]["accuracy"]

    test_rows = cross_validation(len(small.Y), 2)[0][1]
    (honest, honest_accuracy), (flipped, flipped_accuracy) = evaluate([]), evaluate(test_rows)
    assert honest == flipped
    assert honest_accuracy > flipped_accuracy + 0.3
