"""FastSMO against SMO inside MEKA's own methods, by the total time that MEKA reports."""

import os
import re
import sys
from collections.abc import Iterable
from pathlib import Path
from statistics import geometric_mean, median

from measure import PROCESS_RUNS, print_table, whole_process

from pyweka_ps import Dataset, fast_smo_jar
from pyweka_ps.data import features_of, labels_first
from pyweka_ps.io import write_arff
from pyweka_ps.meka import meka_library

METHODS = ("LC", "PS -P 1 -N 2", "RAkEL", "BR", "CC")
_SECONDS_OF_RUNS = 10


def write_for_meka(path: Path, data: Dataset) -> None:
    table = labels_first(data.Y, data.Y.header, features_of(data))
    write_arff(path, f"{path.stem}: -C {data.Y.shape[1]}", table)


def total_time(method: str, learner: str, folder: Path) -> tuple[float, str]:
    """The median over new processes, and the predictions. Java gets no option of ours."""
    name, *options = method.split()
    command = [
        *("java", "-cp", os.pathsep.join([f"{meka_library()}{os.sep}*", fast_smo_jar()])),
        *(f"meka.classifiers.multilabel.{name}", *options, "-verbosity", 5),
        *("-t", folder / "train.arff", "-T", folder / "test.arff"),
        *("-W", f"weka.classifiers.{learner}"),
    ]
    runs: list[float] = []
    while len(runs) < PROCESS_RUNS and sum(runs) < _SECONDS_OF_RUNS:
        printed = whole_process(command).answer
        runs.append(float(re.findall(r"^Total Time +(\S+)", printed, re.MULTILINE)[0]))
    return median(runs), printed.split("|==== PREDICTIONS")[1].split("|====")[0]


def inside_meka(splits: Iterable[tuple[str, list[Dataset]]], folder: Path) -> None:
    """ZeroR learns nothing, so its time is MEKA's own, which no learner can save."""
    rows = []
    gains: dict[str, list[tuple[float, float]]] = {method: [] for method in METHODS}
    for name, (train, test) in splits:
        write_for_meka(folder / "train.arff", train)
        write_for_meka(folder / "test.arff", test)
        rows.append([name])
        for method in METHODS:
            stock, expected = total_time(method, "functions.SMO", folder)
            fast, predicted = total_time(method, "functions.FastSMO", folder)
            if predicted != expected:
                sys.exit(f"{method} on {name} predicts differently with FastSMO.")
            least, _ = total_time(method, "rules.ZeroR", folder)
            gains[method].append((stock / fast, stock / least))
            rows[-1].append(f"{stock:.3g} s, {stock / fast:.1f}x")
            print(name, method, stock, fast, least, file=sys.stderr)
    for place, title in enumerate(("Geometric mean", "The same, for ZeroR")):
        means = (geometric_mean(pair[place] for pair in gains[method]) for method in METHODS)
        rows.append([title, *(f"{mean:.1f}x" for mean in means)])
    header = "Data", *(method.split()[0] for method in METHODS)
    print_table("Inside MEKA: the time with SMO, and FastSMO's gain", header, rows)
