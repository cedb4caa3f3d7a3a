"""A fold keeps its predictions, so that measures need no training."""

import shutil

import numpy as np
import pytest
from helpers import TESTS
from sklearn import metrics

from pyweka_ps import BinaryRelevance, Dataset, PywekaError, PywekaWarning
from pyweka_ps.evaluation import cross_validation
from pyweka_ps.study import run_study

STUDY = {
    "cv": 2,
    "datasets": {"sample": {}},
    "methods": {"BM": {"learner": "NaiveBayes"}},
}


def times(folder):
    return {path: path.stat().st_mtime_ns for path in folder.glob("cells/*")}


def test_a_script_reads_a_folds_predictions(sample, tmp_path):
    row = run_study(STUDY, tmp_path).rows[1]
    train, test = cross_validation(len(sample.Y), 2)[1]
    model = BinaryRelevance(learner="NaiveBayes").fit(sample.take(train))
    with np.load(tmp_path / row["predictions"]) as fold:
        assert fold["rows"].tolist() == test.tolist()
        assert fold["labels"].tolist() == sample.label_names
        assert np.array_equal(fold["true"], sample.Y[test])
        assert np.array_equal(fold["predicted"], model.predict(sample.X[test]))
        assert np.array_equal(fold["scores"], model.predict_proba(sample.X[test]))


def test_rows_keep_their_numbers_when_untagged_ones_are_left_out(sample, tmp_path):
    Y = np.array(sample.Y, dtype=float)
    Y[:10] = np.nan
    with pytest.warns(PywekaWarning, match="Left out 10"):
        rows = run_study(STUDY | {"datasets": {"d": Dataset("d", sample.X, Y)}}, tmp_path).rows
    with np.load(tmp_path / rows[0]["predictions"]) as fold:
        assert np.array_equal(fold["true"], Y[fold["rows"]])


def test_a_new_measure_needs_no_training(tmp_path):
    run_study(STUDY, tmp_path)
    before, more = times(tmp_path), STUDY | {"measures": ["ndcg_at_2", "recall_macro"]}
    row = run_study(more, tmp_path).rows[0]
    assert times(tmp_path) == before
    with np.load(tmp_path / row["predictions"]) as fold:
        expected = metrics.ndcg_score(fold["true"], fold["scores"], k=2)
    assert row["ndcg_at_2"] == pytest.approx(expected)
    assert "## nDCG at 2" in (tmp_path / "report.md").read_text("utf-8")
    assert run_study(more, tmp_path / "fresh").rows[0]["ndcg_at_2"] == row["ndcg_at_2"]


@pytest.mark.parametrize("left", [None, 0, 200])
def test_a_fold_runs_again_only_if_it_needs_predictions_that_are_lost(left, tmp_path):
    more = STUDY | {"measures": ["precision_at_2"]}
    expected = run_study(more, tmp_path / "whole").rows[0]["precision_at_2"]
    first = run_study(STUDY, tmp_path).rows[0]
    file = tmp_path / first["predictions"]
    if left is None:
        file.unlink()
    else:
        file.write_bytes(file.read_bytes()[:left])
    before = times(tmp_path)
    assert run_study(STUDY, tmp_path).rows[0]["accuracy"] == first["accuracy"]
    assert times(tmp_path) == before
    assert run_study(more, tmp_path).rows[0]["precision_at_2"] == expected


def test_a_study_resumes_without_its_predictions(tmp_path):
    more = STUDY | {"measures": ["precision_at_2"]}
    first = run_study(more, tmp_path).rows
    for path in tmp_path.glob("cells/*.npz"):
        path.unlink()
    assert run_study(more, tmp_path).rows == [row | {"predictions": None} for row in first]


@pytest.mark.parametrize(("version", "runs_again"), [(2, True), (3, False)])
@pytest.mark.usefixtures("weka_of_stored_studies")
def test_a_stored_study_gets_a_new_measure(version, runs_again, tmp_path):
    out = shutil.copytree(TESTS / "stored" / f"v{version}-study", tmp_path / "out")
    path, before = out / "study.toml", times(out)
    (old,) = run_study(path, out).rows
    assert (old["predictions"] is None) == runs_again
    path.write_text('measures = ["precision_at_2"]\n' + path.read_text())
    (new,) = run_study(path, out).rows
    assert new["accuracy"] == old["accuracy"] and new["precision_at_2"] > 0.5
    assert times(out).items() >= before.items() and (times(out) != before) == runs_again


@pytest.mark.parametrize("name", ["precision_at_0", "ndcg_at_k", "recall_at_3"])
def test_k_is_checked_first(name, tmp_path):
    with pytest.raises(PywekaError, match=f"'{name}', which is unknown"):
        run_study(STUDY | {"measures": [name]}, tmp_path)
