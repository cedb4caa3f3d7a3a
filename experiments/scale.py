"""Time and memory as data grows, and the largest jobs in a fixed heap.

python experiments/scale.py
"""

import hashlib
import json
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import psutil
from measure import in_child, machine, print_table, repeat
from sklearn.svm import SVC

from pyweka_ps import EnsemblePrunedSets, PrunedSets, PywekaError, load_dataset, load_model
from pyweka_ps.data import plain
from pyweka_ps.methods import make_method

GROWTH = (1, 3, 10)


def fit_and_predict(method: str, name: str, n_rows: int, n_labels: int, n_asked: int) -> Any:
    """Learns the commonest labels of some random rows, then predicts n_asked rows."""
    data = load_dataset(name)
    random = np.random.RandomState(0)
    rows = np.sort(random.permutation(len(data.Y))[:n_rows])
    labels = np.sort(np.argsort(-data.Y.sum(axis=0), kind="stable")[:n_labels])
    asked = data.X[np.resize(rows, n_asked)]

    def work() -> str:
        try:
            model = make_method(method, {}).fit(data.X[rows], data.Y[rows][:, labels])
        except PywekaError as refusal:
            return f"Refused: {refusal}"
        model.predict(asked)
        classes = [len(member.table) for member in model.members_]
        return f"{max(classes):,} classes, {sum(k * (k - 1) // 2 for k in classes):,} pairs"

    return work


def one_member_by_libsvm() -> Callable[[], str]:
    """A tenth of EPS's work on Ohsumed, given transformed. The features need no scaling."""
    data = load_dataset("ohsumed")
    method = EnsemblePrunedSets(n_estimators=1)
    (problem,) = method.make_problems(np.asarray(data.Y) == 1, np.random.RandomState(0))
    X = plain(data.X)

    def work() -> str:
        SVC(kernel="linear").fit(X[problem.rows], problem.classes).predict(X)
        return f"{len(problem.table):,} classes"

    return work


def fitted_or_loaded(path: str) -> Callable[[], list[object]]:
    """EPS predicts all of Ohsumed. It is loaded if there is a file, and else fitted and saved."""
    data, is_saved = load_dataset("ohsumed"), Path(path).exists()
    started = time.perf_counter()
    model = load_model(path) if is_saved else EnsemblePrunedSets().fit(data)
    seconds = time.perf_counter() - started
    if not is_saved:
        model.save(path)
    return lambda: [seconds, hashlib.sha256(model.predict_proba(data.X).tobytes()).hexdigest()]


def saving_table() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "eps.model")
        fitted, loaded = (
            in_child(__file__, "saving", str(path), PYWEKA_PS_HEAP="2g") for _ in range(2)
        )
        title = f"EPS on Ohsumed, whose file has {path.stat().st_size / 2**20:.0f} MB"
    if fitted.answer[1] != loaded.answer[1]:
        sys.exit("The loaded model gives other scores.")
    rows = [
        ["Fitted and saved", f"{fitted.answer[0]:.0f} s", fitted, ""],
        ["Loaded", f"{loaded.answer[0]:.0f} s", loaded, f"{loaded.seconds / fitted.seconds:.2f}"],
    ]
    print_table(title, ("Model", "To fit or load", "To predict, peak memory", "Ratio"), rows)


def many_fits() -> Callable[[], str]:
    data = load_dataset("medical")

    def work() -> str:
        sizes = []
        for _ in range(4):
            for _ in range(50):
                PrunedSets().fit(data).predict(data.X)
            sizes.append(f"{psutil.Process().memory_info().rss / 2**20:.0f}")
        return f"{', '.join(sizes)} MB after 50, 100, 150 and 200 fits"

    return work


def main() -> None:
    print(f"Measured on {machine()}.")
    jobs = [
        *(
            (f"PS, Ohsumed, {n * 10}% of its rows", "", ("ps", "ohsumed", 1393 * n, 23, 1393 * n))
            for n in GROWTH
        ),
        *(
            (f"PS, Reuters, {10 * n} labels", "", ("ps", "reuters", 3000, 10 * n, 3000))
            for n in GROWTH
        ),
        ("EPS, all of Ohsumed", "2g", ("eps", "ohsumed", 13929, 23, 13929)),
        ("LIBSVM, one of those ten members", "", ("libsvm",)),
        ("CM, all of Reuters", "4g", ("cm", "reuters", 6000, 103, 6000)),
        ("CM, Corel5k", "4g", ("cm", "corel5k-train", 4500, 374, 500)),
        ("CM, Corel5k", "1g", ("cm", "corel5k-train", 4500, 374, 500)),
        (
            "PS, half of Reuters, predicting 100,000 rows",
            "512m",
            ("ps", "reuters", 3000, 103, 100_000),
        ),
        ("PS, Medical, 200 fits", "", ()),
    ]
    rows = []
    for title, heap, args in jobs:
        result = in_child(__file__, *args, PYWEKA_PS_HEAP=heap)
        rows.append([title, heap or "default", result, result.answer])
    print_table("Scale", ("Work", "Heap", "Time, peak memory", "Outcome"), rows)
    saving_table()


if __name__ == "__main__":
    if sys.argv[1:2] == ["--child"]:
        job = json.loads(sys.argv[2])
        if job == ["libsvm"]:
            repeat(one_member_by_libsvm())
        elif job[:1] == ["saving"]:
            repeat(fitted_or_loaded(job[1]))
        else:
            repeat(fit_and_predict(*job) if job else many_fits(), most_runs=5)
    else:
        main()
