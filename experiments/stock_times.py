"""The 2008 paper's Tables 5 and 7, with Weka's stock SMO. It resumes where it stopped.

python experiments/stock_times.py

To measure again, delete experiments/results/read2008-stock/times.csv.
"""

import json
import subprocess
import sys
from collections.abc import Callable
from functools import cache
from statistics import median

from measure import machine, print_table, repeat
from result_files import HERE, RESULTS, add_row, stored_row
from sklearn.base import clone

from pyweka_ps import PrunedSets, load_dataset
from pyweka_ps.study._spec import Study, read_study

TIMES = RESULTS / "read2008-stock" / "times.csv"
TIME_LIMIT = 600
TABLE_5, TABLE_7 = "read2008", "read2008-table7"
IN_BOTH_TABLES = {"CM": "CM", "BM": "BM", "RM": "RM", "PS p=1": "PS", "EPS p=1": "EPS"}
# What the paper says of its times is said of these ratios.
RATIOS_5 = ("PS", "CM"), ("PS", "BM"), ("PS", "RM"), ("EPS", "PS"), ("RAkEL", "EPS")
RATIOS_7 = (
    ("PS p=1", "CM"),
    ("PS p=1", "PS p=5"),
    ("EPS p=1", "PS p=1"),
    ("RAkEL k=25", "RAkEL k=2"),
    ("RAkEL k=50", "RAkEL k=25"),
    ("RAkEL k=61", "RAkEL k=50"),
    ("RAkEL k=50", "EPS p=1"),
)


@cache
def study(name: str) -> Study:
    return read_study(HERE / f"{name}.toml")


def build(name: str, dataset: str, method: str) -> Callable[[], None]:
    """Training on the first fold of Table 5's study."""
    folds = study(TABLE_5).datasets[dataset]
    train = folds.train.take(folds.splits[0][0])
    model = clone(study(name).method_specs[dataset, method].method)
    model.set_params(engine="stock", n_jobs=1)
    PrunedSets(engine="stock").fit(load_dataset("sample"))  # Java's start is not timed.

    def work() -> None:
        model.fit(train)

    return work


def seconds(name: str, dataset: str, method: str) -> float | None:
    """None if it does not finish."""
    if name == TABLE_7 and method in IN_BOTH_TABLES:
        return seconds(TABLE_5, dataset, IN_BOTH_TABLES[method])
    job = {"study": name, "dataset": dataset, "method": method}
    if row := stored_row(TIMES, job):
        return float(row["seconds"]) if row["seconds"] else None
    command = [sys.executable, __file__, "--child", name, dataset, method]
    try:
        done = subprocess.run(command, stdout=subprocess.PIPE, timeout=TIME_LIMIT, check=True)
        found = round(median(json.loads(done.stdout)[0]), 3)
    except subprocess.TimeoutExpired:
        found = None
    add_row(TIMES, job | {"seconds": found, "time_limit": TIME_LIMIT, "machine": machine()})
    print(*job.values(), found, file=sys.stderr)
    return found


def published(name: str, dataset: str, method: str) -> float | None:
    return study(name).published.get((dataset, method, "build_seconds"))


def time_text(name: str, dataset: str, method: str) -> str:
    ours, theirs = seconds(name, dataset, method), published(name, dataset, method)
    return (
        f"{f'{ours:.3g}' if ours else 'unfinished'} ({f'{theirs:,g}' if theirs else 'unfinished'})"
    )


def ratio_text(name: str, dataset: str, methods: tuple[str, str]) -> str:
    above, below = (seconds(name, dataset, method) for method in methods)
    ours = "unknown"
    if below:
        ours = f"{above / below:.2f}" if above else f"over {TIME_LIMIT / below:.2f}"
    first, second = (study(name).published[dataset, m, "build_seconds"] for m in methods)
    return f"{ours} ({first / second:.2f})"


def table_5() -> None:
    names = list(study(TABLE_5).datasets)
    methods = [method for method in study(TABLE_5).methods if published(TABLE_5, names[0], method)]
    rows = [[method, *(time_text(TABLE_5, name, method) for name in names)] for method in methods]
    rows += [[" / ".join(two), *(ratio_text(TABLE_5, n, two) for n in names)] for two in RATIOS_5]
    print_table("Table 5", ("Method", *names), rows)


def table_7() -> None:
    rows = [[method, time_text(TABLE_7, "Reuters", method)] for method in study(TABLE_7).methods]
    print_table("Table 7", ("Method", "Seconds"), rows)
    rows = [[" / ".join(two), ratio_text(TABLE_7, "Reuters", two)] for two in RATIOS_7]
    print_table("Ratios in Table 7", ("Methods", "Ratio"), rows)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--child"]:
        repeat(build(*sys.argv[2:]))
    else:
        table_5()
        table_7()
