"""Times pyweka_ps beside stock SMO, LIBSVM and MEKA, and fails if the two engines disagree.

python experiments/benchmark.py [ps] [cm] [bm] [rakel] [rbf] [meka] [fastsmo] [tuning] [everyday]
"""

import compileall
import json
import os
import re
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import numpy as np
from everyday import everyday
from fast_smo import inside_meka, write_for_meka
from measure import Measured, first_run, in_child, machine, median_process, print_table, repeat
from scipy import sparse
from sklearn.preprocessing import MaxAbsScaler, MinMaxScaler
from sklearn.svm import SVC

import pyweka_ps
from pyweka_ps import BinaryRelevance, Dataset, PrunedSets, TunedCV, load_dataset
from pyweka_ps.data import plain
from pyweka_ps.evaluation import accuracy, cross_validation, holdout
from pyweka_ps.meka import meka_library
from pyweka_ps.methods import make_method

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

SETS = ("Scene", "Medical", "Yeast", "Enron", "Reuters")
PUBLISHED = tomllib.loads(Path(__file__).with_name("read2008.toml").read_text())["methods"]


def halves(name: str) -> list[Dataset]:
    data = load_dataset(name)
    return [data.take(rows) for rows in holdout(len(data.Y))[0]]


def published(method: str, name: str) -> dict[str, Any]:
    """The estimator's parameters. ``repeats`` is the study's own."""
    table = {key: value for key, value in PUBLISHED[method].items() if key != "repeats"}
    return table.pop("on", {}).get(name, {}) | table


def work_of(method: str, name: str, contender: str, n_jobs: int) -> Callable[[], Any]:
    train, test = halves(name)
    PrunedSets(p=0).fit(train.take(slice(2)))  # No contender is timed on the JVM's start.
    if contender == "tuning":
        return lambda: TunedCV(PrunedSets(n_jobs=n_jobs)).fit(train).best_params_
    if contender == "separate fits":
        return lambda: search_by_hand(train, n_jobs)
    settings = published(method, name) | {"engine": contender, "n_jobs": n_jobs}
    model = make_method(method.lower(), settings)
    return lambda: model.fit(train.X, train.Y).predict_proba(test.X)


def libsvm_work(name: str) -> Callable[[], Any]:
    """It gets the transformed and scaled problem for free."""
    train, test = halves(name)
    method = PrunedSets(**published("PS", name))
    (problem,) = method.make_problems(np.asarray(train.Y) == 1, np.random.RandomState(0))
    scaler = MaxAbsScaler() if sparse.issparse(train.X) else MinMaxScaler()
    X, X_test = scaler.fit_transform(plain(train.X)[problem.rows]), scaler.transform(plain(test.X))
    return lambda: SVC(kernel="linear").fit(X, problem.classes).predict(X_test)


def search_by_hand(data: Dataset, n_jobs: int) -> dict[str, Any]:
    folds = [(data.take(a), data.take(b)) for a, b in cross_validation(len(data.Y), 5)]

    def merit(settings: dict[str, Any]) -> float:
        model = PrunedSets(**settings, n_jobs=n_jobs)
        return sum(accuracy(test.Y, model.fit(train).predict(test.X)) for train, test in folds)

    best = max(PrunedSets().tuning_grid(data.Y.shape[1]), key=merit)
    PrunedSets(**best, n_jobs=n_jobs).fit(data)
    return best


def agree(*results: Measured) -> None:
    if any(result.answer != results[0].answer for result in results):
        sys.exit("The contenders' answers differ.")


def against_stock(method: str, names: tuple[str, ...]) -> None:
    rows, ratios, peer_rows = [], [], []
    for name in names:
        stock, one, every = (
            in_child(__file__, method, name, engine, n_jobs)
            for engine, n_jobs in (("stock", 1), ("fast", 1), ("fast", -1))
        )
        agree(stock, one, every)
        ratios.append([stock.seconds / each for each in (one.seconds, every.seconds)])
        slow = len(stock.runs) == 1  # Then its one run was a first run.
        stock_first = stock.seconds if slow else first_run(__file__, method, name, "stock", 1)
        ratios[-1].append(stock_first / first_run(__file__, method, name, "fast", -1))
        rows.append([name, stock, one, every, *(f"{r:.1f}x" for r in ratios[-1])])
        if method == "PS":
            peer = in_child(__file__, method, name, "libsvm", 1)
            peer_rows.append(
                [name, peer, *(f"{peer.seconds / r.seconds:.2f}x" for r in (one, every))]
            )
    if len(names) > 1:
        means = (f"{geometric_mean(column):.1f}x" for column in zip(*ratios, strict=True))
        rows.append(["Geometric mean", "", "", "", *means])
    gains = "Gain, 1 thread", "Gain, all"
    header = "Data", "Stock SMO", "Fast, 1 thread", "Fast, all", *gains, "First run, all"
    print_table(f"{method} against stock SMO", header, rows)
    if peer_rows:
        print_table("PS against LIBSVM", ("Data", "LIBSVM", *gains), peer_rows)


