"""How the 2008 paper's accuracies vary with the seed. It resumes where it stopped.

python experiments/seeds.py

To measure again, delete experiments/results/read2008-seeds/accuracy.csv.
"""

import sys
from collections import Counter
from functools import cache
from statistics import mean, median, stdev

from measure import print_table
from result_files import HERE, RESULTS, add_row, stored_row

from pyweka_ps.study._schema import parse_toml
from pyweka_ps.study._spec import Study, read_study

ACCURACIES = RESULTS / "read2008-seeds" / "accuracy.csv"
SEEDS = range(20)
OTHERS = "CM", "BM", "RM", "PS", "EPS"
TOLERANCE = 1.5


@cache
def study(seed: int) -> Study:
    keys = parse_toml((HERE / "read2008.toml").read_text(encoding="utf-8"))
    return read_study(keys | {"seed": seed, "published": HERE / keys["published"]})


def accuracy(seed: int, dataset: str, method: str) -> float:
    """In percent, as the study's first repeat has it under this seed."""
    job = {"seed": str(seed), "dataset": dataset, "method": method}
    if row := stored_row(ACCURACIES, job):
        return float(row["accuracy"])
    estimator = study(seed).method_specs[dataset, method].method
    folds = study(seed).datasets[dataset].evaluate(estimator)
    found = round(100 * mean(fold.metrics["accuracy"] for fold in folds), 3)
    add_row(ACCURACIES, job | {"accuracy": found})
    print(*job.values(), found, file=sys.stderr)
    return found


def published(dataset: str, method: str) -> float:
    return 100 * study(0).published[dataset, method, "accuracy"]


def rakel_table() -> None:
    rows = []
    for name in study(0).datasets:
        found, theirs = [accuracy(s, name, "RAkEL") for s in SEEDS], published(name, "RAkEL")
        figures = min(found), median(found), max(found), stdev(found), theirs
        below = sum(each < theirs for each in found)
        near = sum(abs(each - theirs) <= TOLERANCE for each in found)
        rows.append([name, *(f"{each:.1f}" for each in figures), below, near])
    header = "Data", "Lowest", "Median", "Highest", "SD", "Published", "Seeds below it"
    print_table("RAkEL", (*header, f"Seeds within {TOLERANCE}"), rows)


def others_table() -> None:
    cells = [(name, method) for name in study(0).datasets for method in OTHERS]
    gaps = {
        (seed, name, method): accuracy(seed, name, method) - published(name, method)
        for seed in SEEDS
        for name, method in cells
    }
    rows = []
    for method in OTHERS:
        own = {(seed, name): gap for (seed, name, each), gap in gaps.items() if each == method}
        seed, name = max(own, key=lambda key: abs(own[key]))
        near = sum(abs(gap) <= TOLERANCE for gap in own.values())
        rows.append([method, f"{near} of {len(own)}", f"{own[seed, name]:+.2f}, {name}"])
    print_table("The other methods", ("Method", f"Within {TOLERANCE}", "Largest gap"), rows)
    counts = Counter(sum(abs(gaps[(seed, *cell)]) <= TOLERANCE for cell in cells) for seed in SEEDS)
    header = f"Within {TOLERANCE}, of {len(cells)}", "Seeds"
    print_table("By seed", header, sorted(counts.items(), reverse=True))


if __name__ == "__main__":
    rakel_table()
    others_table()
