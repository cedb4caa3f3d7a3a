"""The benchmark's part on reading, predicting and starting: each beside a peer in the same run."""

import json
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from fast_smo import write_for_meka
from measure import Measured, in_child, median_process, print_table, repeat, whole_process

from pyweka_ps import PrunedSets, load_csv, load_dataset

COMMAND = (sys.executable, "-m", "pyweka_ps")
N_ROWS = 50_000
Row = list[object]


def numbers(path: Path, n_rows: int, digits: str | None) -> Path:
    random = np.random.RandomState(0)
    frame = pd.DataFrame(random.randn(n_rows, 50), columns=[f"x{n}" for n in range(50)])
    frame[["a", "b", "c"]] = (frame[["x0", "x1", "x2"]] > 0).astype(int)
    frame.to_csv(path, index=False, float_format=digits)
    return path


def by_time(work: str, ours: Measured, peer: str, theirs: Measured) -> Row:
    return [work, ours, peer, theirs, f"{ours.seconds / theirs.seconds:.2f} of its time"]


def by_memory(work: str, ours: Measured, peer: str, theirs: Measured) -> Row:
    return [work, ours, peer, theirs, f"{ours.megabytes / theirs.megabytes:.2f} of its memory"]


def reading(folder: Path) -> list[Row]:
    rows = []
    for title, digits in (("17 digits", None), ("4 decimals", "%.4f")):
        path = str(numbers(folder / "numbers.csv", N_ROWS, digits))
        ours, theirs = (in_child(__file__, job, path) for job in ("load_csv", "read_csv"))
        rows.append(
            by_time(f"load_csv, 50,000 rows of 50 numbers, {title}", ours, "pandas", theirs)
        )
    tags = np.random.RandomState(0).randint(5000, size=(20_000, 3))
    lines = (f"{n % 7},t{n % 5000};t{a};t{b};t{c}\n" for n, (a, b, c) in enumerate(tags))
    (many := folder / "tags.csv").write_text("x,tags\n" + "".join(lines))
    ours = whole_process([*COMMAND, "info", many, "--tags", "tags"])
    theirs = in_child(__file__, "binarizer", str(many))
    return [
        *rows,
        by_memory("info, 20,000 rows with 5,000 tags", ours, "MultiLabelBinarizer", theirs),
    ]


def predicting(folder: Path) -> list[Row]:
    model, usual = folder / "model", folder / "numbers.csv"
    PrunedSets().fit(load_csv(numbers(few := folder / "few.csv", 200, "%.4f"), -3)).save(model)
    large = numbers(folder / "large.csv", 10 * N_ROWS, "%.4f")
    small, one, ten = (
        median_process([*COMMAND, "predict", model, path, "-o", folder / "answers.csv"])
        for path in (few, usual, large)
    )
    importing = median_process([sys.executable, "-c", "import sklearn.svm"])
    return [
        by_time("predict, 200 rows, whole process", small, "import sklearn.svm", importing),
        by_memory("predict, 500,000 rows", ten, "The same, 50,000 rows", one),
    ]


def splitting() -> Row:
    many, few = (in_child(__file__, "splits", count) for count in (N_ROWS, 5))
    return by_memory("The first of 50,000 folds of 50,000 rows", many, "The first of 5", few)


def in_meka(folder: Path) -> Row:
    data, path = load_dataset("music"), folder / "music.arff"
    write_for_meka(path, data)
    run = *COMMAND, "meka", "run", "meka.classifiers.multilabel.PyEPS", "-t", path
    first = median_process([*run, "-split-percentage", 90])
    ten = median_process([*run, "-x", 10])
    later = Measured([(ten.seconds - first.seconds) / 9], ten.megabytes, None)
    return by_time("PyEPS in MEKA on Music, each later fold", later, "A run of one fold", first)


def through_python(folder: Path) -> list[Row]:
    """MEKA asks row by row. Inside RandomSubspaceML, a row comes without its data set."""
    data, path = load_dataset("music"), folder / "music.arff"
    write_for_meka(path, data)
    package = "meka.classifiers.multilabel"

    def test_time(name: str, *options: object) -> Measured:
        run = *COMMAND, "meka", "run", f"{package}.{name}", "-t", path, "-split-percentage", 50
        process = whole_process([*run, *options])
        seconds = float(re.findall(r"^Test Time +(\S+)", process.answer, re.MULTILINE)[0])
        return Measured([seconds], process.megabytes, None)

    own = "MEKA's BR of forests", test_time("BR", "-W", "weka.classifiers.trees.RandomForest")
    alone = test_time("meta.RandomSubspaceML", "-I", 1, "-A", 100, "-W", f"{package}.PyEstimator")
    return [
        by_time("PyEstimator's forest predicts half of Music", test_time("PyEstimator"), *own),
        by_time("The same, with one call for each row", alone, *own),
    ]


def everyday(folder: Path) -> None:
    rows = [*reading(folder), *predicting(folder), splitting(), in_meka(folder)]
    rows += through_python(folder)
    print_table(
        "Everyday work", ("Work", "Ours", "Baseline", "Baseline's time and memory", "Ratio"), rows
    )


def work_of(job: str, argument: Any) -> Callable[[], Any]:
    from sklearn.preprocessing import MultiLabelBinarizer

    from pyweka_ps.evaluation import cross_validation

    def binarised() -> Any:
        return MultiLabelBinarizer().fit_transform(pd.read_csv(argument)["tags"].str.split(";"))

    return {
        "load_csv": lambda: len(load_csv(argument, -3).Y),
        "read_csv": lambda: len(pd.read_csv(argument)),
        "binarizer": lambda: int(binarised().sum()),
        "splits": lambda: len(cross_validation(N_ROWS, argument)[0][0]),
    }[job]


if __name__ == "__main__":
    repeat(work_of(*json.loads(sys.argv[2])), most_runs=7)
