"""What MEKA's Experimenter has saved, in a study's reports."""

import re

import numpy as np
import pytest
from helpers import cli, error_of, real
from meka_helpers import PACKAGE, java, write_for_meka

from pyweka_ps import PywekaError
from pyweka_ps.evaluation import paired_t_test
from pyweka_ps.study import run_study

pytestmark = pytest.mark.slow
BAYES, ZERO = "BR -W NaiveBayes", "BR -W ZeroR"


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("experiment")
    for number in range(3):
        write_for_meka(folder / f"part{number}.arff", real("music").take(np.arange(number, 450, 3)))
    learners = "bayes.NaiveBayes", "rules.ZeroR"
    commands = [f"{PACKAGE}BR -W weka.classifiers.{learner}" for learner in learners]
    java("SaveResults", folder, *commands, PACKAGE + "PS")
    return folder


def test_each_form_gives_the_same_tables_tests_and_diagrams(saved, tmp_path):
    for ending in ("txt", "ser", "tsv"):
        cli("meka", "report", saved / f"results.{ending}", "--out", tmp_path / ending)
    for name in ("results.csv", "report.md"):
        assert len({path.read_bytes() for path in tmp_path.glob(f"*/{name}")}) == 1
    report = (tmp_path / "txt" / "report.md").read_text("utf-8")
    assert all(
        title in report for title in ("Friedman test", "Wilcoxon's test", "ranks-accuracy.png")
    )
    assert (tmp_path / "txt" / "tables" / "accuracy.tex").exists()
    rows = run_study({"meka_results": saved / "results.txt"}, tmp_path / "python").rows
    assert list(dict.fromkeys(row["method"] for row in rows)) == [BAYES, ZERO, "PS"]
    theirs = re.findall(r"\tAccuracy=(\S+)", (saved / "results.txt").read_text())
    assert sorted(row["accuracy"] for row in rows) == sorted(map(float, theirs)) and len(rows) == 54
    bayes, zero = (
        [r["accuracy"] for r in rows if (r["dataset"], r["method"]) == ("part0", m)]
        for m in (BAYES, ZERO)
    )
    assert paired_t_test(zero, bayes, 0.5)[1] < 0.05
    assert f"| {ZERO} | {100 * np.mean(zero):.2f} ± {100 * np.std(zero, ddof=1):.2f} ▼ |" in report


def test_folds_are_paired_by_their_numbers_and_a_missing_one_is_shown(saved, tmp_path):
    lines = (saved / "results.txt").read_text().splitlines()
    whole = run_study({"meka_results": saved / "results.txt"}, tmp_path / "whole").rows
    (tmp_path / "a.txt").write_text("\r\n".join(lines[:0:-1]))
    (tmp_path / "b.txt").write_text("\n".join(lines[5:9]))
    files = [tmp_path / "a.txt", tmp_path / "b.txt"]
    rows = run_study({"meka_results": files, "baselines": ["PS"]}, tmp_path / "out").rows
    assert len(rows) == 53 and all(row in whole for row in rows)
    assert "5 of 6 folds" in (tmp_path / "out" / "report.md").read_text("utf-8")


def test_what_cannot_be_compared_is_refused(saved, tmp_path):
    text = (saved / "results.txt").read_text()
    first = text.partition("\n")[0]
    for content, message in [
        (text + re.sub(r"\tAccuracy=\S+", "\tAccuracy=0.9", first), "line 55 differ"),
        (text.replace("test instances=50", "test instances=40", 1), "same evaluator"),
        (text.replace("\tAccuracy=0", "\tAccuracy=x", 1), "line 1: Accuracy is 'x"),
        ("a,b\n1,2\n", "line 1 is not the result of one fold"),
        ("", "r.txt"),
    ]:
        (tmp_path / "r.txt").write_text(content)
        assert message in error_of(
            cli("meka", "report", tmp_path / "r.txt", "--out", tmp_path / "o", ok=False)
        )
    with pytest.raises(PywekaError, match="DefaultExperiment, and no results"):
        run_study({"meka_results": saved / "experiment.ser"}, tmp_path / "o")
    with pytest.raises(PywekaError, match="'methods' cannot stand beside it"):
        run_study({"meka_results": saved / "results.txt", "methods": {"PS": {}}}, tmp_path / "o")
    assert not (tmp_path / "o").exists()
