"""The same folds, with several seeds."""

import numpy as np
import pytest
from meka_helpers import library
from sklearn.ensemble import RandomForestClassifier
from sklearn.pipeline import make_pipeline

from pyweka_ps import EnsemblePrunedSets, MekaClassifier
from pyweka_ps.evaluation import paired_t_test
from pyweka_ps.study import run_study
from pyweka_ps.study._cells import cells_of
from pyweka_ps.study._spec import read_study


@pytest.fixture
def fixed(sample):
    return {
        "datasets": {"d": {"data": sample.take(slice(200)), "test": sample.take(slice(200, 400))}}
    }


def losses(results):
    return [row["ranking_loss"] for row in results.rows]


@pytest.mark.parametrize(
    "method",
    [
        {"method": "eps", "n_estimators": 3},
        {"method": "eps", "n_estimators": 3, "grid": {"p": [1, 9]}},
        {"method": "rakel", "n_estimators": 2, "tune": True, "max_k": 3},
        {"estimator": "sklearn.ensemble.RandomForestClassifier", "n_estimators": 3},
    ],
    ids=["ours", "grid", "tuned", "forest"],
)
def test_each_repeat_is_the_study_with_the_next_seed(method, fixed, tmp_path):
    study = fixed | {"methods": {"m": method}}
    repeated = run_study(study | {"repeats": 2, "seed": 5}, tmp_path)
    single = [losses(run_study(study | {"seed": s}, tmp_path / str(s)))[0] for s in (5, 6)]
    assert losses(repeated) == single and single[0] != single[1]
    assert [row["fold"] for row in repeated.rows] == [1, 2]


def test_seeds_that_are_set_move_too_and_get_no_t_test(fixed, tmp_path):
    forest = make_pipeline(RandomForestClassifier(1, max_depth=1, random_state=7))
    study = fixed | {"methods": {"EPS": EnsemblePrunedSets(n_estimators=3), "Forest": forest}}
    run_study(study, tmp_path)
    before = {path: path.stat().st_mtime_ns for path in tmp_path.glob("cells/*")}
    assert len(set(losses(run_study(study | {"repeats": 3}, tmp_path)))) == 6
    assert all(path.stat().st_mtime_ns == time for path, time in before.items())
    report = (tmp_path / "report.md").read_text("utf-8")
    assert "run with 3 seeds" in report and "±" in report and "▼" not in report


def test_the_results_have_each_repeats_seed(fixed, tmp_path):
    study = fixed | {"repeats": 2, "methods": {"m": RandomForestClassifier(1, random_state=5)}}
    assert [row["random_state"] for row in run_study(study, tmp_path).rows] == [5, 6]


class Guessing:
    def __init__(self, seed):
        self.seed = seed

    def fit(self, X, Y):
        self.n_labels = Y.shape[1]

    def predict(self, X):
        return np.random.RandomState(self.seed).randint(0, 2, (len(X), self.n_labels))


def test_other_kinds_of_seed_move(fixed, tmp_path):
    forest = RandomForestClassifier(1, random_state=np.random.RandomState(0))
    study = fixed | {"repeats": 3, "methods": {"Own": Guessing(3), "Forest": forest}}
    assert len(set(losses(run_study(study, tmp_path)))) == 6


@pytest.mark.slow
def test_mekas_seed_moves_and_nothing_else(fixed, tmp_path):
    library()
    command = "meta.BaggingML -I 2 -threshold 0.4 -W CC -- -W J48"
    study = fixed | {"repeats": 2, "methods": {"m": {"meka": command}}}
    first, second = (cell.method_spec.method for cell in cells_of(read_study(study)))
    asked = MekaClassifier(command.replace("-I", "-S 2 -I").replace("CC --", "CC -- -S 1"))
    assert (first.command, second.full_command, second.threshold) == (
        command,
        asked.full_command,
        0.4,
    )
    assert len(set(losses(run_study(study, tmp_path)))) == 2


def test_each_seed_is_run_on_every_fold(tmp_path):
    methods = {"PS": {"repeats": 1}, "RAkEL": {"n_estimators": 2}}
    study = {"cv": 2, "repeats": 3, "datasets": {"sample": {}}, "methods": methods}
    rows = run_study(study, tmp_path).rows
    runs = [(row["repeat"], row["fold"]) for row in rows]
    assert runs == [(repeat, fold) for repeat in (1, 1, 2, 3) for fold in (1, 2)]
    third = study | {"repeats": 1, "methods": {"RAkEL": {"n_estimators": 2, "random_state": 2}}}
    assert losses(run_study(third, tmp_path / "third")) == [row["ranking_loss"] for row in rows[6:]]


def test_a_lucky_draw_of_subsets_is_no_significant_win(tmp_path):
    rakel = {"method": "rakel", "sampling": "random", "k": 2, "n_estimators": 2, "threshold": 0.3}
    methods = {f"seed {seed}": rakel | {"random_state": seed} for seed in range(0, 20, 5)}
    study = {"cv": "5x2", "datasets": {"sample": {}}, "methods": methods, "measures": ["accuracy"]}
    by_seed = np.reshape([row["accuracy"] for row in run_study(study, tmp_path).rows], (4, 10))
    assert min(paired_t_test(by_seed[0], other, 1)[1] for other in by_seed[1:]) < 0.05
    for repeats, mark in ((1, "ddagger"), (5, "pm")):
        run_study(study | {"repeats": repeats}, tmp_path)
        table = (tmp_path / "tables" / "accuracy.tex").read_text().partition("toprule")[2]
        assert mark in table and "earrow" not in table


def test_the_t_test_over_seeds_keeps_its_level_and_finds_a_real_lead():
    def share_found(lead):
        draws = (
            lead * np.r_[1, 0][:, None, None] + 5 * random.randn(2, 5, 1) + random.randn(2, 5, 10)
            for _ in range(1000)
        )
        return np.mean([paired_t_test(*pair)[1] < 0.05 for pair in draws])

    random = np.random.RandomState(0)
    assert 0.02 < share_found(0) < 0.07 and share_found(15) > 0.9
