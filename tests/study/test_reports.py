import re
import shutil

import numpy as np
import pytest
from helpers import process, require

from pyweka_ps import Dataset, load_dataset
from pyweka_ps.study import run_study
from pyweka_ps.study._cells import cells_of
from pyweka_ps.study._ranks import rankings
from pyweka_ps.study._spec import read_study
from pyweka_ps.study._tables import Summary
from pyweka_ps.study._wilcoxon import wilcoxon_tables

AWKWARD = "γ ≥ 1, Ω é 中文 Ж 🍕 [x] \\end{tabular}\n%"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    sample, out = load_dataset("sample"), tmp_path_factory.mktemp("report")
    parts = {f"part {n}": sample.take(np.arange(n, 400, 4)) for n in range(3)}
    parts["C#"] = Dataset("d", sample.X[3::4], sample.Y[3::4])
    methods = {
        "Bayes": {"method": "bm", "learner": "NaiveBayes"},
        "PS": {"learner": "IBk"},
        AWKWARD: {"method": "bm", "learner": "ZeroR"},
        "SVM": {"estimator": "sklearn.svm.LinearSVC"},
    }
    measures = ["auc_macro", "hamming_loss", "log_loss"]
    study = {"cv": 4, "stratify": True, "measures": measures, "title": AWKWARD}
    assert not run_study(study | {"datasets": parts, "methods": methods}, out).failures
    return out


def table(folder, title):
    section = (folder / "report.md").read_text("utf-8").split(f"## {title}")[1].split("\n## ")[0]
    return [line[2:-2].split(" | ") for line in section.splitlines() if line.startswith("|")][2:]


def test_only_the_chosen_measures_are_shown(folder):
    titles = re.findall(r"^## (.*), against", (folder / "report.md").read_text("utf-8"), re.M)
    assert titles == ["AUC, macro", "Hamming loss", "Log loss"]


@pytest.mark.parametrize(("title", "best"), [("AUC, macro", max), ("Hamming loss", min)])
def test_the_best_is_bold_and_ranks_follow_the_means(folder, title, best):
    cells = np.array(table(folder, f"{title}, against"))[:, 1:]
    means = np.vectorize(lambda cell: float(cell.split()[0].strip("*")))(cells)
    assert (np.char.startswith(cells, "**") == (means == [*map(best, means.T)])).all()
    ranks = [row[1 if best is max else 2] for row in table(folder, "Average ranks")]
    assert ranks[2] == "4.00 ▼"
    assert sum(float(rank.split()[0].strip("*")) for rank in ranks) == pytest.approx(10, abs=0.02)


def test_scores_of_0_and_1_are_flagged_and_margins_have_no_log_loss(folder):
    _, binary, graded, _ = table(folder, "AUC, macro, against")
    assert all(cell.endswith("†") for cell in binary[1:])
    assert all(cell.endswith("▼") for cell in graded[1:])
    assert "†" not in str(table(folder, "Hamming loss, against"))
    assert table(folder, "Log loss, against")[3] == ["SVM", *["n/a"] * 4]
    assert [row[1] for row in table(folder, "Friedman test")] == ["4", "4", "3"]


def test_wilcoxons_test_counts_wins_and_corrects_for_the_methods(folder):
    _, zero_rule, svm = table(folder, "Wilcoxon's test against Bayes")
    # Four losses have p = 1/8. Three methods are tested, but only two have a log loss.
    assert zero_rule[1:3] == ["0/0/4, 0.375"] * 2
    assert zero_rule[3] == "0/0/4, 0.250" and svm[3] == "n/a"


def test_a_method_is_last_where_it_overran():
    names, methods = list("abcdefg"), {"PS": {}, "CM": {}, "BM": {}}
    keys = {"split": 0.5, "measures": ["accuracy"], "methods": methods}
    study = read_study(keys | {"datasets": {name: {"data": "sample"} for name in names}})
    cells, levels = cells_of(study), {"PS": 0.5, "CM": 0.4, "BM": 0.9}
    (late,) = (cell for cell in cells if (cell.dataset, cell.method) == ("a", "BM"))
    rows = [
        {"dataset": c.dataset, "method": c.method, "binary_scores": False}
        | {"accuracy": levels[c.method] * (1 - names.index(c.dataset) / 10)}
        for c in cells
        if c is not late
    ]
    summary = Summary(study, rows, [("a", "BM")])
    assert rankings(summary)["accuracy"].ranking.ranks * 7 == pytest.approx([13, 20, 9])
    found = [row[1].text + row[1].remark for row in wilcoxon_tables(summary)[0].rows]
    assert found == ["0/0/7, 0.031 ▼", "6/0/0, 0.031 ▲"]


def test_the_report_and_a_fragment_compile(folder):
    require(shutil.which("pdflatex"), "needs pdflatex with booktabs")
    command = "pdflatex", "-halt-on-error", "-interaction=nonstopmode"
    log = process(*command, "report.tex", cwd=folder).stdout
    assert "ranks-auc_macro.pdf" in log.replace("\n", "") and "Overfull \\hbox" not in log
    fragment = (folder / "tables" / "friedman.tex").read_text("utf-8")
    assert fragment in (folder / "report.tex").read_text("utf-8")
    paper = r"\documentclass{article}\usepackage{booktabs}\begin{document}"
    (folder / "paper.tex").write_text(paper + r"\input{tables/friedman}\end{document}")
    process(*command, "paper.tex", cwd=folder)
    accuracy = (folder / "tables" / "auc_macro.tex").read_text("utf-8")
    assert r"$\gamma$ $\geq$ 1, $\Omega$ é 中文" in accuracy and r"\textbf{0." in accuracy


def test_a_smaller_study_leaves_no_old_table_or_diagram(folder, tmp_path):
    out = shutil.copytree(folder, tmp_path / "out")
    (out / "tables" / "mine.tex").write_text("Mine")
    study = {"title": AWKWARD, "cv": 2, "measures": ["coverage"]}
    (out / "results.csv").unlink()
    run_study(study | {"datasets": {"sample": {}}, "methods": {"PS": {}}}, out)
    assert not list(out.glob("ranks-*"))
    assert sorted(path.stem for path in out.glob("tables/*")) == [
        *("build_seconds", "coverage", "datasets", "mine", "parameters", "rows_made")
    ]


def test_cps_has_no_rows_made_and_a_version_is_named_once(tmp_path, monkeypatch):
    monkeypatch.setattr("sklearn.__version__", "9.1 9.1 9.2")  # As a namespace package has.
    methods = {"CM": {}, "CPS": {}, "kNN": {"estimator": "sklearn.neighbors.KNeighborsClassifier"}}
    study = {"split": 0.25, "datasets": {"sample": {}}, "methods": methods}
    rows = run_study(study, tmp_path).rows
    sizes = [size.partition(" / ")[0] for _, size in table(tmp_path, "Rows made")]
    assert sizes == ["100", "n/a", "n/a"]
    assert rows[2]["libraries"] == "sklearn 9.1 9.2"
