"""A function as a study's measure."""

import numpy as np
import pytest

from pyweka_ps import Dataset, PywekaError
from pyweka_ps.study import run_study

STUDY = {
    "cv": 5,
    "datasets": {"sample": {}},
    "methods": {
        "Bayes": {"method": "bm", "learner": "NaiveBayes"},
        "Zero": {"method": "bm", "learner": "ZeroR"},
    },
}


def test_a_function_gets_the_tables_and_tests_of_the_same_measure_of_ours(sample, tmp_path):
    theirs = {
        "sklearn.metrics.hamming_loss": "hamming_loss",
        "sklearn.metrics:label_ranking_loss": "ranking_loss",
        "macro": "f1_macro",
    }
    macro = {
        "function": "sklearn.metrics.f1_score",
        "name": "macro",
        "params": {"average": "macro", "zero_division": 0},
    }
    parts = {str(n): sample.take(np.arange(n, 400, 3)) for n in range(3)}
    study = STUDY | {
        "datasets": parts,
        "methods": STUDY["methods"] | {"J48": {"method": "bm", "learner": "J48"}},
    }
    run_study(study | {"measures": list(theirs.values())}, tmp_path)
    ours = {path.stem: path.read_text().split("\\toprule")[1] for path in tmp_path.glob("tables/*")}
    cells = {path: path.stat().st_mtime_ns for path in tmp_path.glob("cells/*")}
    rows = run_study(study | {"measures": [*list(theirs)[:2], macro]}, tmp_path).rows
    assert cells == {path: path.stat().st_mtime_ns for path in tmp_path.glob("cells/*")}
    for name in ("sklearn.metrics.hamming_loss", "macro"):
        assert [row[name] for row in rows] == pytest.approx([row[theirs[name]] for row in rows])
        file = name.replace(".", "-")
        assert (tmp_path / "tables" / f"{file}.tex").read_text().endswith(ours[theirs[name]])
        assert (tmp_path / f"ranks-{file}.png").exists() and "searrow" in ours[theirs[name]]
    of_scores = [
        [row[name] for row in rows if row["method"] == "Bayes"] for name in list(theirs.items())[1]
    ]
    np.testing.assert_allclose(*of_scores, atol=0.02)
    assert not (tmp_path / "ranks-hamming_loss.png").exists()


def test_a_module_beside_the_study_is_measured_as_it_is_now(tmp_path):
    (study := tmp_path / "s.toml").write_text(
        'measures = ["costs.missed"]\ncv = 2\n[datasets.sample]\n[methods.PS]\n'
    )
    found = []
    for cost in (1, 100):
        (tmp_path / "costs.py").write_text(
            f"def missed(true, given):\n    return {cost} * (true > given).sum()\n"
        )
        found.append([row["costs.missed"] for row in run_study(study, tmp_path / "out").rows])
    assert found[1] == [100 * each for each in found[0]] != found[0]
    assert "Lower is better" in (tmp_path / "out" / "report.md").read_text("utf-8")


def test_it_gets_only_rows_whose_labels_are_all_known(sample, tmp_path):
    Y = np.array(sample.Y, dtype=float)
    Y[::4, 0] = np.nan
    n_rows = {"function": lambda true, _: len(true), "name": "n", "lower_is_better": False}
    rows = run_study(
        STUDY | {"datasets": {"d": Dataset("d", sample.X, Y)}, "measures": [n_rows]}, tmp_path
    ).rows
    assert sum(row["n"] for row in rows) == 2 * 300


@pytest.mark.parametrize(
    ("measure", "message"),
    [
        ("sklearn.metrics.f1_scor", "Did you mean 'f1_score'"),
        ("sklearn.metrics.f1_score", "it fails with ValueError"),
        ("sklearn.metrics.multilabel_confusion_matrix", "return one number"),
        ("math.pi", "no function"),
        ({"function": lambda true, given: 1, "name": "one"}, "lower_is_better"),
        ({"function": "sklearn.metrics.hamming_loss", "name": "accuracy"}, "a name of its own"),
        ({"function": "sklearn.metrics.hamming_loss", "name": "classes"}, "a name of its own"),
        ("acuracy", "Did you mean 'accuracy'"),
    ],
)
def test_mistakes_are_refused_before_any_fold(measure, message, tmp_path):
    with pytest.raises(PywekaError, match=message):
        run_study(STUDY | {"measures": [measure]}, tmp_path / "out")
    assert not (tmp_path / "out").exists()