def rbf_work(contender: str, gamma: float) -> Callable[[], Any]:
    train, test = halves("Yeast")
    if contender == "libsvm":
        scaler = MinMaxScaler()
        X, X_test = scaler.fit_transform(plain(train.X)), scaler.transform(plain(test.X))
        return lambda: np.array([SVC(gamma=gamma).fit(X, y).predict(X_test) for y in train.Y.T])
    model = BinaryRelevance(learner=f'SMO -K "RBFKernel -G {gamma}"', engine=contender, n_jobs=1)
    return lambda: model.fit(train).predict_proba(test.X)


def with_kernel() -> None:
    rows = []
    for gamma in (0.01, 1):
        stock, fast, peer = (
            in_child(__file__, "RBF", contender, gamma) for contender in ("stock", "fast", "libsvm")
        )
        agree(stock, fast)
        gains = (f"{other.seconds / fast.seconds:.2f}x" for other in (stock, peer))
        rows.append([gamma, stock, peer, fast, *gains])
    header = "Gamma", "Stock SMO", "LIBSVM", "Fast", "Gain on stock", "Gain on LIBSVM"
    print_table("BM with the RBF kernel on Yeast, one thread", header, rows)


def against_meka(folder: Path) -> None:
    rows = []
    for name in ("Yeast", "Enron"):
        train, test = folder / "train.arff", folder / "test.arff"
        for path, data in zip((train, test), halves(name), strict=True):
            write_for_meka(path, data)
        p, package = published("EPS", name)["p"], "meka.classifiers.multilabel"
        meka = median_process(
            [
                *("java", "-cp", f"{meka_library()}{os.sep}*", f"{package}.meta.EnsembleML"),
                *("-t", train, "-T", test, "-I", 10, "-P", 63, "-W", f"{package}.PS", "--"),
                *("-P", p, "-N", 2, "-W", "weka.classifiers.functions.SMO"),
            ]
        )
        ours = [sys.executable, "-m", "pyweka_ps", "evaluate", train, "--test", test, "-p", p]
        one, every = (median_process([*ours, "--json", "--jobs", n]) for n in (1, -1))
        theirs = re.findall(r"^Accuracy +(\S+)", meka.answer, re.MULTILINE)[0]
        accuracies = f"{theirs} / {json.loads(every.answer)['metrics']['accuracy']:.3f}"
        gains = (f"{meka.seconds / each.seconds:.1f}x" for each in (one, every))
        rows.append([name, meka, one, every, *gains, accuracies])
    header = "Data", "MEKA", "Ours, 1 thread", "Ours, all", "Gain, 1 thread", "Gain, all"
    print_table("EPS against MEKA, whole process", (*header, "Accuracy, MEKA / ours"), rows)


def tuning() -> None:
    rows = []
    for threads, n_jobs in (("1", 1), ("all", -1)):
        apart, tuned = (
            in_child(__file__, "PS", "Enron", way, n_jobs) for way in ("separate fits", "tuning")
        )
        agree(apart, tuned)
        rows.append([threads, apart, tuned, f"{apart.seconds / tuned.seconds:.2f}x"])
    print_table("Tuning PS on Enron", ("Threads", "Separate fast fits", "TunedCV", "Gain"), rows)


def main(chosen: list[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        parts: dict[str, Callable[[], None]] = {
            "ps": lambda: against_stock("PS", SETS),
            "cm": lambda: against_stock("CM", ("Enron",)),
            "bm": lambda: against_stock("BM", SETS),
            "rakel": lambda: against_stock("RAkEL", SETS),
            "rbf": with_kernel,
            "meka": lambda: against_meka(Path(folder)),
            "fastsmo": lambda: inside_meka(((name, halves(name)) for name in SETS), Path(folder)),
            "tuning": tuning,
            "everyday": lambda: everyday(Path(folder)),
        }
        if not set(chosen) <= set(parts):
            sys.exit(__doc__)
        print(f"Measured on {machine()}.")
        # As pip does on installing. A checkout may otherwise be compiled again by every process.
        compileall.compile_dir(Path(pyweka_ps.__file__).parent, quiet=1)
        for part in chosen or parts:
            parts[part]()


if __name__ == "__main__":
    if sys.argv[1:2] == ["--child"]:
        job = json.loads(sys.argv[2])
        if job[0] == "RBF":
            repeat(rbf_work(*job[1:]))
        else:
            repeat(libsvm_work(job[1]) if job[2] == "libsvm" else work_of(*job))
    else:
        main(sys.argv[1:])
