"""Sweeps, training sizes, filters, and the settings that a study's results show."""

import csv
import shutil
import warnings

import numpy as np
import pytest
from helpers import cli, process, require
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.pipeline import make_pipeline

from pyweka_ps import Dataset, PrunedSets, PywekaError, WekaFilter
from pyweka_ps.evaluation import cross_validation, evaluate_fold, plots
from pyweka_ps.study import run_study
from pyweka_ps.study._spec import read_study

PLAIN = {"cv": 2, "datasets": {"sample": {}}}


def accuracies(rows, **wanted):
    return [row["accuracy"] for row in rows if wanted.items() <= row.items()]


def cell_times(folder):
    return {path: path.stat().st_mtime_ns for path in folder.glob("cells/*")}


def test_a_sweep_reports_every_value_and_reuses_the_plain_folds(tmp_path):
    plain = run_study(PLAIN | {"methods": {"PS": {"p": 3}}}, tmp_path).rows
    before = cell_times(tmp_path)
    with pytest.warns(match="held results"):
        rows = run_study(
            PLAIN | {"methods": {"PS": {"sweep": {"p": range(1, 16, 7)}}}}, tmp_path
        ).rows
    assert [(row["method"], row["p"]) for row in rows[::2]] == [
        (f"PS p={p}", p) for p in (1, 8, 15)
    ]
    assert len(set(accuracies(rows, fold=1))) == 3
    with pytest.warns(match="held results"):
        rows = run_study(PLAIN | {"methods": {"PS": {"sweep": {"p": [1, 3]}}}}, tmp_path).rows
    assert accuracies(rows, p=3) == accuracies(plain)
    assert len(cell_times(tmp_path)) == 16 and before.items() <= cell_times(tmp_path).items()
    assert "PS p=3 &" in (tmp_path / "tables" / "accuracy.tex").read_text()
    assert "![Accuracy of PS by p](sweep-1-accuracy.png)" in (tmp_path / "report.md").read_text(
        "utf-8"
    )
    assert (tmp_path / "sweep-1-accuracy.pdf").exists()


def test_training_sizes_are_nested_and_have_the_same_test_rows(sample, tmp_path):
    study = PLAIN | {"methods": {"PS": {}, "BM": {}}}
    plain = run_study(study, tmp_path).rows
    before, sized = cell_times(tmp_path), study | {"train_sizes": [1, 0.1, 0.5]}
    rows = run_study(sized, tmp_path).rows
    assert accuracies(rows, train_size=1) == accuracies(plain)
    assert before.items() <= cell_times(tmp_path).items()
    assert [(row["dataset"], row["train_size"]) for row in rows[::4]] == [
        ("sample", s) for s in (0.1, 0.5, 1)
    ]
    (small, test), (half, same), (whole, _) = (
        f.splits[1] for f in read_study(sized).datasets.values()
    )
    assert set(small) < set(half) < set(whole) and len(small) == 20 and (test == same).all()
    alone = evaluate_fold(PrunedSets(), sample.take(small), sample.take(test)).metrics["accuracy"]
    assert accuracies(rows, train_size=0.1, method="PS", fold=2) == [alone]
    assert "50\\%, 100 rows" in (tmp_path / "tables" / "train-sizes-1-accuracy.tex").read_text()
    assert (tmp_path / "train-sizes-accuracy.png").exists()
    run_study(study, tmp_path)
    assert not [*tmp_path.glob("**/train-sizes*")]


def test_a_report_with_every_kind_of_curve_compiles(tmp_path):
    require(shutil.which("pdflatex"), "needs pdfLaTeX")
    methods = {
        "$x_": {
            "method": "bm",
            "sweep": {"learner": ["J48", "NaiveBayes"], "filter": ["none", "Discretize"]},
        },
        "Kinds": {"sweep": {"method": ["cm", "rakel"]}},
        "SVM": {"estimator": "sklearn.svm.LinearSVC", "sweep": {"C": [0.001, 1]}},
    }
    study = PLAIN | {"methods": methods, "train_sizes": [0.5, 1.0]}
    results = run_study(study | {"measures": ["sklearn.metrics.hamming_loss"]}, tmp_path)
    assert not results.failures and {row["given_method"] for row in results.rows} == {
        None,
        "cm",
        "rakel",
    }
    process("pdflatex", "-interaction=nonstopmode", "-halt-on-error", "report.tex", cwd=tmp_path)
    assert (tmp_path / "report.log").read_text("latin-1").count(
        "hamming_loss.pdf Graphic file"
    ) == 4


