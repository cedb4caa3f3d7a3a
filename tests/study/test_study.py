import csv
import json
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from functools import cache

import pytest
from helpers import COMMAND, INPUTS, ROOT, TESTS, cli, data_file

from pyweka_ps import EnsemblePrunedSets, PywekaError, PywekaWarning, TunedCV
from pyweka_ps.evaluation import TITLES, accuracy, cross_validation
from pyweka_ps.study import run_study
from pyweka_ps.study._cells import cells_of, run_cell
from pyweka_ps.study._spec import read_study

SMALL = 'cv = "3x2"\n[datasets.sample]\n[methods.PS]\n[methods.EPS]\nn_estimators = 4\n'
SIZES = "rows_made", "classes"


@pytest.fixture
def study(tmp_path):
    def write(text=SMALL):
        (tmp_path / "study.toml").write_text(text, encoding="utf-8")
        return tmp_path / "study.toml"

    return write


def results(folder):
    """results.csv without its timings."""
    rows = csv.DictReader((folder / "results.csv").read_text(encoding="utf-8").splitlines())
    return [{k: v for k, v in row.items() if not k.endswith("_seconds")} for row in rows]


@cache
def papers_study(name):
    return read_study(ROOT / "experiments" / f"{name}.toml")


def stored(folder):
    return {path: path.stat().st_mtime_ns for path in folder.glob("cells/*.json")}


def wait_for_folds(folder, count):
    for _ in range(6000):
        if len(stored(folder)) >= count:
            return
        time.sleep(0.02)
    pytest.fail("no fold was stored")


def test_the_quick_study(tmp_path):
    data_file("Music.arff")
    cli("run", ROOT / "experiments" / "quick.toml", "--out", tmp_path)
    rows = results(tmp_path)
    assert len(rows) == 32
    assert min(float(row["accuracy"]) for row in rows) > 0.45
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert page.count('src="data:image/png') == page.count("src=") == 2


@pytest.mark.parametrize("name", ["read2008", "read2008-tuned", "read2008-table7", "gupta2013"])
def test_the_papers_studies_are_valid(name):
    data_file("Music.arff")
    spec = papers_study(name)
    assert {key[:2] for key in spec.published} <= set(spec.method_specs)


@pytest.mark.parametrize(
    ("name", "dataset", "method", "fold"),
    [
        ("read2008", "Medical", "EPS", 3),
        ("read2008", "Yeast", "RAkEL", 10),
        ("read2008", "Enron", "RM", 1),
        ("read2008", "Scene", "BM", 6),
        ("read2008-tuned", "Medical", "PS", 2),
        ("read2008-table7", "Reuters", "CM", 1),
        ("gupta2013", "Medical", "EPS", 1),
    ],
)
@pytest.mark.slow
def test_the_committed_results_are_what_the_code_gives(name, dataset, method, fold):
    data_file("Music.arff")
    spec = papers_study(name)
    key = dataset, method, fold
    cell = next(c for c in cells_of(spec) if (c.dataset, c.method, c.fold) == key)
    record = run_cell(cell, spec.datasets[dataset], n_jobs=-1)
    (row,) = (
        row
        for row in results(ROOT / "experiments" / "results" / name)
        if (row["dataset"], row["method"], int(row["fold"])) == key and row["repeat"] == "1"
    )
    expected = {measure: float(row[measure]) for measure in TITLES if row.get(measure)}
    assert len(expected) >= 9
    assert {m: record["metrics"][m] for m in expected} == pytest.approx(expected, rel=1e-12)
    assert [str(record[size] or "") for size in SIZES] == [row[size] for size in SIZES]


def test_a_shared_search_gives_what_tuning_alone_gives(study, sample, tmp_path):
    text = "split = 0.3\n[datasets.sample]\n[methods]\nPS = {tune = true}\nEPS = {tune = true}\n"
    row = run_study(study(text), tmp_path / "out").rows[1]
    train, test = (
        sample.take(rows) for rows in read_study(study(text)).datasets["sample"].splits[0]
    )
    alone = TunedCV(EnsemblePrunedSets()).fit(train)
    assert row["accuracy"] == accuracy(test.Y, alone.predict(test.X))
    assert row.items() >= alone.best_params_.items()


@pytest.mark.slow
def test_a_killed_run_resumes(study, tmp_path):
    path = study(SMALL.replace("3x2", "15x2"))
    with subprocess.Popen([*COMMAND, "run", path, "--out", tmp_path / "a"]) as run:
        wait_for_folds(tmp_path / "a", 3)
        run.kill()
    before = stored(tmp_path / "a")
    assert len(before) < 60
    run_study(path, tmp_path / "a")
    run_study(path, tmp_path / "b")
    assert stored(tmp_path / "a").items() > before.items()
    assert results(tmp_path / "a") == results(tmp_path / "b")


