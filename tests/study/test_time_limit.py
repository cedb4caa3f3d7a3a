"""A fold that overruns is ended, and the study goes on."""

import subprocess
import time

import psutil
import pytest
from helpers import COMMAND, cli, posix_only
from meka_helpers import library

from pyweka_ps import PywekaError, PywekaWarning
from pyweka_ps.study import run_study

pytestmark = pytest.mark.slow

OWN = """
import os, pathlib, subprocess, sys, time, warnings
from sklearn.dummy import DummyClassifier

class Endless(DummyClassifier):
    def fit(self, X, y):
        helper = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
        with open(pathlib.Path(__file__).with_name("pids"), "a") as file:
            print(os.getpid(), helper.pid, file=file)
        time.sleep(600)

class Crashing(DummyClassifier):
    def fit(self, X, y):
        if not (worker := os.fork()):
            time.sleep(600)
        pathlib.Path(__file__).with_name("pids").write_text(str(worker))
        time.sleep(2)
        os._exit(7)

class Talking(DummyClassifier):
    def fit(self, X, y):
        print("Fitting", sys.stdin.read())
        warnings.warn("It did not converge.")
        return super().fit(X, y)
"""


@pytest.fixture
def study(tmp_path):
    (tmp_path / "own_methods.py").write_text(OWN)

    def write(limit, *names):
        methods = "".join(f'{name}.estimator = "own_methods.{name}"\n' for name in names)
        text = f"time_limit = {limit}\nsplit = 0.5\n[datasets.sample]\n[methods]\n{methods}"
        (tmp_path / "study.toml").write_text(text)
        return tmp_path / "study.toml"

    return write


def pids(folder):
    return (folder / "pids").read_text().split() if (folder / "pids").exists() else []


def wait_until(condition):
    for _ in range(1200):
        if condition():
            return
        time.sleep(0.05)
    pytest.fail("it never happened")


def have_ended(folder):
    alive = (p for p in psutil.process_iter(["status"]) if str(p.pid) in pids(folder))
    return all(process.info["status"] == psutil.STATUS_ZOMBIE for process in alive)


def test_out_of_memory_is_unfinished_until_the_heap_changes(tmp_path, monkeypatch):
    def run(**keys):
        methods = {"Big": {"meka": "BPNN -H 9000000 -E 1"}}
        keys |= {"split": 0.9, "datasets": {"sample": {}}, "methods": methods}
        return run_study(keys, tmp_path)

    library()
    monkeypatch.setenv("PYWEKA_PS_HEAP", "32m")
    results = run(time_limit=100)
    assert results.unfinished == ["Big on sample, fold 1: out of memory"] and not results.failures
    (stored,) = tmp_path.glob("cells/*.unfinished")
    written = stored.stat().st_mtime_ns
    assert run(time_limit=100) == results and stored.stat().st_mtime_ns == written
    assert "fold 1: out of memory" in (tmp_path / "report.md").read_text("utf-8")
    monkeypatch.setenv("PYWEKA_PS_HEAP", "64m")
    assert run(time_limit=100) == results and stored.stat().st_mtime_ns > written
    assert "Raise PYWEKA_PS_HEAP" in run().failures[0]


def test_an_overrun_is_ended_shown_and_tried_again_only_with_more_time(study, tmp_path):
    said = cli("run", study(3, "Endless"), "--out", tmp_path / "out").stderr
    assert "did not finish:\n  Endless on sample, fold 1\nTo try again, raise time_limit" in said
    assert "| Endless | unfinished |" in (tmp_path / "out" / "report.md").read_text("utf-8")
    wait_until(lambda: have_ended(tmp_path))
    for limit, n_runs in ((3, 1), (2, 1), (3.5, 2)):
        results = run_study(study(limit, "Endless"), tmp_path / "out")
        assert (results.unfinished, results.failures) == (["Endless on sample, fold 1"], [])
        assert len(pids(tmp_path)) == 2 * n_runs


@posix_only
def test_a_method_may_crash_print_and_warn(study, tmp_path):
    with pytest.warns(PywekaWarning, match="did not converge"):
        results = run_study(study(600, "Crashing", "Talking"), tmp_path / "out")
    assert results.failures == ["Crashing on sample, fold 1: its process ended with status 7."]
    assert [row["method"] for row in results.rows] == ["Talking"]
    wait_until(lambda: pids(tmp_path) and have_ended(tmp_path))


def test_a_killed_study_leaves_no_process(study, tmp_path):
    with subprocess.Popen([*COMMAND, "run", study(600, "Endless"), "--out", tmp_path]) as run:
        wait_until(lambda: pids(tmp_path))
        run.kill()
    wait_until(lambda: have_ended(tmp_path))
    assert len(pids(tmp_path)) == 2


def test_a_limit_changes_no_result(tmp_path):
    study = {"cv": 2, "datasets": {"sample": {}}, "methods": {"EPS": {}}}
    limited = run_study(study | {"time_limit": 600}, tmp_path / "a").rows
    free = run_study(study, tmp_path / "b").rows
    for row in (*limited, *free):
        del row["build_seconds"], row["predict_seconds"]
    assert limited == free


@pytest.mark.parametrize("limit", ["0", '"10 min"', "inf", "nan"])
def test_the_limit_is_checked_first(limit, study, tmp_path):
    with pytest.raises(PywekaError, match=r"time_limit is .* a number of seconds"):
        run_study(study(limit, "Endless"), tmp_path / "out")