@pytest.mark.parametrize(
    ("method", "study", "message"),
    [
        ({"p": 1, "sweep": {"p": [2]}}, {}, "'p' is given, and in the sweep too"),
        ({"on": {"sample": {"p": 1}}, "sweep": {"p": [2]}}, {}, "in the sweep too"),
        ({"sweep": {"p": [2, 2]}}, {}, "has p=2 twice"),
        ({"sweep": {"p": 2}}, {}, "a list of values"),
        ({"sweep": {"q": [2]}}, {}, "no setting 'q'"),
        ({"sweep": {"p": [1, 2]}}, {"baselines": ["PS"]}, "PS p=1"),
        ({"tune": True, "sweep": {"p": [1, 2]}}, {}, "tuning chooses 'p'"),
        ({"method": "cps", "filter": "AttributeSelection"}, {}, "calibrates on rows"),
        ({"train_sizes": [0.5]}, {}, "Move it to the top"),
        ({}, {"train_sizes": [50]}, "a list of shares"),
        ({}, {"train_sizes": [0.001]}, "under two of 200 rows"),
        ({"filter": "Magic"}, {}, "cannot be made"),
        ({"filter": {"filter": "Discretize", "by": "row"}}, {}, "by must be"),
    ],
)
@pytest.mark.filterwarnings("ignore:.*will be chosen by tuning")
def test_mistakes_are_refused_before_any_fold(method, study, message, tmp_path):
    with pytest.raises(PywekaError, match=message):
        run_study(PLAIN | study | {"methods": {"PS": method}}, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_filter_is_fitted_on_each_fold(sample, tmp_path):
    best = 'AttributeSelection -E InfoGainAttributeEval -S "Ranker -N 3"'
    methods = {
        "PS": {},
        "Own": {"method": "ps", "filter": [{"filter": best, "by": "label"}, "Discretize"]},
        "None": {"method": "ps", "filter": "none"},
        "Grid": {"method": "ps", "grid": {"filter": ["Remove -R 2-last", "none"]}},
    }
    rows = run_study(
        PLAIN | {"filter": best, "methods": {k: methods[k] for k in ("PS", "Own", "None")}},
        tmp_path,
    ).rows
    steps = {
        "PS": [WekaFilter(best)],
        "Own": [WekaFilter(best, by="label"), WekaFilter("Discretize")],
        "None": [],
    }
    for name, filters in steps.items():
        folds = ([sample.take(part) for part in split] for split in cross_validation(400, 2))
        pipeline = make_pipeline(*filters, PrunedSets())
        expected = [(pipeline.fit(a.X, a.Y).predict(b.X) != b.Y).mean() for a, b in folds]
        assert [row["hamming_loss"] for row in rows if row["method"] == name] == pytest.approx(
            expected
        )
    assert (rows[0]["filter"], rows[0]["p"]) == (best, 1)
    chosen = run_study(PLAIN | {"methods": {"Grid": methods["Grid"]}}, tmp_path / "grid").rows
    assert accuracies(chosen, filter="none") == accuracies(rows, method="None")


def test_every_setting_that_was_given_is_in_the_results(tmp_path):
    methods = {
        "EPS": {"n_estimators": 2, "max_samples": 0.7},
        "Forest": RandomForestClassifier(3, max_depth=2),
        "kNN": {
            "estimator": "sklearn.neighbors.KNeighborsClassifier",
            "params": {"n_neighbors": 9},
        },
        "RAkEL": {"tune": True, "max_k": 2, "on": {"sample": {"sampling": "random"}}},
    }
    run_study(PLAIN | {"methods": methods}, tmp_path)
    rows = {
        r["method"]: r for r in csv.DictReader((tmp_path / "results.csv").read_text().splitlines())
    }
    report = (tmp_path / "report.md").read_text("utf-8").partition("## Settings")[2]
    for name, settings in {
        "EPS": {"n_estimators": "2", "max_samples": "0.7"},
        "Forest": {"estimator": "RandomForestClassifier", "n_estimators": "3", "max_depth": "2"},
        "kNN": {"n_neighbors": "9"},
        "RAkEL": {"max_k": "2", "sampling": "random"},
    }.items():
        assert settings.items() <= rows[name].items()
        line = next(line for line in report.splitlines() if line.startswith(f"| {name} |"))
        assert all(f"{key}={value}" in line for key, value in settings.items())


class Noisy(DummyClassifier):
    def fit(self, X, y):
        for _ in range(3):
            with warnings.catch_warnings():  # As in scikit-learn, it makes Python forget a warning.
                warnings.warn("Not converged.", RuntimeWarning, stacklevel=1)
        return super().fit(X, y)


@pytest.mark.filterwarnings("default")
def test_a_repeated_warning_is_given_once_with_its_count(tmp_path):
    with warnings.catch_warnings(record=True) as caught:
        run_study(PLAIN | {"methods": {"m": Noisy()}}, tmp_path)
    assert [(each.category, str(each.message)) for each in caught] == [
        (RuntimeWarning, "Not converged. (6 times)")
    ]
    args = (
        "--estimator",
        "sklearn.linear_model.LogisticRegression",
        "--param",
        "max_iter=1",
        "--cv",
        2,
    )
    said = cli("evaluate", "sample", *args).stderr
    assert said.count("Warning:") == 1 and "(12 times)" in said


def test_a_notebook_shows_short_tables_and_pictures(sample, tmp_path):
    results = run_study(
        PLAIN | {"methods": {"<b>": {"method": "ps", "sweep": {"p": [1, 2]}}}}, tmp_path
    )
    assert (
        repr(results)
        == f"<StudyResults: {len(results.rows)} folds finished, 0 failed, 0 unfinished>"
    )
    page = results._repr_html_()
    assert (page.count("<table>"), page.count("<img")) == (1, 2) and "&lt;b&gt; p=2" in page
    tagged = Dataset("<i>", np.eye(4), [["<script>"], ["a"], ["a"], ["<script>"]])
    model = PrunedSets().fit(tagged)
    for shown in (
        tagged._repr_html_(),
        model.model_._repr_html_(),
        model._repr_mimebundle_()["text/html"],
    ):
        assert "&lt;script&gt;" in shown and shown.count("<tr>") < 15
    assert plots.label_sets(sample)._repr_png_().startswith(b"\x89PNG")