def test_changed_settings_and_data_are_never_mixed_in(study, tmp_path):
    data = tmp_path / "d.arff"
    text = 'cv = 2\n[datasets.d]\ndata = "d.arff"\n[methods.CM]\nlearner = "IBk"\n'
    shutil.copy(INPUTS / "clean.arff", data)
    for number, change in enumerate(["", "seed", "learner", "data"], start=1):
        if change == "data":
            data.write_bytes(data.read_bytes().replace(b"2.7", b"0.1"))
        text = {"seed": "seed = 1\n" + text, "learner": text.replace("IBk", "ZeroR")}.get(
            change, text
        )
        run_study(study(text), tmp_path / "out")
        run_study(study(text), tmp_path / f"fresh{number}")
        assert len(stored(tmp_path / "out")) == 2 * number
        assert results(tmp_path / "out") == results(tmp_path / f"fresh{number}")


@pytest.mark.parametrize("key", ["format_version", "predict_seconds", "accuracy", "weka"])
def test_a_damaged_fold_runs_again(key, study, tmp_path):
    expected = [row["accuracy"] for row in run_study(study(), tmp_path).rows]
    cut, changed, *_ = stored(tmp_path)
    cut.write_text("{")
    changed.write_text(changed.read_text().replace(f'"{key}"', '"other"'))
    with pytest.warns(PywekaWarning, match="damaged"):
        assert [row["accuracy"] for row in run_study(study(), tmp_path).rows] == expected


@pytest.mark.parametrize(
    "folder", sorted((TESTS / "stored").glob("v*-study")), ids=lambda p: p.name
)
@pytest.mark.usefixtures("weka_of_stored_studies")
def test_results_of_every_format_version_keep_opening(folder, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "out")
    before = stored(copy)
    (row,) = run_study(copy / "study.toml", copy).rows
    assert stored(copy) == before
    assert row["accuracy"] == json.loads(next(iter(before)).read_text())["metrics"]["accuracy"]


@pytest.mark.usefixtures("weka_of_stored_studies")
def test_a_fold_of_format_1_runs_again_only_for_a_measure_that_it_lacks(tmp_path):
    copy = shutil.copytree(TESTS / "stored" / "v1-study", tmp_path / "out")
    path, before = copy / "study.toml", stored(copy)
    (old,) = run_study(path, copy).rows
    path.write_text('measures = ["coverage"]\n' + path.read_text())
    (new,) = run_study(path, copy).rows
    assert (old["coverage"], old["accuracy"]) == (None, new["accuracy"]) and new["coverage"] > 1
    assert stored(copy).items() > before.items()


def test_a_failing_cell_does_not_stop_the_rest(study, tmp_path):
    path = study(SMALL.replace("[methods.PS]", "[methods.PS]\np = 999"))
    assert "6 folds failed" in cli("run", path, "--out", tmp_path, ok=False).stderr
    assert [row["method"] for row in results(tmp_path)] == ["EPS"] * 6
    report = (tmp_path / "report.md").read_text(encoding="utf-8")
    assert "PS on sample, fold 6: p=999 prunes" in report
    assert "| PS | failed |" in report


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SMALL + "n_estimator = 3", r"\[methods.EPS\].*Did you mean 'n_estimators'"),
        (SMALL + 'learner = "Magic"', "Unknown learner"),
        (SMALL + "on.simple = {p = 2}", "Did you mean 'sample'"),
        (SMALL + "max_k = 2", "tune must be"),
        (SMALL + "[methods.XGB]", "no method 'xgb'"),
        (SMALL + '[datasets.b]\ndata = "absent.arff"', r"\[datasets.b\].*absent.arff"),
        (SMALL + "p = ", "not valid TOML"),
        (SMALL.replace("3x2", "500"), "too few"),
        ('seed = "a"\n' + SMALL, "type int"),
        ('baselines = ["CM"]\n' + SMALL, "'CM'"),
        ('published = "none.csv"\n' + SMALL, "none.csv"),
        (SMALL + "[methods.RAkEL]\nk = 7", "on sample: k=7 is above"),
        ("", "empty"),
    ],
    ids=range(13),
)
def test_the_whole_study_is_checked_first(text, message, study, tmp_path):
    with pytest.raises(PywekaError, match=f"study.toml: .*{message}"):
        run_study(study(text), tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_reports_mark_compare_and_escape(study, sample, tmp_path):
    name = "=<b>&|_50%$"
    (tmp_path / "p.csv").write_text(
        "dataset,method,measure,mean\nsample,PS,accuracy_percent,77.7\n"
    )
    text = f'published = "p.csv"\n[datasets.sample]\n[methods.PS]\n[methods."{name}"]\n'
    rows = run_study(study(text + 'method = "cm"\nlearner = "ZeroR"'), tmp_path).rows
    assert len(rows) == 2 * len(cross_validation(len(sample.Y)))
    md, tex, html = ((tmp_path / f"report.{e}").read_text("utf-8") for e in ("md", "tex", "html"))
    assert (md.count("(77.70)"), md.count("▼ |"), md.count("† |")) == (1, 6, 6)
    assert r"| =\<b\>\&\|_50%\$ |" in md.replace(r"\_", "_")
    assert r"=\textless{}b\textgreater{}\&\textbar{}\_50\%\$ &" in tex
    assert "<td>=&lt;b&gt;&amp;|_50%$</td>" in html
    assert results(tmp_path)[-1]["method"] == "'" + name


@contextmanager
def cluster(folder, n_workers, *options):
    """Its address and its processes. The scheduler cannot import this package."""
    address_file = folder / "scheduler.json"
    common = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
    common += "--scheduler-file", str(address_file)

    def start(role, *args, first=""):
        code = f"import sys; {first}from distributed.cli.dask_{role} import main; main()"
        command = [sys.executable, "-c", code, *common, *args]
        return subprocess.Popen(command, stderr=subprocess.DEVNULL, cwd=folder.parent)

    nodes = [start("scheduler", "--port", "0", first="sys.modules['pyweka_ps'] = None; ")]
    nodes += [start("worker", "--no-nanny", "--nthreads", "1", *options) for _ in range(n_workers)]
    try:
        for _ in range(600):
            if address_file.exists() and address_file.read_text().rstrip().endswith("}"):
                break
            time.sleep(0.1)
        yield json.loads(address_file.read_text())["address"], nodes
    finally:
        for node in nodes:
            node.kill()
            node.wait()


@pytest.mark.parametrize(("n_workers", "message"), [(0, "Start one with"), (1, "paused them all")])
@pytest.mark.slow
def test_a_study_says_when_no_worker_runs_and_when_the_scheduler_is_lost(
    n_workers, message, study, tmp_path
):
    code = (
        "from pyweka_ps.study import _cluster as c; c._PATIENCE_SECONDS = c._CONNECT_SECONDS = 3; "
    )
    code += "from pyweka_ps.__main__ import run; run()"
    with cluster(tmp_path, n_workers, "--memory-limit", "30MiB") as (address, nodes):
        command = [sys.executable, "-c", code, "run", study(), "--out", tmp_path / "out"]
        with subprocess.Popen(
            [*command, "--scheduler", address], stderr=subprocess.PIPE, text=True
        ) as run:
            assert message in next(
                line for line in run.stderr if message in line or "(60 s)" in line
            )
            nodes[0].kill()
            rest = [line for line in run.stderr if not line.startswith("Folds")]
    assert len(rest) == 1 and "was lost" in rest[0] and run.returncode == 1


@pytest.mark.slow
def test_a_cluster_keeps_the_time_limit(study, tmp_path):
    path = study("time_limit = 0.01\nsplit = 0.5\n[datasets.sample]\n[methods.EPS]\n")
    with cluster(tmp_path, 1) as (address, _):
        results = run_study(path, tmp_path / "out", scheduler=address)
    assert results.unfinished == ["EPS on sample, fold 1"]


@pytest.mark.slow
def test_a_cluster_that_loses_a_worker_gives_the_local_results(study, tmp_path):
    shutil.copy(INPUTS / "clean.arff", tmp_path / "own.arff")
    (tmp_path / "own_tree.py").write_text(
        "from sklearn.tree import DecisionTreeClassifier\nclass Tree(DecisionTreeClassifier): ...\n"
    )
    own = '[methods.Own]\nestimator = "own_tree.Tree"\n'
    own += '[datasets.own]\ndata = "own.arff"\ntest = "own.arff"\n'
    path = study(SMALL.replace("3x2", "10x2") + "p = 0\n[methods.CM]\n" + own)
    with cluster(tmp_path, 2) as (address, nodes):
        command = [*COMMAND, "run", path, "--out", tmp_path / "far", "--scheduler", address]
        nodes.append(subprocess.Popen(command))
        wait_for_folds(tmp_path / "far", 6)
        nodes[1].kill()
        assert len(stored(tmp_path / "far")) < 60
        assert nodes[-1].wait(timeout=300) == 0
    run_study(path, tmp_path / "near")
    assert results(tmp_path / "far") == results(tmp_path / "near")
